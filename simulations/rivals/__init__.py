"""The rivals against two tables from elsewhere."""
