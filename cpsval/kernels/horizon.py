"""The loops behind validation at a horizon. Slots are explained in `metrics/common/follow_up.py`."""

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel
from cpsval.kernels.product_limit import ONE, time_of
from cpsval.kernels.types import ROUNDING, Floats, Ints, Keys

CENSORED, EVENT, OTHER = 0, 1, 2


@kernel
def assign_slots(keys: Keys, order: Ints, early: int, stop: Ints) -> tuple[Floats, Ints, Ints]:
    """Fill `stop`. Returns each slot's time, the rows that end in it, and those that leave in it or later.

    The first `early` of the sorted `keys` leave before the last slot.
    """
    times, ending, staying = np.empty(early + 1), np.empty(early + 1, np.int64), np.empty(early + 1, np.int64)
    slots, start = 0, 0
    for place in range(early):
        key, fresh = keys[place], place == 0 or keys[place] != keys[place - 1]
        # The next slot is written for every row, and kept only for the first to end at its time.
        times[slots], staying[slots] = time_of(key), len(keys) - place
        ends = not key & ONE
        slots += int(fresh and ends)
        start = place if fresh else start
        ending[slots - int(ends)] = place - start + 1
        stop[np.uint64(order[place])] = slots
    for place in range(early, len(keys)):
        stop[np.uint64(order[place])] = slots + 1
    ending[slots] = staying[slots] = len(keys) - early
    return times[:slots], ending[: slots + 1], staying[: slots + 1]


@kernel
def sum_past(places: Ints, values: Floats, slots: int) -> Floats:
    """For each slot, the sum of the values whose place is past it."""
    sums, total = np.zeros(slots + 1), 0.0
    for row in range(len(places)):
        sums[np.uint64(places[row])] += values[row]
    for slot in range(slots, 0, -1):
        total += sums[slot]
        sums[slot] = total
    return sums[1:]


@kernel
def sum_before(places: Ints, by_slot: Floats) -> Floats:
    """For each place, the sum over the slots before it."""
    running, sums, total = np.zeros(len(by_slot) + 1), np.empty(len(places)), 0.0
    for slot in range(len(by_slot)):
        total += by_slot[slot]
        running[slot + 1] = total
    for row in range(len(places)):
        sums[row] = running[np.uint64(places[row])]
    return sums


@kernel
def area_under_roc(keys: Keys, order: Ints, mass: Floats, outcome: Floats) -> float:
    """`keys` are the sorted scores, of the rows in `order`."""
    area = cases = controls = lower_cases = lower_controls = 0.0
    for place in range(len(keys)):
        row = np.uint64(order[place])
        cases += mass[row] * outcome[row]
        controls += mass[row] * (1.0 - outcome[row])
        if place + 1 == len(keys) or keys[place + 1] != keys[place]:
            area += (cases - lower_cases) * (controls + lower_controls) / 2
            lower_cases, lower_controls = cases, controls
    return area / (cases * controls)


@kernel
def roc_points(keys: Keys, order: Ints, mass: Floats, outcome: Floats, observed: float, most: int) -> Floats:
    """The false and true positive rates as the cut-off falls, at up to `most` points spaced evenly along the curve."""
    points = np.zeros((2, most))
    false = true = 0.0
    count = 1
    for place in range(len(keys) - 1, 0, -1):
        row = np.uint64(order[place])
        true += mass[row] * outcome[row]
        false += mass[row] * (1.0 - outcome[row])
        along = (false / (1.0 - observed) + true / observed) / 2
        if along * (most - 1) >= count and count < most - 1 and keys[place - 1] != keys[place]:
            points[0, count] = false / (1.0 - observed)
            points[1, count] = true / observed
            count += 1
    points[:, count] = 1.0
    return points[:, : count + 1]


@kernel
def weight_below(
    keys: Ints, ranks: NDArray[np.int32], weights: Floats, cutoffs: Ints, own: NDArray[np.int32], depth: int
) -> Floats:
    """For each cutoff, the weight of the items with a key above it and a rank below its `own`. Equal ranks count ½.

    `keys` and `cutoffs` rise, and ranks are below 2**depth. A binary tree holds the weight under each node.
    """
    leaves, waiting = 1 << depth, len(keys)
    tree, below = np.zeros(2 * leaves), np.empty(len(cutoffs))
    while waiting and len(cutoffs) and keys[waiting - 1] > cutoffs[-1]:
        waiting -= 1
        tree[np.uint64(leaves + int(ranks[waiting]))] += weights[waiting]
    for parent in range(leaves - 1, 0, -1):
        tree[parent] = tree[2 * parent] + tree[2 * parent + 1]
    for query in range(len(cutoffs) - 1, -1, -1):
        while waiting and keys[waiting - 1] > cutoffs[query]:
            waiting -= 1
            node, weight = np.uint64(leaves + int(ranks[waiting])), weights[waiting]
            for _ in range(depth):
                tree[node] += weight
                node >>= ONE
        node = np.uint64(leaves + int(own[query]))
        total = tree[node] / 2
        for _ in range(depth):
            total += tree[node ^ ONE] * int(node & ONE)
            node >>= ONE
        below[query] = total
    return below


@kernel
def keep_above(threshold: float, risk: Floats, status: NDArray[np.int8], rows: Ints) -> int:
    """Move the entries whose risk is above `threshold` to the front, in order, and count them."""
    kept = 0
    for place in range(len(risk)):
        value = risk[place]
        risk[kept], status[kept], rows[kept] = value, status[place], rows[place]
        kept += int(value > threshold)
    return kept


@kernel
def incidence(status: NDArray[np.int8], weights: Floats, whole: float) -> float:
    """The Aalen–Johansen estimate from rows in order of time. Each censored row hands its mass to the later ones.

    `whole` is the sum of the weights.
    """
    mass = 1.0 / whole if len(status) else 0.0
    heirs = whole
    total = 0.0
    for place in range(len(status)):
        weight = weights[place]
        heirs -= weight
        total += mass * weight * int(status[place] == EVENT)
        mass *= 1.0 + weight * int(status[place] == CENSORED) / (abs(heirs) + ROUNDING * whole)
    return total


@kernel
def incidence_influence(status: NDArray[np.int8], weights: Floats, whole: float, total: float) -> Floats:
    """Each row's influence on `total`, which is the `incidence`, for each unit of its weight."""
    influence = np.empty(len(status))
    mass = 1.0 / whole if len(status) else 0.0
    heirs = whole
    shared = total * mass
    later = total
    for place in range(len(status)):
        weight = weights[place]
        own = mass * int(status[place] == EVENT)
        later -= own * weight
        handed = int(status[place] == CENSORED and place + 1 < len(status)) / (abs(heirs - weight) + ROUNDING * whole)
        shared += later * handed * weight / heirs
        influence[place] = own + later * handed - shared
        mass *= 1.0 + handed * weight
        heirs -= weight
    return influence
