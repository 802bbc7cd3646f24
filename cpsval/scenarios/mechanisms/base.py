"""What a censoring mechanism must supply, and how it is brought to a target rate."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.curves.parametric import DerivedCurves, LogLocationScaleCurves, RescaledCurves
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.component import Component
from cpsval.scenarios.curves import RescaledSteps, RoundedDownCurves, round_down
from cpsval.scenarios.laws.base import Law
from cpsval.scenarios.pilot import CensoringDraw, Pilot

IGNORABLE = frozenset({"ignorable_censoring"})
INDEPENDENT = IGNORABLE | {"independent_censoring"}


@dataclass(frozen=True)
class Censoring:
    """A mechanism fitted to one law."""

    draw: CensoringDraw
    curves: Callable[[Floats], Curves]  # P(C > t | x)
    facts: frozenset[str]
    separate: bool = True  # False where C depends on the other rows, and `curves` is only a large-sample limit
    jump: float = 1.0  # what leaving multiplies the hazard by
    # From event times: the inspections just before and just after each.
    inspect: Callable[[Floats, np.random.Generator], tuple[Floats, Floats]] | None = None

    def rescaled(self, factor: float) -> "Censoring":
        def draw(X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
            drawn = self.draw(X, time, rng)
            drawn *= factor
            return drawn

        return replace(self, draw=draw, curves=lambda X: RescaledCurves(self.curves(X), factor))

    def rounded_down(self, step: float) -> "Censoring":
        """Where event times are multiples of `step` too, the same rows are censored as before."""
        return replace(
            self,
            draw=lambda X, time, rng: round_down(self.draw(X, time, rng), step),
            curves=lambda X: RoundedDownCurves(self.curves(X), step),
        )

    def carried_to(self, law: Law) -> "Censoring":
        """This censoring of `law.original`, on the columns and the clock of `law`."""
        if law.original is law:
            return self
        unit = law.time_unit
        return replace(
            self,
            draw=lambda X, time, rng: self.draw(law.own_columns(X), time / unit, rng) * unit,
            curves=lambda X: RescaledSteps(self.curves(law.own_columns(X)), unit),
        )


class Mechanism(Component):
    """A way to draw censoring times. Stretching them all by one factor meets the target rate."""

    default_rate: ClassVar[float | None] = 0.5  # None leaves the times as `unit` draws them

    @property
    def has_truth(self) -> bool:
        """Whether P(C > t | x) is known."""
        return True

    @property
    def extras(self) -> tuple[str, ...]:
        """What a method must have in its `needs` to keep its promises here."""
        return ()

    @abstractmethod
    def unit(self, pilot: Pilot) -> Censoring:
        """The mechanism before it is stretched."""

    def at_rate(self, pilot: Pilot, rate: float | None) -> Censoring:
        """The mechanism at the nearest rate that it can reach."""
        unit = self.unit(pilot)
        return unit if rate is None else unit.rescaled(solve_factor(pilot, unit, rate))


def solve_factor(pilot: Pilot, unit: Censoring, rate: float) -> float:
    """A row is censored when T / C exceeds the factor, so the factor is a quantile of that ratio."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        ratio = pilot.time / pilot.censor(unit.draw)
    factors, counts = np.unique(ratio[np.isfinite(ratio)], return_counts=True)
    misses = np.abs(1 - counts.cumsum() / len(ratio) - rate)[factors > 0]
    return float(factors[factors > 0][misses.argmin()]) if len(misses) else 1.0


def log_time_censoring(
    law: Callable[[Floats], tuple[type[LogLocationScaleCurves], Floats, Floats | float]], facts: frozenset[str]
) -> Censoring:
    """Censoring for which `law(X)` gives the family, location and scale of log C."""

    def draw(X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
        family, location, scale = law(X)
        return family.draw(location, scale, rng)

    def curves(X: Floats) -> Curves:
        family, location, scale = law(X)
        return family(location, scale)

    return Censoring(draw, curves, facts)


@dataclass(repr=False, eq=False)
class SharedCurve(DerivedCurves):
    """The single curve of `base`, for each of `subjects` subjects."""

    subjects: int

    def __len__(self) -> int:
        return self.subjects

    def evaluate(self, times: Floats) -> Floats:
        return self._for_everyone(self.base.evaluate, times)

    def invert(self, targets: Floats) -> Floats:
        return self._for_everyone(self.base.invert, targets)

    def take(self, rows: Ints | slice) -> "SharedCurve":
        return replace(self, subjects=len(np.broadcast_to(0, self.subjects)[rows]))

    def _for_everyone(self, read: Callable[[Floats], Floats], queries: Floats) -> Floats:
        values = read(queries.reshape(1, -1)).reshape(queries.shape)
        return values if len(values) == self.subjects else values.repeat(self.subjects, axis=0)


def same_for_all(curve: Curves) -> Callable[[Floats], Curves]:
    return lambda X: SharedCurve(curve, X[..., 0].size)


# Unchecked, since checking would run a kernel at import.
NEVER = same_for_all(SurvivalCurves.trusted(np.zeros(1), np.ones((1, 1)), "linear"))
