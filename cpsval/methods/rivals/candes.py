"""Conformalized survival analysis (Candès, Lei and Ren, JRSS-B 2023)."""

from collections.abc import Callable
from functools import cache, partial
from numbers import Real

import numpy as np

from cpsval.core.errors import InputError
from cpsval.core.protocols import Sample, Setting
from cpsval.kernels.rivals import weighted_quantiles
from cpsval.kernels.types import Floats
from cpsval.methods.rivals.shared import RIGHT_WEIGHTS, LowerBounds, WeightedRival, lowered, reaches

_CUTOFF_LEVELS = np.arange(1, 20) / 20
_LEAST_CHANCE = 1e-100  # keeps sums of weights finite


class Candes(WeightedRival):
    """Candès, Lei and Ren: weighted conformal bounds from the rows that are followed up to one cutoff.

    Unless `cutoff` is given, it is the quantile of the training rows' censoring times that gives those rows the
    largest mean bound.

    References
    ----------
    Candès, Lei and Ren (2023). Conformalized survival analysis. Journal of the Royal Statistical Society B.
    """

    needs = ("censoring_times",)
    covers_given = (RIGHT_WEIGHTS,)

    def __init__(self, cutoff: float | None = None, true_censoring: bool = False) -> None:
        super().__init__(true_censoring)
        if cutoff is not None and (isinstance(cutoff, bool) or not isinstance(cutoff, Real) or not cutoff > 0):
            raise InputError(f"cutoff is {cutoff!r}. Give a time above 0, or leave it out to have it chosen.")
        self.cutoff = cutoff

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        train = Sample(**{key: array[None] for key, array in vars(setting.train).items() if array is not None})
        self._cutoff_at: Callable[[float], float] = cache(partial(self._best_cutoff, train))

    def _best_cutoff(self, train: Sample, confidence: float) -> float:
        if self.cutoff is not None:
            return float(self.cutoff)
        assert train.censoring_time is not None
        cutoffs = np.unique(np.quantile(train.censoring_time, _CUTOFF_LEVELS, method="inverted_cdf")).tolist()
        return max(cutoffs, key=lambda cutoff: self._bound(train, train.X, confidence, cutoff).mean())

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        return LowerBounds(lambda X, confidence: self._bound(calibration, X, confidence, self._cutoff_at(confidence)))

    def _bound(self, calibration: Sample, X: Floats, confidence: float, cutoff: float) -> Floats:
        assert calibration.censoring_time is not None
        scores = np.minimum(self.quantile(calibration.X, confidence), cutoff) - np.minimum(calibration.time, cutoff)
        weights = self._weights(calibration.X, cutoff) * (calibration.censoring_time >= cutoff)
        order = np.argsort(scores)
        cumulative = np.take_along_axis(weights, order, 1).cumsum(axis=1)
        shift = weighted_quantiles(
            np.take_along_axis(scores, order, 1), cumulative, self._weights(X, cutoff), confidence
        )
        return np.minimum(lowered(np.minimum(self.quantile(X, confidence), cutoff), shift), cutoff)

    def _weights(self, X: Floats, cutoff: float) -> Floats:
        chance = reaches(self.censoring(X), np.array([cutoff]))
        return 1.0 / np.maximum(chance, _LEAST_CHANCE).reshape(X.shape[:-1])
