"""A lower bound with a PAC promise: the tolerance limit of Wilks (1941), on conformal scores as in Vovk (2012)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import bdtr

from cpsval.core.protocols import Claims, Sample
from cpsval.kernels.types import Floats
from cpsval.methods.rivals.shared import Rival, lowered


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
    """PAC CQR: a lower bound on the observed time that covers for all but a share δ of calibration sets."""

    claims: ClassVar[Claims] = {"pac_coverage": [("separate_censoring",)]}

    def rank(self, rows: int, confidence: float, delta: Floats) -> np.ndarray:
        """The largest k such that the k-th largest score misses too often with chance at most δ; 0 if none does."""
        return np.searchsorted(bdtr(np.arange(rows), rows, 1.0 - confidence), delta, side="right")

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> _Predictor:
        return _Predictor(self, calibration)
