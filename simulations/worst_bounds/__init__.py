"""A hunt for the population in which the default bounds of `ConformalSurvival` cover least."""
