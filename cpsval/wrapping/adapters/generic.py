"""A function, or a model of any other library, that gives curves."""

from inspect import signature
from typing import Any

import numpy as np

from cpsval.core.arrays import as_floats
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, tabulated

METHODS = ("predict_curves", "predict_surv_df", "predict_survival_function")


class Generic(Adapter):
    gives_scores = False

    def why_no_curves(self) -> None:
        return None

    @property
    def _fit_arguments(self) -> set[str]:
        return set(signature(self.model.fit).parameters) if hasattr(self.model, "fit") else set()

    @property
    def takes_entry(self) -> bool:  # type: ignore[override]
        return {"event", "entry"} <= self._fit_arguments

    def check_fittable(self) -> None:
        if not {"event", "y"} & self._fit_arguments:
            raise InputError(
                f"estimator is a {self.name} with neither fit(X, time, event) nor fit(X, y). Fit it on other rows, "
                "and pass prefit=True."
            )

    def target(self, outcomes: Outcomes) -> Any:
        return outcomes.structured()

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        if "event" not in self._fit_arguments:
            return super().fit(X, outcomes)
        entry = {} if outcomes.entry is None else {"entry": outcomes.entry}
        self.model.fit(X, outcomes.time, event=outcomes.event, **entry)
        return self.model

    def reader(self, first_row: Any, max_times: int) -> Reader:
        predict = next((getattr(self.model, name) for name in METHODS if hasattr(self.model, name)), self.model)
        first = predict(first_row)
        # One subject's frame shows which way round the frames are.
        row_per_time = hasattr(first, "columns") and first.shape[1] == 1
        times = self._table(first, row_per_time)[0]

        def read(X: Any) -> Floats:
            own_times, survival = self._table(predict(X), row_per_time)
            if not np.array_equal(own_times, times):
                raise InputError(f"model is a {self.name} whose times change with X. Give every curve on one grid.")
            return survival

        if isinstance(first, Curves):
            lines = getattr(first, "interpolation", "linear") == "linear"
        else:
            lines = isinstance(first, tuple) or hasattr(self.model, "duration_index")
        return tabulated(times, read, max_times, lines=lines)

    def _table(self, result: Any, row_per_time: bool) -> tuple[Floats, Floats]:
        if isinstance(result, Curves):
            return result.grid, result.survival
        if hasattr(result, "columns"):
            result = (result.index, result.T) if row_per_time else (result.columns, result)
        elif isinstance(result, list | np.ndarray) and hasattr(result[0], "x"):  # scikit-survival's step functions
            result = result[0].x, [curve(curve.x) for curve in result]
        if not isinstance(result, tuple) or len(result) != 2:
            raise InputError(
                f"model is a {self.name} that returns a {type(result).__name__}, which holds no times. Give a "
                "function of X that returns (times, survival), with a row of survival per subject."
            )
        times, survival = as_floats("The model's times", result[0]), as_floats("The model's survival", result[1])
        if survival.shape[1:] != times.shape:
            raise InputError(
                f"model is a {self.name} that returns {times.size} times and survival of shape {survival.shape}. "
                "Give a row per subject and a column per time."
            )
        return times, survival
