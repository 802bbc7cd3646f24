"""Conformalized survival analysis with adaptive cutoffs (Gui, Hore, Ren and Barber, Biometrika 2024)."""

import numpy as np

from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.methods.rivals.level_search import LevelSearch, weighted_share
from cpsval.methods.rivals.shared import RIGHT_WEIGHTS, LowerBounds, WeightedRival, censoring_weights, first_time


class Gui(WeightedRival):
    """Gui, Hore, Ren and Barber: the model's highest quantile whose weighted error is small enough, with a cap.

    A true event model does not make up for wrong weights. Capped subjects err less than the rest, so the estimate is
    too low whenever they weigh too much.
    """

    needs = ("censoring_times",)
    asymptotic = True
    covers_given = ((*RIGHT_WEIGHTS, "large_calibration"),)

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        time, censoring_time = calibration.time, calibration.censoring_time
        assert censoring_time is not None
        replicates, rows = time.shape
        curves, censoring = self.curves(calibration.X), self.censoring(calibration.X)
        least_followed = 1.0 / max(np.log(rows), 1.0)
        cap = first_time(censoring, least_followed, replicates)

        def error(survival: float | Floats) -> Floats:
            candidate = np.minimum(first_time(curves, survival, replicates), cap)
            weights = censoring_weights(censoring, candidate) * (candidate <= censoring_time)
            return weighted_share(np.vecdot(weights, time < candidate), weights.sum(axis=1))

        search = LevelSearch(error, replicates)

        def bound(X: Floats, confidence: float) -> Floats:
            quantile = self.quantile(X, search.survival_at(confidence))
            return np.minimum(quantile, first_time(self.censoring(X), least_followed, replicates))

        return LowerBounds(bound)
