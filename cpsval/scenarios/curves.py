"""Exact curves that only scenarios need. Nothing here checks its input."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from cpsval.core.curves.parametric import DerivedCurves, LogLocationScaleCurves, RescaledCurves
from cpsval.kernels.types import ROUNDING, Floats


class LogLogisticCurves(LogLocationScaleCurves):
    """S(t) = 1 / (1 + (t / e^location)^(1 / scale))."""

    @staticmethod
    def draw_noise(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return rng.logistic(size=shape)

    @staticmethod
    def noise_survival(noise: Floats) -> Floats:
        return expit(np.negative(noise, out=noise), out=noise)

    @staticmethod
    def noise_at(survival: Floats) -> Floats:
        return -logit(survival)


@dataclass(repr=False, eq=False)
class PowerCurves(DerivedCurves):
    """The law of `pivot` · (T / `pivot`)^`power`."""

    pivot: float
    power: float

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(np.where(times < 0, times, raised(np.abs(times), self.pivot, 1 / self.power)))

    def invert(self, targets: Floats) -> Floats:
        return raised(self.base.invert(targets), self.pivot, self.power)


class RescaledSteps(RescaledCurves):
    """The law of `factor` · T, with each step exactly at the rounded product, where the drawn times lie."""

    @np.errstate(over="ignore", under="ignore")
    def evaluate(self, times: Floats) -> Floats:
        own = np.nextafter(times / self.factor, np.inf)
        for _ in range(3):
            own = np.where(own * self.factor > times, np.nextafter(own, -np.inf), own)
        return self.base.evaluate(np.where(times < 0, times, own))


@dataclass(repr=False, eq=False)
class ZeroInflatedCurves(DerivedCurves):
    """T is 0 with chance `zeros`."""

    zeros: float

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times) * np.where(times < 0, 1.0, 1.0 - self.zeros)

    def invert(self, targets: Floats) -> Floats:
        later = self.base.invert(np.minimum(targets / (1.0 - self.zeros), 1.0))
        return np.where(targets + ROUNDING >= 1.0 - self.zeros, 0.0, later)


@dataclass(repr=False, eq=False)
class RoundedDownCurves(DerivedCurves):
    """The law of T rounded down to a multiple of `step`."""

    step: float

    def evaluate(self, times: Floats) -> Floats:
        following = (_whole_steps(times, self.step) + 1) * self.step
        return self.base.evaluate(np.where(times < 0, times, np.nextafter(following, 0.0)))

    def invert(self, targets: Floats) -> Floats:
        return round_down(self.base.invert(targets), self.step)


@np.errstate(over="ignore")
def raised(time: Floats, pivot: float, power: float) -> Floats:
    return pivot * (time / pivot) ** power


def round_down(time: Floats, step: float) -> Floats:
    return _whole_steps(time, step) * step


@np.errstate(over="ignore")
def _whole_steps(time: Floats, step: float) -> Floats:
    """Dividing can land on the wrong side of a multiple, so the product decides."""
    nearest = np.rint(time / step)
    return nearest - (nearest * step > time)
