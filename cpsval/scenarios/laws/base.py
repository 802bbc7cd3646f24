"""What an event law must supply."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import LogLocationScaleCurves, LogNormalCurves
from cpsval.core.errors import InputError, check_choice
from cpsval.kernels.types import Floats
from cpsval.scenarios.component import Component

Shape = tuple[int, ...]


class Law(Component):
    """The joint law of the covariates and the event time."""

    facts: ClassVar[frozenset[str]] = frozenset({"continuous_times"})

    @property
    @abstractmethod
    def covariates(self) -> list[str]:
        """The name of each column of X."""

    @abstractmethod
    def draw(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Covariates (*shape, columns) and event times (*shape)."""

    @abstractmethod
    def location(self, X: Floats) -> Floats:
        """The opposite of the true risk: one number per subject, higher for later events."""

    @property
    def original(self) -> "Law":
        """The law before a scenario varied it. `own_columns` and `time_unit` lead back to it."""
        return self

    def own_columns(self, X: Floats) -> Floats:
        return X

    @property
    def time_unit(self) -> float:
        return 1.0

    @property
    def time_step(self) -> float:
        """The step that the key `ties` rounds times to, or 0."""
        return 0.0

    def time_facts(self) -> frozenset[str]:
        return self.facts

    def share_without_event(self, X: Floats) -> float:
        """P(T = ∞) among these subjects."""
        return 0.0

    def column(self, choice: int | str | None) -> int:
        """The position of a covariate, given by name or position. None means the second, or else the only one."""
        names = self.covariates
        if choice is None:
            return min(1, len(names) - 1)
        if isinstance(choice, str):
            check_choice("covariate", choice, names)
            return names.index(choice)
        if not 0 <= choice < len(names):
            raise InputError(f"column is {choice}. Give a name, or a position from 0 to {len(names) - 1}.")
        return choice


class KnownLaw(Law):
    """A law whose S(t | x) is known, and can be made wrong by moving its location or narrowing its noise."""

    same_spread: ClassVar[bool] = True  # the noise has one scale for everyone

    @abstractmethod
    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        """The law with this location, and with its noise multiplied by `spread`."""

    def truth(self, X: Floats) -> Curves:
        return self.curves(X, self.location(X), 1.0)

    def share_without_event(self, X: Floats) -> float:
        plateau = self.truth(X).evaluate(np.full((1, 1), np.inf))
        return float(np.clip(plateau.mean(), plateau.min(), plateau.max()))  # a mean of equal values can round


class LogTimeLaw(KnownLaw):
    """log T = location(X) + scale(X) · noise."""

    family: ClassVar[type[LogLocationScaleCurves]] = LogNormalCurves

    @abstractmethod
    def draw_covariates(self, shape: Shape, rng: np.random.Generator) -> Floats: ...

    @abstractmethod
    def scale(self, X: Floats) -> Floats | float: ...

    def draw(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        X = self.draw_covariates(shape, rng)
        return X, self.draw_times(X, rng)

    def draw_times(self, X: Floats, rng: np.random.Generator) -> Floats:
        return self.family.draw(self.location(X), self.scale(X), rng)

    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        return self.family(location, self.scale(X) * spread)


def randomised_rank(curves: Curves, time: Floats, rng: np.random.Generator) -> Floats:
    """S(T), spread evenly over the jump where T has an atom, so that it is uniform if T follows the curves."""
    times = time.reshape(-1, 1)
    after = np.where(np.isinf(times), 0.0, curves.evaluate(times))
    before = curves.evaluate(np.where(np.isinf(times), times, np.nextafter(times, -1.0)))
    return (after + rng.random(times.shape) * (before - after))[:, 0]


def numbered(count: int, stem: str = "x") -> list[str]:
    return [f"{stem}{number}" for number in range(1, count + 1)]


def linear(X: Floats, coefficients: Floats | tuple[float, ...]) -> Floats:
    """X · coefficients over the last axis, as one matrix product."""
    return (X.reshape(-1, X.shape[-1]) @ np.asarray(coefficients)).reshape(X.shape[:-1])
