"""An audit's loops. `cpsval.audit.diagnostics.residuals` and `cpsval.audit.sensitivity` explain them."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Bools, Floats, Ints

# A row is judged until a step starts with its curve below this, where rounding would decide its chances.
_LEAST_SURVIVAL = 0.01
_NEAR_ZERO = 1e-6
_MOST_WEIGHT = 10.0


@kernel
def step_residuals(
    entry: Floats,
    time: Floats,
    event: Bools,
    ended: Bools,
    at_own: Floats,
    edges: Floats,
    at_edges: Floats,
    ends: Ints,
    observed: Floats,
    importance: Floats,
    step_variance: Floats,
) -> Floats:
    """For each row: its residual in each step, their variance, and the weight of its event.

    Each row adds its variance in each step, times its `importance`, to `step_variance`.
    `at_own` is survival at the row's entry and time, and `at_edges` at the edges of the cells. `observed` is the
    chance of being observed in each cell, as one row for all or one each. A row that ended without the event stays at
    risk, with the chance that it would still be observed.
    """
    out = np.zeros((len(time), len(ends) + 2))
    for row in range(len(time)):
        chance, curve = observed[min(row, len(observed) - 1)], at_edges[row]
        competing, chance_at_exit, first = ended[row] and not event[row], chance[0], 0
        for step, last in enumerate(ends):
            if curve[first] < _LEAST_SURVIVAL or (time[row] <= edges[first] and not competing):
                break
            through, best = max(curve[last], _NEAR_ZERO), chance[first:last].max()
            for cell in range(first, last):
                gone = time[row] <= edges[cell]
                if entry[row] >= edges[cell + 1] or (gone and not competing):
                    continue
                chance_at_exit = chance_at_exit if gone else chance[cell]
                weight = min(best / chance[cell], _MOST_WEIGHT) * chance[cell] / chance_at_exit
                leaves = time[row] <= edges[cell + 1] and not competing
                before = through / max(at_own[row, 0] if entry[row] > edges[cell] else curve[cell], through)
                after = through / max(at_own[row, 1] if leaves else curve[cell + 1], through)
                seen = weight * after * (leaves and event[row])
                variance = weight * weight * (after * after - before * before) / 2
                out[row, step] += seen - weight * (after - before)
                out[row, -2] += variance
                out[row, -1] += seen
                step_variance[step] += importance[row] * variance
            first = last
    return out


@kernel
def events_after_leaving(leaving: Floats, hazard: Floats, competing: Floats) -> float:
    """Before each step, the share `leaving` joins those who have left. The hazards then take their turns on them."""
    unseen = 0.0
    events = 0.0
    for step in range(len(hazard)):
        unseen += leaving[step]
        failing = -unseen * np.expm1(-hazard[step])
        events += failing
        unseen = (unseen - failing) * np.exp(-competing[step])
    return events
