"""Taking rows of a model's input, whatever it is. Its values are the model's to judge."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsval.core.arrays import as_floats
from cpsval.core.errors import InputError
from cpsval.kernels.types import Ints

_CELLS_PER_CHUNK = 1 << 22


@dataclass(frozen=True)
class SeveralInputs:
    """A tuple of arrays with the same rows, for a network with several inputs."""

    parts: tuple[Any, ...]

    @property
    def shape(self) -> tuple[int]:
        return (self.parts[0].shape[0],)

    def __getitem__(self, rows: Ints | slice) -> "SeveralInputs":
        return SeveralInputs(tuple(take_rows(part, rows) for part in self.parts))


def as_table(X: Any) -> Any:
    """`X` in a form whose rows can be taken. Lists of numbers become an array, and all else stays as it is."""
    if isinstance(X, tuple) and all(hasattr(part, "shape") for part in X) and any(len(part.shape) > 1 for part in X):
        if len({part.shape[:1] for part in X}) > 1:
            raise InputError(f"X's parts have shapes {[part.shape for part in X]}. Give each a row per subject.")
        X = SeveralInputs(X)
    elif not hasattr(X, "shape"):
        if not isinstance(X, list | tuple):
            X = as_floats("X", X)
        elif not (X and isinstance(X[0], str | bytes)):
            with suppress(InputError):
                X = as_floats("X", X)
    shape = tuple(X.shape) if hasattr(X, "shape") else (len(X),)
    numbers = getattr(getattr(X, "dtype", None), "kind", "O") in "biuf"
    if not shape or not shape[0] or (len(shape) == 1 and numbers):
        raise InputError(f"X has shape {shape}. Reshape your data to a row per subject, and at least one row.")
    return X.tocsr() if hasattr(X, "tocsr") else X


def count_rows(table: Any) -> int:
    return table.shape[0] if hasattr(table, "shape") else len(table)


def take_rows(table: Any, rows: Ints | slice) -> Any:
    if isinstance(table, list | tuple) and not isinstance(rows, slice):
        return [table[row] for row in np.asarray(rows).tolist()]
    return table.iloc[rows] if hasattr(table, "iloc") else table[rows]


def as_given(table: Any) -> Any:
    """What the model expects in place of a table made by `as_table`."""
    return table.parts if isinstance(table, SeveralInputs) else table


def chunks(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, _CELLS_PER_CHUNK // columns)
    return (slice(start, start + step) for start in range(0, rows, step))
