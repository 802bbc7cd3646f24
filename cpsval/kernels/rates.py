"""Error rates of each replicate, and their running sums."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints


def shares_up_to(values: Floats, levels: Floats, groups: Ints, n_groups: int, fewest_rows: int) -> Floats:
    """The share of values at or below each level, as (replicates, groups, levels); NaN for too small a group.

    `groups` is (partitions, replicates, rows): a row belongs to one group in each partition, or to none if negative.
    """
    counts = np.zeros((len(values), n_groups, len(levels) + 1))
    _count_between(values, levels + ROUNDING, groups, np.zeros(values.shape, np.int32), counts)
    below = counts.cumsum(axis=-1)
    rows = below[..., -1:]
    return below[..., :-1] / np.where(rows >= fewest_rows, rows, np.nan)


@kernel
def _count_between(values: Floats, edges: Floats, groups: Ints, cells: Ints, counts: Floats) -> None:
    for replicate in range(values.shape[0]):
        for level in range(edges.shape[0]):  # vectorises, and so beats a binary search
            edge = edges[level]
            for row in range(values.shape[1]):
                cells[replicate, row] += values[replicate, row] > edge
        for partition in range(groups.shape[0]):
            for row in range(values.shape[1]):
                group = groups[partition, replicate, row]
                if group >= 0:
                    counts[replicate, group, cells[replicate, row]] += 1.0


def shares_missed(bounds: Floats, time: Floats, side: float) -> Floats:
    """The share of times before their lower bound (`side` 1) or after their upper one (−1): (replicates, 1, levels)."""
    return _row_means(time[..., None] < bounds if side > 0 else time[..., None] > bounds)


def mean_chance_missed(bounds: Floats, after: Floats, side: float) -> Floats:
    """As `shares_missed`, from each subject's chance of an event `after` its bound."""
    return _row_means(np.where(bounds > 0, 1.0 - after, 0.0) if side > 0 else np.where(bounds < np.inf, after, 0.0))


def _row_means(values: Floats | Bools) -> Floats:
    rows = values.shape[1]
    return np.ones((1, rows)) @ values / rows  # several times faster than a mean over the middle axis


def power_sums(rates: Floats, counted: Bools) -> Floats:
    """The count, sum, sum of squares, minimum and maximum over counted replicates, but NaN: (5, groups, levels)."""
    kept = rates[counted]
    present = kept == kept
    known = np.where(present, kept, 0.0)
    sums = present.sum(axis=0), known.sum(axis=0), (known * known).sum(axis=0)
    return np.array([*sums, np.fmin.reduce(kept, initial=1.0), known.max(axis=0, initial=0.0)])
