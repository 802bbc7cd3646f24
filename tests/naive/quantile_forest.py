"""The censored quantile regression forest's curve, from dense weights."""

import numpy as np


def survival(train_leaves, leaves, time, event, n_neighbours, grid):
    shared = train_leaves == leaves
    weight = (shared / shared.sum(axis=0)).mean(axis=1).round(12)
    near = (weight > 0) & (weight >= np.sort(weight)[::-1][:n_neighbours][-1])
    curve, level = [], 1.0
    for t in grid:
        uncensored = 1.0
        for u in np.unique(time[near & ~event & (time <= t)]):
            leaving = np.sum(near & ~event & (time == u))
            uncensored *= 1 - leaving / (leaving + np.sum(near & (time > u)))
        if uncensored > 0:
            level = min(level, weight[time > t].sum() / uncensored)
        curve.append(level)
    return curve
