"""A high quantile of the censoring time C given X, by boosted trees. An event hides its row's C.

The model is C = scale(x) · R. Each round ranks the rows by Kaplan–Meier on R, grows a tree on a score of those ranks,
and rescales each leaf by its own quantile of R. Ranks leave stray times no pull. Where censoring ignores X no tree
grows, and the result is the quantile of one Kaplan–Meier curve.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.histogram_tree import BINS, LEAVES, Codes, bin_columns, grow, middle_bins, multiply_leaves
from cpsval.kernels.types import Floats, Ints

STILL_FOLLOWED = 0.1  # P(C > the quantile | x)
_SETTLED = 0.01  # a stage ends once no leaf moves by this share
_MOST_PAIRED_COLUMNS = 200


class _Stage(NamedTuple):
    integral: Callable[[Floats], Floats]  # from 0, of the score of a rank u = P(R > r)
    share_above: float  # of the quantile that the leaves are brought to share
    rounds: int
    pace: float
    least_rows: int


_STAGES = (
    # Who is followed for longer?
    _Stage(lambda u: u * u / 2, 0.5, 30, 0.6, 10),
    # Whose follow-up varies more, as where one site closes on a fixed day and another loses subjects at random?
    _Stage(lambda u: (u - 0.5) * np.abs(u - 0.5) / 2 + 0.125, STILL_FOLLOWED, 1, 1.0, 20),
    # Who still passes the quantile too often, or too seldom?
    _Stage(lambda u: np.minimum(u, STILL_FOLLOWED), STILL_FOLLOWED, 6, 1.0, 20),
)


@dataclass(frozen=True)
class CensoringQuantile:
    """Call it on a finite matrix. Nothing here checks its input."""

    pooled: float
    columns: Ints
    thresholds: Floats
    factors: Floats

    @classmethod
    def fit(cls, X: Floats, outcomes: Outcomes) -> Self:
        """`outcomes` has positive times, and its events are whatever hides C."""
        edges = np.ascontiguousarray(np.sort(X.T)[:, np.arange(BINS - 1) * len(X) // (BINS - 1)])
        codes, trees = bin_columns(X, edges), []
        for stage in _STAGES if X.shape[1] else ():
            # About what the best of all columns and cuts reaches by chance in one fit of twenty.
            least_evidence = 10 + 2 * np.log(X.shape[1])
            for _ in range(stage.rounds):
                ratios = outcomes.censoring()
                pooled = ProductLimit.by_row(ratios, plus_one=False)
                scores = _scores(pooled, ratios, stage)
                columns, cuts, leaf = grow(codes, scores, stage.least_rows, least_evidence, -1)
                if not leaf.any() and stage is _STAGES[0] and (root := _in_a_pair(codes, scores)) >= 0:
                    columns, cuts, leaf = grow(codes, scores, stage.least_rows, least_evidence, root)
                if not leaf.any():
                    break
                factors = _leaf_factors(pooled, ratios, leaf, stage.share_above) ** stage.pace
                thresholds = np.where(cuts < BINS, edges[columns, np.minimum(cuts, BINS - 2)], np.inf)
                trees.append((columns, thresholds, factors))
                outcomes = Outcomes(outcomes.time / factors[leaf], outcomes.event)
                if np.abs(factors - 1).max() < _SETTLED:
                    break
        ratios = outcomes.censoring()
        quantile = _quantile(ProductLimit.by_row(ratios, plus_one=False), ratios, STILL_FOLLOWED)
        parts = np.array(trees).reshape(-1, 3, LEAVES).transpose(1, 0, 2).copy()
        return cls(quantile, parts[0].astype(np.int64), parts[1], parts[2])

    def __call__(self, X: Floats) -> Floats:
        return self.pooled * multiply_leaves(X, self.columns, self.thresholds, self.factors)


def _scores(pooled: ProductLimit, ratios: Outcomes, stage: _Stage) -> Floats:
    """Each row's mean score over the ranks that it may have: those of its tie, or all later ones if C is hidden."""
    curve, time = pooled.curves(np.zeros(1, np.int64)), ratios.time
    high, low = curve.evaluate(np.nextafter(time, 0)[None])[0], curve.evaluate(time[None])[0] * ratios.event
    return (stage.integral(high) - stage.integral(low)) / np.maximum(high - low, 1e-300)


def _in_a_pair(codes: Codes, scores: Floats) -> int:
    """A column that matters only together with another, as on a checkerboard, or −1. No single split shows it."""
    if codes.shape[1] > _MOST_PAIRED_COLUMNS:
        return -1
    halves = np.where(codes > middle_bins(codes), 1.0, -1.0)
    halves -= halves.mean(axis=0)
    weighted = halves * (scores - scores.mean())[:, None]
    evidence = np.triu((weighted.T @ halves) ** 2 / (np.square(weighted).T @ np.square(halves) + 1e-12), 1)
    return int(evidence.max(axis=1).argmax()) if evidence.max() > 6 + 4 * np.log(codes.shape[1]) else -1


def _quantile(pooled: ProductLimit, ratios: Outcomes, share_above: float) -> float:
    return float(min(pooled.first_times(np.array([share_above]))[0, 0], np.nextafter(ratios.time.max(), np.inf)))


def _leaf_factors(pooled: ProductLimit, ratios: Outcomes, leaf: Ints, share_above: float) -> Floats:
    overall = _quantile(pooled, ratios, share_above)
    own = ProductLimit.by_stratum(ratios, leaf, LEAVES, plus_one=False).first_times(np.array([share_above]))[:, 0]
    # Where events hide a leaf's quantile, it is only known to lie past the leaf's last time.
    at_least = np.full(LEAVES, overall)
    np.maximum.at(at_least, leaf, ratios.time)
    return np.where(np.isinf(own), at_least, own) / overall
