"""Slow, obvious versions of the metrics."""

from itertools import pairwise
from math import ceil

import numpy as np

DECILES = np.arange(1, 10) / 10


def concordance(time, event, risk_of):
    """`risk_of(i)` is every row's risk when row i has its event. None if there are no pairs."""
    credits = []
    for i in np.flatnonzero(event):
        risk = risk_of(i)
        for j in range(len(time)):
            if time[j] > time[i] or (time[j] == time[i] and not event[j]):
                credits.append(1.0 if risk[i] > risk[j] else 0.5 if risk[i] == risk[j] else 0.0)
    return np.mean(credits) if credits else None


def harrell_c(time, event, risk):
    return concordance(time, event, lambda i: risk)


def antolini_c(time, event, curves):
    return concordance(time, event, lambda i: -curves.survival_at(time[i])[:, 0])


def censoring_survival(time, event, at, *, just_before=False):
    survival = 1.0
    for u in np.unique(time[~event]):
        if u < at or (u == at and not just_before):
            censored = np.sum((time == u) & ~event)
            survival *= 1 - censored / (np.sum(time > u) + censored)
    return survival


def brier_score(time, event, curves, at, train):
    """None where a weight is infinite."""
    total = 0.0
    for y, happened, predicted in zip(time, event, curves.survival_at(at)[:, 0], strict=True):
        if y > at or happened:
            seen = censoring_survival(*train, min(y, at), just_before=y <= at)
            if seen == 0:
                return None
            total += (float(y > at) - predicted) ** 2 / seen
    return total / len(time)


def survival(time, event, at):
    return np.prod([1 - np.sum((time == u) & event) / np.sum(time >= u) for u in np.unique(time[time <= at])])


def mean_time(time, event, end):
    """The step area under Kaplan–Meier up to `end`, and then under the line from (0, 1) through that point."""
    knots = np.unique([0.0, *time, end])
    area = sum((stop - start) * survival(time, event, start) for start, stop in pairwise(knots))
    level = survival(time, event, end)
    return area + level * (end / (1 - level) - end) / 2


def mae_po(time, event, predicted, train, weighted):
    targets, weights = time.copy(), np.ones(len(time))
    for i in np.flatnonzero(~event):
        others = (np.delete(time, i), np.delete(event, i)) if train is None else train
        pooled = np.append(others[0], time[i]), np.append(others[1], False)
        end, size = pooled[0].max(), len(pooled[0])
        targets[i] = size * mean_time(*pooled, end) - (size - 1) * mean_time(*others, end)
        if weighted:
            weights[i] = 1 - survival(*(train or (time, event)), time[i])
    return np.average(np.abs(targets - predicted), weights=weights) if weights.any() else None


def d_calibration_histogram(scores, event, n_bins):
    histogram = np.zeros(n_bins)
    for score, happened in zip(scores, event, strict=True):
        own = min(n_bins - 1, int(round(score * n_bins, 9)))
        if happened or score == 0:
            histogram[own] += 1
        else:
            histogram[:own] += 1 / (n_bins * score)
            histogram[own] += (score - own / n_bins) / score
    return histogram


def decile_shares(scores, event):
    """Each row's term of H at each decile."""
    scores, event = scores[:, None], event[:, None]
    return np.where(event, scores <= DECILES + 1e-15, DECILES / np.maximum(scores, DECILES))


def cal_margin(scores, event):
    return np.mean((decile_shares(scores, event).mean(axis=0) - DECILES) ** 2)


def event_counts(scores, event, n_bins):
    """The events in each cell, and the number expected in one."""
    hazards = -np.log(scores)
    expected, observed = hazards.sum() / n_bins, np.zeros(n_bins, int)
    for hazard in hazards[event]:
        observed[max(0, ceil(np.minimum(hazards, hazard).sum() / expected - 1e-9) - 1)] += 1
    return observed, expected


def standardise(X, reference):
    return (X - reference.mean(axis=0)) / np.where(np.ptp(reference, axis=0) > 0, reference.std(axis=0), 1.0)


def worst_slab(X, scores, event, directions, min_share=0.33):
    """The largest Cal_margin of any slab, with its direction and edges in standardised columns.

    This is plain NumPy: running sums, and every stop at once for each start.
    """
    standard, shares = standardise(X, X), decile_shares(scores, event)
    least, worst = ceil(round(min_share * len(X), 9)), (-1.0,)
    for direction in directions:
        projected = standard @ direction
        order = np.argsort(projected)
        sums = np.vstack([np.zeros(9), np.cumsum(shares[order], axis=0)])
        padded = np.concatenate([[-np.inf], projected[order], [np.inf]])
        cuts, edges = np.flatnonzero(np.diff(padded) > 1e-9), (padded[1:] + padded[:-1]) / 2
        for start in cuts[cuts <= len(X) - least]:
            stops = cuts[cuts >= start + least]
            margins = np.mean(((sums[stops] - sums[start]) / (stops - start)[:, None] - DECILES) ** 2, axis=1)
            if margins.max() > worst[0]:
                worst = margins.max(), direction, edges[start], edges[stops[margins.argmax()]]
    return worst


def cal_ws(X, scores, event, rng, n_directions=1000):
    searched, held_out = np.split(rng.permutation(len(X)), [ceil(len(X) / 4)])
    directions = rng.standard_normal((n_directions, X.shape[1]))
    _, direction, low, high = worst_slab(X[searched], scores[searched], event[searched], directions)
    projected = standardise(X[held_out], X[searched]) @ direction
    inside = held_out[(low <= projected) & (projected <= high)]
    return cal_margin(scores[inside], event[inside])
