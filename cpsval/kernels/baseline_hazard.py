"""A cumulative hazard tabulated on a grid: 0 at time 0 unless the grid holds time 0, and flat past the grid."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.grid_curves import locate
from cpsval.kernels.search import count_below
from cpsval.kernels.types import Floats


@kernel
def hazard_at(grid: Floats, hazard: Floats, linear: bool, times: Floats) -> Floats:
    out = np.empty(len(times))
    for row in range(len(times)):
        passed, progress = locate(grid, times[row], linear)
        before = hazard[passed - 1] if passed else 0.0
        out[row] = min(hazard[passed], before + progress * (hazard[passed] - before)) if progress else before
    return out


@kernel
def time_to_reach(grid: Floats, hazard: Floats, linear: bool, levels: Floats) -> Floats:
    """The first time at which the hazard is at least each level, or ∞."""
    out = np.empty(len(levels))
    for row in range(len(levels)):
        index = count_below(hazard, 0, len(hazard), levels[row])
        if levels[row] <= 0.0:
            out[row] = 0.0
        elif index == len(grid):
            out[row] = np.inf
        elif linear:
            start, before = (grid[index - 1], hazard[index - 1]) if index else (0.0, 0.0)
            share = (levels[row] - before) / (hazard[index] - before)
            out[row] = min(grid[index], start + share * (grid[index] - start))
        else:
            out[row] = grid[index]
    return out
