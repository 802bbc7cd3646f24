"""Every method ranked on identical draws: validity first, then sharpness, then time."""
