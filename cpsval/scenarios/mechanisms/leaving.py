"""Censoring that changes the subject: from the moment of leaving, the hazard is multiplied by a factor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.curves.parametric import DerivedCurves
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.mechanisms.base import INDEPENDENT, Censoring, Mechanism, same_for_all
from cpsval.scenarios.pilot import Pilot

# Subjects leave at one of so many equally likely times, which makes the true law of T a finite sum.
_DATES = 32
_RANKS = (np.arange(_DATES, 0, -1) - 0.5) / _DATES
_NEWTON_STEPS = 50


class Jump(Mechanism):
    """Subjects leave at random, and their hazard is then multiplied by a factor. The law is that of those who stay.

    References
    ----------
    Slud and Rubinstein (1983) describe dependent censoring by this ratio of hazards.
    """

    name = "jump"

    factor: float = Field(3.0, ge=0.01, le=100)

    @property
    def extras(self) -> tuple[str, ...]:
        return () if self.factor == 1 else ("dependence",)

    def unit(self, pilot: Pilot) -> Censoring:
        pilot.known_law("The censoring 'jump'", 'Choose another mechanism, such as "permutation".')
        dates = -np.log(_RANKS)
        curve = SurvivalCurves(dates, [_RANKS - 0.5 / _DATES], "step")
        way = "leavers_fail_sooner" if self.factor > 1 else "leavers_fail_later"
        return Censoring(
            lambda X, time, rng: dates.take(rng.integers(_DATES, size=time.shape)),
            same_for_all(curve),
            INDEPENDENT if self.factor == 1 else frozenset({"bounded_dependence", way}),
            jump=self.factor,
        )


def after_leaving(stayers: Curves, time: Floats, left: Floats, factor: float, rng: np.random.Generator) -> Floats:
    """The event times of subjects who would have had `time` by staying, and who leave at `left`."""
    rank = stayers.evaluate(left.reshape(-1, 1)) * rng.random((left.size, 1)) ** (1 / factor)
    later = np.maximum(stayers.invert(rank).reshape(time.shape), np.nextafter(left, np.inf))
    return np.where(time <= left, time, later)


@dataclass(repr=False, eq=False)
class JumpCurves(DerivedCurves):
    """The law of T, where `base` is that of a subject who stays.

    One who leaves at c passes t > c with chance S(c) · (S(t) / S(c))^factor. These curves average that over `dates`.
    """

    dates: Floats
    factor: float

    @classmethod
    def of(cls, stayers: Curves, censoring: Censoring, X: Floats) -> Self:
        anyone = X.reshape(-1, X.shape[-1])[:1]
        return cls(stayers, censoring.curves(anyone).invert(_RANKS[None])[0], censoring.jump)

    @cached_property
    def _segments(self) -> tuple[Floats, Floats]:
        """Once k dates have passed: a stayer's curve at the last of them, and the chance of having left and lasted."""
        start = np.hstack([np.ones((len(self), 1)), self.base.evaluate(self.dates[None])])
        passing = _ratio(start[:, 1:], start[:, :-1]) ** self.factor
        left = np.zeros(start.shape)
        for date in range(_DATES):
            left[:, date + 1] = left[:, date] * passing[:, date] + start[:, date + 1] / _DATES
        return start, left

    def _in_segment(self, passed: Ints) -> tuple[Floats, Floats, Floats]:
        """A stayer's curve at the segment's start, and the chances of being there as a stayer and as a leaver."""
        start, left = (np.take_along_axis(part, passed, axis=1) for part in self._segments)
        return start, start * (1 - passed / _DATES), left

    def evaluate(self, times: Floats) -> Floats:
        start, stayed, left = self._in_segment(np.searchsorted(self.dates, times))
        share = _ratio(self.base.evaluate(times), start)
        return np.minimum(stayed * share + left * share**self.factor, 1.0)

    def invert(self, targets: Floats) -> Floats:
        start, left = self._segments
        at_dates = (start * (1 - np.arange(_DATES + 1) / _DATES) + left)[:, 1:]
        start, stayed, left = self._in_segment((at_dates[:, None, :] > targets[..., None]).sum(axis=2))
        # The log of the curve is convex in the log of `share`, so Newton's steps from 0 never overshoot.
        log_share, log_target = np.zeros(start.shape), np.log(np.maximum(targets, np.finfo(float).tiny))
        for _ in range(_NEWTON_STEPS):
            stayers, leavers = stayed * np.exp(log_share), left * np.exp(self.factor * log_share)
            curve = np.maximum(stayers + leavers, np.finfo(float).tiny)
            step = (np.log(curve) - log_target) * _ratio(curve, stayers + self.factor * leavers)
            log_share -= step
            if step.max(initial=0.0) < 1e-9:
                break
        return self.base.invert(np.where(targets > 0, start * np.exp(log_share), 0.0))


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole > 0)
