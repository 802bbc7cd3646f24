"""A hunt for the cohort designs on which an audit of true risks goes most wrong."""
