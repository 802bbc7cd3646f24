"""hazardous' SurvivalBoost."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, tabulated


class Hazardous(Adapter):
    takes_competing = True
    gives_scores = False

    def __init__(self, model: Any, *, first_cause: bool = False) -> None:
        self.model, self._first_cause = model, first_cause

    def why_no_curves(self) -> None:
        return None

    def target(self, outcomes: Outcomes) -> Any:
        return pd.DataFrame({"event": np.where(outcomes.event, 1, 2 * outcomes.ended), "duration": outcomes.time})

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        super().fit(X, outcomes)
        return self.adopt(X, outcomes)

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        return self.model if outcomes.competing is None else Hazardous(self.model, first_cause=True)

    def reader(self, first_row: Any, max_times: int) -> Reader:
        if not hasattr(self.model, "time_grid_"):
            raise self.not_fitted()
        quiet, times = copy(self.model).set_params(show_progressbar=False), np.unique(self.model.time_grid_)

        def read(X: Any) -> Floats:
            chances = quiet.predict_cumulative_incidence(X, times=times)
            # Each time is predicted apart, so a curve can rise. Sorting it never takes it further from the truth.
            return -np.sort(chances[:, 1] - 1 if self._first_cause else -chances[:, 0], axis=1)

        return tabulated(times.astype(np.float64), read, max_times, lines=True)
