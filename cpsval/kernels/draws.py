"""NumPy's own random numbers, in half the time.

Numba compiles NumPy's samplers together with the loop around them, and takes the same bits from the same generator.
"""

from math import prod

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Floats

_WORTH_COMPILING = 200_000  # numbers in one draw, which only a long run reaches


def standard_normal(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    count = prod(shape)
    return rng.standard_normal(shape) if count < _WORTH_COMPILING else _normals(count, rng).reshape(shape)


def standard_exponential(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    count = prod(shape)
    return rng.standard_exponential(shape) if count < _WORTH_COMPILING else _exponentials(count, rng).reshape(shape)


@kernel
def _normals(count: int, rng: np.random.Generator) -> Floats:
    return rng.standard_normal(count)


@kernel
def _exponentials(count: int, rng: np.random.Generator) -> Floats:
    return rng.standard_exponential(count)
