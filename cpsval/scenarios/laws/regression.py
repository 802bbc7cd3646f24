"""Laws whose log time is linear in independent standard normal covariates."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import CureCurves, RoundedCurves, WeibullCurves, round_up
from cpsval.kernels.draws import standard_normal
from cpsval.kernels.types import Floats
from cpsval.scenarios.component import MAX_COVARIATES
from cpsval.scenarios.curves import LogLogisticCurves
from cpsval.scenarios.laws.base import LogTimeLaw, Shape, linear, numbered


class LogNormal(LogTimeLaw):
    """Log-normal regression on standard normal covariates."""

    name = "lognormal"

    coefficients: tuple[Annotated[float, Field(ge=-3, le=3)], ...] = Field(
        (0.8, 0.5), min_length=1, max_length=MAX_COVARIATES
    )
    sigma: float = Field(0.7, ge=1e-6, le=5)

    @property
    def covariates(self) -> list[str]:
        return numbered(len(self.coefficients))

    def with_covariates(self, count: int) -> Self:
        """The same spread of risk, shared among so many covariates: the k-th weighs 1 / √k."""
        weights = np.arange(1, count + 1) ** -0.5
        weights *= np.linalg.norm(self.coefficients) / np.linalg.norm(weights)
        return self.model_copy(update={"coefficients": tuple(weights.tolist())})

    def draw_covariates(self, shape: Shape, rng: np.random.Generator) -> Floats:
        return standard_normal((*shape, len(self.coefficients)), rng)

    def location(self, X: Floats) -> Floats:
        return linear(X, self.coefficients)

    def scale(self, X: Floats) -> Floats | float:
        return self.sigma


class Weibull(LogNormal):
    """Weibull regression, with shape 1 / sigma, on standard normal covariates."""

    name = "weibull"
    family = WeibullCurves


class LogLogistic(LogNormal):
    """Log-logistic regression on standard normal covariates, whose tail falls as the power −1 / sigma."""

    name = "loglogistic"
    family = LogLogisticCurves


class Heteroscedastic(LogNormal):
    """Log-normal regression whose noise is sigma · exp(slope · x2)."""

    name = "heteroscedastic"
    same_spread = False

    slope: float = Field(0.4, ge=-0.5, le=0.5)

    def scale(self, X: Floats) -> Floats:
        return self.sigma * np.exp(self.slope * X[..., self.column(None)])


class Crossing(Weibull):
    """Weibull regression with crossing hazards: the noise is 2 · sigma where x2 > 0, and sigma / 2 elsewhere."""

    name = "crossing"
    same_spread = False

    def scale(self, X: Floats) -> Floats:
        return self.sigma * (0.5 + 1.5 * (X[..., self.column(None)] > 0))


class Cure(Weibull):
    """Weibull regression in which a share of subjects never has the event."""

    name = "cure"
    facts = frozenset()

    cured: float = Field(0.2, gt=0, lt=0.9)

    def draw_times(self, X: Floats, rng: np.random.Generator) -> Floats:
        time = super().draw_times(X, rng)
        return np.where(rng.random(time.shape) < self.cured, np.inf, time)

    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        return CureCurves(super().curves(X, location, spread), self.cured)


class Discrete(LogNormal):
    """Log-normal regression with times rounded up to a multiple of step, so that ties are heavy."""

    name = "discrete"
    facts = frozenset({"tied_times"})

    step: float = Field(0.5, ge=0.05, le=10)

    def draw_times(self, X: Floats, rng: np.random.Generator) -> Floats:
        return round_up(super().draw_times(X, rng), self.step)

    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        return RoundedCurves(super().curves(X, location, spread), self.step)
