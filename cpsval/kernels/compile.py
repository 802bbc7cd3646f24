"""The one compile policy.

Kernels are serial and release the GIL, so they are safe after `fork` and from threads. There is no `fastmath`, which
would drop ∞ and NaN. A kernel that calls one from another file imports it by name: `from ... import callee`.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import is_jitted

from cpsval.kernels.types import ROUNDING

Function = TypeVar("Function", bound=Callable[..., Any])
# The C wrapper serves only a kernel that is passed as a value, and takes a tenth of the time to compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` on first call, with a disk cache wherever one can be written."""
    # Numba names cache files after __qualname__ and watches only the function's own file.
    function.__qualname__ += f"_{_fingerprint(function)}"
    try:
        return cast(Function, njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # no writable cache folder
        return cast(Function, njit(function, **_OPTIONS))


def _fingerprint(function: Callable[..., Any]) -> str:
    """Changes with this policy, the function's file, and every file whose kernels that file imports."""
    imported = [
        value.py_func.__qualname__
        for value in function.__globals__.values()
        if is_jitted(value) and value.py_func.__module__ != function.__module__
    ]
    parts = [_file_digest(__file__), repr(ROUNDING), _file_digest(function.__code__.co_filename), *imported]
    return sha256(" ".join(parts).encode()).hexdigest()[:10]


@cache
def _file_digest(path: str) -> str:
    return sha256(Path(path).read_bytes()).hexdigest()
