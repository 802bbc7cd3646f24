import numpy as np


def _knots(grid, curve):
    return (list(grid), list(curve)) if grid[0] == 0 else ([0, *grid], [1, *curve])


def survival_at(grid, curve, t, interpolation):
    times, values = _knots(grid, curve)
    if interpolation == "linear":
        return np.interp(t, times, values)
    return [value for time, value in zip(times, values, strict=True) if time <= t][-1]


def first_time(grid, curve, target, interpolation):
    times, values = _knots(grid, curve)
    for k, value in enumerate(values):
        if value <= target + 1e-15:
            if k == 0 or interpolation == "step":
                return times[k]
            return np.interp(target, [value, values[k - 1]], [times[k], times[k - 1]])
    return np.inf
