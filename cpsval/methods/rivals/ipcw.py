"""Calibration by inverse probability of censoring weights (Farina, Tchetgen Tchetgen and Kuchibhotla, 2025)."""

from collections.abc import Sequence

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.methods.rivals.level_search import LADDER, Error, LevelSearch, check_grid, weighted_share
from cpsval.methods.rivals.shared import (
    RIGHT_WEIGHTS,
    LowerBounds,
    WeightedRival,
    censoring_weights,
    first_time,
    reaches,
)

_CELL_EDGES = np.append(1.0, LADDER)


class IPCW(WeightedRival):
    """IPCW: the model's highest quantile whose error among the events, weighted against censoring, is small enough.

    `grid` confines the search to these quantile levels, and falls back to the lowest.

    References
    ----------
    Farina, Tchetgen Tchetgen and Kuchibhotla (2025). arXiv:2501.04615.
    """

    asymptotic = True
    least_chance: float | None = 1e-5  # of being uncensored, as in the authors' code
    covers_given = ((*RIGHT_WEIGHTS, "full_follow_up", "large_calibration"),)

    def __init__(self, grid: Sequence[float] | None = None, true_censoring: bool = False) -> None:
        super().__init__(true_censoring)
        self.grid = check_grid(grid)

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        time, censoring = calibration.time, self.censoring(calibration.X)
        weights = censoring_weights(censoring, time, self.least_chance) * calibration.event
        search = LevelSearch(self.error(self.curves(calibration.X), censoring, time, weights), len(time), self.grid)
        effective = weights.sum(axis=1) ** 2 / np.maximum(np.vecdot(weights, weights), 1.0)
        return LowerBounds(lambda X, confidence: self.quantile(X, search.survival_at(confidence)), effective)

    def error(self, curves: Curves, censoring: Curves, time: Floats, weights: Floats) -> Error:
        total = weights.sum(axis=1)
        return lambda survival: weighted_share(
            np.vecdot(weights, time < first_time(curves, survival, len(time))), total
        )


class AIPCW(IPCW):
    """AIPCW: IPCW augmented by the base model, so that it is enough for either model to be right.

    That needs a censoring model bounded away from 0, which no fact of a scenario promises for a wrong one. So it
    claims only what IPCW does.

    This is not the authors' code, which sums the augmentation over the observed censoring times and lets a weight reach
    100,000. Here it is an integral, and no row outweighs its sample. The two agree while Ĝ stays well above 0.

    References
    ----------
    Farina, Tchetgen Tchetgen and Kuchibhotla (2025). arXiv:2501.04615.
    """

    least_chance = None

    def error(self, curves: Curves, censoring: Curves, time: Floats, weights: Floats) -> Error:
        """Integrating the augmentation by parts turns a row's term for the quantile q, with s = S(q−), into

            1 − s · (1 + ∫ d(1/S) / G) + δ · 1{Y < q} · s / (S(Y) · G(Y−)),

        where the integral runs over the times up to Y and before q, which are the levels of S above S(Y) and s.
        """
        at_own_time = curves.evaluate(time.reshape(-1, 1)).reshape(time.shape)
        integral = _WeightIntegral(curves, censoring, time)

        def error(survival: float | Floats) -> Floats:
            quantile = first_time(curves, survival, len(time))
            before = reaches(curves, quantile)
            level = np.maximum(np.maximum(at_own_time, before), LADDER[-1] / 2)
            return 1.0 - np.mean(before * (1.0 + integral.down_to(level) - weights * (time < quantile) / level), axis=1)

        return error


class _WeightIntegral:
    """∫ d(1/S) / G for each row, by the midpoint rule on the ladder's cells. A cell is tabulated once reached."""

    def __init__(self, curves: Curves, censoring: Curves, time: Floats) -> None:
        self._curves, self._censoring, self._time = curves, censoring, time
        # Memory that is never written is never taken.
        self._weights = np.empty((len(LADDER), time.size))
        self._before = np.zeros((len(LADDER) + 1, time.size))
        self._cells = 0

    def down_to(self, level: Floats) -> Floats:
        cell = np.searchsorted(-LADDER[:-1], -level.reshape(-1))
        for new in range(self._cells, cell.max() + 1):
            start, end = _CELL_EDGES[new : new + 2]
            middle = np.minimum(first_time(self._curves, (start + end) / 2, len(level)), self._time)
            self._weights[new] = censoring_weights(self._censoring, middle).reshape(-1)
            self._before[new + 1] = self._before[new] + self._weights[new] * (1 / end - 1 / start)
            self._cells += 1
        place = cell * level.size + np.arange(level.size)
        inside = 1 / level.reshape(-1) - 1 / _CELL_EDGES.take(cell)
        return (self._before.take(place) + self._weights.take(place) * inside).reshape(level.shape)
