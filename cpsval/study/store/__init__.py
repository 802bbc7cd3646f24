"""The output folder, `results.json`, and the blocks of an unfinished run."""
