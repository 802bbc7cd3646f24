"""The array types and the rounding slack that every layer shares. Importing them does not load Numba."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Keys = NDArray[np.uint64]

# Probabilities compare with this slack, so that rounding cannot move a curve that lands exactly on a level.
ROUNDING = 16 * float(np.finfo(np.float64).eps)
