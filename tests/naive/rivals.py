"""The rivals for one calibration set, a row at a time. `model` and `censoring` give one subject's curve from its X."""

import math
from fractions import Fraction

import numpy as np


def survival(curve, time):
    return curve.evaluate(np.array([[time]], float))[0, 0]


def reaches(curve, time):
    return survival(curve, math.nextafter(time, -1))


def quantile(curve, level):
    return min(curve.invert(np.array([[1.0 - level]]))[0, 0], curve.follow_up)


def weighted_quantile(scores, weights, test_weight, confidence):
    needed = Fraction(str(confidence)) * sum(map(Fraction, [*weights, test_weight]))
    enough = (v for v in scores if sum(Fraction(w) for s, w in zip(scores, weights, strict=True) if s <= v) >= needed)
    return min(enough, default=math.inf)


def naive_cqr(model, rows, x, confidence):
    scores = [quantile(model(row.X), 1 - confidence) - row.time for row in rows]
    return max(0, quantile(model(x), 1 - confidence) - weighted_quantile(scores, [1] * len(rows), 1, confidence))


def candes(model, censoring, rows, x, confidence, cutoff):
    kept = [row for row in rows if row.censoring_time >= cutoff]
    scores = [min(quantile(model(row.X), 1 - confidence), cutoff) - min(row.time, cutoff) for row in kept]
    weights = [1 / reaches(censoring(row.X), cutoff) for row in kept]
    shift = weighted_quantile(scores, weights, 1 / reaches(censoring(x), cutoff), confidence)
    return min(max(min(quantile(model(x), 1 - confidence), cutoff) - shift, 0), cutoff)


def gui_candidate(model, censoring, x, level, size):
    return min(quantile(model(x), level), censoring(x).invert(np.array([[1 / math.log(size)]]))[0, 0])


def gui_error(model, censoring, rows, level):
    return weighted_error(censoring, rows, [gui_candidate(model, censoring, row.X, level, len(rows)) for row in rows])


def weighted_error(censoring, rows, candidates):
    missed = total = 0.0
    for row, candidate in zip(rows, candidates, strict=True):
        if candidate <= row.censoring_time:
            weight = 1 / reaches(censoring(row.X), candidate)
            missed, total = missed + weight * (row.time < candidate), total + weight
    return missed / total if total else 1.0


def ipcw_balance(model, censoring, rows, level, confidence):
    """W(a)."""
    return sum(
        ((row.time >= quantile(model(row.X), level)) - confidence) / reaches(censoring(row.X), row.time)
        for row in rows
        if row.event
    ) / len(rows)


def augmentation(model, censoring, rows, level, confidence):
    """Π(a) for a continuous censoring law, with its integral over time on a fine grid."""
    total = 0.0
    for row in rows:
        curve, follow_up = model(row.X), censoring(row.X)
        bound, edges = quantile(curve, level), row.time * np.linspace(0, 1, 2001) ** 2

        def h(times, curve=curve, follow_up=follow_up, bound=bound):
            lasts = curve.survival_at(np.maximum(np.nextafter(bound, 0), times))[0] / curve.survival_at(times)[0]
            return (lasts - confidence) / follow_up.survival_at(times)[0]

        integral = h((edges[1:] + edges[:-1]) / 2) @ np.diff(-np.log(follow_up.survival_at(edges)[0]))
        total += (not row.event) * h(np.array([row.time]))[0] - integral
    return total / len(rows)


def last_level_before_failing(levels, passes):
    chosen = levels[0]
    for level in levels:
        if not passes(level):
            break
        chosen = level
    return chosen
