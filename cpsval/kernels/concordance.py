"""Counting comparable pairs. Rows come in the order of their outcome keys: by time, events first."""

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel
from cpsval.kernels.grid_curves import locate, read
from cpsval.kernels.product_limit import ONE
from cpsval.kernels.types import ROUNDING, Floats, Ints, Keys

SIGN = np.uint64(1 << 63)
_WORTH_SORTING = 300  # events in one interval of a grid


@kernel
def keys_of_floats(values: Floats) -> Keys:
    """Integers in the order of the values, of either sign."""
    keys = np.empty(len(values), np.uint64)
    for row in range(len(values)):
        bits = np.float64(values[row] + 0.0).view(np.uint64)  # the sum turns −0 into 0
        keys[row] = ~bits if bits & SIGN else bits | SIGN
    return keys


@kernel
def dense_ranks(ordered: Keys, order: Ints) -> tuple[NDArray[np.int32], int]:
    """How many distinct keys lie below each row's, and the largest such count. `ordered` is `keys[order]`."""
    ranks = np.empty(len(order), np.int32)
    rank, previous = 0, ordered[0]
    for place in range(len(order)):
        rank += int(ordered[place] != previous)
        previous = ordered[place]
        ranks[np.uint64(order[place])] = rank
    return ranks, rank


@kernel
def count_by_rank(keys: Keys, ranks: NDArray[np.int32], depth: int) -> tuple[int, int, int]:
    """The pairs in which the event has the higher rank, those in which the ranks tie, and all pairs.

    A binary tree counts the later rows under each node. Every path has `depth` steps, so no branch is mispredicted.
    """
    leaves = 1 << depth
    tree = np.zeros(2 * leaves, np.int32)
    concordant = tied = pairs = 0
    waiting = len(keys)
    for row in range(len(keys) - 1, -1, -1):
        if keys[row] & ONE:
            continue
        while keys[waiting - 1] != keys[row]:
            waiting -= 1
            node = np.uint64(leaves + int(ranks[waiting]))
            for _ in range(depth + 1):
                tree[node] += 1
                node >>= ONE
        node = np.uint64(leaves + int(ranks[row]))
        pairs += len(keys) - waiting
        tied += int(tree[node])
        for _ in range(depth):
            concordant += int(tree[node ^ ONE]) * int(node & ONE)
            node >>= ONE
    return concordant, tied, pairs


@kernel
def count_on_grid(
    grid: Floats, survival: Floats, linear: bool, order: Ints, event_times: Floats, own: Floats, first: Ints
) -> int:
    """Twice the concordant pairs plus the tied ones. An event has survival `own`, and pairs with `order[first:]`."""
    before, after, progress = np.empty(len(order)), np.empty(len(order)), np.empty(len(own))
    halves, start = 0, 0
    while start < len(own):
        passed, stop = locate(grid, event_times[start], linear)[0], start
        while stop < len(own) and (passed == len(grid) or event_times[stop] < grid[passed]):
            progress[stop] = locate(grid, event_times[stop], linear)[1]
            stop += 1
        # Both ends of this interval of the grid, side by side for all rows, so that the count vectorises.
        for place in range(first[start], len(order)):
            before[place] = read(survival, order[place], passed, 0.0)
            after[place] = read(survival, order[place], min(passed + 1, len(grid)), 0.0)
        step = max(_WORTH_SORTING, 12 * int(np.sqrt(len(order))))
        for low in range(start, stop, step):
            high = min(low + step, stop)
            shared = first[high - 1] if high - low >= _WORTH_SORTING else len(order)
            for index in range(low, high):
                rows = slice(first[index], shared)
                halves += _count_above(before[rows], after[rows], progress[index], own[index])
            if shared < len(order):
                halves += _count_sorted(before[shared:], after[shared:], progress[low:high], own[low:high])
        start = stop
    return halves


@kernel
def _count_above(starts: Floats, ends: Floats, progress: float, value: float) -> int:
    halves = 0
    for row in range(len(starts)):
        other = max(ends[row], starts[row] + progress * (ends[row] - starts[row]))
        halves += int(other > value) + int(other >= value)
    return halves


@kernel
def _count_sorted(starts: Floats, ends: Floats, progress: Floats, own: Floats) -> int:
    """With the lines sorted by their starts, two rising envelopes settle all but those that cross near an event's."""
    order = np.argsort(starts)
    starts, ends, halves = starts[order], ends[order], 0
    highest, lowest = ends.copy(), ends.copy()
    for row in range(1, len(ends)):
        highest[row] = max(highest[row], highest[row - 1])
        lowest[-row - 1] = min(lowest[-row - 1], lowest[-row])
    for index in range(len(own)):
        low = _lines_below(starts, highest, progress[index], own[index] - ROUNDING)
        high = _lines_below(starts, lowest, progress[index], own[index] + ROUNDING)
        halves += 2 * (len(ends) - high) + _count_above(starts[low:high], ends[low:high], progress[index], own[index])
    return halves


@kernel
def _lines_below(starts: Floats, ends: Floats, progress: float, value: float) -> int:
    low, high = 0, len(starts)
    while low < high:
        middle = (low + high) // 2
        if starts[middle] + progress * (ends[middle] - starts[middle]) < value:
            low = middle + 1
        else:
            high = middle
    return low
