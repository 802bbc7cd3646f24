"""Risk sets of many strata, with late entry and competing events.

A stratum's *moments* are the distinct times at which rows enter or leave. They are laid out as the rows of
`cpsval.kernels.product_limit` are, so its kernels read these curves too. Stratum s has one *span* more than it has
moments: span `starts[s] + s + j` runs from just after moment j − 1 up to moment j, and the last one runs on for ever.
`counts` has a row for each span.
"""

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel
from cpsval.kernels.product_limit import LONG_TIE, ONE, key_of, long_tie
from cpsval.kernels.types import Bools, Floats, Ints, Keys

Counts = NDArray[np.int32]
# The columns of `counts`: rows at risk throughout a span, and its closing events of any cause and of the cause sought.
AT_RISK, ENDED, EVENTS = range(3)
_NEVER = ~np.uint64(0)


@kernel
def pack_events(time: Floats, event: Bools) -> tuple[Keys, Ints]:
    """The keys of the events alone, not yet sorted, and where those of each row of the matrices start."""
    keys, starts, count = np.empty(time.size, np.uint64), np.zeros(len(time) + 1, np.int64), 0
    for stratum in range(len(time)):
        for row in range(time.shape[1]):
            keys[np.uint64(count)] = key_of(time[stratum, row], False)
            count += int(event[stratum, row])
        starts[stratum + 1] = count
    return keys[:count], starts


@kernel
def count_risk_sets(
    exits: Keys, entries: Keys, starts: Ints, others: Keys, other_starts: Ints, moments: Keys, counts: Counts
) -> Ints:
    """Fill `moments` and `counts` from sorted keys, and return where each stratum's moments start.

    `exits` are flagged as censored unless an event of any cause was seen. `others` are the competing events among
    them. `entries` is empty if all rows are at risk from the start; otherwise no row enters after it leaves.
    """
    moment_starts = np.zeros(len(starts), np.int64)
    for stratum in range(len(starts) - 1):
        first, start, stop = moment_starts[stratum], starts[stratum], starts[stratum + 1]
        own, spans = moments[first:], counts[first + stratum :]
        size = _merge(exits[start:stop], entries[start:stop], own, spans)
        _set_apart(others[other_starts[stratum] : other_starts[stratum + 1]], own[:size], spans)
        moment_starts[stratum + 1] = first + size
    return moment_starts


@kernel
def _runs_on(keys: Keys, index: int) -> bool:
    return index + LONG_TIE < len(keys) and keys[np.uint64(index + LONG_TIE)] == keys[np.uint64(index)]


@kernel
def _merge(exits: Keys, entries: Keys, moments: Keys, counts: Counts) -> int:
    """One key a turn, without a branch on its value, or a long run of it at once. Tied exits come before entries."""
    left = entered = size = at_risk = ended = 0
    from_start, previous = len(exits) - len(entries), _NEVER
    while left < len(exits):
        leaving = exits[np.uint64(left)]
        entering = entries[np.uint64(entered)] | ONE if entered < len(entries) else _NEVER
        key, leaves = min(leaving, entering), int(leaving <= entering)
        rows = 1
        if _runs_on(exits, left) and leaves:
            rows = long_tie(exits, left)
        elif _runs_on(entries, entered) and not leaves:
            rows = long_tie(entries, entered)
        new = int(key | ONE != previous)
        size += new
        at_risk += new * (from_start + entered - left - at_risk)
        ended = ended * (1 - new) + rows * int(key & ONE == 0)
        previous, slot = key | ONE, np.uint64(size - 1)
        moments[slot], counts[slot, AT_RISK], counts[slot, ENDED] = previous, at_risk, ended
        left += rows * leaves
        entered += rows * (1 - leaves)
    counts[size] = 0
    return size


@kernel
def _set_apart(others: Keys, moments: Keys, counts: Counts) -> None:
    """Count the events of the cause sought, and flag the moments that have one."""
    for index in range(len(moments)):
        counts[index, EVENTS] = counts[index, ENDED]
    place = found = 0
    while found < len(others):
        same = int(others[np.uint64(found)] | ONE == moments[np.uint64(place)])
        rows = long_tie(others, found) if _runs_on(others, found) and same else same
        counts[np.uint64(place), EVENTS] -= rows
        found += rows
        place += 1 - same
    for index in range(len(moments)):
        moments[index] ^= np.uint64(counts[index, EVENTS] > 0)


@kernel
def fill_curves(starts: Ints, counts: Counts, extra: int, event_free: Floats, spared: Floats) -> None:
    """Kaplan–Meier for any cause, and one minus Aalen–Johansen's incidence, with `extra` more rows always at risk.

    It follows the mass that each row at risk holds, which only censoring and entry change. So without those the first
    curve is a ratio of counts, and no rounding builds up.
    """
    for stratum in range(len(starts) - 1):
        first, size = starts[stratum] + stratum, starts[stratum + 1] - starts[stratum]
        spans, free, rest = counts[first:], event_free[first:], spared[first:]
        mass, holders, level, elsewhere = 1.0, 1.0, 1.0, 0.0
        free[0] = rest[0] = lowest = 1.0
        for span in range(size):
            ended, events = spans[span, ENDED], spans[span, EVENTS]
            at_risk = float(max(spans[span, AT_RISK] + extra, 1))
            mass *= holders / at_risk
            holders = at_risk - ended
            elsewhere += mass * (ended - events)
            # Adding 1 keeps rounding from moving a curve where it has no step, without a branch.
            free[span + 1] = level = min(level, mass * holders + (ended == 0))
            rest[span + 1] = lowest = min(lowest, level + elsewhere + (events == 0))
