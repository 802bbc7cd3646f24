"""What plots show, and how they are drawn."""
