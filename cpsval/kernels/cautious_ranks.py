"""The +1 curve at its lowest and at its highest, where censoring may be dependent and events are found at inspections.

The layout is that of `cpsval.kernels.product_limit`. A censored row goes on as a *leaver*, whose chance of passing an
event is that of a row at risk, raised to `power`. A power of 1 gives the +1 Kaplan–Meier curve.
"""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.product_limit import ONE, key_of, time_of
from cpsval.kernels.search import count_below
from cpsval.kernels.types import ROUNDING, Floats, Ints, Keys


@kernel
def _passing(leavers: float, share: float, power: float) -> float:
    """What is left of the leavers, once only `share` of the rows at risk are."""
    return leavers * (share if power == 1.0 or leavers == 0.0 else share**power)


@kernel
def lowest_curves(exits: Keys, openings: Keys, starts: Ints, power: float) -> Floats:
    """One minus the lower p-value, as a curve whose keys are `openings`.

    Those are the exits, but for an event found at an inspection, which has a flagged key at its `last_ok`. From then
    until it is found it is *pending*: it could come at any moment, so it counts as failing with the test row.
    """
    out = np.empty(len(exits) + len(starts) - 1)
    for stratum in range(len(starts) - 1):
        start, stop = starts[stratum], starts[stratum + 1]
        total = stop - start + 1.0
        place, pending, leavers = start, 0, 0.0
        out[start + stratum] = level = (total - 1.0) / total
        for index in range(start, stop):
            while exits[place] < openings[index]:
                leavers = _passing(leavers, (stop - place) / (stop - place + 1.0), power)
                place += 1
                pending -= 1
            if exits[place] == openings[index] and exits[place] & ONE:
                place += 1
                leavers += 1.0
            else:
                pending += 1
            clear = stop - place - pending
            level = min(level, (clear + _passing(leavers, clear / (stop - place + 1.0), power)) / total)
            out[index + stratum + 1] = level
    return out


@kernel
def _highest_after(keys: Keys, last: np.uint64, power: float, out: Floats) -> float:
    """One stratum's curve when the rows with keys up to `last` leave in the order given, and the rest stay at risk."""
    at_risk = total = len(keys) + 1.0
    leavers = 0.0
    out[0] = level = 1.0
    for index in range(len(keys)):
        if keys[index] <= last:
            at_risk -= 1.0
            if keys[index] & ONE:
                leavers += 1.0
            else:
                leavers = _passing(leavers, at_risk / (at_risk + 1.0), power)
                level = min(level, (at_risk + leavers) / total)
        out[index + 1] = level
    return level


@kernel
def highest_curves(exits: Keys, starts: Ints, power: float) -> Floats:
    """The curves for upper p-values and bounds, where event times are exact."""
    out = np.empty(len(exits) + len(starts) - 1)
    for stratum in range(len(starts) - 1):
        start = starts[stratum]
        _highest_after(exits[start : starts[stratum + 1]], ~np.uint64(0), power, out[start + stratum :])
    return out


@kernel
def inspected_upper_p_values(
    exits: Keys, early_order: Keys, starts: Ints, power: float, stratum: Ints, time: Floats
) -> Floats:
    """The events found before each time count as early as they could have come: `early_order` has the exits so."""
    out, scratch = np.empty(len(time)), np.empty(len(exits) + 1)
    known = np.full(len(exits), np.nan)
    for row, own in enumerate(stratum):
        start, stop = starts[own], starts[own + 1]
        last = start + count_below(exits, start, stop - start, key_of(time[row], False)) - 1
        if last >= start and np.isnan(known[last]):
            known[last] = _highest_after(early_order[start:stop], exits[last], power, scratch)
        out[row] = known[last] if last >= start else 1.0
    return out


@kernel
def inspected_upper_bounds(exits: Keys, early_order: Keys, starts: Ints, power: float, targets: Floats) -> Floats:
    """For each stratum, the first time after which those p-values are at most each target, or ∞."""
    out, scratch = np.empty((len(starts) - 1, len(targets))), np.empty(len(exits) + 1)
    known = np.full(len(exits), np.nan)
    for stratum in range(len(out)):
        start, stop = starts[stratum], starts[stratum + 1]
        for column in range(len(targets)):
            low, high = start, stop
            while low < high:
                middle = (low + high) >> 1
                if np.isnan(known[middle]):
                    known[middle] = _highest_after(early_order[start:stop], exits[middle], power, scratch)
                low, high = (low, middle) if known[middle] <= targets[column] + ROUNDING else (middle + 1, high)
            out[stratum, column] = time_of(exits[low]) if low < stop else np.inf
    return out
