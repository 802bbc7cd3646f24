"""One minus the incidence of an event among competing ones, from a model of each cause's hazard."""

from dataclasses import replace
from typing import Any

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader
from cpsval.wrapping.adapters.prediction import predict_curves


def competing_as_event(outcomes: Outcomes) -> Outcomes:
    """At a tie the event of interest comes first, so its rows leave just before their time."""
    time = np.where(outcomes.event, np.nextafter(outcomes.time, 0.0), outcomes.time)
    return replace(outcomes, time=time, event=outcomes.ended & ~outcomes.event, competing=None)


class CauseSpecific(Adapter):
    """Aalen and Johansen's sum: each fall of `model`'s curve counts as far as `competing_model` has spared the subject.

    Each was fitted with the other's events taken as censored.
    """

    gives_scores = False

    def __init__(self, model: Any, competing_model: Any) -> None:
        self.model, self.competing_model = model, competing_model

    def why_no_curves(self) -> None:
        return None

    def reader(self, first_row: Any, max_times: int) -> Reader:
        like = predict_curves(self.model, first_row, max_times=max_times)
        grid, steps = like.grid, like.interpolation == "step"
        falls_at = np.nextafter(grid, -1.0) if steps else (grid + np.append(0.0, grid[:-1])) / 2

        def read(X: Any) -> Floats:
            falls = np.diff(predict_curves(self.model, X, max_times=max_times).survival, prepend=1.0)
            spared = predict_curves(self.competing_model, X, max_times=max_times).evaluate(falls_at[None])
            return (1.0 + (falls * spared).cumsum(axis=1)).clip(0.0)

        return Reader(grid, like.interpolation, read, max_times)
