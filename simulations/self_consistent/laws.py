"""The laws and wrong models of the two grids.

The method's links were chosen with the first four laws in view. The last four were written afterwards, and none has
the shape of a link.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

import cpsval

Floats = NDArray[np.float64]
Rows = NDArray[np.int64] | slice


@dataclass(repr=False, eq=False)
class LawCurves(cpsval.Curves):
    law: "Law"
    effect: Floats  # a column, higher for later events

    def __len__(self) -> int:
        return len(self.effect)

    @np.errstate(all="ignore")
    def evaluate(self, times: Floats) -> Floats:
        return self.law.survival(np.maximum(times, 0.0), self.effect)

    @np.errstate(all="ignore")
    def invert(self, targets: Floats) -> Floats:
        return self.law.time_at(targets.clip(0.0, 1.0), self.effect)

    def take(self, rows: Rows) -> Self:
        return replace(self, effect=self.effect[rows])


class Law:
    """Six covariates: three correlated normal ones, a binary, a skewed and a useless one. Two of them interact."""

    @abstractmethod
    def survival(self, time: Floats, effect: Floats) -> Floats: ...

    @abstractmethod
    def time_at(self, survival: Floats, effect: Floats) -> Floats: ...

    def curves(self, X: Floats) -> LawCurves:
        effect = X @ [0.5, 0.45, -0.3, 0.4, -0.25, 0.0] + 0.2 * X[:, 0] * X[:, 3]
        return LawCurves(self, effect[:, None])

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        normal = 0.85 * rng.normal(size=(n, 3)) + 0.5 * rng.normal(size=(n, 1))
        X = np.column_stack([normal, rng.random(n) < 0.4, rng.gamma(2.0, 0.6, n), rng.random(n)])
        return X, self.curves(X).invert(rng.random((n, 1)))[:, 0]


class Gamma(Law):
    """Gamma times of shape 3, stretched by the covariates."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return special.gammaincc(3.0, 3 * time / np.exp(effect))

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return special.gammainccinv(3.0, survival) * np.exp(effect) / 3


class Gompertz(Law):
    """Proportional hazards that grow exponentially with age."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return np.exp(-0.15 * np.expm1(1.5 * time) / np.exp(1.3 * effect))

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return np.log1p(0.0 - np.log(survival) * np.exp(1.3 * effect) / 0.15) / 1.5


class Frailty(Law):
    """Weibull hazards with a hidden gamma frailty of variance 2, so that hazards converge."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return (1.0 + 2 * (time / np.exp(effect)) ** 3) ** -0.5

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return ((survival**-2.0 - 1.0) / 2) ** (1 / 3) * np.exp(effect)


class Laplace(Law):
    """Log times with Laplace noise: a sharp peak and heavy tails."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        noise = (np.log(time) - effect) / 0.5
        return np.where(noise < 0, 1.0 - np.exp(noise) / 2, np.exp(-noise) / 2)

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return np.exp(effect + 0.5 * np.where(survival > 0.5, np.log(2 - 2 * survival), -np.log(2 * survival)))


class Fatigue(Law):
    """Birnbaum–Saunders times, as for a growing crack, stretched by the covariates."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return special.ndtr(-2 * np.sinh((np.log(time) - effect) / 2) / 0.8)

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return np.exp(effect + 2 * np.arcsinh(-0.4 * special.ndtri(survival)))


class Skewed(Law):
    """Log times with sinh–arcsinh noise, which leans towards early events."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return special.ndtr(-np.sinh(0.8 * np.arcsinh((np.log(time) - effect) / 0.45) + 0.4))

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return np.exp(effect + 0.45 * np.sinh((np.arcsinh(-special.ndtri(survival)) - 0.4) / 0.8))


class Additive(Law):
    """A constant hazard set by the covariates, plus one of wear that is the same for everyone."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return np.exp(-time * (0.4 * np.exp(-1.3 * effect) + 0.15 * time))

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        rate = 0.4 * np.exp(-1.3 * effect)
        return (np.sqrt(rate**2 - 0.6 * np.log(survival)) - rate) / 0.3


class Bathtub(Law):
    """Proportional odds on a hazard that first falls and then rises."""

    def survival(self, time: Floats, effect: Floats) -> Floats:
        return 1.0 / (1.0 + np.expm1(0.4 * np.expm1(time**0.7)) * np.exp(-1.8 * effect))

    def time_at(self, survival: Floats, effect: Floats) -> Floats:
        return np.log1p(np.log1p((1.0 / survival - 1.0) * np.exp(1.8 * effect)) / 0.4) ** (1 / 0.7)


@dataclass(repr=False, eq=False)
class _Powered(cpsval.Curves):
    base: cpsval.Curves
    power: float

    def __len__(self) -> int:
        return len(self.base)

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times) ** self.power

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(np.maximum(targets, 0.0) ** (1 / self.power))

    def take(self, rows: Rows) -> Self:
        return replace(self, base=self.base.take(rows))


@dataclass
class HazardTooLow:
    """The true hazard times 0.6, as for a model from a healthier population."""

    law: Law

    def curves(self, X: Floats) -> cpsval.Curves:
        return _Powered(self.law.curves(X), 0.6)


@dataclass
class WrongFamily:
    """The right order of subjects, under another of these laws."""

    law: Law

    def curves(self, X: Floats) -> cpsval.Curves:
        return (Gamma() if isinstance(self.law, Laplace | Frailty) else Laplace()).curves(X)
