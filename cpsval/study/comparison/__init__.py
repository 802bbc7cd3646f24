"""Whether one run of a study is worse than another, beyond Monte Carlo error."""
