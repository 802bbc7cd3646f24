"""Turning arguments into checked arrays."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats

MAX_ROWS = 200_000_000
MAX_CELLS = 2_000_000_000
_BITS_OF_INFINITY = np.float64(np.inf).view(np.uint64)


def as_floats(name: str, values: ArrayLike) -> Floats:
    """A C-ordered float64 array of at least one dimension. Masked and missing entries become NaN."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "mMc":
            raise TypeError(f"it holds {array.dtype}; give durations as plain numbers, such as days")
        check_size(name, *array.shape)
        if isinstance(values, np.ma.MaskedArray):
            array = np.ma.filled(values.astype(np.float64), np.nan)
        elif array.dtype.kind == "O" and hasattr(values, "to_numpy"):
            array = values.to_numpy(na_value=np.nan)
        return np.ascontiguousarray(array, dtype=np.float64)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}.") from None


def as_vector(name: str, values: ArrayLike) -> Floats:
    """A 1-D float64 array without NaN. A scalar or a single column is accepted."""
    vector = one_dimensional(name, as_floats(name, values))
    if len(vector) and np.isnan(vector.min()):
        refuse_rows(name, vector, np.isnan(vector), "Fill in or remove missing values.")
    return vector


def as_matrix(name: str, values: ArrayLike) -> Floats:
    """A finite 2-D float64 array with a row per subject. A vector is taken as one column."""
    matrix = as_floats(name, values)
    if matrix.ndim > 2:
        raise InputError(f"{name} has shape {matrix.shape}. Give a table with a row per subject.")
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(f"{name} is {matrix[row, column]} at row {row}, column {column}. Impute or remove it.")
    return matrix


def as_times(name: str, values: ArrayLike, *, finite: bool = False) -> Floats:
    """A vector of times that are at least 0. ∞ is allowed unless `finite`."""
    times = one_dimensional(name, as_floats(name, values))
    # Read as integers, negative numbers and NaN lie above ∞, so one pass clears good input.
    if times.view(np.uint64).max(initial=0) >= _BITS_OF_INFINITY:
        as_vector(name, times)
        refuse_rows(name, times, times < 0, "Times are durations from the start of follow-up, so at least 0.")
        if finite:
            refuse_rows(name, times, np.isinf(times), "It must be finite: censor such a row at its last follow-up.")
    return times


def as_time_of_each(time: ArrayLike, name: str = "time", *, finite: bool = False, **subjects: Any) -> Floats:
    """One time per subject, from as many or from one for all. `subjects` is the checked argument that holds them."""
    times = as_times(name, time, finite=finite)
    if np.ndim(time) == 0:
        return np.repeat(times, _length(*subjects.values()))
    check_aligned(**subjects, **{name: time})
    return times


def as_probabilities(name: str, values: ArrayLike) -> Floats:
    vector = as_vector(name, values)
    refuse_rows(name, vector, (vector < 0) | (vector > 1), "Give probabilities between 0 and 1.")
    return vector


def check_confidence(confidence: Any) -> float:
    if not isinstance(confidence, float | np.floating) or not 0 < confidence < 1:
        raise InputError(f"confidence is {confidence!r}. Give one number strictly between 0 and 1, such as 0.9.")
    return float(str(confidence))  # through text, so that a float32 0.9 means 0.9


def check_count(name: str, value: Any, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} is {value!r}. Give a whole number from {least:,} to {most:,}.")
    return int(value)


def check_size(name: str, rows: int = 1, *others: int) -> None:
    cells = rows
    for length in others:
        cells *= length
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise InputError(
            f"{name} has shape {(rows, *others)}, past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Work on it in parts."
        )


def one_dimensional(name: str, array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim > 1 and array.shape[1:] != (1,):
        raise InputError(f"{name} has shape {array.shape}. Give a one-dimensional array.")
    return array.reshape(-1)


def refuse_rows(name: str, values: NDArray[Any], bad: NDArray[np.bool_], mend: str) -> None:
    """Raise for the first row that `bad` marks, if any."""
    if bad.any():
        row, count = int(bad.argmax()), int(bad.sum())
        others = f" ({count:,} rows are affected)" if count > 1 else ""
        raise InputError(f"{name} is {values[row : row + 1].tolist()[0]!r} at row {row}{others}. {mend}")


def check_aligned(**named: Any) -> None:
    """The arguments describe the same subjects: equal lengths and, where they have pandas indexes, equal indexes.

    Pass them as the user gave them, after their own checks. None is skipped.
    """
    # Plain arrays of one length, the usual case, need no more.
    if len({value.shape[:1] if type(value) is np.ndarray else name for name, value in named.items()}) == 1:
        return
    given = {name: value for name, value in named.items() if value is not None}
    lengths = {name: _length(value) for name, value in given.items()}
    if len(set(lengths.values())) > 1:
        listed = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"Lengths differ: {listed} rows. Give one row per subject in each.")
    indexes = [(name, value.index) for name, value in given.items() if index_of(value) is not None]
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise InputError(
                f"{indexes[0][0]} and {name} have different pandas indexes, so their rows may not match. "
                "Reindex one to the other, or pass .to_numpy() to pair them by position."
            )


def index_of(value: Any) -> Any:
    """The pandas index of `value`, or None."""
    index = getattr(value, "index", None)
    return index if hasattr(index, "equals") else None


def _length(value: Any) -> int:
    return len(value) if hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0 else 1
