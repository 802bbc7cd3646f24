"""Running a planned study: rounds of blocks, on any number of workers."""
