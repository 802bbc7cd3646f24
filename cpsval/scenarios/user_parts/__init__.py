"""A user's own parts of a scenario, which need inherit nothing. All that they return is checked."""
