"""The tests that an audit runs on predictions and on censoring."""
