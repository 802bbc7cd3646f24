"""Conformalized survival analysis with adaptive cutoffs (Gui, Hore, Ren and Barber, Biometrika 2024)."""

from functools import cache

import numpy as np

from cpsval.core.errors import check_choice
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.methods.rivals.level_search import LevelSearch, weighted_share
from cpsval.methods.rivals.shared import RIGHT_WEIGHTS, LowerBounds, WeightedRival, censoring_weights, first_time

# Sesia and Svetnik's code searches these survival levels and, if the first fails, these shares off the bound.
_GRID = 1.0 - np.linspace(0.01, 0.99, 200)
_CUTS = 1.0 - np.linspace(0.0, 1.0, 200)


class Gui(WeightedRival):
    """Gui, Hore, Ren and Barber: the model's highest quantile whose weighted error is small enough, with a cap.

    `search="all"` tries every quantile level, as their paper does. `"grid"` is the search in Sesia and Svetnik's code:
    200 levels from 0.01, and if that one errs too often, 200 multiples of the model's own bound, with no cap.

    A true event model does not make up for wrong weights. Capped subjects err less than the rest, so the estimate is
    too low whenever they weigh too much.

    References
    ----------
    Gui, Hore, Ren and Barber (2024). Conformalized survival analysis with adaptive cut-offs. Biometrika.
    """

    needs = ("censoring_times",)
    asymptotic = True
    covers_given = ((*RIGHT_WEIGHTS, "large_calibration"),)

    def __init__(self, true_censoring: bool = False, search: str = "all") -> None:
        super().__init__(true_censoring)
        check_choice("search", search, ("all", "grid"))
        self.grid = _GRID if search == "grid" else None

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        time, censoring_time = calibration.time, calibration.censoring_time
        assert censoring_time is not None
        replicates, rows = time.shape
        curves = self.curves(calibration.X)
        censoring = self.censoring(calibration.X)
        least_followed = 1.0 / max(np.log(rows), 1.0)
        cap = first_time(censoring, least_followed, replicates)

        def error(candidate: Floats) -> Floats:
            weights = censoring_weights(censoring, candidate) * (candidate <= censoring_time)
            return weighted_share(np.vecdot(weights, time < candidate), weights.sum(axis=1))

        def error_at(survival: float | Floats) -> Floats:
            return error(np.minimum(first_time(curves, survival, replicates), cap))

        search = LevelSearch(error_at, replicates, self.grid)

        @cache
        def multiples(confidence: float) -> Floats:
            own = first_time(curves, confidence, replicates)
            return 1.0 - LevelSearch(lambda cut: error((1.0 - cut) * own), replicates, _CUTS).survival_at(confidence)

        def bound(X: Floats, confidence: float) -> Floats:
            quantile = self.quantile(X, search.survival_at(confidence))
            capped = np.minimum(quantile, first_time(self.censoring(X), least_followed, replicates))
            if self.grid is None or not (failed := search.fails_at_once(confidence)).any():
                return capped
            return np.where(failed[:, None], multiples(confidence)[:, None] * self.quantile(X, confidence), capped)

        return LowerBounds(bound)
