"""Collections of survival curves: what they all can do, and the ways in which they are stored."""
