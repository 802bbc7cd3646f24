"""Product-limit curves restarted at each subject's own age, on the spans of `cpsval.kernels.risk_sets`.

Dividing by the curve at that age would fail where it is 0 or tiny. So a tree holds what each aligned block of 2^k spans
does to a subject who is at risk at its start, and a query joins a few blocks. The block of `width` spans from `place`
is node 2·place + width − 1. An age of −1 stands for the very start, before any event at time 0.
"""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.product_limit import key_of, time_of
from cpsval.kernels.risk_sets import AT_RISK, ENDED, EVENTS, Counts
from cpsval.kernels.search import count_below
from cpsval.kernels.types import Floats, Ints, Keys

# A node's columns: the chance of staying free of all causes; the incidence of the cause sought; the largest lower
# p-value within the block; and that p-value for the other causes.
FREE, INCIDENCE, PEAK, OTHER_PEAK = range(4)
# A product of a million factors is off by about a tenth of this.
SLACK = 1e-12


@kernel
def build_tree(counts: Counts, extra: int) -> Floats:
    tree = np.empty((2 * len(counts), 4))
    for span in range(len(counts)):
        at_risk, ended, events = max(counts[span, AT_RISK] + extra, 1), counts[span, ENDED], counts[span, EVENTS]
        leaf = tree[2 * span]
        leaf[FREE], leaf[INCIDENCE] = (at_risk - ended) / at_risk, events / at_risk
        leaf[PEAK], leaf[OTHER_PEAK] = (events + 1) / at_risk, (ended - events + 1) / at_risk
    half = 1
    while 2 * half <= len(counts):
        for place in range(0, len(counts) - 2 * half + 1, 2 * half):
            node = 2 * (place + half) - 1
            both, early, late = tree[node], tree[node - half], tree[node + half]
            free, incidence = early[FREE], early[INCIDENCE]
            both[FREE], both[INCIDENCE] = free * late[FREE], incidence + free * late[INCIDENCE]
            both[PEAK] = max(early[PEAK], incidence + free * late[PEAK])
            both[OTHER_PEAK] = max(early[OTHER_PEAK], 1.0 - free - incidence + free * late[OTHER_PEAK])
        half *= 2
    return tree


@kernel
def _widest(place: int, room: int) -> int:
    """The width of the largest block from `place` that fits in `room` spans."""
    for shift in (1, 2, 4, 8, 16):
        room |= room >> shift
    either = place | (room - (room >> 1))
    return either & -either


@kernel
def _advance(
    tree: Floats, place: int, stop: int, free: float, incidence: float, column: int, limit: float
) -> tuple[int, float, float]:
    """Pass the spans up to `stop`, or up to the first in which `column` would exceed `limit`."""
    while place < stop:
        width = _widest(place, stop - place)
        node = np.uint64(2 * place + width - 1)
        if incidence + free * tree[node, column] > limit:
            stop = place + width - 1
        else:
            incidence += free * tree[node, INCIDENCE]
            free *= tree[node, FREE]
            place += width
    return place, free, min(incidence, 1.0)


@kernel
def _span_after(moments: Keys, starts: Ints, own: int, time: float) -> int:
    """The span that holds the instant just after `time`."""
    start, size = starts[own], starts[own + 1] - starts[own]
    return start + own + (count_below(moments, start, size, key_of(time, True) + np.uint64(1)) if time >= 0.0 else 0)


@kernel
def evaluate(moments: Keys, starts: Ints, tree: Floats, stratum: Ints, age: Floats, times: Floats) -> Floats:
    out = np.empty((len(stratum), times.shape[1]))
    for row in range(len(stratum)):
        place = first = _span_after(moments, starts, stratum[row], age[row])
        free, incidence = 1.0, 0.0
        for column in range(times.shape[1]):
            stop = _span_after(moments, starts, stratum[row], times[min(row, len(times) - 1), column])
            if stop < place:
                place, free, incidence = first, 1.0, 0.0
            place, free, incidence = _advance(tree, place, stop, free, incidence, INCIDENCE, np.inf)
            out[row, column] = 1.0 - incidence
    return out


