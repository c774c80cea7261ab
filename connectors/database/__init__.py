"""The archive's record in SQL. What is pending is a query, so resuming is running again."""
