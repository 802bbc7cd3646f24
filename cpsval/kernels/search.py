"""Binary searches without branches: on random queries they beat `np.searchsorted` several times over."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel


@kernel
def count_below(rising: NDArray[Any], start: int, size: int, value: Any) -> int:
    """How many of the `size` entries from `start` are below `value`."""
    if size == 0:
        return 0
    base = start
    while size > 1:
        half = size >> 1
        base += half * int(rising[np.uint64(base + half - 1)] < value)
        size -= half
    return base - start + int(rising[np.uint64(base)] < value)


@kernel
def count_up_to(rising: NDArray[Any], start: int, size: int, value: Any) -> int:
    """How many of the `size` entries from `start` are at most `value`."""
    if size == 0:
        return 0
    base = start
    while size > 1:
        half = size >> 1
        base += half * int(rising[np.uint64(base + half - 1)] <= value)
        size -= half
    return base - start + int(rising[np.uint64(base)] <= value)


@kernel
def count_above(falling: NDArray[Any], start: int, size: int, value: Any) -> int:
    """How many of the `size` entries from `start` are above `value`."""
    if size == 0:
        return 0
    base = start
    while size > 1:
        half = size >> 1
        base += half * int(falling[np.uint64(base + half - 1)] > value)
        size -= half
    return base - start + int(falling[np.uint64(base)] > value)
