"""A lifelines Cox model as a plug-in: `cpsval validate --method simulations/plugins/lifelines_cox.py:ConformalCox`."""

from typing import Any, Self

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter

import cpsval


class ConformalCox:
    """Mondrian CPS on the linear predictor of a lifelines Cox model."""

    def prepare(self, setting: Any) -> None:
        # Once a scenario: a fit takes tens of milliseconds, and a verdict takes thousands of replicates.
        rows = pd.DataFrame(setting.train.X).assign(time=setting.train.time, event=setting.train.event)
        self.coefficients = CoxPHFitter().fit(rows, "time", "event").params_.to_numpy()

    def fit(self, train: Any, calibration: Any, *, rng: np.random.Generator) -> Self:
        self.cps = cpsval.MondrianCPS().fit(calibration.X @ self.coefficients, calibration.time, calibration.event)
        return self

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return self.cps.lower_bound(X @ self.coefficients, confidence)

    def p_value(self, X: Any, time: Any, tail: Any) -> Any:
        return self.cps.p_value(X @ self.coefficients, time, tail)