@kernel
def invert(moments: Keys, starts: Ints, tree: Floats, stratum: Ints, age: Floats, targets: Floats) -> Floats:
    """The first time from each row's age on at which its curve is at most each target, or ∞."""
    out = np.empty((len(stratum), targets.shape[1]))
    for row, own in enumerate(stratum):
        first, last = _span_after(moments, starts, own, age[row]), starts[own + 1] + own
        for column in range(targets.shape[1]):
            limit = 1.0 - targets[min(row, len(targets) - 1), column] - SLACK
            place = _advance(tree, first, last, 1.0, 0.0, INCIDENCE, limit)[0]
            reached = np.inf if place == last else time_of(moments[place - own])
            out[row, column] = max(age[row], 0.0) if limit < 0.0 else reached
    return out


@kernel
def restricted_means(moments: Keys, starts: Ints, tree: Floats, stratum: Ints, age: Floats, horizon: float) -> Floats:
    out = np.full(len(stratum), horizon)
    for row, own in enumerate(stratum):
        free = 1.0
        for span in range(_span_after(moments, starts, own, age[row]), _span_after(moments, starts, own, horizon)):
            out[row] -= free * tree[2 * span, INCIDENCE] * (horizon - time_of(moments[span - own]))
            free *= tree[2 * span, FREE]
    return out


@kernel
def conformal_steps(
    moments: Keys, starts: Ints, tree: Floats, counts: Counts, stratum: Ints, age: Floats, time: Floats
) -> tuple[Floats, Floats]:
    """The +1 curve just before each time, and just after it had the test row failed there."""
    before, after = np.ones(len(time)), np.ones(len(time))
    for row, own in enumerate(stratum):
        if time[row] > age[row]:
            start, size = starts[own], starts[own + 1] - starts[own]
            earlier = count_below(moments, start, size, key_of(time[row], False))
            span, first = start + own + earlier, _span_after(moments, starts, own, age[row])
            _, free, incidence = _advance(tree, first, span, 1.0, 0.0, INCIDENCE, np.inf)
            tied = counts[span, EVENTS] if earlier < size and time_of(moments[start + earlier]) == time[row] else 0
            before[row] = 1.0 - incidence
            after[row] = max(0.0, before[row] - free * (tied + 1) / (counts[span, AT_RISK] + 1))
    return before, after


@kernel
def conformal_lower_bounds(
    moments: Keys, starts: Ints, tree: Floats, counts: Counts, stratum: Ints, age: Floats, confidences: Floats
) -> Floats:
    """The infimum of the times whose lower p-value exceeds 1 − confidence, and at most the stratum's last time."""
    out = np.empty((len(stratum), len(confidences)))
    for row, own in enumerate(stratum):
        first, last = _span_after(moments, starts, own, age[row]), starts[own + 1] + own
        place, free, incidence, previous = first, 1.0, 0.0, 0.0
        for column in range(len(confidences)):
            limit = 1.0 - confidences[column] + SLACK
            if limit < previous:
                place, free, incidence = first, 1.0, 0.0
            place, free, incidence = _advance(tree, place, last, free, incidence, PEAK, limit)
            previous = limit
            if place < last and incidence + free / (counts[place, AT_RISK] + 1) <= limit:
                out[row, column] = time_of(moments[place - own])
            else:
                out[row, column] = time_of(moments[place - own - 1]) if place > first else max(age[row], 0.0)
    return out


@kernel
def other_cause_peaks(moments: Keys, starts: Ints, tree: Floats, stratum: Ints, age: Floats) -> Floats:
    """The largest lower p-value that an event of another cause could have, at any time after each age."""
    out = np.zeros(len(stratum))
    for row, own in enumerate(stratum):
        place, stop = _span_after(moments, starts, own, age[row]), starts[own + 1] + own + 1
        free, incidence = 1.0, 0.0
        while place < stop:
            width = _widest(place, stop - place)
            node = tree[2 * place + width - 1]
            out[row] = min(1.0, max(out[row], 1.0 - free - incidence + free * node[OTHER_PEAK]))
            free, incidence, place = free * node[FREE], incidence + free * node[INCIDENCE], place + width
    return out
