"""Slow, obvious forms of what self-consistent iPOT computes."""

import numpy as np


def p_values(scores, events, own):
    """The upper and lower p-value of the score `own` among one stratum's censored scores."""

    def hazard(at, extra):
        return (np.sum(events & (scores == at)) + extra) / (np.sum(scores >= at) + 1)

    upper = np.prod([1 - hazard(at, 0) for at in np.unique(scores[scores < own])])
    return upper, 1 - upper * (1 - hazard(own, 1))


def events_and_exposure(time, event, stratum, n_strata, edges):
    ends = np.append(edges[1:], np.inf)
    out = np.zeros((2, n_strata, len(edges)))
    for at, seen, own in zip(time, event, stratum, strict=True):
        out[0, own, np.argmax(at <= ends)] += seen
        out[1, own] += np.clip(at, edges, ends) - edges
    return out
