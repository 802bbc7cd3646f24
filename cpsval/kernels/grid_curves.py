"""Curves tabulated on a shared grid, a row per subject. Query matrices have one row, or one per subject."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_above, count_up_to
from cpsval.kernels.types import ROUNDING, Floats


@kernel
def copy_falling(survival: Floats, slack: float, out: Floats) -> tuple[int, int]:
    """Copy the curves, flattening rises of at most `slack`. Returns the first bad (row, column), or (-1, -1)."""
    for row in range(survival.shape[0]):
        source, target = survival[row], out[row]
        clean = (source[0] <= 1.0) & (source[-1] >= 0.0)
        target[0] = source[0]
        for column in range(len(source) - 1):
            clean &= source[column + 1] <= source[column]
            target[column + 1] = source[column + 1]
        if clean:
            continue
        lowest = 1.0
        for column in range(len(source)):
            if not -slack <= source[column] <= lowest + slack:
                return row, column
            lowest = max(0.0, min(lowest, source[column]))
            target[column] = lowest
    return -1, -1


@kernel
def locate(grid: Floats, time: float, linear: bool) -> tuple[int, float]:
    """The number of grid points up to `time`, and how far `time` has moved towards the next one."""
    passed = count_up_to(grid, 0, len(grid), time)
    if not linear or passed == len(grid) or time <= 0.0:
        return passed, 0.0
    start = grid[passed - 1] if passed else 0.0
    return passed, (time - start) / (grid[passed] - start)


@kernel
def read(survival: Floats, row: int, passed: int, progress: float) -> float:
    """One curve's value at a place found by `locate`."""
    before = survival[row, passed - 1] if passed else 1.0
    if progress == 0.0:
        return before
    after = survival[row, passed]
    return max(after, before + progress * (after - before))


@kernel
def evaluate(grid: Floats, survival: Floats, linear: bool, times: Floats) -> Floats:
    out = np.empty((len(survival), times.shape[1]))
    passed = np.empty(times.shape[1], np.int64)
    progress = np.empty(times.shape[1])
    for row in range(len(survival)):
        if row < len(times):
            for column in range(times.shape[1]):
                passed[column], progress[column] = locate(grid, times[row, column], linear)
        for column in range(times.shape[1]):
            out[row, column] = read(survival, row, passed[column], progress[column])
    return out


@kernel
def invert(grid: Floats, survival: Floats, linear: bool, targets: Floats) -> Floats:
    """The first time at which each curve is at most each target, or ∞."""
    out = np.empty((len(survival), targets.shape[1]))
    flat, width = survival.reshape(-1), len(grid)
    found = np.empty(targets.shape[1], np.int64)
    for row in range(len(survival)):
        own = targets[min(row, len(targets) - 1)]
        for column in range(len(own)):  # searches overlap when no branch comes between them
            found[column] = count_above(flat, row * width, width, own[column] + ROUNDING)
        for column in range(len(own)):
            target, index = own[column], found[column]
            if target >= 1.0:
                time = 0.0
            elif index == width:
                time = np.inf
            elif linear and survival[row, index] < target:
                start, before = (grid[index - 1], survival[row, index - 1]) if index else (0.0, 1.0)
                share = (before - target) / (before - survival[row, index])
                time = min(grid[index], start + share * (grid[index] - start))
            else:
                time = grid[index]
            out[row, column] = time
    return out
