"""The Prefect flow, its settings and the `lown` command."""
