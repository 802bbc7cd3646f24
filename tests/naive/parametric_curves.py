"""Tabulated hazards and forests, the obvious way."""

import numpy as np


def hazard_at(grid, hazard, linear, time):
    if time < 0:
        return 0.0
    if linear:
        return np.interp(time, *((grid, hazard) if grid[0] == 0 else ([0, *grid], [0, *hazard])))
    return max((value for knot, value in zip(grid, hazard, strict=True) if knot <= time), default=0.0)


def forest_mean(forest, values_by_tree, X):
    return np.mean([values[tree.apply(X)] for tree, values in zip(forest.estimators_, values_by_tree, strict=True)], 0)
