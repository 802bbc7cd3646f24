"""Censoring that depends on neither the event time nor the covariates."""

import numpy as np
from pydantic import Field

from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.curves.parametric import LogNormalCurves, WeibullCurves
from cpsval.core.kaplan_meier import kaplan_meier
from cpsval.kernels.draws import standard_exponential
from cpsval.kernels.types import Floats
from cpsval.scenarios.mechanisms.base import (
    INDEPENDENT,
    NEVER,
    Censoring,
    Mechanism,
    log_time_censoring,
    same_for_all,
    solve_factor,
)
from cpsval.scenarios.pilot import Pilot

UNIT_EXPONENTIAL = same_for_all(WeibullCurves(np.zeros(1), 1.0))


class FixedMechanism(Mechanism):
    """A mechanism with a rate of its own."""

    default_rate = None

    def at_rate(self, pilot: Pilot, rate: float | None) -> Censoring:
        return self.unit(pilot)


class NoCensoring(FixedMechanism):
    """No censoring."""

    name = "none"

    def unit(self, pilot: Pilot) -> Censoring:
        return Censoring(lambda X, time, rng: np.full(time.shape, np.inf), NEVER, INDEPENDENT | {"no_censoring"})


class Exponential(Mechanism):
    """Independent exponential censoring."""

    name = "exponential"

    def unit(self, pilot: Pilot) -> Censoring:
        return Censoring(lambda X, time, rng: standard_exponential(time.shape, rng), UNIT_EXPONENTIAL, INDEPENDENT)


class LogNormal(Mechanism):
    """Independent log-normal censoring."""

    name = "lognormal"

    sigma: float = Field(1.2, ge=1e-6, le=5)

    def unit(self, pilot: Pilot) -> Censoring:
        return log_time_censoring(lambda X: (LogNormalCurves, np.zeros(X.shape[:-1]), self.sigma), INDEPENDENT)


class Uniform(Mechanism):
    """Independent uniform censoring."""

    name = "uniform"

    def unit(self, pilot: Pilot) -> Censoring:
        return _uniform(0.0)


class Staggered(Mechanism):
    """Administrative censoring with staggered entry: subjects enter evenly over the first share of the study."""

    name = "staggered"

    accrual: float = Field(0.5, ge=0.001, le=1)

    def unit(self, pilot: Pilot) -> Censoring:
        return _uniform(1.0 - self.accrual)


def _uniform(start: float) -> Censoring:
    curve = SurvivalCurves([start, 1.0], [[1.0, 0.0]])
    return Censoring(lambda X, time, rng: rng.uniform(start, 1.0, time.shape), same_for_all(curve), INDEPENDENT)


class Administrative(Mechanism):
    """Administrative censoring: follow-up ends at one time for everyone."""

    name = "administrative"

    def unit(self, pilot: Pilot) -> Censoring:
        curve = SurvivalCurves([1.0], [[0.0]], "step")
        return Censoring(lambda X, time, rng: np.ones(time.shape), same_for_all(curve), INDEPENDENT)


class TypeII(Administrative):
    """Type II censoring: follow-up ends once a set share of the sample has had the event."""

    name = "type_ii"

    def at_rate(self, pilot: Pilot, rate: float | None) -> Censoring:
        assert rate is not None
        unit = self.unit(pilot)
        # Where some subjects never have the event, a sample may never reach its share.
        latest = pilot.finite_times.max(initial=0.0) if np.isinf(pilot.time).any() else np.inf

        def draw(X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
            rows = time.shape[-1]
            last = max(round((1 - rate) * rows), 1) - 1
            return np.minimum(np.partition(time, last)[..., last, None], latest).repeat(rows, axis=-1)

        return Censoring(draw, unit.rescaled(solve_factor(pilot, unit, rate)).curves, INDEPENDENT, separate=False)


class Permutation(FixedMechanism):
    """Independent censoring at the event time of another subject who has one."""

    name = "permutation"

    def unit(self, pilot: Pilot) -> Censoring:
        pool = pilot.finite_times
        return Censoring(
            lambda X, time, rng: pool.take(rng.integers(len(pool), size=time.shape)),
            same_for_all(kaplan_meier(pool, np.ones(len(pool), bool)).curves()),
            INDEPENDENT,
        )
