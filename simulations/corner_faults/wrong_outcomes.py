"""Fifteen methods, each wrong for one kind of time or of censoring."""

from typing import Any, ClassVar

import numpy as np

from simulations.corner_faults.right import EVERYWHERE, Lower, Marginal, PValues, Upper


class RoundsBounds(Marginal):
    """Rounds its bounds to six decimals, which is coarse in a tiny unit of time."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return super().lower_bound(X, confidence).round(6)


class FloorsTimes(Marginal):
    """Never gives a bound below 1e-12, so that its logarithm is finite."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return np.maximum(super().lower_bound(X, confidence), 1e-12)


class SinglePrecision(Marginal):
    """Returns 32-bit bounds, which can land just past a tied time."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return super().lower_bound(X, confidence).astype(np.float32)


class Histogram(Marginal):
    """Reads its bound off a histogram of a million equal cells, too few for a heavy tail."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        width = self.times[-1] / 1e6 or 1.0
        return np.ceil(super().lower_bound(X, confidence) / width) * width


class CapsAtAMillion(Upper):
    """Caps finite upper bounds at a million."""

    def upper_bound(self, X: Any, confidence: float) -> Any:
        bound = super().upper_bound(X, confidence)
        return np.where(np.isinf(bound), bound, np.minimum(bound, 1e6))


class Winsorises(Upper):
    """Cuts finite upper bounds at 1,000 times the median time."""

    def upper_bound(self, X: Any, confidence: float) -> Any:
        bound = super().upper_bound(X, confidence)
        return np.where(np.isinf(bound), bound, np.minimum(bound, 1000 * np.median(self.observed)))


class NoEvents(Upper):
    """With no events at all, gives the last observed time."""

    def upper_bound(self, X: Any, confidence: float) -> Any:
        return super().upper_bound(X, confidence) if len(self.times) else np.full(len(X), self.observed[-1])


class DropsCensoredLate(Upper):
    """Drops the censored rows once they are over 92% of all."""

    def upper_bound(self, X: Any, confidence: float) -> Any:
        if self.censored_share > 0.92 and len(self.times):
            return np.full(len(X), np.quantile(self.times, confidence))
        return super().upper_bound(X, confidence)


class CensoringsFirst(Upper):
    """At a tie, lets the censored rows leave before the events."""

    def at_risk(self, rows: Any) -> Any:
        return len(self.observed) - np.searchsorted(self.observed, self.times, "right") + self.events


class ZerosAreMissing(Lower):
    """Takes an event at time 0 for a row without follow-up."""

    def is_event(self, rows: Any) -> Any:
        return rows.event & (rows.time > 0)


class Extrapolates(Lower):
    """Where follow-up ends for everyone before the level is reached, goes half as far again."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        bound = super().lower_bound(X, confidence)
        return np.where((bound == self.observed[-1]) & (bound == self.observed[-2]), 1.5 * bound, bound)


class NeverIsImpossible(PValues):
    """Gives an infinite time the upper p-value 0."""

    def p_value(self, X: Any, time: Any, tail: str) -> Any:
        return np.where(np.isinf(time) & (tail == "upper"), 0.0, super().p_value(X, time, tail))


class RoundsPValues(PValues):
    """Rounds its p-values down to 0 below 0.004."""

    def p_value(self, X: Any, time: Any, tail: str) -> Any:
        p = super().p_value(X, time, tail)
        return np.where(p < 0.004, 0.0, p)


class ClaimsAnyCensoring(Lower):
    """Claims its bound under censoring that depends on the event time."""

    claims: ClassVar[Any] = EVERYWHERE


class ClaimsIgnorable(PValues):
    """Ignores the covariates, yet claims its lower p-value under censoring that depends on them."""

    claims: ClassVar[Any] = {"lower_validity": "ignorable_censoring"}


WRONG = (
    RoundsBounds,
    FloorsTimes,
    SinglePrecision,
    Histogram,
    CapsAtAMillion,
    Winsorises,
    NoEvents,
    DropsCensoredLate,
    CensoringsFirst,
    ZerosAreMissing,
    Extrapolates,
    NeverIsImpossible,
    RoundsPValues,
    ClaimsAnyCensoring,
    ClaimsIgnorable,
)
