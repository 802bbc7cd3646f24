"""A high quantile of the censoring time C given X, by boosted trees. An event hides its row's C.

The model is C = scale(x) · R. Each round ranks the rows by Kaplan–Meier on R, grows a tree on a score of those ranks,
and rescales each leaf by its own quantile of R. Ranks leave stray times no pull. Where censoring ignores X no tree
grows, and the result is the quantile of one Kaplan–Meier curve. A smooth index lets the trees follow waves, products
and sums of many columns too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.histogram_tree import BINS, LEAVES, bin_columns, grow, multiply_leaves
from cpsval.kernels.types import Floats, Ints
from cpsval.wrapping.smooth_index import SmoothIndex

STILL_FOLLOWED = 0.1  # P(C > the quantile | x)
_SETTLED = 0.01  # a stage ends once no leaf moves by this share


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

    signs: Floats  # each column is turned to rise with time, so that its own sign cannot move a bin
    edges: Floats  # of the columns' bins
    index: SmoothIndex  # the trees get it as one more column
    columns: Ints
    thresholds: Floats
    factors: Floats
    ratios: ProductLimit  # the law of R
    pooled: float  # its quantile

    @classmethod
    def fit(cls, X: Floats, outcomes: Outcomes) -> Self:
        """`outcomes` has positive times, and its events are whatever hides C. `X` has a column at least."""
        signs = np.where(np.log(outcomes.time) @ (X - X.mean(axis=0)) < 0, -1.0, 1.0)
        X = X * signs
        own_edges = _edges(X)
        codes = bin_columns(X, own_edges)
        ratios = outcomes.censoring()
        index = SmoothIndex.fit(codes, _scores(ProductLimit.by_row(ratios, plus_one=False), ratios, _STAGES[0]))
        # About what the best of all columns and cuts reaches by chance in one fit of twenty.
        least_evidence = 10 + 2 * np.log(X.shape[1])
        extra = index(codes)[:, None]
        # The index was fitted on these rows, so trees would find even one that is mere noise.
        extra *= len(X) * extra.var() > least_evidence
        edges = np.vstack([own_edges, _edges(extra)])
        with_index = np.column_stack([codes, bin_columns(extra, edges[-1:])])
        trees = []
        for stage in _STAGES:
            for _ in range(stage.rounds):
                ratios = outcomes.censoring()
                pooled = ProductLimit.by_row(ratios, plus_one=False)
                scores = _scores(pooled, ratios, stage)
                columns, cuts, leaf = grow(codes, scores, stage.least_rows, least_evidence)
                # The index comes second: it would blur a step that a column gives exactly.
                if not leaf.any() and extra.any():
                    columns, cuts, leaf = grow(with_index, scores, stage.least_rows, least_evidence)
                if not leaf.any():
                    break
                factors = _leaf_factors(pooled, ratios, leaf, stage.share_above) ** stage.pace
                thresholds = np.where(cuts < BINS, edges[columns, np.minimum(cuts, BINS - 2)], np.inf)
                trees.append((columns, thresholds, factors))
                outcomes = Outcomes(outcomes.time / factors[leaf], outcomes.event)
                if np.abs(factors - 1).max() < _SETTLED:
                    break
        ratios = outcomes.censoring()
        pooled = ProductLimit.by_row(ratios, plus_one=False)
        parts = np.array(trees).reshape(-1, 3, LEAVES).transpose(1, 0, 2).copy()
        quantile = _quantile(pooled, ratios, STILL_FOLLOWED)
        return cls(signs, own_edges, index, parts[0].astype(np.int64), parts[1], parts[2], pooled, quantile)

    def __call__(self, X: Floats) -> tuple[Floats, Floats]:
        """Each subject's quantile of C, and its smooth index."""
        X = X * self.signs
        index = self.index(bin_columns(X, self.edges))
        scale = multiply_leaves(np.column_stack([X, index]), self.columns, self.thresholds, self.factors)
        return self.pooled * scale, index

    def draw(self, quantiles: Floats, after: Floats, chances: Floats) -> Floats:
        """Censoring times past `after`, or ∞, for subjects with these `quantiles`. `chances` are uniform."""
        scale = quantiles / self.pooled
        law = self.ratios.curves(np.zeros(1, np.int64))
        return np.maximum(after, scale * law.invert(chances * law.evaluate((after / scale)[None]))[0])


def _edges(X: Floats) -> Floats:
    return np.ascontiguousarray(np.sort(X.T)[:, np.arange(BINS - 1) * len(X) // (BINS - 1)])


def _scores(pooled: ProductLimit, ratios: Outcomes, stage: _Stage) -> Floats:
    """Each row's mean score over the ranks that it may have: those of its tie, or all later ones if C is hidden."""
    curve, time = pooled.curves(np.zeros(1, np.int64)), ratios.time
    high, low = curve.evaluate(np.nextafter(time, 0)[None])[0], curve.evaluate(time[None])[0] * ratios.event
    return (stage.integral(high) - stage.integral(low)) / np.maximum(high - low, 1e-300)


def _quantile(pooled: ProductLimit, ratios: Outcomes, share_above: float) -> float:
    return float(min(pooled.first_times(np.array([share_above]))[0, 0], np.nextafter(ratios.time.max(), np.inf)))


def _leaf_factors(pooled: ProductLimit, ratios: Outcomes, leaf: Ints, share_above: float) -> Floats:
    overall = _quantile(pooled, ratios, share_above)
    own = ProductLimit.by_stratum(ratios, leaf, LEAVES, plus_one=False).first_times(np.array([share_above]))[:, 0]
    # Where events hide a leaf's quantile, it is only known to lie past the leaf's last time.
    at_least = np.full(LEAVES, overall)
    np.maximum.at(at_least, leaf, ratios.time)
    return np.where(np.isinf(own), at_least, own) / overall
