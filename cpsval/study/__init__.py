"""Studies: their specification, plan, runner and stored results."""
