"""Conformalised quantile regression on the observed times, which covers under any censoring."""

from dataclasses import dataclass
from math import ceil
from typing import ClassVar

import numpy as np
from scipy.special import bdtr

from cpsval.core.protocols import Claims, Sample
from cpsval.kernels.types import ROUNDING, Floats
from cpsval.methods.rivals.shared import LowerBounds, Rival, first_time, lowered


class NaiveCQR(Rival):
    """Naive CQR: a lower bound on the observed time, which is one on the event time under any censoring.

    References
    ----------
    The baseline of Candès, Lei and Ren (2023). Conformalized survival analysis. JRSS B.
    """

    claims: ClassVar[Claims] = {"lower_bound_coverage": [()]}

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        curves, (replicates, rows) = self.curves(calibration.X), calibration.time.shape

        def bound(X: Floats, confidence: float) -> Floats:
            rank = ceil(confidence * (rows + 1) * (1 - ROUNDING))
            if rank > rows:
                return np.zeros(X.shape[:-1])
            scores = first_time(curves, confidence, replicates) - calibration.time
            return lowered(self.quantile(X, confidence), np.partition(scores, rank - 1)[:, rank - 1, None])

        return LowerBounds(bound)


@dataclass(frozen=True)
class _Predictor:
    method: "PacCQR"
    calibration: Sample

    def pac_lower_bound(self, X: Floats, confidence: float, delta: Floats) -> Floats:
        method, time = self.method, self.calibration.time
        scores = np.sort(method.quantile(self.calibration.X, confidence) - time)
        largest_first = np.column_stack([np.full(len(time), np.inf), scores[:, ::-1]])
        shifts = largest_first[:, method.rank(time.shape[-1], confidence, delta)]
        return lowered(method.quantile(X, confidence)[..., None], shifts[:, None])


class PacCQR(Rival):
    """PAC CQR: a lower bound on the observed time that covers for all but a share δ of calibration sets.

    References
    ----------
    The tolerance limit of Wilks (1941), on conformal scores as in Vovk (2012).
    """

    claims: ClassVar[Claims] = {"pac_coverage": [("separate_censoring",)]}

    def rank(self, rows: int, confidence: float, delta: Floats) -> np.ndarray:
        """The largest k such that the k-th largest score misses too often with chance at most δ; 0 if none does."""
        return np.searchsorted(bdtr(np.arange(rows), rows, 1.0 - confidence), delta, side="right")

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> _Predictor:
        return _Predictor(self, calibration)
