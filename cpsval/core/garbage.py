"""The garbage collector's settings, for processes that are cpsval's own."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def collect_garbage_rarely() -> None:
    """Importing Numba and SciPy makes objects that never die. Searching them took a fifth of a short command."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
