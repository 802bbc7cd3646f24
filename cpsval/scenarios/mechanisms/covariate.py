"""Censoring that depends on the covariates, and is independent of the event time given them."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import LogNormalCurves, TruncatedCurves, WeibullCurves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.scenarios.hazard_table import HazardTable
from cpsval.scenarios.laws.base import linear
from cpsval.scenarios.laws.published import PublishedLaw
from cpsval.scenarios.mechanisms.base import IGNORABLE, INDEPENDENT, Censoring, Mechanism, log_time_censoring
from cpsval.scenarios.pilot import Pilot


class Covariate(Mechanism):
    """Log-normal censoring that moves by strength per standard deviation of one covariate, by default the second."""

    name = "covariate"

    column: int | str | None = None
    strength: float = Field(0.8, ge=-10, le=10)

    def unit(self, pilot: Pilot) -> Censoring:
        column = pilot.law.column(self.column)
        return _driven_by(lambda X: X[..., column], self.strength, pilot)


class Score(Mechanism):
    """Log-normal censoring that depends on the true risk alone; a positive strength censors high risks sooner."""

    name = "score"

    strength: float = Field(0.8, ge=-10, le=10)

    def unit(self, pilot: Pilot) -> Censoring:
        return _driven_by(pilot.law.location, self.strength, pilot)


def _driven_by(driver: Callable[[Floats], Floats], strength: float, pilot: Pilot) -> Censoring:
    values = driver(pilot.X)
    centre, slope = values.mean(), strength / values.std() if np.ptp(values) else 0.0
    return log_time_censoring(
        lambda X: (LogNormalCurves, slope * (driver(X) - centre), 1.0), IGNORABLE if slope else INDEPENDENT
    )


class Positivity(Mechanism):
    """Near-failure of positivity: exponential censoring, faster by a factor for a share at one end of a covariate."""

    name = "positivity"

    column: int | str | None = None
    share: float = Field(0.2, gt=0, lt=1)
    factor: float = Field(30.0, gt=1, le=1e6)
    side: Literal["high", "low"] = "high"

    def unit(self, pilot: Pilot) -> Censoring:
        column, sign = pilot.law.column(self.column), 1 if self.side == "high" else -1
        cut = np.quantile(sign * pilot.X[:, column], 1 - self.share)
        return log_time_censoring(
            lambda X: (WeibullCurves, -np.log(self.factor) * (sign * X[..., column] >= cut), 1.0), IGNORABLE
        )


class Published(Mechanism):
    """The censoring that was published with this setting."""

    name = "published"
    default_rate = None

    def unit(self, pilot: Pilot) -> Censoring:
        law = pilot.law.original
        if not isinstance(law, PublishedLaw):
            raise InputError(f"The law {law.name!r} has no published censoring. Choose another mechanism.")
        facts = INDEPENDENT if law.independent_censoring else IGNORABLE
        return log_time_censoring(law.censoring, facts).carried_to(pilot.law)


class Twin(HazardTable, Mechanism):
    """Proportional-hazards censoring like a cohort's own, up to the end of its follow-up.

    All options are plain JSON. P(C > t | x) = exp(−H(t) · exp(coefficients · x)), with one coefficient for each of the
    law's covariates; x is not centred. H is `cumulative_hazard` at `times`, with `interpolation` "linear" or "step".
    Whoever is left is censored at the last of `times`. Leave `rate` out to keep these times as they are.
    """

    name = "twin"
    default_rate = None

    def unit(self, pilot: Pilot) -> Censoring:
        columns, end = len(pilot.law.original.covariates), self.times[-1]
        if len(self.coefficients) != columns:
            raise InputError(f"The censoring has {len(self.coefficients)} coefficients. Give {columns}, like the law.")

        def draw(X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
            return np.minimum(self.hazard_curves(linear(X, self.coefficients)).draw(rng), end).reshape(time.shape)

        def curves(X: Floats) -> Curves:
            return TruncatedCurves(self.hazard_curves(linear(X, self.coefficients)), end)

        return Censoring(draw, curves, IGNORABLE if any(self.coefficients) else INDEPENDENT).carried_to(pilot.law)
