"""Self-consistent iPOT, this project's own method."""
