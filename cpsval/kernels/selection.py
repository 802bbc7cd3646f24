"""Standardising features, and choosing those that explain a residual. Features are (features, subjects)."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Floats

_MOST_DEVIATIONS = 4.0
_MOST_TERMS = 30
# A term enters when its χ² passes 2·log(candidates) by this much, which noise seldom does.
_MARGIN = 4.0


@kernel
def moments(features: Floats) -> Floats:
    """Each feature's mean, and one over its standard deviation: 0 where it is constant."""
    out = np.zeros((len(features), 2))
    for feature in range(len(features)):
        values, size, total, squares = features[feature], 1e-300, 0.0, 0.0
        for value in values:
            size = max(size, abs(value))
        per_size = 1.0 / size  # so that no square overflows
        first = values[0] * per_size
        for value in values:
            total += value * per_size - first
            squares += (value * per_size - first) ** 2
        spread = np.sqrt(max(squares / len(values) - (total / len(values)) ** 2, 0.0))
        out[feature, 0] = (first + total / len(values)) * size
        out[feature, 1] = per_size / spread if spread > 1e-9 and size > 1e-290 else 0.0
    return out


@kernel
def standardised(features: Floats, by: Floats) -> Floats:
    """By these `moments`. A wild value counts as a few standard deviations, and no more."""
    out = np.empty(features.shape)
    for feature in range(len(features)):
        centre, factor = by[feature, 0] * by[feature, 1], by[feature, 1]
        for row in range(features.shape[1]):
            out[feature, row] = min(max(features[feature, row] * factor - centre, -_MOST_DEVIATIONS), _MOST_DEVIATIONS)
    return out


@kernel
def _products(features: Floats, values: Floats) -> Floats:
    """Σ values · feature for each feature, and then for each one's absolute value."""
    out = np.empty(2 * len(features))
    for feature in range(len(features)):
        plain = folded = 0.0
        for row in range(len(values)):
            plain += features[feature, row] * values[row]
            folded += abs(features[feature, row]) * values[row]
        out[feature], out[len(features) + feature] = plain, folded
    return out


@kernel
def select_terms(features: Floats, residual: Floats, variance: Floats, folds: bool) -> Floats:
    """Forward selection by score tests: a weight for each feature, and then for each one's absolute value.

    Absolute values enter only with `folds`. The Gram matrix is never formed, only its Cholesky factor's columns.
    """
    count, total = len(features), max(variance.sum(), 1e-300)
    factors, whole = np.empty((_MOST_TERMS + 1, 2 * count)), np.zeros(2 * count)
    for feature in range(count):
        square = 0.0
        for row in range(len(variance)):
            square += features[feature, row] ** 2 * variance[row]
        whole[feature] = whole[count + feature] = square
    factor = _products(features, variance) / np.sqrt(total)
    score, left = _products(features, residual) - factor * (residual.sum() / np.sqrt(total)), whole.copy()
    chosen, explained, found = np.empty(_MOST_TERMS, np.int64), np.empty(_MOST_TERMS), 0
    while True:
        best, best_gain = -1, 2 * np.log(2 * count) + _MARGIN
        for term in range(2 * count):
            factors[found, term] = factor[term]
            left[term] -= factor[term] ** 2
            allowed = (folds or term < count) and left[term] > 1e-6 * whole[term] + 1e-12
            if allowed and score[term] ** 2 > best_gain * left[term] * (1 + 1e-9):
                best, best_gain = term, score[term] ** 2 / left[term]
        if best < 0 or found == _MOST_TERMS:
            break
        own, root = features[best % count], np.sqrt(left[best])
        factor = _products(features, variance * own if best < count else variance * np.abs(own))
        chosen[found], explained[found] = best, score[best] / root
        for term in range(2 * count):
            for earlier in range(found + 1):
                factor[term] -= factors[earlier, best] * factors[earlier, term]
            factor[term] /= root
            score[term] -= factor[term] * explained[found]
        found += 1
    weights = np.zeros(2 * count)
    for step in range(found - 1, -1, -1):
        for later in range(step + 1, found):
            explained[step] -= factors[step + 1, chosen[later]] * weights[chosen[later]]
        weights[chosen[step]] = explained[step] / factors[step + 1, chosen[step]]
    return weights
