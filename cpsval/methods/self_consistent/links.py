"""The scales on which a model's error may be a plain shift: one each for hazards, odds, normal scores and risks.

A link carries a cumulative hazard u = −log S to the whole line. Each is stretched to have about the logit's spread,
so that one prior suits them all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import log_expit, log_ndtr, ndtri_exp

from cpsval.kernels.score_likelihood import TABLE_END, TABLE_STEP
from cpsval.kernels.types import Floats

_NORMAL, _GUMBEL = 0.6, 0.7
_LARGEST_LOG_HAZARD = 6.0


@dataclass(frozen=True)
class Link:
    name: str
    of_hazard: Callable[[Floats], Floats]
    hazard: Callable[[Floats], Floats]  # its inverse
    log_density: Callable[[Floats], Floats]  # up to a constant

    def __reduce__(self) -> tuple[Callable[[str], "Link"], tuple[str]]:
        """By name, so that a fitted model can be pickled or copied."""
        return _named, (self.name,)

    @cached_property
    def table(self) -> Floats:
        """As `cpsval.kernels.score_likelihood` takes it."""
        eta = np.linspace(-TABLE_END, TABLE_END, 2 * round(TABLE_END / TABLE_STEP) + 1)
        hazard = self.hazard(eta)
        log_rate = self.log_density(eta) - np.log(np.exp(self.log_density(eta)).sum() * TABLE_STEP) + hazard
        # Far in the tail that difference is all rounding, and the hazard's own slope is exact enough.
        far = hazard > 1e4
        log_rate[far] = np.log(np.gradient(hazard, TABLE_STEP)[far])
        rate, bend = np.exp(log_rate), np.gradient(log_rate, TABLE_STEP)
        variance = np.cumsum(bend**2 * rate) * TABLE_STEP
        back = self.of_hazard(np.exp(eta.clip(max=_LARGEST_LOG_HAZARD)))
        return np.column_stack([hazard, rate, log_rate, bend, variance, back])


def _complement(hazard: Floats) -> Floats:
    """−log F from −log S, and the other way round."""
    return np.where(hazard > 1.0, -np.log1p(-np.exp(-np.maximum(hazard, 1.0))), -np.log(-np.expm1(-hazard)))


# The first is the one between the others, on which the search for covariates is made.
LINKS = (
    Link(
        "normal scores",
        lambda u: ndtri_exp(-u) / -_NORMAL,
        lambda eta: -log_ndtr(-_NORMAL * eta),
        lambda eta: -((_NORMAL * eta) ** 2) / 2,
    ),
    Link(
        "hazards",
        lambda u: np.log(u) / _GUMBEL,
        lambda eta: np.exp(_GUMBEL * eta),
        lambda eta: _GUMBEL * eta - np.exp(_GUMBEL * eta),
    ),
    Link(
        "odds",
        lambda u: np.log(np.expm1(u)),
        lambda eta: -log_expit(-eta),
        lambda eta: log_expit(eta) + log_expit(-eta),
    ),
    Link(
        "risks",
        lambda u: np.log(np.log1p(1.0 / np.expm1(u))) / -_GUMBEL,
        lambda eta: _complement(np.exp(-_GUMBEL * eta)),
        lambda eta: -_GUMBEL * eta - np.exp(-_GUMBEL * eta),
    ),
)


def _named(name: str) -> Link:
    return next(link for link in LINKS if link.name == name)
