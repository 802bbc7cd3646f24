"""Metrics on many resamples at once. `counts[row, resample]` is how often a row was drawn; rows are in order of time.

Each inner loop runs over the resamples, so that it vectorises.
"""

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Bools, Floats, Ints

Counts = NDArray[np.uint8]


@kernel
def count_draws(drawn: Ints, counts: Counts) -> None:
    for row in drawn:
        counts[np.uint64(row)] += 1


@kernel
def add_concordant(survival: Floats, places: Ints, own: Floats, first: Ints, counts: Counts, halves: Ints) -> None:
    """Add twice the concordant pairs plus the tied ones, for the events at `places`, which pair from `first` on.

    `survival` has the last rows' curves at these events' times. Where neighbouring events have like curves, few rows
    change sides from one to the next, and only those cost a pass over the resamples.
    """
    changes, start = np.zeros((len(own), counts.shape[1]), np.int32), len(counts) - len(survival)
    sides = np.zeros(len(own) + 1, np.int32)
    for row in range(start, len(counts)):
        curve, drawn = survival[row - start], counts[row]
        for event in range(len(own)):
            sides[event + 1] = (int(curve[event] > own[event]) + int(curve[event] >= own[event])) * (
                row >= first[event]
            )
        for event in range(len(own)):
            step = np.int32(sides[event + 1] - sides[event])
            if step:
                change = changes[event]
                for resample in range(len(drawn)):
                    change[resample] += step * np.int32(drawn[resample])
    beaten = np.zeros(len(halves), np.int64)
    for event in range(len(own)):
        for resample in range(len(halves)):
            beaten[resample] += changes[event, resample]
            halves[resample] += beaten[resample] * counts[places[event], resample]


@kernel
def count_pairs(places: Ints, first: Ints, counts: Counts) -> Ints:
    pairs, later, row = np.zeros(counts.shape[1], np.int64), np.zeros(counts.shape[1], np.int64), len(counts)
    for event in range(len(places) - 1, -1, -1):
        while row > first[event]:
            row -= 1
            for resample in range(len(later)):
                later[resample] += counts[row, resample]
        for resample in range(len(later)):
            pairs[resample] += later[resample] * counts[places[event], resample]
    return pairs


@kernel
def pseudo_time_errors(time: Floats, event: Bools, guess: Floats, weighted: bool, counts: Counts) -> Floats:
    """MAE-PO with each censored row left out of its own resample. It is not finite where there is no event."""
    rows, size = counts.shape
    at_risk, end, mean, last = np.full(size, float(rows)), np.ones(size), np.zeros(size), np.zeros(size)
    for row in range(rows):
        width, drawn, dies, now = time[row] - (time[row - 1] if row else 0.0), counts[row], int(event[row]), time[row]
        for at in range(size):
            there = at_risk[at] > 0
            mean[at] += width * end[at] if there else 0.0
            last[at] = now if there else last[at]
            end[at] *= 1.0 - dies * drawn[at] / max(at_risk[at], 1.0)
            at_risk[at] -= drawn[at]
    later = mean.copy()
    mean += last * end**2 / (2.0 * (1.0 - end))
    # Without a row that is still at risk, the curve would stand at `changed` and have covered `area`.
    level, changed, area = np.ones(size), np.ones(size), np.zeros(size)
    errors, weights = np.zeros(size), np.zeros(size)
    at_risk[:] = rows
    for row in range(rows):
        width, drawn, own = time[row] - (time[row - 1] if row else 0.0), counts[row], guess[row]
        for at in range(size):
            later[at] -= width * level[at]
            area[at] += width * changed[at]
        if event[row]:
            error = abs(time[row] - own)
            for at in range(size):
                level[at] *= 1.0 - drawn[at] / max(at_risk[at], 1.0)
                changed[at] *= 1.0 - drawn[at] / max(at_risk[at] - 1.0, 1.0)
                errors[at] += drawn[at] * error
                weights[at] += drawn[at]
        else:
            for at in range(size):
                rescale = changed[at] / level[at]
                tail = rescale * end[at]
                without = area[at] + rescale * later[at] + last[at] * tail * tail / (2.0 * (1.0 - tail))
                weight = drawn[at] * (1.0 - level[at] * weighted)
                error = weight * abs(mean[at] + (rows - 1) * (mean[at] - without) - own)
                errors[at] += error if drawn[at] else 0.0
                weights[at] += weight
        for at in range(size):
            at_risk[at] -= drawn[at]
    return errors / weights
