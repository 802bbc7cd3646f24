"""Self-consistent iPOT: the score −log Ŝ(Y|X) is a censored time, and its survival curve recalibrates the model."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_matrix, as_time_of_each, check_aligned, one_dimensional, refuse_rows
from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError, check_choice
from cpsval.core.estimator import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Calibrator, Predictions, guarded, last_followed
from cpsval.methods.self_consistent.score_curves import (
    CautiousCurves,
    ScoreCurves,
    StratifiedCurves,
    censored_scores,
    continuous,
)
from cpsval.methods.self_consistent.smooth_fit import SmoothFit


class SelfConsistentIPOT(Calibrator):
    """Recalibrates curves by the survival curve of their own scores, so that censoring leaves no bias behind.

    By default it fits the plainest map of the score −log S that the calibration rows allow: hardly any for a model
    that looks right. The map may differ between subjects, by the model's own risk and by columns of `X`. That form has
    no finite-sample promise.

    With `strata`, labels chosen without the calibration outcomes, each stratum gets a +1 Kaplan–Meier curve. Its
    p-values and bounds are valid at every sample size when the scores of the event time and of the censoring time are
    independent within a stratum.

    Parameters
    ----------
    random_state : int or numpy.random.Generator, default 0
        Seeds smoothed p-values, and nothing else.

    Attributes
    ----------
    used_columns_ : list of int
        The positions of the columns of `X` that became predictors.
    followed_until_ : float
        The last time to which enough calibration rows were followed. Bounds say nothing past it.

    References
    ----------
    The method is this project's own. It applies the curve of Boström, Linusson and Vesterberg (COPA 2023) to the scores
    of Qi, Yu and Greiner (NeurIPS 2024).

    Examples
    --------
    A model that expects events twice too late, and knows nothing of a covariate:

    >>> import numpy as np, cpsval
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(3000, 2))
    >>> true_time, end = rng.exponential(np.exp(X[:, 1])), rng.exponential(2.0, 3000)
    >>> grid = np.geomspace(0.001, 50, 200)
    >>> curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-grid / 2), (3000, 1)))
    >>> method = cpsval.SelfConsistentIPOT().fit(curves, np.minimum(true_time, end), true_time <= end, X)
    >>> method.used_columns_
    [1]
    >>> method.transform(curves[:1], [[0.0, 0.0]]).quantile(0.5).round(1)  # the true median is 0.69
    array([[0.7]])
    """

    takes = ("entry", "competing")
    plugin = "methods.self_consistent.plugin:SelfConsistentMethod"

    def __init__(self, random_state: Any = 0) -> None:
        self.random_state = random_state

    def fit(
        self,
        curves: Curves,
        time: ArrayLike,
        event: ArrayLike,
        X: ArrayLike | None = None,
        *,
        strata: ArrayLike | None = None,
        entry: ArrayLike | None = None,
        competing: ArrayLike | None = None,
    ) -> Self:
        """Calibrate on rows that the model has not seen.

        Parameters
        ----------
        curves : Curves
            The model's prediction for each row, from time 0. With `competing`, one minus the cumulative incidence.
        time, event : array of shape (n,)
            When each row left, and whether that was by the event.
        X : array of shape (n, p), optional
            Finite covariates, among which to look for an error that differs between subjects.
        strata : array of shape (n,), optional
            Labels that were chosen without these outcomes. They select the form with a finite-sample promise, which
            takes neither `X`, `entry` nor `competing`.
        entry : array of shape (n,), optional
            When each row came under observation.
        competing : array of shape (n,), optional
            True where another event ended the row. Censoring and entry must then not depend on the covariates.

        Returns
        -------
        self
        """
        check_curves(curves, time)
        for name, given in (("X", X), ("entry", entry), ("competing", competing)):
            if given is not None and strata is not None:
                raise InputError(f"Both {name} and strata are given. Fixed strata take no {name}: leave one out.")
        covariates = _covariates(X, len(curves))
        labels, stratum = ([], None) if strata is None else _labels(strata)
        outcomes = Outcomes.checked(time, event, entry, competing, curves=curves, X=X, strata=strata)
        self.fit_: SmoothFit | ProductLimit
        if stratum is None:
            self.fit_ = SmoothFit.of(curves, outcomes, covariates)
        else:
            # One more stratum stays empty, for labels that only new subjects have.
            scores = censored_scores(continuous(curves), outcomes)
            self.fit_ = ProductLimit.by_stratum(scores, stratum, len(labels) + 1, plus_one=True)
        self.followed_until_ = last_followed(outcomes.time)
        self.used_columns_ = self.fit_.used_columns if isinstance(self.fit_, SmoothFit) else []
        self._numbers = {label: number for number, label in enumerate(labels)}
        self._width, self._names = covariates.shape[1], _column_names(X)
        self._rng = np.random.default_rng(self.random_state)
        return self

    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None:
        extras = {"entry": outcomes.entry, "competing": outcomes.competing}
        self.fit(predictions.curves(), outcomes.time, outcomes.event, predictions.covariates(), **extras)

    def recalibrate(self, predictions: Predictions) -> Curves:
        curves = self.transform(predictions.curves(), predictions.covariates())
        # Plain quantiles, since the wrapper has a rank rule of its own for bounds.
        assert isinstance(curves, CautiousCurves)
        curves.caution = 0.0
        return curves

    def transform(self, curves: Curves, X: ArrayLike | None = None, *, strata: ArrayLike | None = None) -> ScoreCurves:
        """Recalibrate new subjects' curves.

        Parameters
        ----------
        curves : Curves
            The model's predictions for the new subjects.
        X, strata : array, optional
            Whichever `fit` had, for the new subjects.

        Returns
        -------
        Curves
        """
        check_fitted(self, "fit_", "curves, time, event")
        covariates = self._same_covariates(X, len(check_curves(curves)))
        if (strata is None) != isinstance(self.fit_, SmoothFit):
            raise InputError("strata must be given both to fit and here, or to neither.")
        labels, stratum = _labels(() if strata is None else strata)
        check_aligned(curves=curves, X=X, strata=strata)
        if isinstance(self.fit_, SmoothFit):
            return guarded(self.fit_.apply(curves, covariates), curves, self.followed_until_)
        numbers = np.array([self._numbers.get(label, len(self._numbers)) for label in labels], np.int64)
        return guarded(StratifiedCurves.of(curves, self.fit_, numbers[stratum]), curves, self.followed_until_)

    def p_value(
        self,
        curves: Curves,
        time: ArrayLike,
        X: ArrayLike | None = None,
        *,
        strata: ArrayLike | None = None,
        tail: Tail = "upper",
        smooth: bool = False,
    ) -> Floats:
        """The p-value of each subject's event happening as late (`"upper"`) or as early (`"lower"`) as `time`.

        Parameters
        ----------
        curves : Curves
            The model's predictions for the new subjects.
        time : float or array of shape (n,)
            One for all, or one each. It may be ∞.
        X, strata : array, optional
            Whichever `fit` had, for the new subjects.
        tail : {"upper", "lower"}, default "upper"
        smooth : bool, default False
            Whether to draw at random within a step, which makes the p-values of fixed strata exactly uniform.

        Returns
        -------
        array of shape (n,)
        """
        check_choice("tail", tail, ("upper", "lower"))
        calibrated, times = self.transform(curves, X, strata=strata), as_time_of_each(time, curves=curves)
        return calibrated.p_value(times, tail, self._rng if smooth else None)

    def lower_bound(
        self,
        curves: Curves,
        confidence: float = CONFIDENCE,
        X: ArrayLike | None = None,
        *,
        strata: ArrayLike | None = None,
    ) -> Floats:
        """A time that each subject reaches with probability `confidence`.

        Parameters
        ----------
        curves : Curves
            The model's predictions for the new subjects.
        confidence : float, default 0.9
            The chance that a bound is right.
        X, strata : array, optional
            Whichever `fit` had, for the new subjects.

        Returns
        -------
        array of shape (n,)
            No bound passes the end of the curves, nor `followed_until_`.
        """
        return self.transform(curves, X, strata=strata).lower_bound(confidence)

    def upper_bound(
        self,
        curves: Curves,
        confidence: float = CONFIDENCE,
        X: ArrayLike | None = None,
        *,
        strata: ArrayLike | None = None,
    ) -> Floats:
        """A time by which each subject has had the event with probability `confidence`.

        Parameters
        ----------
        curves : Curves
            The model's predictions for the new subjects.
        confidence : float, default 0.9
            The chance that a bound is right.
        X, strata : array, optional
            Whichever `fit` had, for the new subjects.

        Returns
        -------
        array of shape (n,)
            ∞ where a curve does not fall so far by `followed_until_`.
        """
        return self.transform(curves, X, strata=strata).upper_bound(confidence)

    def _same_covariates(self, X: ArrayLike | None, subjects: int) -> Floats:
        covariates, names = _covariates(X, subjects), _column_names(X)
        if covariates.shape[1] != self._width:
            raise InputError(f"X has {covariates.shape[1]} columns, but fit had {self._width}. Give the same ones.")
        if names and self._names and names != self._names:
            new, old = next(pair for pair in zip(names, self._names, strict=True) if pair[0] != pair[1])
            raise InputError(f"X has column {new!r} where fit had {old!r}. Give the same columns in the same order.")
        return covariates


def _covariates(X: ArrayLike | None, subjects: int) -> Floats:
    return np.empty((subjects, 0)) if X is None else as_matrix("X", X)


def _column_names(X: Any) -> list[Any]:
    return list(getattr(X, "columns", ()))


def _labels(strata: ArrayLike) -> tuple[list[Any], Ints]:
    """The distinct labels, and the place of each row's label among them."""
    given = one_dimensional("strata", np.asarray(strata))
    try:
        refuse_rows("strata", given, given != given, "Give missing values a label of their own.")
        labels, places = np.unique(given, return_inverse=True)
    except TypeError:
        raise InputError("strata mixes kinds of label or has missing ones. Give all numbers or all text.") from None
    return labels.tolist(), places
