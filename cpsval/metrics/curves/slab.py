"""Conditional calibration on the worst slab: the rows with low ≤ direction · x ≤ high."""

from dataclasses import dataclass
from math import ceil
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from cpsval.core.arrays import as_matrix, check_count
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.kernels.calibration import DECILES, decile_errors, worst_run
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints
from cpsval.metrics.common.estimate import Figures
from cpsval.metrics.common.inputs import CELLS_PER_CHUNK, scores_of
from cpsval.metrics.curves.calibration import DECILE_LEVELS, margin_of_scores

MAX_DIRECTIONS = 100_000
# Standardised projections this close count as tied, so that rounding cannot put an edge between equal rows.
_TIED = 1e-9


@dataclass(frozen=True, eq=False)
class Slab:
    """The subjects with low ≤ direction · x ≤ high.

    Attributes
    ----------
    direction : array of shape (p,)
        In the units of the columns.
    low, high : float
        Infinite where the slab is open on that side.

    Examples
    --------
    >>> Slab(np.array([1.0, 0.0]), 0.5, np.inf).contains([[0, 9], [1, 9]])
    array([False,  True])
    """

    direction: Floats
    low: float
    high: float

    def contains(self, X: ArrayLike) -> Bools:
        """Whether each row lies in the slab."""
        rows = as_matrix("X", X)
        if rows.shape[1] != len(self.direction):
            raise InputError(f"X has shape {rows.shape}. Give the {len(self.direction)} columns that the slab has.")
        projected = rows @ self.direction
        return (self.low <= projected) & (projected <= self.high)


@dataclass(frozen=True, eq=False, repr=False)
class SlabCalibration(Figures):
    """What `cal_ws` returns.

    Attributes
    ----------
    score : float
        Cal_margin of the held-out rows in the slab.
    null_level : float
        The mean of `score` if the curves are right. It grows as the slab shrinks, and falls with censoring.
    p_value : float
        From a weighted sum of χ², matched on three moments.
    slab : Slab
    rows : array
        The positions of the held-out rows in the slab.
    """

    score: float
    null_level: float
    p_value: float
    slab: Slab
    rows: Ints

    def __float__(self) -> float:
        return self.score


def cal_ws(
    time: ArrayLike,
    event: ArrayLike,
    curves: Curves,
    X: ArrayLike,
    *,
    entry: ArrayLike | None = None,
    n_directions: int = 1000,
    min_share: float = 0.33,
    search_share: float = 0.25,
    random_state: Any = 0,
) -> SlabCalibration:
    """Look for a subgroup whose curves are wrong: find the worst slab on some rows, and score it on the others.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    curves : Curves
        One predicted survival curve a subject, from a model that has not seen these rows.
    X : array of shape (n, p)
        The covariates in which an error is plausible.
    entry : array of shape (n,), optional
        When each subject came under observation. Curves are then judged given survival to that time.
    n_directions : int, default 1000
        How many random mixes of the standardised columns to search along.
    min_share : float, default 0.33
        The least share of the searched rows in a slab.
    search_share : float, default 0.25
        The share of the rows that is searched.
    random_state : int or numpy.random.Generator, default 0

    Returns
    -------
    SlabCalibration

    References
    ----------
    Qi, Yu and Greiner (NeurIPS 2024), the paper of CSD-iPOT.

    Examples
    --------
    One curve for all, though the first covariate matters:

    >>> import cpsval
    >>> rng, grid = np.random.default_rng(0), np.linspace(0.01, 20, 200)
    >>> X = rng.normal(size=(800, 2))
    >>> curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-grid), (800, 1)))
    >>> worst = cal_ws(rng.exponential(np.exp(X[:, 0])), np.ones(800), curves, X, n_directions=20)
    >>> worst.p_value < 0.01, int(abs(worst.slab.direction).argmax())
    (True, 0)
    """
    covariates = as_matrix("X", X)
    scores, events = scores_of(time, event, curves, entry, X=X)
    check_count("n_directions", n_directions, 1, MAX_DIRECTIONS)
    for name, share in (("min_share", min_share), ("search_share", search_share)):
        if not isinstance(share, Real) or not 0 < share < 1:
            raise InputError(f"{name} is {share!r}. Give one number strictly between 0 and 1.")
    rng = np.random.default_rng(random_state)
    searched, held_out = np.split(rng.permutation(len(scores)), [ceil(search_share * len(scores))])
    directions = rng.standard_normal((n_directions, covariates.shape[1]))
    slab = worst_slab(covariates[searched], scores[searched], events[searched], directions, min_share)
    rows = np.sort(held_out[slab.contains(covariates)[held_out]])
    if not len(rows):
        raise UndefinedError(
            f"Cal_ws is undefined: no held-out row lies in the slab. Give more than {len(scores)} rows."
        )
    score = margin_of_scores(scores[rows], events[rows])
    return SlabCalibration(score, *_against_null(score, scores[rows]), slab, rows)


def worst_slab(X: Floats, scores: Floats, event: Bools, directions: Floats, min_share: float = 0.33) -> Slab:
    """The slab with the largest Cal_margin along any row of `directions`, which apply to the standardised columns.

    `scores` are Ŝ(Y|X). Edges lie midway between rows. Nothing here checks its input.
    """
    centred = X - X[0]  # exactly 0 in a constant column
    spread = centred.std(axis=0)
    scaled = np.divide(directions, spread, out=np.zeros(directions.shape), where=spread > 0)
    errors = decile_errors(scores, event)
    mean = errors.mean(axis=0)
    errors -= mean
    least = max(1, ceil((min_share - ROUNDING) * len(X)))
    slab, worst = Slab(scaled[0], -np.inf, np.inf), float(mean @ mean)
    step = max(1, CELLS_PER_CHUNK // len(X))
    for first in range(0, len(scaled), step):
        projected = scaled[first : first + step] @ centred.T
        order = np.argsort(projected)
        worst, found, start, stop = worst_run(errors, mean, projected, order, least, _TIED, worst)
        if found >= 0:
            direction = scaled[first + found]
            values = np.concatenate([[-np.inf], projected[found, order[found]] + X[0] @ direction, [np.inf]])
            slab = Slab(direction, float(values[start : start + 2].mean()), float(values[stop : stop + 2].mean()))
    return slab


def _against_null(score: float, scores: Floats) -> tuple[float, float]:
    """The mean of Cal_margin on these rows if their curves are right, and the p-value of `score`.

    A row's term of H(u) − u is then a martingale as its curve falls to s, whatever the independent censoring, with
    covariation uv·(1/max(s, u, v)² − 1)/2. So Cal_margin is a weighted sum of χ²; three moments give its tail.
    """
    variation = np.array([np.sum(np.maximum(scores, level) ** -2 - 1) / 2 for level in DECILE_LEVELS])
    covariance = np.outer(DECILE_LEVELS, DECILE_LEVELS) * np.minimum.outer(variation, variation)
    weights = np.linalg.eigvalsh(covariance) / (DECILES * len(scores) ** 2)
    first, second, third = (float(np.sum(weights**power)) for power in (1, 2, 3))
    if first == 0:  # every curve is still at 1, where any event refutes it
        return 0.0, float(score < ROUNDING)
    freedom = second**3 / third**2
    return first, float(chdtrc(freedom, max(0.0, freedom + (score - first) * second / third)))
