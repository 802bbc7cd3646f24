"""Kaplan–Meier curves of many strata at once.

A row is one uint64 key: its time's bits shifted left, with the censoring flag in the low bit. Sorting the keys sorts
by time, events first. Stratum s owns keys[starts[s]:starts[s + 1]], and `survival[starts[s] + s + j]` is its curve
once j rows have passed.

The largest results are allocated outside their kernels: NumPy, unlike Numba, asks for huge pages, which fill sooner.
"""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_above, count_below
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints, Keys

ONE = np.uint64(1)
# Rows are taken this many at a time, and longer runs of one key all at once.
LONG_TIE = 16


@kernel
def key_of(time: float, censored: bool) -> np.uint64:
    return (np.float64(time).view(np.uint64) << ONE) | np.uint64(censored)


@kernel
def time_of(key: np.uint64) -> float:
    return np.uint64(key >> ONE).view(np.float64)


def pack(time: Floats, event: Bools) -> Keys:
    keys = np.empty(len(time), np.uint64)
    _fill_keys(time, event, keys)
    return keys


@kernel
def _fill_keys(time: Floats, event: Bools, keys: Keys) -> None:
    for row in range(len(time)):
        keys[row] = key_of(time[row], not event[row])


def pack_by_stratum(time: Floats, event: Bools, stratum: Ints, n_strata: int) -> tuple[Keys, Ints]:
    """Keys grouped by stratum, not yet sorted within it, and where each stratum starts."""
    cursor = np.zeros(n_strata + 2, np.int64)
    keys = np.empty(len(time), np.uint64)
    _fill_by_stratum(time, event, stratum, cursor, keys)
    return keys, cursor[:-1]


@kernel
def _fill_by_stratum(time: Floats, event: Bools, stratum: Ints, cursor: Ints, keys: Keys) -> None:
    for row in range(len(time)):
        cursor[np.uint64(stratum[row] + 2)] += 1
    for index in range(2, len(cursor)):
        cursor[index] += cursor[index - 1]
    for row in range(len(time)):
        slot = np.uint64(stratum[row] + 1)
        keys[np.uint64(cursor[slot])] = key_of(time[row], not event[row])
        cursor[slot] += 1


@kernel
def long_tie(keys: Keys, index: int) -> int:
    """How many keys from `index` on equal that one, if they are many. Otherwise 0."""
    key, reach = keys[index], index
    while reach + LONG_TIE < len(keys) and keys[np.uint64(reach + LONG_TIE)] == key:
        reach += LONG_TIE
    if reach == index:
        return 0
    # Only equality is used: a censoring curve's keys have their flags swapped after sorting.
    tied = reach - index
    for place in range(reach, min(reach + LONG_TIE, len(keys))):
        tied += int(keys[np.uint64(place)] == key)
    return tied


def survival_steps(keys: Keys, starts: Ints, extra: int) -> Floats:
    """The curves, with `extra` more rows at risk throughout.

    A censored row hands its mass to the rows still at risk. Unlike a running product, this rounds only at
    censorings, so that an uncensored curve is an exact ratio of counts.
    """
    survival = np.empty(len(keys) + len(starts) - 1)
    _fill_steps(keys, starts, extra, survival)
    return survival


@kernel
def _fill_steps(keys: Keys, starts: Ints, extra: int, survival: Floats) -> None:
    for stratum in range(len(starts) - 1):
        rows = keys[starts[stratum] : starts[stratum + 1]]
        curve = survival[starts[stratum] + stratum : starts[stratum + 1] + stratum + 1]
        total = float(len(rows) + extra)
        at_risk, mass, level = total, 1.0, 1.0
        curve[0] = 1.0
        passed = int(stratum < 0)  # 0, but the constant would have `long_tie` compiled twice
        while passed < len(rows):
            tied = long_tie(rows, passed)
            if tied == 0:
                for _ in range(min(LONG_TIE, len(rows) - passed)):
                    censored = float(rows[np.uint64(passed)] & ONE)
                    passed += 1
                    # Adding the flag keeps a censored row from lowering the curve, without a branch.
                    curve[np.uint64(passed)] = level = min(level, mass * (at_risk - 1.0) / total + censored)
                    mass *= at_risk / max(at_risk - censored, 1.0)
                    at_risk -= 1.0
                continue
            out = curve[passed + 1 : passed + 1 + tied]
            if rows[passed] & ONE:
                out[:] = level
                mass *= at_risk / max(at_risk - tied, 1.0)
            else:
                for index in range(tied):
                    out[index] = min(level, mass * (at_risk - np.int32(index + 1)) / total)
            level, at_risk, passed = out[-1], at_risk - tied, passed + tied


