"""What the measures share: their arguments, risk sets, pairs and intervals."""
