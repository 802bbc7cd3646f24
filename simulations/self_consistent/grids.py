"""The populations, censoring mechanisms and base models of each grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

import cpsval

Floats = NDArray[np.float64]


@dataclass(repr=False, eq=False)
class Law(cpsval.Curves):
    """log T = location + scale · noise, where `noise` is a SciPy distribution. A scale of 0 can only be drawn from."""

    location: Floats
    scale: Floats | float
    noise: Any = stats.norm

    @property
    def _scales(self) -> Floats:
        return np.broadcast_to(self.scale, len(self))

    def __len__(self) -> int:
        return len(self.location)

    @np.errstate(divide="ignore", over="ignore")
    def evaluate(self, times: Floats) -> Floats:
        return self.noise.sf((np.log(np.maximum(times, 0.0)) - self.location[:, None]) / self._scales[:, None])

    @np.errstate(divide="ignore", over="ignore")
    def invert(self, targets: Floats) -> Floats:
        return np.exp(self.location[:, None] + self._scales[:, None] * self.noise.isf(targets))

    def take(self, rows: NDArray[np.int64] | slice) -> "Law":
        return Law(self.location[rows], self._scales[rows], self.noise)

    def draw(self, rng: np.random.Generator) -> Floats:
        return np.exp(self.location + self.scale * self.noise.rvs(size=len(self), random_state=rng))


@dataclass(frozen=True)
class Grid:
    name: str
    covariates: Callable[[np.random.Generator, int], Floats]
    truth: Callable[[Floats], Law]
    models: dict[str, Callable[[Law, Floats], Law]]  # from the truth and the covariates
    censorings: dict[str, Callable[[Floats], Law]]
    subgroup_columns: tuple[int, ...]  # their terciles are subgroups, as are those of the true location


def _same_for_all(location: float, scale: float, noise: Any = stats.norm) -> Callable[[Floats], Law]:
    return lambda X: Law(np.full(len(X), location), scale, noise)


FIRST = Grid(
    name="first",
    covariates=lambda rng, rows: rng.normal(size=(rows, 2)),
    truth=lambda X: Law(X @ [0.8, 0.5], 0.7),
    models={
        "true": lambda law, X: law,
        "optimistic": lambda law, X: replace(law, location=law.location + 0.5),
        "pessimistic": lambda law, X: replace(law, location=law.location - 0.5),
        "overconfident": lambda law, X: replace(law, scale=0.35),
        "omits a covariate": lambda law, X: replace(law, location=0.8 * X[:, 0] + 0.3),
        "exaggerated": lambda law, X: replace(law, location=1.6 * law.location),
    },
    censorings={
        "light": _same_for_all(0.9, 1.2),
        "medium": _same_for_all(0.0, 1.2),
        "heavy": _same_for_all(-0.9, 1.2),
        "by covariate": lambda X: Law(0.8 * X[:, 1], 1.0),
        "administrative": _same_for_all(0.3, 0.0),
    },
    subgroup_columns=(1,),
)


def _mixed_covariates(rng: np.random.Generator, rows: int) -> Floats:
    """Eight correlated normal columns, two binary ones, a skewed one and a uniform one."""
    lags = np.abs(np.arange(8)[:, None] - np.arange(8))
    normal = rng.multivariate_normal(np.zeros(8), 0.4**lags, rows, method="cholesky")
    others = rng.random(rows) < 0.5, rng.random(rows) < 0.2, rng.lognormal(0, 0.6, rows), rng.uniform(-1, 1, rows)
    return np.column_stack([normal, *others])


def _linear_part(X: Floats) -> Floats:
    return X @ [0.5, -0.4, 0.3, 0.0, 0.25, 0.0, 0.0, 0.0, 0.5, -0.6, -0.3, 0.3]


def _second(noise: Any, scale: float) -> Grid:
    """Written after the method was fixed, with laws that its design never saw. The method is not to be tuned on it."""
    return Grid(
        name="second",
        covariates=_mixed_covariates,
        truth=lambda X: Law(_linear_part(X) + 0.3 * X[:, 0] * X[:, 8] + 0.2 * X[:, 2] ** 2, scale, noise),
        models={
            "true": lambda law, X: law,
            "optimistic": lambda law, X: replace(law, location=law.location + 0.4),
            "pessimistic": lambda law, X: replace(law, location=law.location - 0.6),
            "overconfident": lambda law, X: replace(law, scale=0.6 * scale),
            "underconfident": lambda law, X: replace(law, scale=1.7 * scale),
            "omits three covariates": lambda law, X: replace(
                law, location=law.location - X[:, [1, 4, 9]] @ [-0.4, 0.25, -0.6]
            ),
            "misses curvature and interaction": lambda law, X: replace(law, location=_linear_part(X)),
            "shrunk": lambda law, X: replace(law, location=0.5 * law.location),
            "wrong family": lambda law, X: replace(law, noise=stats.gumbel_l),
        },
        censorings={
            "exponential": _same_for_all(1.2, 1.0, stats.gumbel_l),
            "uniform": _same_for_all(1.1, 1.0, stats.weibull_max(1)),
            "heavy Weibull": _same_for_all(-0.3, 0.8, stats.gumbel_l),
            "by covariates": lambda X: Law(0.6 + X[:, [1, 3, 8]] @ [0.5, 0.4, -0.5], 0.7, stats.gumbel_l),
            "administrative": _same_for_all(0.5, 0.0),
        },
        subgroup_columns=(1, 2, 8),
    )


# The second grid's event times are log-logistic and Fréchet.
GRIDS = [FIRST, _second(stats.logistic, 0.4), _second(stats.gumbel_r, 0.5)]
