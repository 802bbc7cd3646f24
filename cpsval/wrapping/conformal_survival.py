"""A scikit-learn estimator that splits the rows, fits a model and calibrates it."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from cpsval.core.arrays import index_of
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import MAX_TIMES
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError, check_choice, check_fitted
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.methods.calibrator import Calibrator, Predictions
from cpsval.methods.registry import CALIBRATORS, calibrator_class
from cpsval.metrics import harrell_c
from cpsval.wrapping import estimators
from cpsval.wrapping.adapters import as_table, chunks, comes_from, gives_curves, predict_curves, take_rows
from cpsval.wrapping.encoding import CovariateEncoder

# With fewer calibration rows, the leaderboard finds that self-consistent iPOT's bounds fall short.
_ROWS_FOR_SELF_CONSISTENT = 100


class ConformalSurvival(BaseEstimator):
    """Calibrated survival curves, medians and bounds from any regressor, lifelines or scikit-survival model.

    A copy of `estimator` is fitted on a random part of the rows, and `method` calibrates it on the other
    `calibration_size` of them. With `prefit=True` the estimator is taken as it is and every row calibrates, so it must
    not have seen them. `"auto"` is self-consistent iPOT for a model with curves and at least 100 calibration rows, and
    otherwise Mondrian CPS. `method_options` go to the method's class.
    """

    def __init__(
        self,
        estimator: Any,
        method: str = "auto",
        *,
        method_options: dict[str, Any] | None = None,
        calibration_size: float = 0.3,
        prefit: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.estimator, self.method, self.method_options = estimator, method, method_options
        self.calibration_size, self.prefit, self.random_state = calibration_size, prefit, random_state

    def fit(self, X: Any, time: ArrayLike, event: ArrayLike | None = None) -> Self:
        """`time` may also be scikit-survival's structured array, which holds the events too."""
        # A fit that fails must not leave the old calibrator beside a new model.
        self.__dict__.pop("calibrator_", None)
        frozen = isinstance(self.estimator, FrozenEstimator)
        estimator, fitted = (self.estimator.estimator, True) if frozen else (self.estimator, self.prefit)
        estimators.check_estimator(estimator, fitted=fitted)
        self._needs_frame = comes_from(estimator, "lifelines") and not fitted
        table = self._table(X, reset=True)
        outcomes = estimators.read_outcomes(as_table(X), time, event)
        estimators.refuse_outcome_columns(table, outcomes)

        random = check_random_state(self.random_state)
        train, rows = (np.arange(len(outcomes)),) * 2 if fitted else self._split(outcomes.event, random)
        self.method_ = self._choose_method(estimator, len(rows))
        calibrator = self._new_calibrator()
        if fitted:
            self.estimator_ = deepcopy(estimator)
        else:
            seed = random.randint(2**31)
            self.estimator_ = estimators.fit_copy(estimator, take_rows(table, train), outcomes[train], seed)

        held_out = take_rows(table, rows)
        self._encoder = CovariateEncoder(held_out)
        self.calibration_rows_, self.follow_up_ = rows, float(outcomes.time.max())
        self.calibrator_ = calibrator.calibrate(self._predictions(held_out), outcomes[rows], outcomes[train])
        return self

    def predict_curves(self, X: Any) -> Curves:
        """Each subject's calibrated survival curve."""
        curves = self._curves(self._table(X))
        curves.index = index_of(X)
        return curves

    def predict(self, X: Any) -> Floats:
        """Each subject's median time, or ∞ where the curve stays above one half."""
        return self._read(X, lambda curves: curves.quantile(0.5)[:, 0])

    def lower_bound(self, X: Any, confidence: float = CONFIDENCE) -> Floats:
        """A time that each subject reaches with probability `confidence`."""
        return self._read(X, lambda curves: curves.lower_bound(confidence))

    def upper_bound(self, X: Any, confidence: float = CONFIDENCE) -> Floats:
        """A time by which each subject has had the event with probability `confidence`, or ∞."""
        return self._read(X, lambda curves: curves.upper_bound(confidence))

    def score(self, X: Any, time: ArrayLike, event: ArrayLike | None = None) -> float:
        """Harrell's C of the mean survival time within follow-up. Unlike the median, that is finite for everyone."""
        means = self._read(X, lambda curves: curves.restricted_mean(self.follow_up_))
        outcomes = estimators.read_outcomes(as_table(X), time, event)
        return harrell_c(outcomes.time, outcomes.event, -means)

    def set_params(self, **params: Any) -> Self:
        nested = any(name.startswith("estimator__") for name in params)
        if nested and comes_from(params.get("estimator", self.estimator), "lifelines"):
            raise InputError(
                "A lifelines model has no set_params. Search over whole models instead: "
                "{'estimator': [CoxPHFitter(penalizer=p) for p in (0, 0.1)]}."
            )
        return super().set_params(**params)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "calibrator_")

    def __sklearn_clone__(self) -> Self:
        twin: Self = super().__sklearn_clone__()
        # scikit-learn's clone would forget what a prefit estimator has learnt.
        return twin.set_params(estimator=deepcopy(self.estimator)) if self.prefit else twin

    def _choose_method(self, estimator: Any, calibration_rows: int) -> str:
        check_choice("method", self.method, ("auto", *CALIBRATORS))
        if self.method == "auto":
            enough = calibration_rows >= _ROWS_FOR_SELF_CONSISTENT
            return "self_consistent_ipot" if enough and gives_curves(estimator) else "mondrian_cps"
        if calibrator_class(self.method).needs_curves and not gives_curves(estimator):
            raise InputError(f'method {self.method!r} needs curves, but estimator gives scores. Use "mondrian_cps".')
        return self.method

    def _new_calibrator(self) -> Calibrator:
        try:
            return calibrator_class(self.method_)(**(self.method_options or {}))
        except TypeError as error:
            raise InputError(f"method_options does not suit {self.method_!r}: {error}.") from None

    def _split(self, events: Bools, random: np.random.RandomState) -> tuple[Ints, Ints]:
        """Training and calibration rows. The split ignores the outcomes, so calibration rows stay like new ones."""
        if not isinstance(self.calibration_size, float) or not 0 < self.calibration_size < 1:
            raise InputError(f"calibration_size is {self.calibration_size!r}. Give a share between 0 and 1, as 0.3.")
        held_out = random.permutation(len(events)) < max(1, round(self.calibration_size * len(events)))
        if not events[~held_out].any():
            raise InputError(
                f"event has no event among the {(~held_out).sum():,} training rows. "
                "Check its coding, give more rows, or lower calibration_size."
            )
        return np.flatnonzero(~held_out), np.flatnonzero(held_out)

    def _table(self, X: Any, *, reset: bool = False) -> Any:
        if not reset:
            check_fitted(self, "calibrator_", "X, time, event")
        table = as_table(X)
        try:
            validate_data(self, table, reset=reset, skip_check_array=True)
        except (TypeError, ValueError) as error:
            raise InputError(f"X has the wrong columns. {error}") from None
        if not self._needs_frame:
            return table
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(table.shape[1])])
        return pd.DataFrame(table).set_axis(names, axis=1)

    def _predictions(self, table: Any) -> Predictions:
        return Predictions(
            lambda: predict_curves(self.estimator_, table),
            lambda: estimators.predict_score(self.estimator_, table),
            lambda: self._encoder(table),
        )

    def _curves(self, table: Any) -> Curves:
        return self.calibrator_.recalibrate(self._predictions(table))

    def _read(self, X: Any, reading: Callable[[Curves], Floats]) -> Floats:
        """One number per subject, without holding every subject's curve at once."""
        table = self._table(X)
        parts = chunks(table.shape[0], MAX_TIMES if gives_curves(self.estimator_) else 1)
        return np.concatenate([reading(self._curves(take_rows(table, rows))) for rows in parts])
