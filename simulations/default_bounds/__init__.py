"""Whether the wrapper's default bounds cover, and what guarding them costs in length."""
