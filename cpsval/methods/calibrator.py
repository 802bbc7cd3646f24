"""The one interface through which the wrapper, the audit and studies use a calibrator."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.errors import InputError
from cpsval.core.estimator import Estimator
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Claims
from cpsval.kernels.types import Floats
from cpsval.methods.registry import CALIBRATORS, calibrator_class

_EXTRAS = {"entry": "entry times", "competing": "competing events", "last_ok": "inspections", "weights": "weights"}
# A time counts as followed if this many rows are at risk, or in a small cohort this share of the rows.
_ENOUGH_ROWS = 10
_ENOUGH_SHARE = 0.02

Calibrated = TypeVar("Calibrated", bound=Curves)


def enough_rows(rows: int) -> int:
    """How many of a cohort's rows must be at risk for a time to count as followed."""
    return int(min(max(_ENOUGH_SHARE * rows, 1), _ENOUGH_ROWS))


def last_followed(time: Floats) -> float:
    """The last time at which enough of these rows were still at risk."""
    enough = enough_rows(len(time))
    return float(np.partition(time, -enough)[-enough])


def guarded(calibrated: Calibrated, model: Curves, followed: float) -> Calibrated:
    """Stop the public bounds of `calibrated` at `followed`, and wherever the `model`'s own stopped."""
    earlier = np.full(len(model), np.inf) if model.supported_until is None else model.supported_until
    calibrated.supported_until = np.minimum(earlier, followed)
    return calibrated


@dataclass(frozen=True)
class Predictions:
    """What a base model says of some subjects. Each part is a function, since a calibrator needs only some."""

    curves: Callable[[], Curves]
    score: Callable[[], Floats]  # higher for later events
    covariates: Callable[[], Floats]  # finite, with a row per subject and perhaps no column

    @classmethod
    def of_curves(cls, curves: Curves) -> Self:
        return cls(lambda: curves, lambda: curves.survival.sum(axis=1), lambda: np.empty((len(curves), 0)))


class Calibrator(Estimator, ABC):
    """Learns from held-out rows how to turn a model's predictions into calibrated curves."""

    needs_curves: ClassVar[bool] = True  # otherwise a score is enough
    needs_split: ClassVar[bool] = False  # whether it has a promise that cross-fitting would lose
    takes: ClassVar[tuple[str, ...]] = ()  # of `Outcomes.extras`
    # In a study: its `claims`, or the place of a plug-in of its own that fits many replicates a call.
    claims: ClassVar[Claims] = {}
    plugin: ClassVar[str | None] = None

    def calibrate(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes | None = None) -> Self:
        """Fit on checked rows that the model has not seen. `train` holds the outcomes that it has seen."""
        self.check_takes(outcomes)
        self._learn(predictions, outcomes, outcomes if train is None else train)
        return self

    def check_takes(self, outcomes: Outcomes) -> None:
        """Refuse entry times or competing events that this method would misread."""
        for extra in outcomes.extras:
            if extra not in self.takes:
                able = " or ".join(repr(name) for name in CALIBRATORS if extra in calibrator_class(name).takes)
                raise InputError(f"{type(self).__name__} cannot take {_EXTRAS[extra]}. Use the method {able}.")

    @abstractmethod
    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None: ...

    @abstractmethod
    def recalibrate(self, predictions: Predictions) -> Curves:
        """The calibrated curves of new subjects."""


class CurveCalibrator(Calibrator):
    """A calibrator of curves alone. A subclass writes `_learn`, and a `transform` whose result is `guarded`."""

    def calibrate(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes | None = None) -> Self:
        super().calibrate(predictions, outcomes, train)
        self.followed_until_ = last_followed(outcomes.time)
        return self

    def fit(self, curves: Curves, time: ArrayLike, event: ArrayLike) -> Self:
        """Calibrate on rows that the model has not seen.

        Parameters
        ----------
        curves : Curves
            The model's prediction for each row.
        time, event : array of shape (n,)
            When each row left, and whether that was by the event.

        Returns
        -------
        self
        """
        outcomes = Outcomes.checked(time, event, curves=check_curves(curves, time))
        return self.calibrate(Predictions.of_curves(curves), outcomes)

    @abstractmethod
    def transform(self, curves: Curves) -> Curves:
        """Recalibrate new subjects' curves.

        Parameters
        ----------
        curves : Curves
            From the same model as those given to `fit`.

        Returns
        -------
        Curves
            A calibrated curve for each subject, with bounds and quantiles. Lower bounds stop at `supported_until`, the
            last time to which enough calibration rows were followed, and upper bounds past it are ∞.
        """

    def recalibrate(self, predictions: Predictions) -> Curves:
        return self.transform(predictions.curves())
