"""Mondrian conformal predictive systems for censored data (Boström, Linusson and Vesterberg, COPA 2023)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_time_of_each, as_vector, check_confidence, index_of, refuse_rows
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


def conformal_p_value(
    table: ProductLimit,
    stratum: Ints,
    time: Floats,
    tail: Tail,
    rng: np.random.Generator | None = None,
    survived: Floats | None = None,
) -> Floats:
    """The p-value of each time in its stratum's +1 curve, smoothed if `rng` is given."""
    return p_value_of_step(*table.conformal_steps(stratum, time, survived), tail, rng)


def p_value_of_step(before: Floats, after: Floats, tail: Tail, rng: np.random.Generator | None) -> Floats:
    """From P(T ≥ t) and P(T > t). With `rng`, both are one uniform draw from between them."""
    if rng is not None:
        before = after = before - rng.random(before.shape) * (before - after)
    return before if tail == "upper" else 1.0 - after


class MondrianCurves(StratumCurves):
    """+1 curves. They are conservative for late events only, so lower bounds come from the lower p-value."""

    @property
    def grid(self) -> Floats:
        """The event times and the last time. Of more than 500, that many, evenly spaced in rank."""
        knots = super().grid
        return knots[choose_knots(np.ones(len(knots), bool), MAX_TIMES)[0]]

    def lower_bounds(self, confidences: Floats) -> Floats:
        return self.table.lower_bounds(confidences).take(self.stratum, axis=0)


class MondrianCPS(Calibrator):
    """Puts subjects into equal-depth bins by a model's score, and fits a +1 Kaplan–Meier curve in each.

    P-values and bounds are valid at every sample size when rows are i.i.d., and censoring and entry are independent of
    the event time within a bin.

    Parameters
    ----------
    n_bins : int or "auto", default "auto"
        More bins follow the score more closely, and leave fewer rows in each. "auto" takes n^(2/3) / 10.
    binning : {"exact", "paper"}, default "exact"
        "exact" makes each threshold value a bin of its own, which the promise needs. "paper" leaves a threshold in
        the bin below it.
    random_state : int, Generator or None, default 0
        Seeds the smoothing of p-values.

    Examples
    --------
    >>> time = np.arange(1.0, 100.0)
    >>> cps = MondrianCPS(n_bins=1).fit(score=np.zeros(99), time=time, event=np.ones(99))
    >>> cps.lower_bound([0.0], confidence=0.9), cps.lower_bound([0.0], confidence=0.9, survived=50)
    (array([10.]), array([55.]))
    """

    needs_curves, needs_split = False, True
    takes = ("entry", "competing")
    plugin = "methods.mondrian_plugin:RestartingMondrian"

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

        Returns
        -------
        self
        """
        scores = as_vector("score", score)
        self._tabulate(scores, Outcomes.checked(time, event, entry, competing, score=score))
        return self

    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None:
        self._tabulate(predictions.score(), outcomes)

    def _tabulate(self, score: Floats, outcomes: Outcomes) -> None:
        self.bins_ = Bins.of(score, self.n_bins, self.binning)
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
            Draw at random within the curve's step, which makes p-values exactly uniform. Not with competing events.
        survived : float or array of shape (n,), optional
            The age, before `time`, up to which each subject is known to have had no event of any cause.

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
        return conformal_p_value(self.table_, stratum, times, tail, self._rng if smooth else None, age)

    def predict(self, score: ArrayLike, survived: ArrayLike | None = None) -> Curves:
        """Each subject's survival curve: that of its bin, started afresh at `survived` if that is given.

        `to_frame()` tabulates them on at most 500 event times, evenly spaced in rank, unless it is given times.
        """
        stratum = self.groups(score)
        curves = MondrianCurves(self.table_, stratum)
        curves.index = index_of(score)
        if survived is None:
            return curves
        return curves.given(as_time_of_each(survived, "survived", finite=True, score=score))

    def lower_bound(
        self, score: ArrayLike, confidence: float = CONFIDENCE, survived: ArrayLike | None = None
    ) -> Floats:
        """A time L with P(T ≥ L) ≥ confidence, among subjects who have had no event by `survived`.

        Parameters
        ----------
        score : array of shape (n,)
            The same model's predictions for new subjects.
        confidence : float, default 0.9
        survived : float or array of shape (n,), optional
            The age up to which each subject is known to have had no event of any cause.

        Returns
        -------
        array of shape (n,)
            On the original clock. It is 0, or `survived`, where too few of the bin are at risk just after that.
        """
        return self.predict(score, survived).lower_bound(confidence)

    def upper_bound(
        self, score: ArrayLike, confidence: float = CONFIDENCE, survived: ArrayLike | None = None
    ) -> Floats:
        """A time U with P(T ≤ U) ≥ confidence, among subjects who have had no event by `survived`.

        It is ∞ where the bin's curve never falls far enough, or a competing event is too likely. The parameters are
        those of `lower_bound`.
        """
        return self.predict(score, survived).upper_bound(confidence)

    def interval(
        self, score: ArrayLike, confidence: float = CONFIDENCE, survived: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """Times (L, U) with P(L ≤ T ≤ U) ≥ confidence: the two bounds, each allowed half of the misses."""
        curves, each = self.predict(score, survived), (1.0 + check_confidence(confidence)) / 2
        return curves.lower_bound(each), curves.upper_bound(each)

    def restricted_mean(self, score: ArrayLike, horizon: float, survived: ArrayLike | None = None) -> Floats:
        """The area under each subject's curve from time 0 to `horizon`."""
        return self.predict(score, survived).restricted_mean(horizon)
