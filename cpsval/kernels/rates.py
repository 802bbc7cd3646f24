"""Error rates of each replicate, and their running sums."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints


@kernel
def shares_up_to(values: Floats, levels: Floats, groups: Ints, n_groups: int, fewest_rows: int) -> Floats:
    """The share of values at or below each level, as (replicates, groups, levels); NaN for too small a group.

    `groups` is (partitions, replicates, rows): a row belongs to one group in each partition, or to none if negative.
    """
    n_levels = len(levels)
    edges = levels + ROUNDING
    out = np.empty((len(values), n_groups, n_levels))
    counts, cells = np.empty((n_groups, n_levels + 1), np.int64), np.empty(values.shape[1], np.int64)
    for replicate in range(len(values)):
        own = values[replicate]
        counts[:], cells[:] = 0, 0
        for edge in edges:  # vectorises, and so beats a binary search
            for row in range(len(own)):
                cells[row] += own[row] > edge
        for partition in range(len(groups)):
            for row, group in enumerate(groups[partition, replicate]):
                if group >= 0:
                    counts[group, cells[row]] += 1
        for group in range(n_groups):
            rows, below = counts[group].sum(), 0
            for level in range(n_levels):
                below += counts[group, level]
                out[replicate, group, level] = below / rows if rows >= fewest_rows else np.nan
    return out


@kernel
def shares_missed(bounds: Floats, time: Floats, side: float) -> Floats:
    """The share of times before their lower bound (`side` 1) or after their upper one (−1): (replicates, 1, levels)."""
    out = np.zeros((len(bounds), 1, bounds.shape[2]))
    for replicate in range(len(bounds)):
        misses = out[replicate, 0]
        for row in range(bounds.shape[1]):
            signed_time = side * time[replicate, row]
            for level in range(len(misses)):
                misses[level] += signed_time < side * bounds[replicate, row, level]
        for level in range(len(misses)):
            misses[level] /= bounds.shape[1]
    return out


@kernel
def mean_chance_missed(bounds: Floats, after: Floats, side: float) -> Floats:
    """As `shares_missed`, from each subject's chance of an event `after` its bound."""
    out = np.zeros((len(bounds), 1, bounds.shape[2]))
    for replicate in range(len(bounds)):
        misses = out[replicate, 0]
        for row in range(bounds.shape[1]):
            for level in range(len(misses)):
                bound, chance = bounds[replicate, row, level], after[replicate, row, level]
                if side > 0:
                    misses[level] += 1.0 - chance if bound > 0 else 0.0
                else:
                    misses[level] += chance if bound < np.inf else 0.0
        for level in range(len(misses)):
            misses[level] /= bounds.shape[1]
    return out


@kernel
def power_sums(rates: Floats, counted: Bools) -> Floats:
    """The count, sum, sum of squares, minimum and maximum over counted replicates, but NaN: (5, groups, levels)."""
    sums = np.zeros((5, rates.shape[1], rates.shape[2]))
    sums[3] = 1.0
    for replicate in range(len(rates)):
        for group in range(rates.shape[1]):
            if counted[replicate] and not np.isnan(rates[replicate, group, 0]):
                for level in range(rates.shape[2]):
                    rate = rates[replicate, group, level]
                    sums[0, group, level] += 1.0
                    sums[1, group, level] += rate
                    sums[2, group, level] += rate * rate
                    sums[3, group, level] = min(sums[3, group, level], rate)
                    sums[4, group, level] = max(sums[4, group, level], rate)
    return sums
