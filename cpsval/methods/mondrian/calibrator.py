"""Mondrian conformal predictive systems for censored data (Boström, Linusson and Vesterberg, COPA 2023)."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_time_of_each, as_vector, check_confidence, index_of, refuse_rows
from cpsval.core.cautious_ranks import check_dependence
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import MAX_TIMES, choose_knots
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError, check_choice
from cpsval.core.estimator import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Calibrator, Predictions
from cpsval.methods.mondrian.bins import BinCount, Binning, Bins, check_binning


class MondrianCurves(StratumCurves):
    """+1 curves. They are conservative for late events only, so lower bounds come from the lower p-value."""

    def __init__(self, table: ProductLimit, stratum: Ints, dependence: float = 1.0) -> None:
        super().__init__(table, stratum)
        self.dependence = dependence

    def under(self, dependence: float) -> "MondrianCurves":
        """The same curves, with bounds that allow for this much dependence of censoring."""
        curves = copy(self)
        curves.dependence = dependence
        return curves

    def take(self, rows: Ints | slice) -> "MondrianCurves":
        return MondrianCurves(self.table, np.ascontiguousarray(self.stratum[rows]), self.dependence)

    def restart(self, survived: Floats) -> Curves:
        self.table.cautious(self.dependence, survived)  # refuses what cannot be restarted
        return super().restart(survived)

    @property
    def grid(self) -> Floats:
        """The event times and the last time. Of more than 500, that many, evenly spaced in rank."""
        knots = super().grid
        return knots[choose_knots(np.ones(len(knots), bool), MAX_TIMES)[0]]

    def lower_bounds(self, confidences: Floats) -> Floats:
        return self.table.lower_bounds(confidences, self.dependence).take(self.stratum, axis=0)

    def upper_bounds(self, confidences: Floats) -> Floats:
        return self.table.upper_bounds(confidences, self.dependence).take(self.stratum, axis=0)


class MondrianCPS(Calibrator):
    """Puts subjects into equal-depth bins by a model's score, and fits a +1 Kaplan–Meier curve in each.

    P-values and bounds are valid at every sample size when rows are i.i.d., and censoring and entry are independent of
    the event time within a bin. Bounds take `dependence` for censoring that is not, and `fit` takes `last_ok` for
    events that are found at inspections.

    Parameters
    ----------
    n_bins : int or "auto", default "auto"
        More bins follow the score more closely, and leave fewer rows in each. "auto" takes n^(2/3) / 10.
    binning : {"exact", "paper"}, default "exact"
        "exact" makes each threshold value a bin of its own, which the promise needs. "paper" leaves a threshold in
        the bin below it.
    random_state : int, Generator or None, default 0
        Seeds the smoothing of p-values.

    References
    ----------
    Boström, Linusson and Vesterberg (2023). Mondrian predictive systems for censored data. COPA 2023.

    Examples
    --------
    >>> time = np.arange(1.0, 100.0)
    >>> cps = MondrianCPS(n_bins=1).fit(score=np.zeros(99), time=time, event=np.ones(99))
    >>> cps.lower_bound([0.0], confidence=0.9), cps.lower_bound([0.0], confidence=0.9, survived=50)
    (array([10.]), array([55.]))
    """

    needs_curves, needs_split = False, True
    takes = ("entry", "competing", "last_ok")
    plugin = "methods.mondrian_plugin:RestartingMondrian"
    _reference: Floats | None = None

    def __init__(self, n_bins: BinCount = "auto", binning: Binning = "exact", random_state: Any = 0) -> None:
        check_binning(n_bins, binning)
        self.n_bins, self.binning, self.random_state = n_bins, binning, random_state

    def fit(
        self,
        score: ArrayLike,
        time: ArrayLike,
        event: ArrayLike,
        entry: ArrayLike | None = None,
        competing: ArrayLike | None = None,
        last_ok: ArrayLike | None = None,
    ) -> Self:
        """Calibrate on rows that the scoring model has not seen.

        Parameters
        ----------
        score : array of shape (n,)
            One prediction a subject, such as a risk or a median. Only its order matters.
        time, event : array of shape (n,)
            When each subject left, and whether by the event.
        entry : array of shape (n,), optional
            When each subject came under observation, on the same clock. No event at time 0 can then be seen, so
            every answer is for subjects who have `survived` time 0 at least.
        competing : array of shape (n,), optional
            True where another event ended the row. The event time T is then ∞ where another cause comes first, and
            a curve is one minus the cumulative incidence.
        last_ok : array of shape (n,), optional
            For events found at inspections: the last time that each subject was seen without the event, or 0. `time`
            is then when the event was found, or a censored row's last inspection; such a row's `last_ok` is ignored.
            Bounds and p-values hold wherever in that gap the event came, and curves put it in the middle. It cannot
            go with `entry`, `competing` or `survived`.

        Returns
        -------
        self
        """
        scores = as_vector("score", score)
        self._tabulate(scores, Outcomes.checked(time, event, entry, competing, last_ok=last_ok, score=score))
        return self

    def bin_by(self, score: ArrayLike) -> Self:
        """Have later fits take their thresholds from these scores, which must not be the calibration rows' own.

        Thresholds then need no bins of their own, so a score with few distinct values leaves no bin empty.
        """
        self._reference = as_vector("score", score)
        if not len(self._reference):
            raise InputError("score is empty. Give the scores of other rows, such as the training rows.")
        return self

    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None:
        self._tabulate(predictions.score(), outcomes)

    def _tabulate(self, score: Floats, outcomes: Outcomes) -> None:
        if self._reference is None:
            self.bins_ = Bins.of(score, self.n_bins, self.binning)
        else:
            self.bins_ = Bins.of_other_rows(self._reference, self.n_bins, len(score))
        self.table_ = self.bins_.tabulate(score, outcomes)
        self._rng = np.random.default_rng(self.random_state)

    def recalibrate(self, predictions: Predictions) -> Curves:
        return self.predict(predictions.score())

    def groups(self, score: ArrayLike) -> Ints:
        """The bin of each score."""
        check_fitted(self, "table_", "score, time, event")
        return self.bins_.assign(as_vector("score", score))

    def p_value(
        self,
        score: ArrayLike,
        time: ArrayLike,
        tail: Tail = "upper",
        smooth: bool = False,
        survived: ArrayLike | None = None,
        dependence: float = 1.0,
    ) -> Floats:
        """How surprising it would be for each subject's event to come at `time`.

        Parameters
        ----------
        score : array of shape (n,)
        time : float or array of shape (n,)
            It may be ∞.
        tail : {"upper", "lower"}, default "upper"
            "upper" is small for a surprisingly late event, and "lower" for a surprisingly early one.
        smooth : bool, default False
            Draw at random within the curve's step, which makes p-values exactly uniform. Not with competing events,
            inspections or dependence.
        survived : float or array of shape (n,), optional
            The age, before `time`, up to which each subject is known to have had no event of any cause.
        dependence : float, default 1
            As for `lower_bound`.

        Returns
        -------
        array of shape (n,)
        """
        check_choice("tail", tail, ("upper", "lower"))
        stratum, times = self.groups(score), as_time_of_each(time, score=score)
        if smooth and self.table_.competing:
            raise InputError("With competing events no smoothing makes p-values uniform. Leave smooth=False.")
        age = None if survived is None else as_time_of_each(survived, "survived", finite=True, score=score)
        if age is not None:
            refuse_rows("time", times, times <= age, "It must be later than survived, on the same clock.")
        rng = self._rng if smooth else None
        return self.table_.p_values(stratum, times, tail, rng, age, check_dependence(dependence))

    def predict(self, score: ArrayLike, survived: ArrayLike | None = None) -> Curves:
        """Each subject's survival curve: that of its bin, started afresh at `survived` if that is given.

        `to_frame()` tabulates them on at most 500 event times, evenly spaced in rank, unless it is given times.
        """
        return self._curves(score, survived, 1.0)

    def _curves(self, score: ArrayLike, survived: ArrayLike | None, dependence: float) -> Curves:
        stratum = self.groups(score)
        curves = MondrianCurves(self.table_, stratum, check_dependence(dependence))
        curves.index = index_of(score)
        if survived is None:
            return curves
        return curves.given(as_time_of_each(survived, "survived", finite=True, score=score))

    def lower_bound(
        self,
        score: ArrayLike,
        confidence: float = CONFIDENCE,
        survived: ArrayLike | None = None,
        dependence: float = 1.0,
    ) -> Floats:
        """A time L with P(T ≥ L) ≥ confidence, among subjects who have had no event by `survived`.

        Parameters
        ----------
        score : array of shape (n,)
            The same model's predictions for new subjects.
        confidence : float, default 0.9
        survived : float or array of shape (n,), optional
            The age up to which each subject is known to have had no event of any cause.
        dependence : float, default 1
            The largest factor, up or down, between the hazard of a subject who has left and that of one in the same
            bin who stayed. 1 is independent censoring, and inf assumes nothing. It needs no new fit. Above 1 it
            cannot go with `entry`, `competing` or `survived`.

        Returns
        -------
        array of shape (n,)
            On the original clock. It is 0, or `survived`, where too few of the bin are at risk just after that.

        Examples
        --------
        >>> time = np.arange(1.0, 200.0)
        >>> cps = MondrianCPS(n_bins=1).fit(score=np.zeros(199), time=time, event=time % 4 == 0)
        >>> [float(cps.lower_bound([0.0], dependence=factor)[0]) for factor in (1, 5, np.inf)]
        [68.0, 48.0, 20.0]
        """
        return self._curves(score, survived, dependence).lower_bound(confidence)

    def upper_bound(
        self,
        score: ArrayLike,
        confidence: float = CONFIDENCE,
        survived: ArrayLike | None = None,
        dependence: float = 1.0,
    ) -> Floats:
        """A time U with P(T ≤ U) ≥ confidence, among subjects who have had no event by `survived`.

        It is ∞ where the bin's curve never falls far enough, or a competing event is too likely. The parameters are
        those of `lower_bound`.
        """
        return self._curves(score, survived, dependence).upper_bound(confidence)

    def interval(
        self,
        score: ArrayLike,
        confidence: float = CONFIDENCE,
        survived: ArrayLike | None = None,
        dependence: float = 1.0,
    ) -> tuple[Floats, Floats]:
        """Times (L, U) with P(L ≤ T ≤ U) ≥ confidence: the two bounds, each allowed half of the misses."""
        curves = self._curves(score, survived, dependence)
        each = (1.0 + check_confidence(confidence)) / 2
        return curves.lower_bound(each), curves.upper_bound(each)

    def restricted_mean(self, score: ArrayLike, horizon: float, survived: ArrayLike | None = None) -> Floats:
        """The area under each subject's curve from time 0 to `horizon`."""
        return self.predict(score, survived).restricted_mean(horizon)