@kernel
def _fill_event_table(keys: Keys, survival: Floats, times: Floats, values: Floats) -> int:
    """Write one stratum's distinct event times, and its curve at each. Returns their number."""
    count = start = 0
    while start < len(keys):
        start += max(0, long_tie(keys, start) - 1)
        for index in range(start, min(start + LONG_TIE, len(keys))):
            place, slot = np.uint64(index), np.uint64(count)
            times[slot], values[slot] = time_of(keys[place]), survival[place + ONE]
            last_of_tie = index + 1 == len(keys) or keys[place + ONE] != keys[place]
            count += int(last_of_tie) & int((keys[place] & ONE) ^ ONE)
        start += LONG_TIE
    return count


def event_table(keys: Keys, survival: Floats) -> tuple[Floats, Floats]:
    times, values = np.empty(len(keys)), np.empty(len(keys))
    count = _fill_event_table(keys, survival, times, values)
    return times[:count], values[:count]


@kernel
def evaluate(keys: Keys, starts: Ints, survival: Floats, stratum: Ints, times: Floats) -> Floats:
    out = np.empty((len(stratum), times.shape[1]))
    for row in range(len(stratum)):
        own = stratum[row]
        start, size = starts[own], starts[own + 1] - starts[own]
        for column in range(times.shape[1]):
            time = times[min(row, len(times) - 1), column]
            passed = count_below(keys, start, size, key_of(time, True)) if time >= 0.0 else 0
            out[row, column] = survival[start + own + passed]
    return out


@kernel
def invert(keys: Keys, starts: Ints, survival: Floats, stratum: Ints, targets: Floats) -> Floats:
    """The first time at which each row's curve is at most each target, or ∞."""
    out = np.empty((len(stratum), targets.shape[1]))
    for row in range(len(stratum)):
        own = stratum[row]
        start, size = starts[own], starts[own + 1] - starts[own]
        for column in range(targets.shape[1]):
            passed = count_above(
                survival, start + own, size + 1, targets[min(row, len(targets) - 1), column] + ROUNDING
            )
            out[row, column] = 0.0 if passed == 0 else np.inf if passed > size else time_of(keys[start + passed - 1])
    return out


@kernel
def restricted_means(keys: Keys, starts: Ints, survival: Floats, horizon: float) -> Floats:
    areas = np.zeros(len(starts) - 1)
    for stratum in range(len(areas)):
        previous = 0.0
        for index in range(starts[stratum], starts[stratum + 1]):
            time = min(horizon, time_of(keys[index]))
            areas[stratum] += (time - previous) * survival[index + stratum]
            previous = time
        areas[stratum] += (horizon - previous) * survival[starts[stratum + 1] + stratum]
    return areas


@kernel
def _if_test_row_fails(curve: float, remaining: int) -> float:
    """The +1 curve after the test row, too, has its event, with `remaining` other rows left at risk."""
    return curve * remaining / (remaining + 1)


@kernel
def conformal_steps(keys: Keys, starts: Ints, survival: Floats, stratum: Ints, time: Floats) -> tuple[Floats, Floats]:
    """The +1 curve just before each time, and just after it had the test row failed there."""
    before, after = np.empty(len(time)), np.empty(len(time))
    for row in range(len(time)):
        own = stratum[row]
        start, size = starts[own], starts[own + 1] - starts[own]
        key = key_of(time[row], False)
        earlier = passed = count_below(keys, start, size, key)
        if passed < size and keys[start + passed] == key:
            passed += count_below(keys, start + passed, size - passed, key | ONE)
        before[row] = survival[start + own + earlier]
        after[row] = _if_test_row_fails(survival[start + own + passed], size - passed)
    return before, after


@kernel
def conformal_lower_bounds(keys: Keys, starts: Ints, survival: Floats, confidences: Floats) -> Floats:
    """For each stratum, the infimum of the times whose lower p-value exceeds 1 − confidence."""
    out = np.empty((len(starts) - 1, len(confidences)))
    for stratum in range(len(out)):
        start, size = starts[stratum], starts[stratum + 1] - starts[stratum]
        for column in range(len(confidences)):
            low, high = 0, size
            while low < high:
                middle = (low + high) >> 1
                after = _if_test_row_fails(survival[start + stratum + middle], size - middle)
                low, high = (low, middle) if after < confidences[column] - ROUNDING else (middle + 1, high)
            out[stratum, column] = time_of(keys[start + low - 1]) if low else 0.0
    return out
