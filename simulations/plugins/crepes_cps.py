"""crepes as a plug-in: `cpsval validate --method simulations/plugins/crepes_cps.py:Crepes`."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from crepes import ConformalPredictiveSystem


class Crepes:
    """A conformal predictive system from crepes, on the residuals of a linear model. It knows nothing of censoring."""

    # Observed times are never later than true ones, so the lower bound survives any censoring. The upper does not.
    claims: ClassVar = {"lower_bound_coverage": [()], "upper_bound_coverage": "no_censoring"}

    def fit(self, train: Any, calibration: Any, *, rng: np.random.Generator) -> Self:
        self.slopes = np.linalg.lstsq(train.X - train.X.mean(axis=0), np.log(train.time))[0]
        self.system = ConformalPredictiveSystem().fit(np.log(calibration.time) - calibration.X @ self.slopes)
        return self

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return self._time(X, lower_percentiles=100 * (1 - confidence))

    def upper_bound(self, X: Any, confidence: float) -> Any:
        return self._time(X, higher_percentiles=100 * confidence)

    def _time(self, X: Any, **percentile: float) -> Any:
        # Every subject gets the same residual, and crepes takes its time over each row that it is given.
        with warnings.catch_warnings(action="ignore"):  # it warns of each infinite bound
            residual = self.system.predict(np.zeros(1), **percentile)
        return np.exp(X @ self.slopes + residual)
