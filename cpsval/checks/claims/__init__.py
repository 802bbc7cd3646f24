"""The claims, one family a file."""
