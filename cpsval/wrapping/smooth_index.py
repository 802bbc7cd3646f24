"""One number that sums up how a response depends on the covariates, where trees would need many more rows.

Each round weighs every simple account of what is left by its posterior chance, and adds their average: a smooth curve
in one column, a product of two columns, a sum of all columns, or nothing. So weak evidence gives a small index, not
none, and no threshold decides.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from cpsval.kernels.histogram_tree import BINS, Codes
from cpsval.kernels.types import Floats

_ROUNDS = 4
_MOST_JOINED_COLUMNS = 200  # products and sums cost the square of this
_WAVES = np.sqrt(2) * np.cos(np.pi * np.outer((np.arange(BINS) + 0.5) / BINS, np.arange(1, 9)))
# How a curve's variance is shared among the waves: a trend, a bend, or anything.
_SPECTRA = np.array([0.1 ** np.arange(8), 0.5 ** np.abs(np.arange(8) - 1), np.ones(8)])
_PRIOR = 0.5, 0.25, 0.25  # the odds of a curve, a sum and a product, each against nothing
_VARIANCE = 0.15  # of an effect before the data are seen, as a share of the noise's


@dataclass(frozen=True)
class SmoothIndex:
    """Call it on binned columns. It is in standard deviations of the response."""

    curves: Floats  # (columns, bins)
    trends: Floats  # (columns, bins): each column's first wave, standardised
    products: Floats  # (columns, columns), or empty

    @classmethod
    def fit(cls, codes: Codes, response: Floats) -> Self:
        rows, columns = codes.shape
        counts = _by_bin(codes, np.ones(rows))
        waves = _WAVES - (counts @ _WAVES)[:, None] / rows
        trends = waves[..., 0] / np.sqrt((counts * waves[..., 0] ** 2).sum(axis=1, keepdims=True) / rows + 1e-9)
        bases = waves * np.sqrt(_VARIANCE * _SPECTRA / _SPECTRA.sum(axis=1, keepdims=True))[:, None, None]
        smooth = _Accounts((bases.swapaxes(-1, -2) * counts[:, None]) @ bases)

        joined = columns if columns <= _MOST_JOINED_COLUMNS else 0
        linear = _look_up(trends[:joined], codes)
        gram = linear.T @ linear
        scale = np.sqrt(_VARIANCE / max(joined, 1))
        dense = _Accounts(scale**2 * gram[None])
        pairs = np.triu_indices(joined, 1)
        spread = np.square(linear).T @ np.square(linear) - gram**2 / rows
        paired = _Accounts(_VARIANCE * spread[pairs].reshape(-1, 1, 1))

        index = cls(np.zeros((columns, BINS)), trends, np.zeros((joined, joined)))
        standard = (response - response.mean()) / (response.std() + 1e-9)
        for _ in range(_ROUNDS):
            left = standard - index(codes)
            left -= left.mean()
            noise = left.var() + 1e-9
            found = [
                smooth.weigh(np.einsum("cb,scbw->scw", _by_bin(codes, left), bases), noise),
                dense.weigh(scale * (left @ linear)[None], noise),
                paired.weigh(np.sqrt(_VARIANCE) * ((linear.T * left) @ linear)[pairs][:, None], noise),
            ]
            evidence = [own - np.log(max(own.size, 1) / share) for (own, _), share in zip(found, _PRIOR, strict=True)]
            chances = softmax(np.concatenate([[0.0], *(own.ravel() for own in evidence)]))
            of_smooth, of_dense, of_pairs = np.split(chances[1:], [evidence[0].size, evidence[0].size + 1])
            index.curves[:] += np.einsum("sc,scw,scbw->cb", of_smooth.reshape(-1, columns), found[0][1], bases)
            index.curves[:joined] += of_dense * scale * found[1][1].T * trends[:joined]
            index.products[pairs] += of_pairs * np.sqrt(_VARIANCE) * found[2][1][:, 0]
        return index

    def __call__(self, codes: Codes) -> Floats:
        linear = _look_up(self.trends[: len(self.products)], codes)
        return _look_up(self.curves, codes).sum(axis=1) + ((linear @ self.products) * linear).sum(axis=1)


class _Accounts:
    """Linear models whose coefficients are standard normal beforehand, given by the Gram matrices of their terms."""

    def __init__(self, grams: Floats) -> None:
        precision = grams + np.eye(grams.shape[-1])
        self._covariance = np.linalg.inv(precision)
        self._cost = np.linalg.slogdet(precision)[1]

    def weigh(self, moments: Floats, noise: float) -> tuple[Floats, Floats]:
        """The log Bayes factors and the posterior means, from the terms' products with the response."""
        means = (self._covariance @ moments[..., None])[..., 0]
        return ((means * moments).sum(axis=-1) / noise - self._cost) / 2, means


def _by_bin(codes: Codes, values: Floats) -> Floats:
    return np.array([np.bincount(column, values, BINS) for column in codes.T])


def _look_up(tables: Floats, codes: Codes) -> Floats:
    return tables[np.arange(len(tables)), codes[:, : len(tables)]]
