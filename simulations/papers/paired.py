"""Comparing two methods over splits that share rows."""

from typing import Any

import numpy as np
from scipy.stats import t as student

TIE = 0.001


def corrected_p_value(differences: Any, test_to_train: float) -> float:
    """Nadeau and Bengio's corrected resampled t-test, two-sided. Overlap adds `test_to_train` to the usual 1/splits."""
    if len(differences) < 2 or not np.any(differences):
        return 1.0
    error = np.sqrt((1 / len(differences) + test_to_train) * np.var(differences, ddof=1))
    return float(2 * student.sf(abs(np.mean(differences)) / error, len(differences) - 1)) if error else 0.0


def contest(ours: Any, theirs: Any, test_to_train: float) -> tuple[str, bool] | None:
    """Whether `ours` is lower on the splits where both exist, and significantly so. Means within 0.1% tie."""
    both = ~np.isnan(ours - theirs)
    if not both.any():
        return None
    differences = (ours - theirs)[both]
    if abs(differences.mean()) <= TIE * abs(theirs[both].mean()):
        return "Tie", False
    return "Win" if differences.mean() < 0 else "Lose", corrected_p_value(differences, test_to_train) < 0.05
