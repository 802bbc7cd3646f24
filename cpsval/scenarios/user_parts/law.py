"""A user's law: `sample(n, rng)`, and `curves(X)` if its truth is known."""

from dataclasses import dataclass, replace
from math import prod
from typing import Any, Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import DerivedCurves
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.component import MAX_COVARIATES
from cpsval.scenarios.laws.base import KnownLaw, Law, Shape, linear, numbered
from cpsval.scenarios.source import Source
from cpsval.scenarios.user_parts.adapter import Adapter, as_numbers, as_times, curves_of, has_curves

_PROBED_ROWS = 1 << 14
_HEAVILY_TIED = 0.02  # the chance that two finite times are equal


class UserLaw(Adapter, Law):
    """Its fields are read from one fixed sample. A least-squares fit of log time stands in for the true risk."""

    columns: int
    slopes: tuple[float, ...]
    log_range: tuple[float, float]  # of its finite, positive times
    never: float
    measured_facts: frozenset[str]

    @property
    def covariates(self) -> list[str]:
        return numbered(self.columns)

    def draw(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        X, time = _sample(self.origin, self._made, prod(shape), rng)
        if X.shape[1] != self.columns:
            raise self.origin.error(f"returned {self.columns} covariates, and then {X.shape[1]}. Keep to one number.")
        return X.reshape(*shape, self.columns), time.reshape(shape)

    def location(self, X: Floats) -> Floats:
        return linear(X, self.slopes)

    def time_facts(self) -> frozenset[str]:
        return self.measured_facts

    def share_without_event(self, X: Floats) -> float:
        return self.never


class UserKnownLaw(UserLaw, KnownLaw):
    """A subject's location is its log median, about which the wrong models move and narrow its curve."""

    def truth(self, X: Floats) -> Curves:
        return curves_of(self.origin, self._made, X)

    def location(self, X: Floats) -> Floats:
        return self._log_median(self.truth(X)).reshape(X.shape[:-1])

    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        truth = self.truth(X)
        own, moved = self._log_median(truth), location.reshape(-1, 1)
        return truth if spread == 1 and np.array_equal(own, moved) else MovedCurves(truth, own, moved, spread)

    def _log_median(self, truth: Curves) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(truth.invert(np.full((1, 1), (1 + self.never) / 2))).clip(*self.log_range)


@dataclass(repr=False, eq=False)
class MovedCurves(DerivedCurves):
    """The law of T', where log T' = `moved` + `spread` · (log T − `own`). Those two are columns."""

    own: Floats
    moved: Floats
    spread: float

    @np.errstate(divide="ignore", over="ignore")
    def evaluate(self, times: Floats) -> Floats:
        before = np.exp(self.own + (np.log(np.abs(times)) - self.moved) / self.spread)
        return self.base.evaluate(np.where(times < 0, times, before))

    @np.errstate(divide="ignore", over="ignore")
    def invert(self, targets: Floats) -> Floats:
        return np.exp(self.moved + self.spread * (np.log(self.base.invert(targets)) - self.own))

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, base=self.base.take(rows), own=self.own[rows], moved=self.moved[rows])


def user_law(source: Source, made: Any) -> UserLaw:
    X, time = _sample(source, made, _PROBED_ROWS, np.random.default_rng(5))
    finite = time[np.isfinite(time)]
    if not finite.any():
        raise source.error("returned no time that is finite and above 0.")
    log_range = np.log([finite[finite > 0].min(), finite.max()])
    log_time = np.log(time.clip(*np.exp(log_range)))
    shares = np.unique(finite, return_counts=True)[1] / len(finite)
    holds = {"continuous_times": len(shares) == len(time) and time.all(), "tied_times": shares @ shares > _HEAVILY_TIED}
    return (UserKnownLaw if has_curves(made) else UserLaw).around(
        source,
        made,
        columns=X.shape[1],
        slopes=np.linalg.lstsq(X - X.mean(axis=0), log_time)[0].tolist(),
        log_range=log_range.tolist(),
        never=1 - len(finite) / len(time),
        measured_facts={fact for fact in holds if holds[fact]},
    )


def _sample(source: Source, made: Any, rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    with source.blamed("failed in sample(n, rng)"):
        drawn = made.sample(rows, rng)
    if not isinstance(drawn, tuple | list) or len(drawn) != 2:
        raise source.error(f"returned a {type(drawn).__name__} from sample. Return the pair X, time.")
    X, time = as_numbers(source, "covariates", drawn[0]), as_times(source, "times", drawn[1], (rows,))
    if X.ndim != 2 or len(X) != rows or not 1 <= X.shape[1] <= MAX_COVARIATES:
        raise source.error(f"returned X of shape {X.shape}. Return {rows} rows of 1 to {MAX_COVARIATES:,} covariates.")
    if np.isinf(X).any():
        raise source.error("returned ∞ among its covariates.")
    order = rng.permutation(rows)  # rows that come in groups would make the replicates unlike each other
    return X.take(order, axis=0), time.take(order)
