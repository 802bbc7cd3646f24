"""`ConformalSurvival`, and what it needs to fit and read the models of other libraries."""
