"""A user's files and frames as outcomes, covariates and predictions."""
