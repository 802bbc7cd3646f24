"""Covariates as a finite, standardised matrix, for the wrapper and the audit. The coding never sees the outcomes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cpsval.core.arrays import check_size
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters import chunks

RAREST_LEVEL = 5
_MOST_LEVELS = 100
_MOST_SPARSE_COLUMNS = 100
_CHUNKS_IN_CACHE = 128  # times smaller than a chunk of curves
_NUMBER = -1
_MISSING = -2


class Feature(NamedTuple):
    """A column's number, or an indicator of one of its levels or of its being missing."""

    level: int  # or _NUMBER or _MISSING
    mean: float
    spread: float
    size: float = 1.0  # the unit of `mean` and `spread`, so that no square overflows
    low: float = -np.inf
    high: float = np.inf
    filling: float = 0.0


def features_of(values: Floats, levels: int | None = None) -> list[Feature]:
    """Those that vary. `values` are numbers, or places among `levels` categories; NaN is missing.

    The place `levels` itself stands for all rarer categories.
    """
    known = np.sort(values[~np.isnan(values)])
    gaps = len(values) - len(known)
    features = []
    counts: dict[int, int] = {}
    if levels is not None:
        # Two values need one indicator.
        levels -= int(levels == 2 and not gaps and known[-1] < 2)
        counts = dict(enumerate(np.diff(known.searchsorted(np.arange(levels + 1)))))
    elif len(known) and known[0] < known[-1]:
        outer = round(0.01 * (len(known) - 1))  # from either end alike, so that a column's sign changes nothing
        low, high = known[[outer, -1 - outer]]
        reach = (high - low) / 4 or np.inf  # a wild value must not decide a subject's whole risk
        median = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
        filled = np.append(known.clip(low - reach, high + reach), np.full(gaps, median))
        size = np.abs(filled).max()
        filled /= size
        features.append(Feature(_NUMBER, filled.mean(), filled.std(), size, low - reach, high + reach, median))
    if gaps >= RAREST_LEVEL:
        counts[_MISSING] = gaps
    shares = {level: count / len(values) for level, count in counts.items() if 0 < count < len(values)}
    return features + [Feature(level, share, (share * (1 - share)) ** 0.5) for level, share in shares.items()]


class Coding:
    """The features of several columns, side by side."""

    def __init__(self, features: Sequence[list[Feature]]) -> None:
        self.widths = list(map(len, features))
        self._columns = np.repeat(np.arange(len(features)), self.widths)
        self._fields = np.array([one for column in features for one in column]).reshape(-1, len(Feature._fields)).T

    def __call__(self, values: Floats) -> Floats:
        """`values` has a row per subject, and a column for each list of features."""
        level, mean, spread, size, low, high, filling = self._fields
        check_size("The matrix of covariates", len(values), len(level))
        X = np.empty((len(values), len(level)))
        for rows in chunks(len(X), _CHUNKS_IN_CACHE * (len(level) + 1)):
            part = values[rows].take(self._columns, axis=1)
            missing = np.isnan(part)
            numbers = np.where(missing, filling, part.clip(low, high))
            features = np.where(level == _NUMBER, numbers, np.where(level == _MISSING, missing, part == level))
            X[rows] = (features / size - mean) / spread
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
        self._coding = Coding(list(map(features_of, map(_values, columns, self._levels), counts)))
        self._all_numbers = bool(columns) and all(column.dtype.kind in "biuf" for column in columns)

    def __call__(self, X: Any) -> Floats:
        # In one step where that can be, since taking columns one by one costs more than a prediction for one row.
        if self._all_numbers and (numbers := _as_numbers(X)) is not None:
            return self._coding(np.where(np.isfinite(numbers), numbers, np.nan))
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        values = np.array(list(map(_values, self._columns(X), self._levels)))
        return self._coding(values.reshape(len(values), rows).T)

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


def _as_numbers(X: Any) -> Floats | None:
    """None unless all its columns hold numbers."""
    if hasattr(X, "iloc"):
        return X.to_numpy(np.float64, na_value=np.nan) if all(kind.kind in "biuf" for kind in X.dtypes) else None
    values = np.asarray(X)
    return values.astype(np.float64, copy=False) if values.dtype.kind in "biuf" else None


def _common_levels(column: Any) -> Any:
    """The place of each. None for numbers and dates."""
    if column.dtype.kind in "biufmM":
        return None
    counts = column.dropna().astype(object).map(str).value_counts().sort_index()
    return {level: place for place, level in enumerate(counts[counts >= RAREST_LEVEL].nlargest(_MOST_LEVELS).index)}


def _values(column: Any, levels: Any) -> Floats:
    if levels is not None:
        cells = np.asarray(column, object)
        places = np.array([levels.get(str(cell), len(levels)) for cell in cells], np.float64)
        return np.where(pd.isna(cells), np.nan, places)
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if isinstance(column, pd.Series):
        column = column if column.dtype.kind in "biuf" else pd.to_numeric(column, errors="coerce")
        column = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(column), column, np.nan).astype(np.float64, copy=False)
