"""Self-consistent iPOT against CSD-iPOT and against simpler forms of itself, judged on true event times."""
