"""Outcomes, curves, Kaplan–Meier and the protocols that the other layers share."""
