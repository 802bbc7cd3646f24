"""Covariates as a finite, standardised matrix, for the wrapper and the audit. The coding never sees the outcomes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cpsval.core.arrays import check_size
from cpsval.kernels.types import Bools, Floats

RAREST_LEVEL = 5
_MOST_LEVELS = 100
_MOST_SPARSE_COLUMNS = 100


@dataclass(frozen=True)
class Coding:
    """How one column becomes features. Its values are numbers, or places among `levels` categories; NaN is missing."""

    levels: int | None
    limits: tuple[float, float, float]  # the least and the greatest number, and what fills a gap
    marks_missing: bool
    # For each feature that varies: its position, its greatest size, and its mean and spread in units of that.
    scales: tuple[tuple[int, float, float, float], ...] = ()

    @classmethod
    def fit(cls, values: Floats, levels: int | None = None) -> Self:
        """The place `levels` itself stands for all rarer categories."""
        missing, limits = np.isnan(values), (0.0, 0.0, 0.0)
        if levels == 2 and (values < 2).all():
            levels = 1  # two values need one indicator
        if levels is None and not missing.all():
            known = np.sort(values[~missing])
            outer = round(0.01 * (len(known) - 1))  # from either end alike, so that a column's sign changes nothing
            low, high = known[[outer, -1 - outer]]
            median = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
            # A wild value must not decide a subject's whole risk.
            reach = (high - low) / 4 or np.inf
            limits = low - reach, high + reach, median
        unscaled, scales = cls(levels, limits, bool(missing.sum() >= RAREST_LEVEL)), []
        for position, feature in enumerate(unscaled._features(values)):
            if feature.min() < feature.max():
                size = float(np.abs(feature).max())
                small = feature / size  # so that no square overflows
                scales.append((position, size, float(small.mean()), float(small.std())))
        return replace(unscaled, scales=tuple(scales))

    @property
    def width(self) -> int:
        return len(self.scales)

    def __call__(self, values: Floats) -> Iterator[Floats]:
        features = list(self._features(values))
        return ((features[position] / size - mean) / spread for position, size, mean, spread in self.scales)

    def _features(self, values: Floats) -> Iterator[Floats | Bools]:
        missing = np.isnan(values)
        if self.levels is None:
            low, high, filling = self.limits
            yield np.where(missing, filling, values.clip(low, high))
        else:
            yield from (values == level for level in range(self.levels))
        if self.marks_missing:
            yield missing


def encode(codings: Sequence[Coding], columns: Sequence[Floats], rows: int) -> Floats:
    """The features of all columns, side by side."""
    width = sum(coding.width for coding in codings)
    check_size("The matrix of covariates", rows, width)
    X = np.empty((rows, width))
    features = (feature for coding, values in zip(codings, columns, strict=True) for feature in coding(values))
    for position, feature in enumerate(features):
        X[:, position] = feature
    return X


class CovariateEncoder:
    """Encodes a user's table. Dates count as numbers, and a sparse matrix gives its fullest columns.

    What is not a table, such as images or a list of texts, gives no column: only the user's model understands it.
    """

    def __init__(self, X: Any) -> None:
        if hasattr(X, "tocsr"):
            filled = np.bincount(X.tocsr().indices, minlength=X.shape[1])
            self._sparse_columns = np.argsort(-filled, kind="stable")[:_MOST_SPARSE_COLUMNS]
        columns = self._columns(X)
        self._levels = [_common_levels(column) for column in columns]
        counts = [None if levels is None else len(levels) for levels in self._levels]
        self._codings = list(map(Coding.fit, map(_values, columns, self._levels), counts))

    def __call__(self, X: Any) -> Floats:
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        return encode(self._codings, list(map(_values, self._columns(X), self._levels)), rows)

    def _columns(self, X: Any) -> list[Any]:
        if hasattr(X, "tocsr"):
            return list(X.tocsr()[:, self._sparse_columns].toarray().T)
        if len(getattr(X, "shape", ())) != 2:
            return []
        if hasattr(X, "iter_columns"):
            return [pd.Series(column.to_numpy()).infer_objects() for column in X.iter_columns()]
        if not hasattr(X, "iloc") and np.asarray(X).dtype.kind in "biuf":
            return list(np.asarray(X).T)
        return [column for _, column in pd.DataFrame(X).infer_objects().items()]


def _common_levels(column: Any) -> Any:
    """None for numbers and dates."""
    if column.dtype.kind in "biufmM":
        return None
    counts = column.dropna().astype(str).value_counts().sort_index()
    return counts[counts >= RAREST_LEVEL].nlargest(_MOST_LEVELS).index


def _values(column: Any, levels: Any) -> Floats:
    if levels is not None:
        places = levels.get_indexer(pd.Series(column).astype(str))
        return np.where(pd.isna(column), np.nan, np.where(places < 0, len(levels), places))
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if isinstance(column, pd.Series):
        column = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(column), column, np.nan).astype(np.float64, copy=False)
