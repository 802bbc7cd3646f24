"""Bounds under dependent censoring and from inspections: exact miss rates, sharpness, and the Γ of each copula."""
