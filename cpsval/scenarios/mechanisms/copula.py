"""Exponential censoring that depends on the event time given the covariates, through a survival copula."""

from abc import abstractmethod

import numpy as np
from pydantic import Field
from scipy.special import log_ndtr, ndtri

from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import KnownLaw, randomised_rank
from cpsval.scenarios.mechanisms.base import Censoring, Mechanism
from cpsval.scenarios.mechanisms.independent import UNIT_EXPONENTIAL, Exponential
from cpsval.scenarios.pilot import Pilot

_EDGE = float(np.finfo(np.float64).epsneg)


class Copula(Mechanism):
    tau: float

    @abstractmethod
    def partner(self, rank: Floats, rng: np.random.Generator) -> Floats:
        """−log V, where (`rank`, V) follows the copula."""

    def unit(self, pilot: Pilot) -> Censoring:
        law = pilot.known_law(f"The censoring {self.name!r}", 'Choose another mechanism, such as "permutation".')
        if self.tau == 0:
            return Exponential().unit(pilot)
        return Censoring(
            lambda X, time, rng: self.partner(rank_of(law, X, time, rng), rng), UNIT_EXPONENTIAL, frozenset()
        )


def rank_of(law: KnownLaw, X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
    """S(T | X), uniform and strictly between 0 and 1."""
    truth, continuous = law.truth(X), "continuous_times" in law.time_facts()
    rank = truth.evaluate(time.reshape(-1, 1)) if continuous else randomised_rank(truth, time, rng)
    return np.clip(rank, _EDGE, 1 - _EDGE).reshape(time.shape)


class Clayton(Copula):
    """Censoring tied to the event time by a Clayton copula with Kendall's tau, most strongly at late times."""

    name = "clayton"

    tau: float = Field(0.5, ge=-0.95, le=0.95)

    def partner(self, rank: Floats, rng: np.random.Generator) -> Floats:
        theta = 2 * abs(self.tau) / (1 - abs(self.tau))
        excess = np.expm1(rng.standard_exponential(rank.shape) * (theta / (1 + theta)))
        together = np.logaddexp(0.0, np.log(excess) - theta * np.log(rank)) / theta
        return together if self.tau > 0 else -np.log(-np.expm1(-together))


class Gaussian(Copula):
    """Censoring tied to the event time by a Gaussian copula with Kendall's tau."""

    name = "gaussian"

    tau: float = Field(0.5, ge=-0.95, le=0.95)

    def partner(self, rank: Floats, rng: np.random.Generator) -> Floats:
        angle = np.pi * self.tau / 2
        return -log_ndtr(np.sin(angle) * ndtri(rank) + np.cos(angle) * rng.standard_normal(rank.shape))
