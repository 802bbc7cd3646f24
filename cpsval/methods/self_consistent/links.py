"""The scales on which a model's error may be a plain shift.

A link carries a cumulative hazard u = −log S to the whole line, by the quantiles of a log-F law. That
family holds the scales of hazards, odds and normal scores. Each has the logit's spread, so that one prior suits all.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import log, pi, sqrt

import numpy as np
from scipy.special import betaincinv, digamma, exprel, polygamma

from cpsval.core.curves.base import Curves
from cpsval.kernels.score_likelihood import TABLE_END, TABLE_STEP
from cpsval.kernels.types import Floats

_THIN = 1e5  # as good as ∞
_ETA = np.linspace(-TABLE_END, TABLE_END, 2 * round(TABLE_END / TABLE_STEP) + 1)
_LEVELS = np.array([0.995, 0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.35, 0.2, 0.1, 0.05, 0.02])


@dataclass(frozen=True)
class Link:
    """The law of log(G₁ / G₂), for gamma variables of shapes `early` and `late`. A small shape is a heavy tail."""

    early: float
    late: float

    def of_hazard(self, hazard: Floats) -> Floats:
        return np.interp(np.log(hazard), _tabulate(self)[0], _ETA)

    def hazard(self, eta: Floats) -> Floats:
        return np.exp(np.interp(eta, _ETA, _tabulate(self)[0]))

    @property
    def table(self) -> Floats:
        """As `cpsval.kernels.score_likelihood` takes it."""
        return _tabulate(self)[1]


HAZARDS = Link(1.0, _THIN)
NORMAL = Link(_THIN, _THIN)
ODDS = Link(1.0, 1.0)
# A very heavy tail opposite a thin one would make that too steep for the table.
LINKS = tuple(Link(*pair) for pair in product((1.0, 0.15, 0.4, 3.0, _THIN), repeat=2) if {*pair} != {0.15, _THIN})


def own_link(curves: Curves, risk: Floats) -> Link:
    """The link on which the median subject's curve is straightest in log time, so that to stretch time is a shift."""
    middle = np.partition(risk, len(risk) // 2)[len(risk) // 2]
    times = curves.take(np.flatnonzero(np.abs(risk - middle) < 1e-9)).invert(_LEVELS[None]).mean(axis=0)
    usable = (times > 0) & (times < np.inf)
    if np.count_nonzero(np.diff(times[usable])) < 4:
        return NORMAL
    log_times = np.log(times[usable])
    quantiles = _quantiles()[:, usable]
    quantiles -= quantiles.mean(axis=1, keepdims=True)
    return LINKS[int(np.argmax(quantiles @ log_times / np.sqrt(np.vecdot(quantiles, quantiles))))]


@cache
def _quantiles() -> Floats:
    early, late = np.array([(link.early, link.late) for link in LINKS]).T[..., None]
    return np.log(betaincinv(early, late, 1.0 - _LEVELS) / betaincinv(late, early, _LEVELS))


@cache
@np.errstate(divide="ignore", invalid="ignore")
def _tabulate(link: Link) -> tuple[Floats, Floats]:
    """The logarithm of the cumulative hazard at each η, and the kernels' table."""
    early, late = link.early, link.late
    stretch = sqrt(3 * (polygamma(1, early) + polygamma(1, late))) / pi
    x = stretch * _ETA + digamma(early) - digamma(late)
    log_density = -early * np.logaddexp(0.0, -x) - late * np.logaddexp(0.0, x)
    # The density is taken to be exponential within each step, and beyond the table. That is exact in the far tails.
    falls = np.abs(np.diff(log_density))
    steps = np.maximum(log_density[1:], log_density[:-1]) + np.log(exprel(-falls))
    masses = np.concatenate([log_density[:1] - log(falls[0]), steps, log_density[-1:] - log(falls[-1])])
    below = np.logaddexp.accumulate(masses)
    above = np.logaddexp.accumulate(masses[::-1])[-2::-1]
    log_risk = below[:-1] - below[-1]
    hazard = np.where(log_risk < -1.0, -np.log1p(-np.exp(log_risk)), below[-1] - above)
    log_hazard = np.where(log_risk < -40.0, log_risk, np.log(hazard))
    log_rate = log_density - above - log(TABLE_STEP)
    rate = np.exp(log_rate)
    bend = np.gradient(log_rate, TABLE_STEP)
    variance = np.cumsum(bend**2 * rate) * TABLE_STEP
    return log_hazard, np.column_stack([hazard, rate, log_rate, bend, variance, np.interp(_ETA, log_hazard, _ETA)])
