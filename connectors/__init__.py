"""The outside world: files, programs and the database."""
