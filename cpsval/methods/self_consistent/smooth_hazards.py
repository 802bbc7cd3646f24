"""The score's hazard in each stratum, smoothed along the score and across strata. A right model has hazard 1."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.piecewise_hazards import along_lines, events_and_exposure
from cpsval.kernels.types import Bools, Floats, Ints

# The pieces end where the pooled curve passes these levels, from 0.99 to 0.02. They are closer in the tails.
_LEVELS = np.array([NormalDist().cdf(z) for z in np.linspace(2.3, -2.1, 13)])
_CUMULATIVE = np.append(0.0, -np.log(_LEVELS))
_PIECES = len(_CUMULATIVE)

# Precisions of the log hazard's prior: its size, its bend along the score, its bend across strata, and its twist.
_SIZE, _BEND, _ACROSS, _TWIST = 0.3, 100.0, 100.0, 4.0
_MOST_STEPS = 100


@dataclass(repr=False, eq=False)
class HazardCurves(Curves):
    """Piecewise-exponential curves: a stratum's cumulative hazard is linear between its `edges`, and past the last."""

    edges: Floats
    cumulative: Floats
    stratum: Ints

    def __len__(self) -> int:
        return len(self.stratum)

    def evaluate(self, times: Floats) -> Floats:
        return np.exp(-along_lines(self.edges, self.cumulative, self.stratum, times))

    @np.errstate(divide="ignore")
    def invert(self, targets: Floats) -> Floats:
        return along_lines(self.cumulative, self.edges, self.stratum, -np.log(np.maximum(targets, 0.0)))

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.edges, self.cumulative, np.ascontiguousarray(self.stratum[rows]))


def pooled_edges(score: Floats, event: Bools) -> Floats:
    """0 and the pooled Kaplan–Meier curve's quantiles. Those that it never reaches keep the last one's proportion."""
    edges = ProductLimit.by_row(Outcomes(score, event), plus_one=True).first_times(np.append(1.0, _LEVELS))[0]
    last = np.isfinite(edges).sum() - 1
    edges[last + 1 :] = _CUMULATIVE[last + 1 :] * (edges[last] / _CUMULATIVE[last] if last else max(1.0, score.max()))
    return edges


def pooled_outcomes(score: Floats, event: Bools, edges: Floats) -> tuple[Floats, Bools]:
    """Each row's cumulative hazard under the pooled curve, censored at the last edge."""
    return np.interp(score, edges, _CUMULATIVE), event & (score <= edges[-1])


def fit_hazards(score: Floats, event: Bools, edges: Floats, stratum: Ints, position: Floats) -> tuple[Floats, Floats]:
    """The `edges` and `cumulative` of `HazardCurves`, by penalised likelihood. `position` places the strata."""
    centres = np.bincount(stratum, position) / np.bincount(stratum)
    events, exposure = events_and_exposure(score, event, stratum, len(centres), edges)
    counts = events.sum(axis=0)
    seen = counts > 0
    raw = np.zeros(_PIECES)
    if seen.any():
        raw = np.interp(np.arange(_PIECES), np.flatnonzero(seen), np.log(counts[seen] / exposure.sum(axis=0)[seen]))
    penalty = _penalty(raw, 1.0 / np.maximum(counts, 1e-9), centres)
    log_hazard = _maximise(events.reshape(-1), exposure.reshape(-1), penalty, np.tile(raw, len(centres)))
    ends = np.append(edges, 2 * edges[-1])
    cumulative = np.zeros((len(centres), len(ends)))
    np.cumsum(np.exp(log_hazard).reshape(events.shape) * np.diff(ends), axis=1, out=cumulative[:, 1:])
    return np.tile(ends, (len(centres), 1)), cumulative


def _penalty(raw: Floats, noise: Floats, centres: Floats) -> Floats:
    """The prior's precision matrix. It gives way wherever the pooled log hazard `raw` departs by more than noise."""
    pieces, strata = np.eye(_PIECES), np.eye(len(centres))
    along = np.zeros_like(pieces)
    for contrasts, precision in ((pieces, _SIZE), (np.diff(pieces, 2, axis=0), _BEND)):
        surplus = np.maximum((contrasts @ raw) ** 2 - 4 * (contrasts**2 @ noise), 0.0)
        along += contrasts.T / (1 / precision + surplus) @ contrasts
    if len(centres) == 1:
        return along
    gaps = np.diff(centres)[:, None]
    rises, steps = np.diff(strata, axis=0), np.diff(pieces, axis=0)
    bends = np.diff(rises / gaps, axis=0) * 2 / (1 / gaps[1:] + 1 / gaps[:-1])
    return (
        np.kron(strata / len(strata), along)
        + np.kron(bends.T @ bends, pieces * (_ACROSS / _PIECES))
        + np.kron(rises.T @ rises, steps.T @ steps * _TWIST)
    )


def _maximise(events: Floats, exposure: Floats, penalty: Floats, log_hazard: Floats) -> Floats:
    """Newton's method on the penalised Poisson likelihood, which is concave. Steps are cut to 1, so none overshoots."""
    for _ in range(_MOST_STEPS):
        expected = exposure * np.exp(log_hazard)
        step = np.linalg.solve(penalty + np.diag(expected), events - expected - penalty @ log_hazard)
        longest = np.abs(step).max()
        log_hazard = log_hazard + step / max(1.0, longest)
        if longest < 0.01:
            break
    return log_hazard
