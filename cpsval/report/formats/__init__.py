"""Text formats, and keeping users' text as text in each."""
