"""A scikit-learn estimator that fits a model, calibrates it, and keeps its bounds within the data."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.utils import check_random_state
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import validate_data

from cpsval.core.arrays import index_of
from cpsval.core.cautious_ranks import check_dependence
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError, check_choice
from cpsval.core.estimator import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.methods.calibrator import Calibrator, Predictions
from cpsval.methods.mondrian.calibrator import MondrianCPS
from cpsval.methods.registry import CALIBRATORS, calibrator_class
from cpsval.metrics import harrell_c
from cpsval.wrapping import estimators, splits
from cpsval.wrapping.adapters import (
    CurvesOf,
    as_table,
    chunks,
    comes_from,
    gives_curves,
    predict_score,
    take_rows,
)
from cpsval.wrapping.arguments import read_outcomes, read_survived, rows_of
from cpsval.wrapping.cross_fitting import ENOUGH_ROWS, assign_folds, out_of_fold
from cpsval.wrapping.encoding import CovariateEncoder
from cpsval.wrapping.guarded import DEFAULT_METHOD, GuardedCalibrator, GuardedCurves

_FOLDS = 5
_SCORE_STEPS = 10
_SPLIT = 0.3  # the share held out for a method that needs a split
_Values = ArrayLike | None


class ConformalSurvival(BaseEstimator):
    """Calibrated survival curves, medians and bounds from a regressor or a survival model.

    Parameters
    ----------
    estimator : object
        The model. It is copied, and never changed.
    method : str, default "auto"
        A calibrator's name. "auto" is "self_consistent_ipot". A Cox model first turns a mere score into curves.
    method_options : dict, optional
        Keywords for the method's class.
    calibration_size : float, optional
        The share of subjects to hold out from the model, for calibration. By default none is: five copies of the
        model predict the rows that they did not see, and a sixth is fitted on all. Mondrian CPS always holds rows
        out, 0.3 by default, because its finite-sample promise needs that.
    prefit : bool, default False
        Take the estimator as fitted. Every row then calibrates, so it must not have seen them.
    random_state : int or RandomState, default 0
        Seeds the split, and any `random_state` of the estimator that is None.

    Attributes
    ----------
    estimator_, method_, calibrator_
        The fitted model, the method's name and the fitted method.
    calibration_rows_ : array of int
        The positions of the rows that calibrated.

    Examples
    --------
    >>> from lifelines import CoxPHFitter
    >>> from lifelines.datasets import load_rossi
    >>> data = load_rossi()
    >>> X = data.drop(columns=["week", "arrest"])
    >>> model = ConformalSurvival(CoxPHFitter()).fit(X, data["week"], data["arrest"])
    >>> model.supported_until(X[:2])  # the study ended after 52 weeks
    array([52., 52.])
    >>> bool((model.lower_bound(X, confidence=0.9) <= 52).all())
    True
    """

    # Under metadata routing these arrive unasked, since a fit without them would be wrong.
    __metadata_request__score: ClassVar = {"time": UNUSED, "event": True, "entry": True, "competing": True}
    __metadata_request__fit: ClassVar = {**__metadata_request__score, "groups": True, "last_ok": True}
    __metadata_request__predict: ClassVar = {"survived": True, "extrapolate": True}

    def __init__(
        self,
        estimator: Any,
        method: str = "auto",
        *,
        method_options: dict[str, Any] | None = None,
        calibration_size: float | None = None,
        prefit: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.estimator, self.method, self.method_options = estimator, method, method_options
        self.calibration_size, self.prefit, self.random_state = calibration_size, prefit, random_state

    def fit(
        self,
        X: Any,
        time: _Values = None,
        event: _Values = None,
        groups: _Values = None,
        entry: _Values = None,
        competing: _Values = None,
        *,
        last_ok: _Values = None,
        y: _Values = None,
    ) -> Self:
        """Fit the model, calibrate it, and learn how long subjects are followed.

        Parameters
        ----------
        X : table with a row per subject
        time, event : arrays of shape (n,)
            When each row left, and whether by the event. Or give `time` alone, as a structured array or a frame of
            a boolean and a time.
        groups : array of shape (n,), optional
            The subject of each row, whose rows then stay on one side of every split.
        entry : array of shape (n,), optional
            When each row came under observation, on the clock of `time`.
        competing : boolean array of shape (n,), optional
            Where another event ended the row, and ruled out the event of interest.
        last_ok : array of shape (n,), optional
            Where events are only found at inspections: when each row was last seen without the event. `time` is then
            when the event was found. It is ignored for a censored row, whose `time` is its last inspection.
        y : optional
            scikit-learn's name for `time`.
        """
        # A fit that fails must not leave the old calibrator beside a new model.
        self.__dict__.pop("calibrator_", None)
        frozen = isinstance(self.estimator, FrozenEstimator)
        estimator, fitted = (self.estimator.estimator, True) if frozen else (self.estimator, self.prefit)
        estimators.check_estimator(estimator, fitted=fitted)
        self._needs_frame = comes_from(estimator, "lifelines") and (not fitted or hasattr(X, "iter_columns"))
        table = self._table(X, reset=True)
        outcomes = read_outcomes(rows_of(X, table), time, event, y, entry, competing, last_ok)
        subjects = None if groups is None else splits.read_groups(groups, X=rows_of(X, table))
        estimators.refuse_outcome_columns(table, outcomes)
        self._gives_curves = gives_curves(estimator)
        self._guarded = GuardedCalibrator(self._new_calibrator(), gives_curves=self._gives_curves)
        self._guarded.check_takes(outcomes)

        self._encoder = CovariateEncoder(table)
        covariates = self._encoder(table)
        subjects = splits.repeated_subjects(covariates, outcomes) if subjects is None else subjects
        random = check_random_state(self.random_state)
        counted = (splits.thinned if groups is None else splits.representatives)(subjects, random)
        if fitted:
            self.estimator_ = estimators.adopt(estimator, table, outcomes)
            rows, seen, unseen = np.flatnonzero(counted), outcomes, dict[str, Any]()
        else:
            rows, seen, unseen = self._fit_model(table, covariates, outcomes, subjects, counted, random)
        self._curves_of = CurvesOf(self.estimator_)
        predictions = replace(self._predictions(take_rows(table, rows), covariates[rows]), **unseen)
        self._guarded.calibrate(predictions, outcomes[rows], seen)
        self.calibration_rows_ = rows
        self.follow_up_ = float(outcomes.time.max())
        self._score_edges = np.union1d(0.0, np.quantile(outcomes.time, np.linspace(0, 1, _SCORE_STEPS + 1)[1:]))
        self.calibrator_ = self._guarded.method
        return self

    def predict_curves(self, X: Any, survived: _Values = None) -> Curves:
        """Each subject's calibrated survival curve, or with competing events one minus the event's incidence.

        `survived` is the time that each subject is known to have reached, or one time for all. The curves are then
        conditional on that, and stay on the original clock. Their own bounds are those of this model.
        """
        table = self._table(X)
        curves = self._curves(table, read_survived(survived, rows_of(X, table)))
        curves.index = index_of(X)
        return curves

    def predict(self, X: Any, survived: _Values = None, *, extrapolate: bool = False) -> Floats:
        """Each subject's median time, or ∞ where it is not reached by `supported_until`.

        With `extrapolate`, a later median is given too, although it rests on the model alone. It is still ∞ where the
        curve stays above one half. `survived` is as for the curves.
        """
        return self._read(
            X, survived, (lambda curves: curves.quantile(0.5)[:, 0]) if extrapolate else GuardedCurves.medians
        )

    def lower_bound(
        self, X: Any, confidence: float = CONFIDENCE, survived: _Values = None, dependence: float = 1.0
    ) -> Floats:
        """A time that each subject reaches with probability `confidence`.

        Parameters
        ----------
        X : table with a row per subject
        confidence : float, default 0.9
        survived : float or array of shape (n,), optional
            The time that each subject is known to have reached.
        dependence : float, default 1
            The largest factor by which being censored may change a subject's hazard, up or down. 1 is independent
            censoring, and ∞ assumes nothing. Above 1 it cannot go with `survived`, late entry or competing events.

        Returns
        -------
        array of shape (n,)
            At least `survived`, and at most `supported_until`.
        """
        return self._read(X, survived, lambda curves: curves.under(dependence).lower_bound(confidence))

    def upper_bound(
        self, X: Any, confidence: float = CONFIDENCE, survived: _Values = None, dependence: float = 1.0
    ) -> Floats:
        """A time by which each subject has had the event with probability `confidence`.

        It is ∞ where it would pass `supported_until`. The arguments are those of `lower_bound`.
        """
        return self._read(X, survived, lambda curves: curves.under(dependence).upper_bound(confidence))

    def plot_dependence(
        self, X: Any, confidence: float = CONFIDENCE, *, up_to: float = 10.0, ax: Any = None, max_curves: int = 50
    ) -> Any:
        """Draw the lower bounds of the first `max_curves` subjects against `dependence`, from 1 to `up_to`.

        Dotted lines mark the bounds that assume nothing. Returns the matplotlib axes.
        """
        import matplotlib.pyplot as plt

        if not 1 < check_dependence(up_to) < np.inf:
            raise InputError(f"up_to is {up_to!r}. Give a finite factor above 1.")
        table = take_rows(self._table(X), slice(0, max_curves))
        curves = self._curves(table, np.zeros(1))
        factors = np.geomspace(1, up_to, 40)
        bounds = [curves.under(factor).lower_bound(confidence) for factor in (*factors, np.inf)]
        axes = plt.subplots()[1] if ax is None else ax
        for line, floor in zip(axes.plot(factors, bounds[:-1]), bounds[-1], strict=True):
            axes.axhline(floor, linestyle=":", color=line.get_color())
        label = f"{100 * confidence:g}% lower bound"
        axes.set(xlabel="Largest factor by which leaving changes the hazard", ylabel=label, ylim=(0, None))
        return axes

    def supported_until(self, X: Any, survived: _Values = None) -> Floats:
        """For each subject, the time up to which the data can speak: a tenth of those like it are followed so long.

        It is `survived` itself for a subject who is past that time, or at an age at which too few had entered.
        """
        return self._read(X, survived, lambda curves: curves.supported_until)

    def score(
        self,
        X: Any,
        time: _Values = None,
        event: _Values = None,
        entry: _Values = None,
        competing: _Values = None,
        *,
        y: _Values = None,
        sample_weight: None = None,
    ) -> float:
        """Harrell's C of the mean survival time within follow-up. Unlike the median, that is finite for everyone.

        The mean is summed in ten steps, between the deciles of the training times.
        The outcomes are as for `fit`. Weights are refused: the argument is there because pipelines always pass it.
        """
        if sample_weight is not None:
            raise InputError("sample_weight is given, but Harrell's C takes no weights. Leave it out.")
        edges = self._score_edges
        middles = (edges[None, 1:] + edges[None, :-1]) / 2
        means = self._read(X, None, lambda curves: (curves.evaluate(middles) * np.diff(edges)).sum(axis=1))
        seen = read_outcomes(rows_of(X, means), time, event, y, entry, competing)
        return harrell_c(seen.time, seen.event, -means, entry=seen.entry, competing=seen.competing)

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments, or as `estimator__name` those of the model."""
        nested = any(name.startswith("estimator__") for name in params)
        if nested and comes_from(params.get("estimator", self.estimator), "lifelines"):
            raise InputError(
                "A lifelines model has no set_params. Search over whole models instead: "
                "{'estimator': [CoxPHFitter(penalizer=p) for p in (0, 0.1)]}."
            )
        return super().set_params(**params)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "calibrator_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.sparse = True
        return tags

    def __sklearn_clone__(self) -> Self:
        if not self.prefit:
            return super().__sklearn_clone__()
        # scikit-learn's clone would forget what a prefit estimator has learnt.
        twin: Self = BaseEstimator.__sklearn_clone__(copy(self).set_params(estimator=None))
        return twin.set_params(estimator=estimators.copy_fitted(self.estimator))

    def _new_calibrator(self) -> Calibrator:
        check_choice("method", self.method, ("auto", *CALIBRATORS))
        self.method_ = DEFAULT_METHOD if self.method == "auto" else self.method
        kind = calibrator_class(self.method_)
        try:
            return kind(**(self.method_options or {}))
        except TypeError as error:
            mend = "Name the method that they are for."
            raise InputError(f"method_options does not suit {self.method_!r}: {error}. {mend}") from None

    def _fit_model(
        self,
        table: Any,
        covariates: Floats,
        outcomes: Outcomes,
        subjects: Ints,
        counted: Bools,
        random: np.random.RandomState,
    ) -> tuple[Ints, Outcomes, dict[str, Any]]:
        """Set `estimator_`. Returns the calibration rows, the outcomes that it saw, and what was cross-fitted."""
        method = self._guarded.method
        share = _SPLIT if method.needs_split and self.calibration_size is None else self.calibration_size
        splits.check_several(subjects)
        held_out = None if share is None else splits.held_out(subjects, share, random)
        seed = random.randint(2**31)

        def fit(rows: Ints) -> Any:
            if not outcomes.event[rows].any():
                mend = "Check its coding, or give more rows."
                raise InputError(f"event has no event among the {len(rows):,} training rows. {mend}")
            return estimators.fit_copy(self.estimator, take_rows(table, rows), outcomes[rows], seed)

        if held_out is not None:
            train = np.flatnonzero(~held_out)
            self.estimator_ = fit(train)
            if isinstance(method, MondrianCPS) and method.binning == "exact":
                method.bin_by(predict_score(self.estimator_, take_rows(table, train[:: 1 + len(train) // ENOUGH_ROWS])))
            return np.flatnonzero(held_out & counted), outcomes[train], {}
        self.estimator_ = fit(np.arange(len(outcomes)))
        like = CurvesOf(self.estimator_)(take_rows(table, slice(0, 1))) if self._gives_curves else None
        rows, values = out_of_fold(fit, table, assign_folds(covariates, outcomes, subjects, _FOLDS), counted, like)
        if like is None:
            return rows, outcomes, {"score": lambda: values[:, 0]}
        return rows, outcomes, {"curves": lambda: SurvivalCurves.trusted(like.grid, values, like.interpolation)}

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
        columns = table.to_dict(as_series=False) if hasattr(table, "iter_columns") else table
        return pd.DataFrame(columns).set_axis(names, axis=1)

    def _predictions(self, table: Any, covariates: Floats) -> Predictions:
        curves = cache(lambda: self._curves_of(table))
        return Predictions(curves, cache(lambda: predict_score(self.estimator_, table)), lambda: covariates)

    def _curves(self, table: Any, survived: Floats) -> GuardedCurves:
        curves = self._guarded.recalibrate(self._predictions(table, self._encoder(table)))
        return curves.given(survived) if survived.any() else curves

    def _read(self, X: Any, survived: _Values, reading: Callable[[GuardedCurves], Floats]) -> Floats:
        """One number per subject, without holding every subject's curve at once."""
        table = self._table(X)
        reached = read_survived(survived, rows_of(X, table))
        parts = list(chunks(len(reached), MAX_TIMES))
        if len(parts) == 1:
            return reading(self._curves(table, reached))
        return np.concatenate([reading(self._curves(take_rows(table, rows), reached[rows])) for rows in parts])
