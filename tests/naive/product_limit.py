"""Kaplan–Meier and Mondrian CPS straight from their definitions, in fractions."""

from fractions import Fraction
from itertools import pairwise
from math import inf


def at_risk(time, t):
    return sum(y >= t for y in time)


def deaths(time, event, t):
    return sum(y == t and bool(e) for y, e in zip(time, event, strict=True))


def survival(time, event, t, plus=0, before=False):
    value = Fraction(1)
    for u in set(time):
        if u < t or (u == t and not before):
            value *= 1 - Fraction(deaths(time, event, u), at_risk(time, u) + plus)
    return value


def first_time(time, event, target, plus=0):
    return min((t for t in [0, *time] if survival(time, event, t, plus) <= target), default=inf)


def restricted_mean(time, event, horizon, plus=0):
    edges = sorted({0, horizon, *(t for t in time if t < horizon)})
    return sum((b - a) * survival(time, event, a, plus) for a, b in pairwise(edges))


def upper_p(time, event, t):
    return survival(time, event, t, 1, before=True)


def lower_p(time, event, t):
    return 1 - upper_p(time, event, t) * (1 - Fraction(deaths(time, event, t) + 1, at_risk(time, t) + 1))


def lower_bound(time, event, alpha):
    """The lower p-value changes only at, or just after, an observed time."""
    just_after = Fraction(1, 10**9)
    return min(t for t in [0, *time] if lower_p(time, event, Fraction(t) + just_after) > alpha)


def bin_of(scores, n_bins, exact, score):
    ordered, n_bins = sorted(scores), min(n_bins, len(scores))
    sizes = [len(ordered) // n_bins + (k < len(ordered) % n_bins) for k in range(n_bins)]
    thresholds = [ordered[sum(sizes[: k + 1]) - 1] for k in range(n_bins - 1)]
    if exact and score in thresholds:
        return "on", score
    return "above", sum(score > threshold for threshold in thresholds)


def bin_rows(scores, time, event, n_bins, exact, score):
    own = bin_of(scores, n_bins, exact, score)
    rows = [i for i, other in enumerate(scores) if bin_of(scores, n_bins, exact, other) == own]
    return [time[i] for i in rows], [event[i] for i in rows]
