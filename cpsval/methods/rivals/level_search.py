"""Finding the highest quantile of the base model whose estimated error is still small enough."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy.special import ndtr

from cpsval.core.arrays import as_probabilities
from cpsval.core.errors import InputError
from cpsval.kernels.types import ROUNDING, Bools, Floats

# Survival levels, falling. They start a hair below 1, which a very optimistic model needs.
LADDER: Floats = ndtr(np.concatenate([[7.0, 6.0, 5.0, 4.0, 3.5], np.arange(3.0, -2.6, -0.25)]))
MAX_GRID = 1_000
_HALVINGS = 6

Error = Callable[[float | Floats], Floats]  # per replicate, from one survival level for all or one for each


def check_grid(grid: Sequence[float] | None) -> Floats | None:
    """Quantile levels, as falling survival levels."""
    if grid is None:
        return None
    levels = np.unique(as_probabilities("grid", grid))
    if not 1 <= len(levels) <= MAX_GRID or levels[0] == 0 or levels[-1] == 1:
        raise InputError(f"grid must hold 1 to {MAX_GRID:,} quantile levels, each strictly between 0 and 1.")
    return 1.0 - levels


class LevelSearch:
    """Goes down the levels to the first whose error exceeds 1 − confidence, and returns the one before it.

    On `LADDER` the last step is then halved a few times, and level 1, whose quantile is 0, is the fallback. On a given
    `grid` nothing is halved, and its first level is the fallback.
    """

    def __init__(self, error: Error, replicates: int, grid: Floats | None = None) -> None:
        self._error, self._replicates = error, replicates
        self._levels, self._halvings = (LADDER, _HALVINGS) if grid is None else (grid, 0)
        self._fallback = 1.0 if grid is None else grid[0]
        self._error_at_rung = cache(error)
        self.survival_at: Callable[[float], Floats] = cache(self._search)

    def fails_at_once(self, confidence: float) -> Bools:
        """The replicates in which even the first level errs too often."""
        return self._error_at_rung(float(self._levels[0])) > 1.0 - confidence + ROUNDING

    def _search(self, confidence: float) -> Floats:
        allowed = 1.0 - confidence + ROUNDING
        passed, going = np.zeros(self._replicates, np.int64), np.ones(self._replicates, bool)
        for level in self._levels.tolist():
            going &= self._error_at_rung(level) <= allowed
            if not going.any():
                break
            passed += going
        safe = np.append(self._fallback, self._levels)[passed]
        unsafe = np.where(passed > 0, np.append(self._levels, self._levels[-1])[passed], safe)
        for _ in range(self._halvings):
            middle = (safe + unsafe) / 2
            small = self._error(middle) <= allowed
            safe, unsafe = np.where(small, middle, safe), np.where(small, unsafe, middle)
        return safe


def weighted_share(missed: Floats, total: Floats) -> Floats:
    """An error estimate: 1 where no row has any weight."""
    return np.divide(missed, total, out=np.ones(len(total)), where=total > 0)
