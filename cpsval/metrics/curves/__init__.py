"""Scores of whole predicted curves, and of the times read from them."""
