"""Conformalised quantile regression on the observed times."""

from math import ceil
from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample
from cpsval.kernels.types import ROUNDING, Floats
from cpsval.methods.rivals.shared import LowerBounds, Rival, first_time, lowered


class NaiveCQR(Rival):
    """Naive CQR: a lower bound on the observed time, which is one on the event time under any censoring."""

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
