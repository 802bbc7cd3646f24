"""What an adapter does for one model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cpsval.core.curves.grid import Interpolation, choose_knots
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats

_NEARLY_ZERO = 1e-9


@dataclass(frozen=True)
class Reader:
    """How to tabulate one model. The grid depends on the model alone, so a subject's curve is the same in any call."""

    grid: Floats
    interpolation: Interpolation
    read: Callable[[Any], Floats]
    columns_in_use: int = 0  # where the library computes more times than the grid keeps


class Adapter:
    """One model, fitted or not. The defaults suit a scikit-learn regressor, which gives a score and no curves.

    Where a library's model is not enough for curves, `fit` or `adopt` returns an adapter that holds the rest.
    """

    takes_entry = False
    takes_competing = False  # in a single fit; any other model is fitted once for each cause
    takes_intervals = False  # any other model gets the midpoints between inspections
    gives_scores = True

    def __init__(self, model: Any) -> None:
        self.model = model

    @property
    def name(self) -> str:
        return type(self.model).__name__

    def why_no_curves(self) -> str | None:
        """The end of a sentence on why this model has none even once it is fitted, or None if it has."""
        return "it predicts one number a subject"

    def predicts_times(self, *, fitted: bool) -> bool:
        """Whether its one number a subject says how long they last."""
        if comes_from(self.model, "sklearn"):
            from sklearn.base import is_classifier, is_regressor  # slow to import, and an audit does without

            return is_regressor(self.model) or (comes_from(self.model, "sksurv") and not is_classifier(self.model))
        return hasattr(self.model, "predict") and (fitted or not hasattr(self.model, "fit"))

    def settings_of_fit(self) -> dict[str, Any]:
        """Parameters with which a copy repeats what the user chose in their call of `fit`."""
        return {}

    def check_fittable(self) -> None:
        """Raise if a copy cannot be fitted here."""

    def target(self, outcomes: Outcomes) -> Any:
        """The `y` of scikit-learn, which the earlier steps of a pipeline see too."""
        return outcomes.time

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        """Fit the model in place, and return what predicts."""
        self.model.fit(X, self.target(outcomes))
        return self.model

    def replaced_in_copies(self) -> dict[int, Any]:
        """What a copy gets for each part of the fitted model, by its `id`, that would not copy faithfully."""
        return {}

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        """What predicts for a model that the user fitted, given the rows that will calibrate it."""
        return self.model

    def reader(self, first_row: Any, max_times: int) -> Reader:
        raise NotImplementedError

    def score(self, X: Any) -> Any:
        """One number per subject, higher for later events."""
        return self.model.predict(X)

    def not_fitted(self) -> InputError:
        return InputError(f"model is a {self.name} that is not fitted. Fit it first.")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of a {self.name}>"


def comes_from(model: Any, package: str) -> bool:
    """Whether the model's class, or a base of it, is from `package`. This imports nothing."""
    return any(kind.__module__.partition(".")[0] == package for kind in type(model).__mro__)


def at_midpoints(outcomes: Outcomes) -> Outcomes:
    """With each event that was found at an inspection halfway back to the one before."""
    if outcomes.last_ok is None:
        return outcomes
    start = outcomes.last_ok if outcomes.entry is None else np.maximum(outcomes.last_ok, outcomes.entry)
    return replace(outcomes, time=np.where(outcomes.event, (start + outcomes.time) / 2, outcomes.time), last_ok=None)


def intervals_of(outcomes: Outcomes) -> tuple[Floats, Floats]:
    """The least and the greatest time at which each row can have had the event, above 0 for models of log time."""
    time = outcomes.positive_time()
    start = time
    if outcomes.last_ok is not None:
        earliest = _NEARLY_ZERO * time if outcomes.entry is None else np.maximum(_NEARLY_ZERO * time, outcomes.entry)
        start = np.where(outcomes.event, np.maximum(outcomes.last_ok, earliest), time)
    return start, np.where(outcomes.event, time, np.inf)


def proportional_hazards(times: Floats, baseline: Floats, risk: Callable[[Any], Floats], max_times: int) -> Reader:
    """Scale one cumulative hazard, where the libraries would work through every training time for every subject."""
    knots, interpolation = choose_knots(np.diff(baseline, prepend=0.0) > 0, max_times)

    def read(X: Any) -> Floats:
        exponent = np.outer(-risk(X), baseline[knots])
        return np.exp(exponent, out=exponent)

    return Reader(times[knots], interpolation, read)


def tabulated(times: Floats, read: Callable[[Any], Floats], max_times: int, *, lines: bool = False) -> Reader:
    """For a model that always gives its curves at all of `times`. They are steps, unless `lines`."""
    knots, interpolation = choose_knots(np.ones(len(times), np.bool_), max_times)
    return Reader(times[knots], "linear" if lines else interpolation, lambda X: read(X)[:, knots], len(times))
