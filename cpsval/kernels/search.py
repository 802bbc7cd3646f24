"""Binary searches without branches: on random queries they beat `np.searchsorted` several times over."""

from typing import Any

import numpy as np
from numba import config, int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel


def _typed_select(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:  # pragma: no cover
    """LLVM turns a select in a loop back into a branch, unless it is marked as unpredictable."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        select = builder.select(*arguments)
        select.set_metadata("unpredictable", builder.module.add_metadata([]))
        return select

    return int64(condition, int64, int64), emit


_pick = (lambda condition, a, b: a if condition else b) if config.DISABLE_JIT else intrinsic(_typed_select)


@kernel
def count_below(rising: NDArray[Any], start: int, size: int, value: Any) -> int:
    """How many of the `size` entries from `start` are below `value`."""
    if size == 0:
        return 0
    base = start
    while size > 1:
        half = size >> 1
        base = _pick(rising[np.uint64(base + half - 1)] < value, base + half, base)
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
        base = _pick(rising[np.uint64(base + half - 1)] <= value, base + half, base)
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
        base = _pick(falling[np.uint64(base + half - 1)] > value, base + half, base)
        size -= half
    return base - start + int(falling[np.uint64(base)] > value)
