"""Products with late entry, survival so far and competing events, straight from their definitions, in fractions.

A row is (entry, time, cause): cause 0 is a censoring, 1 the event and 2 a competing event. An entry or an age of −1
is the very start.
"""

from fractions import Fraction
from math import inf

JUST_AFTER = Fraction(1, 1000)


def at_risk(rows, t):
    return sum(entry < t <= time for entry, time, _ in rows)


def events(rows, t, cause):
    return sum(time == t and own == cause for _, time, own in rows)


def state(rows, t, age=-1, plus=0, before=False):
    """The chance of being free of all causes at `t`, and the incidences of the two causes."""
    free, first, second = Fraction(1), Fraction(0), Fraction(0)
    for u in sorted({time for _, time, _ in rows}):
        if u > age and (u < t or (u == t and not before)):
            share = free / (at_risk(rows, u) + plus)
            first, second = first + share * events(rows, u, 1), second + share * events(rows, u, 2)
            free = 1 - first - second
    return free, first, second


def lower_p(rows, t, age, cause=1):
    if t == inf and any(own == 2 for *_, own in rows):
        return Fraction(1)
    now = state(rows, t, age, 1, before=True)
    return now[cause] + now[0] * Fraction(events(rows, t, cause) + 1, at_risk(rows, t) + 1)


def probes(rows, age):
    """Times after `age` that between them show every value of a p-value."""
    marks = {max(age, 0), *(time for row in rows for time in row[:2])}
    return sorted(t for mark in marks for t in (mark, mark + JUST_AFTER) if t > age and t >= 0)


def upper_p(rows, t, age, competing):
    floor = max(lower_p(rows, u, age, cause=2) for u in probes(rows, age)) if competing else 0
    return max(1 - state(rows, t, age, 1, before=True)[1], floor)


def lower_bound(rows, alpha, age):
    last = max(age, 0, *(time for _, time, _ in rows))
    return min((int(t) for t in probes(rows, age) if lower_p(rows, t, age) > alpha), default=last)


def upper_bound(rows, alpha, age, competing):
    late = (int(t) for t in probes(rows, age) if t != int(t) and upper_p(rows, t, age, competing) <= alpha)
    return min(late, default=inf)
