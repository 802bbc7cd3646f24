"""Populations drawn at random. Given X, the event, a competing event, entry and censoring are all independent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import stats

from simulations.default_bounds.populations import Floats

Effect = Callable[[Floats], Floats]
_PILOT_ROWS = 2000
# Each takes the covariates, two of their columns, and a standard normal number for every column.
_SHAPES: dict[str, Callable[[Floats, Floats, Floats, Floats], Floats]] = {
    "linear": lambda X, x, other, u: x,
    "stepped": lambda X, x, other, u: 1.0 * (x > np.tanh(u[0])),
    "bent": lambda X, x, other, u: np.abs(x - np.tanh(u[0])),
    "periodic": lambda X, x, other, u: np.sin((2.25 + 0.75 * np.tanh(u[0])) * x + u[1]),
    "interacting": lambda X, x, other, u: np.tanh(2 * x) * np.tanh(2 * other),
    "dense": lambda X, x, other, u: X @ u,
}
_NOISES = {"Weibull": stats.gumbel_l, "log-normal": stats.norm, "log-logistic": stats.logistic}
_ENDS: dict[str, Callable[[int, Generator], Floats]] = {
    "exponential": lambda n, rng: rng.exponential(size=n),
    "uniform": lambda n, rng: rng.uniform(0, 2, n),
    "log-normal": lambda n, rng: rng.lognormal(0, 0.45, n),
}


class Subjects(NamedTuple):
    X: Floats
    location: Floats  # of the log event time
    time: Floats
    other: Floats  # the time of the competing event, or ∞
    entry: Floats
    followed: Floats  # for how long after entry, up to a factor


@dataclass
class Population:
    """With `right`, a Cox model of the covariates is right, and there is neither late entry nor a competing event."""

    number: int
    seed: int
    right: bool = False

    def __post_init__(self) -> None:
        rng = np.random.default_rng([self.seed, self.number])
        self.rows = round(100 * 50 ** rng.random())
        self.columns = round(3 * 10 ** rng.random())
        self._uniform = rng.random() < 0.5
        self.noise = "Weibull" if self.right else str(rng.choice(list(_NOISES)))
        self._law = _NOISES[self.noise]
        self._scale = rng.uniform(0.35, 1.1) / self._law.std()
        self.shapes = rng.choice(["linear", "dense"] if self.right else list(_SHAPES), rng.integers(1, 3)).tolist()
        self._event = self._effect(self.shapes, rng.uniform(0.3, 0.9), rng)
        self.end = str(rng.choice(list(_ENDS)))
        self.end_shape = str(rng.choice(list(_SHAPES)))
        # How far censoring, the competing event and entry each follow the event's own effect.
        self.follows = rng.choice([-1.0, 0.0, 1.0, 1.0], 3) * rng.uniform(0.4, 1.2, 3)
        shapes = [self.end_shape, *rng.choice(list(_SHAPES), 2)]
        self._own = [self._effect([shape], rng.choice([0, 1]) * rng.uniform(0.2, 0.7), rng) for shape in shapes]
        self.competing, self.late = (rng.random(2) < 0.25) & (not self.right)
        self._other_scale = rng.uniform(0.7, 3)
        self.censored = rng.uniform(0.1, 0.9)
        pilot = self._subjects(_PILOT_ROWS, rng)
        needed = (np.minimum(pilot.time, pilot.other) - pilot.entry) / pilot.followed
        self._follow_up = np.quantile(needed, 1 - self.censored)

    def __str__(self) -> str:
        return (
            f"{self.rows:,} rows, {self.columns} columns; {self.noise}, {' and '.join(self.shapes)}; "
            f"{self.censored:.0%} censored, {self.end}, by {self.follows[0]:.1f} × the risk"
            f"{', competing' * int(self.competing)}{', late entry' * int(self.late)}"
        )

    def cohort(self, rng: Generator) -> dict[str, Any]:
        """The arguments of `fit`."""
        drawn = self._subjects(self.rows, rng)
        time = np.minimum.reduce([drawn.time, drawn.other, drawn.entry + self._follow_up * drawn.followed])
        return {
            "X": drawn.X,
            "time": time,
            "event": time == drawn.time,
            "entry": drawn.entry if self.late else None,
            "competing": time == drawn.other if self.competing else None,
        }

    def new_subjects(self, rows: int, rng: Generator) -> Subjects:
        return self._subjects(rows, rng)

    def chance_before(self, new: Subjects, bound: Floats) -> Floats:
        """Each subject's exact chance of having the event, first, between its entry and `bound`."""
        with np.errstate(divide="ignore"):
            start, end = (np.log(time) - new.location for time in (new.entry, np.minimum(bound, new.other)))
        return 1 - np.exp(self._law.logsf(end / self._scale) - self._law.logsf(start / self._scale))

    def quantile(self, new: Subjects, level: float) -> Floats:
        """Of the event time, without entry or competing events."""
        return np.exp(new.location + self._scale * self._law.ppf(level))

    def _covariates(self, rows: int, rng: Generator) -> Floats:
        shape = rows, self.columns
        return rng.uniform(-(3**0.5), 3**0.5, shape) if self._uniform else rng.standard_normal(shape)

    def _effect(self, shapes: list[str], size: float, rng: Generator) -> Effect:
        """A sum of the shapes, with mean 0 and a standard deviation of about `size`."""
        pilot = self._covariates(_PILOT_ROWS // 4, rng)
        parts = [(_SHAPES[shape], rng.permutation(self.columns)[:2], rng.normal(size=self.columns)) for shape in shapes]

        def each(X: Floats) -> Floats:
            return np.column_stack([shape(X, X[:, pair[0]], X[:, pair[1]], u) for shape, pair, u in parts])

        centre = each(pilot).mean(axis=0)
        weights = size * rng.choice([-1, 1], len(shapes)) / each(pilot).std(axis=0) / np.sqrt(len(shapes))
        return lambda X: (each(X) - centre) @ weights

    def _subjects(self, rows: int, rng: Generator) -> Subjects:
        """Those who live to enter."""
        count = rows * (6 if self.late else 1)
        X = self._covariates(count, rng)
        location = self._event(X)
        end, other, entry = (
            np.exp(share * location + own(X)) for share, own in zip(self.follows, self._own, strict=True)
        )
        time = np.exp(location + self._scale * self._law.rvs(size=count, random_state=rng))
        other = self._other_scale * other * rng.weibull(1.3, count) if self.competing else np.full(count, np.inf)
        entry = entry * rng.uniform(-0.2, 0.8, count).clip(0) * self.late
        kept = np.flatnonzero(np.minimum(time, other) > entry)[:rows]
        followed = end * _ENDS[self.end](count, rng)
        return Subjects._make(each[kept] for each in (X, location, time, other, entry, followed))
