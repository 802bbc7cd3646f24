"""Mondrian conformal predictive systems for censored data (Boström, Linusson and Vesterberg, COPA 2023)."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import (
    MAX_ROWS,
    as_time_of_each,
    as_vector,
    check_confidence,
    check_count,
    index_of,
)
from cpsval.core.curves.base import Curves
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import check_choice, check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.core.protocols import Tail
from cpsval.kernels.binning import assign_bins
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Calibrator, Predictions

Binning = Literal["exact", "paper"]
BinCount = int | Literal["auto"]


@dataclass(frozen=True)
class Bins:
    """Equal-depth bins of one calibration set, or of a batch along the leading axis."""

    thresholds: Floats  # (calibration sets, bins − 1)
    exact: bool

    @classmethod
    def of(cls, score: Floats, n_bins: BinCount, binning: Binning) -> Self:
        rows = score.shape[-1]
        # Bins grow in number and in size, so that curves converge. Two or more hold enough rows for a 95% bound.
        count = max(1, round(rows ** (2 / 3) / 10)) if n_bins == "auto" else min(n_bins, rows)
        earlier = np.arange(1, count)
        last_ranks = earlier * (rows // count) + np.minimum(earlier, rows % count) - 1
        ordered = np.sort(score) if count > 1 else score
        return cls(ordered.reshape(-1, rows).take(last_ranks, axis=1), binning == "exact")

    @property
    def per_set(self) -> int:
        return self.thresholds.shape[1] * (2 if self.exact else 1) + 1

    def assign(self, score: Floats) -> Ints:
        """Each score's stratum, numbered through the batch."""
        return assign_bins(self.thresholds, score.reshape(len(self.thresholds), -1), self.exact).reshape(score.shape)

    def tabulate(self, score: Floats, outcomes: Outcomes, *, plus_one: bool = True) -> ProductLimit:
        if self.per_set == 1:
            return ProductLimit.by_row(outcomes, plus_one=plus_one)
        n_strata = len(self.thresholds) * self.per_set
        return ProductLimit.by_stratum(outcomes, self.assign(score), n_strata, plus_one=plus_one)


def conformal_p_value(
    table: ProductLimit, stratum: Ints, time: Floats, tail: Tail, rng: np.random.Generator | None = None
) -> Floats:
    """The p-value of each time in its stratum's +1 curve, smoothed if `rng` is given."""
    return p_value_of_step(*table.conformal_steps(stratum, time), tail, rng)


def p_value_of_step(before: Floats, after: Floats, tail: Tail, rng: np.random.Generator | None) -> Floats:
    """From P(T ≥ t) and P(T > t). With `rng`, both are one uniform draw from between them."""
    if rng is not None:
        before = after = before - rng.random(before.shape) * (before - after)
    return before if tail == "upper" else 1.0 - after


class MondrianCurves(StratumCurves):
    """+1 curves. They are conservative for late events only, so lower bounds come from the lower p-value."""

    def lower_bound(self, confidence: float = CONFIDENCE) -> Floats:
        return self.table.lower_bounds(np.array([check_confidence(confidence)]))[self.stratum, 0]


def check_binning(n_bins: BinCount, binning: Binning) -> None:
    if n_bins != "auto":
        check_count('n_bins, unless "auto",', n_bins, 1, MAX_ROWS)
    check_choice("binning", binning, ("exact", "paper"))


class MondrianCPS(Calibrator):
    """Puts subjects into equal-depth bins by a model's score, and fits a +1 Kaplan–Meier curve in each.

    P-values and bounds are valid at every sample size when rows are i.i.d. and censoring is independent of the event
    time within a bin. `binning="exact"` makes each threshold value a bin of its own, which that promise needs;
    `"paper"` leaves a threshold in the bin below it.
    """

    needs_curves, needs_split = False, True
    plugin = "methods.mondrian_plugin:MondrianMethod"

    def __init__(self, n_bins: BinCount = "auto", binning: Binning = "exact", random_state: Any = 0) -> None:
        check_binning(n_bins, binning)
        self.n_bins, self.binning, self.random_state = n_bins, binning, random_state

    def fit(self, score: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Calibrate on rows that the scoring model has not seen."""
        scores = as_vector("score", score)
        self._tabulate(scores, Outcomes.checked(time, event, score=score))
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

    def p_value(self, score: ArrayLike, time: ArrayLike, tail: Tail = "upper", smooth: bool = False) -> Floats:
        """The p-value of each subject's event happening as late (`"upper"`) or as early (`"lower"`) as `time`.

        `time` is one per subject or one for all, and may be ∞. Smoothed p-values are random and exactly uniform.
        """
        check_choice("tail", tail, ("upper", "lower"))
        stratum, times = self.groups(score), as_time_of_each(time, score=score)
        return conformal_p_value(self.table_, stratum, times, tail, self._rng if smooth else None)

    def predict(self, score: ArrayLike) -> Curves:
        """Each subject's survival curve: that of its bin."""
        stratum = self.groups(score)
        curves = MondrianCurves(self.table_, stratum)
        curves.index = index_of(score)
        return curves

    def lower_bound(self, score: ArrayLike, confidence: float = CONFIDENCE) -> Floats:
        """A time L with P(T ≥ L) ≥ confidence. It is 0 where the bin is too small."""
        return self.predict(score).lower_bound(confidence)

    def upper_bound(self, score: ArrayLike, confidence: float = CONFIDENCE) -> Floats:
        """A time U with P(T ≤ U) ≥ confidence. It is ∞ where the bin's curve never falls far enough."""
        return self.predict(score).upper_bound(confidence)

    def restricted_mean(self, score: ArrayLike, horizon: float) -> Floats:
        """The area under each subject's curve up to `horizon`."""
        return self.predict(score).restricted_mean(horizon)
