"""The directions in which a model's error differs most between subjects."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.kernels.selection import moments, select_terms, standardised
from cpsval.kernels.types import Floats, Ints


@dataclass(frozen=True)
class Directions:
    """Sums of some standardised features and of their absolute values. Features are (features, subjects)."""

    columns: Ints
    feature_moments: Floats
    weights: Floats
    sum_moments: Floats

    @classmethod
    def find(cls, standard: Floats, by: Floats, totals: Floats, *, plain: bool) -> Self | None:
        """One sum for events that come too soon or too late, and one for events that spread too much or too little.

        A `plain` search is for the first alone, without absolute values. `standard` are the features standardised `by`
        their moments, and `totals` each subject's numbers from `kernels.score_likelihood.expand`. A residual's
        variance is the mean of an observed and an expected form, so that no single row can look significant.
        """
        shift, spread, variance, expected = totals
        pairs = [(shift, variance)]
        if not plain:
            spread = spread - shift * (spread @ shift / max(shift @ shift, 1e-300))
            pairs.append((spread, expected * (spread @ spread / max(expected.sum(), 1e-300))))
        fits = (select_terms(standard, own, (own * own + np.abs(usual)) / 2, not plain) for own, usual in pairs)
        if not (found := [weights for weights in fits if np.count_nonzero(weights)]):
            return None
        weights = np.array(found).reshape(len(found), 2, -1)
        columns = np.flatnonzero(weights.any(axis=(0, 1)))
        used = weights[..., columns].reshape(len(found), -1)
        return cls(columns, by[columns], used, moments(_sums(used, standard[columns])))

    def terms(self, features: Floats) -> Floats:
        """Each sum, standardised."""
        standard = standardised(features[self.columns], self.feature_moments)
        return standardised(_sums(self.weights, standard), self.sum_moments)


def _sums(weights: Floats, standard: Floats) -> Floats:
    return weights @ np.concatenate([standard, np.abs(standard)])
