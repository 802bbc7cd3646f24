"""Strata along the direction in which a model's error differs most between subjects."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.kernels.types import Bools, Floats, Ints

_STRATA = 10
_MOST_TERMS = 30
_MOST_DEVIATIONS = 4.0
# A term enters when its χ² passes 2·log(candidates) by this much, which noise seldom does.
_MARGIN = 4.0


@dataclass(frozen=True)
class ErrorStrata:
    columns: Ints  # of the features that the direction uses
    centre: Floats
    scale: Floats
    weights: Floats  # of those features, standardised, and then of their absolute values
    thresholds: Floats

    @classmethod
    def find(cls, features: Floats, hazard: Floats, event: Bools) -> Self:
        """`features` is (features, subjects). `hazard` is each row's cumulative hazard under the pooled curve."""
        size = np.abs(features).max(axis=1, keepdims=True, initial=1e-300)  # so that no square overflows
        shrunk = features / size
        centre = shrunk.mean(axis=1, keepdims=True) * size
        scale = np.maximum(shrunk.std(axis=1, keepdims=True), 1e-12) * size
        terms = _terms(features, centre, scale)
        fits = [_select_terms(terms, *pair) for pair in _residuals(hazard, event)]
        weights = max(fits, key=lambda fit: fit[0])[1].reshape(2, -1)
        used = np.flatnonzero(weights.any(axis=0))
        thresholds = _thresholds(weights.reshape(-1) @ terms) if len(used) else np.empty(0)
        return cls(used, centre[used], scale[used], weights[:, used].reshape(-1), thresholds)

    def position(self, features: Floats) -> Floats:
        return self.weights @ _terms(features[self.columns], self.centre, self.scale)

    def assign(self, position: Floats) -> Ints:
        return np.searchsorted(self.thresholds, position)


def _terms(features: Floats, centre: Floats, scale: Floats) -> Floats:
    terms = np.empty((2 * len(features), features.shape[1]))
    plain, folded = terms[: len(features)], terms[len(features) :]
    with np.errstate(over="ignore"):
        np.divide(features - centre, scale, out=plain)
    np.abs(np.clip(plain, -_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=plain), out=folded)
    return terms


def _residuals(hazard: Floats, event: Bools) -> list[tuple[Floats, Floats]]:
    """Martingale residuals, with their variances, for too many events and for events that come too early or late.

    Each variance is the mean of its observed and expected forms, so that no single row can look significant.
    """
    survival = np.exp(-hazard)
    usual = survival[event].mean() if event.any() else 0.5
    early = event * (survival - usual)
    expected = 1.0 - survival - usual * hazard
    expected_square = (1.0 - survival**2) / 2 - 2 * usual * (1.0 - survival) + usual**2 * hazard
    return [(event - hazard, (event + hazard) / 2), (early - expected, (early**2 + np.abs(expected_square)) / 2)]


def _select_terms(terms: Floats, residual: Floats, variance: Floats) -> tuple[float, Floats]:
    """Forward selection by score tests: the χ² explained and each term's weight. It never forms the Gram matrix."""
    total = max(variance.sum(), 1e-300)
    factors = [terms @ variance / np.sqrt(total)]  # columns of its Cholesky factor, from the intercept's on
    score = terms @ residual - factors[0] * residual.sum() / np.sqrt(total)
    whole = np.einsum("ij,ij,j->i", terms, terms, variance)
    left = whole - factors[0] ** 2
    chosen: list[int] = []
    explained: list[float] = []
    while len(chosen) < _MOST_TERMS:
        gain = np.divide(score**2, left, out=np.zeros(len(terms)), where=left > 1e-6 * whole + 1e-12)
        best = int(gain.argmax())
        if gain[best] < 2 * np.log(len(terms)) + _MARGIN:
            break
        earlier, root = np.array(factors), np.sqrt(left[best])
        factors.append((terms @ (variance * terms[best]) - earlier[:, best] @ earlier) / root)
        chosen.append(best)
        explained.append(score[best] / root)
        score, left = score - factors[-1] * explained[-1], left - factors[-1] ** 2
    weights = np.zeros(len(terms))
    if chosen:
        weights[chosen] = np.linalg.solve(np.array(factors)[1:, chosen], explained)
    return float(np.square(explained).sum()), weights


def _thresholds(position: Floats) -> Floats:
    """Cuts into strata of nearly equal depth. They lie in gaps, so that rounding cannot part tied subjects."""
    ordered = np.sort(position)
    gaps = np.flatnonzero(np.diff(ordered) > 1e-9 * (ordered[-1] - ordered[0]))
    wanted = np.arange(1, _STRATA) * len(ordered) / _STRATA - 1
    nearest = np.unique(gaps[np.searchsorted((gaps[1:] + gaps[:-1]) / 2, wanted)])
    return (ordered[nearest] + ordered[nearest + 1]) / 2
