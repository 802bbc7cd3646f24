"""Curves given by a formula, so that memory grows with the subjects alone. Nothing here checks its input."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from cpsval.core.curves.base import Curves
from cpsval.kernels.baseline_hazard import hazard_at, time_to_reach
from cpsval.kernels.draws import standard_exponential, standard_normal
from cpsval.kernels.types import ROUNDING, Floats, Ints

# exp(−700) is still a positive float.
_LARGEST_LOG_RISK = 700.0


class LogLocationScaleCurves(Curves):
    """log T = location + scale · noise. `location` has one entry per subject; `scale` too, or one for all."""

    def __init__(self, location: Floats, scale: Floats | float) -> None:
        self.location, self.scale = location.reshape(-1, 1), np.reshape(scale, (-1, 1))

    @staticmethod
    @abstractmethod
    def draw_noise(shape: tuple[int, ...], rng: np.random.Generator) -> Floats: ...

    @staticmethod
    @abstractmethod
    def noise_survival(noise: Floats) -> Floats:
        """The chance of exceeding `noise`, written over it."""

    @staticmethod
    @abstractmethod
    def noise_at(survival: Floats) -> Floats: ...

    @classmethod
    def draw(cls, location: Floats, scale: Floats | float, rng: np.random.Generator) -> Floats:
        """One time for each entry of `location`."""
        log_time = cls.draw_noise(location.shape, rng)
        log_time *= scale
        log_time += location
        return np.exp(log_time, out=log_time)

    def __len__(self) -> int:
        return len(self.location)

    @np.errstate(divide="ignore", over="ignore")
    def evaluate(self, times: Floats) -> Floats:
        noise = np.log(np.maximum(times, 0.0)) - self.location
        noise /= self.scale
        return self.noise_survival(noise)

    @np.errstate(divide="ignore", over="ignore")
    def invert(self, targets: Floats) -> Floats:
        spread = self.scale * self.noise_at(np.clip(targets, 0.0, 1.0))
        if len(spread) == 1:
            return np.exp(self.location) * np.exp(spread)
        spread += self.location
        return np.exp(spread, out=spread)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.location[rows], self.scale if len(self.scale) == 1 else self.scale[rows])


class LogNormalCurves(LogLocationScaleCurves):
    """log T is normal, with mean `location` and standard deviation `scale`."""

    @staticmethod
    def draw_noise(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return standard_normal(shape, rng)

    @staticmethod
    def noise_survival(noise: Floats) -> Floats:
        return ndtr(np.negative(noise, out=noise), out=noise)

    @staticmethod
    def noise_at(survival: Floats) -> Floats:
        return -ndtri(survival)


class WeibullCurves(LogLocationScaleCurves):
    """S(t) = exp(−(t / e^location)^(1 / scale)). A scale of 1 gives the exponential law."""

    @staticmethod
    def draw_noise(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        noise = standard_exponential(shape, rng)
        return np.log(noise, out=noise)

    @staticmethod
    def noise_survival(noise: Floats) -> Floats:
        return np.exp(np.negative(np.exp(noise, out=noise), out=noise), out=noise)

    @staticmethod
    def noise_at(survival: Floats) -> Floats:
        return np.log(-np.log(survival))


@dataclass(repr=False, eq=False)
class ProportionalHazardsCurves(Curves):
    """S(t) = exp(−risk · H(t)), with the cumulative `hazard` H tabulated at `times` and flat past them."""

    times: Floats
    hazard: Floats
    risk: Floats  # one positive factor per subject
    linear: bool = False  # otherwise H is a step function

    @property
    def grid(self) -> Floats:
        return self.times

    @property
    def follow_up(self) -> float:
        return float(self.times[-1])

    def __len__(self) -> int:
        return len(self.risk)

    def evaluate(self, times: Floats) -> Floats:
        baseline = hazard_at(self.times, self.hazard, self.linear, times.ravel()).reshape(times.shape)
        exponent = -self.risk[:, None] * baseline
        return np.exp(exponent, out=exponent)

    def invert(self, targets: Floats) -> Floats:
        return self._time_to_reach(-np.log(np.maximum(targets, 0.0) + ROUNDING) / self.risk[:, None])

    def draw(self, rng: np.random.Generator) -> Floats:
        """One time per subject: ∞ for those who outlast the table."""
        return self._time_to_reach(rng.standard_exponential(len(self)) / self.risk)

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, risk=self.risk[rows])

    def _time_to_reach(self, levels: Floats) -> Floats:
        return time_to_reach(self.times, self.hazard, self.linear, levels.ravel()).reshape(levels.shape)


@dataclass(repr=False, eq=False)
class DerivedCurves(Curves):
    """Curves that alter those of `base` in the same way for everyone."""

    base: Curves

    def __len__(self) -> int:
        return len(self.base)

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, base=self.base.take(rows))


@dataclass(repr=False, eq=False)
class RescaledCurves(DerivedCurves):
    """The law of `factor` · T."""

    factor: float

    @np.errstate(over="ignore")
    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times / self.factor)

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(targets) * self.factor


@dataclass(repr=False, eq=False)
class CureCurves(DerivedCurves):
    """T is ∞ with chance `cured`."""

    cured: float

    def evaluate(self, times: Floats) -> Floats:
        return self.cured + (1.0 - self.cured) * self.base.evaluate(times)

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(np.maximum(targets - self.cured, 0.0) / (1.0 - self.cured))


@dataclass(repr=False, eq=False)
class RoundedCurves(DerivedCurves):
    """The law of T rounded up to a multiple of `step`."""

    step: float

    @np.errstate(over="ignore")
    def evaluate(self, times: Floats) -> Floats:
        # Dividing can land on the wrong side of a multiple, so the product decides.
        nearest = np.rint(times / self.step)
        return self.base.evaluate((nearest - (nearest * self.step > times)) * self.step)

    def invert(self, targets: Floats) -> Floats:
        return round_up(self.base.invert(np.where(targets > 0.0, targets + ROUNDING, 0.0)), self.step)


@dataclass(repr=False, eq=False)
class TruncatedCurves(DerivedCurves):
    """The law of min(T, `end`)."""

    end: float

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times) * (times < self.end)

    def invert(self, targets: Floats) -> Floats:
        return np.minimum(self.base.invert(targets), self.end)


def round_up(time: Floats, step: float) -> Floats:
    return np.ceil(time / step) * step


def hazard_curves(times: Floats, hazard: Floats, log_risk: Floats, *, linear: bool) -> ProportionalHazardsCurves:
    risk = np.exp(np.clip(log_risk.reshape(-1), -_LARGEST_LOG_RISK, _LARGEST_LOG_RISK))
    return ProportionalHazardsCurves(times, hazard, risk, linear)
