"""Splitting rows at random, with all rows of a subject on one side."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from cpsval.core.arrays import check_aligned, one_dimensional, refuse_rows
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints

_NEAR = 0.15  # the root mean square difference of two rows' standardised covariates
_LEAST_REPEATS, _TIMES_CHANCE = 10, 5
_FEW_GROUPS, _LARGE_GROUP = 300, 20
_NEIGHBOURS, _MOST_REPEATS = 8, 100


def read_groups(groups: Any, **aligned: Any) -> Ints:
    """Each row's subject, numbered from 0."""
    labels = one_dimensional("groups", np.asarray(groups))
    check_aligned(groups=groups, **aligned)
    subjects = pd.factorize(labels)[0]
    refuse_rows("groups", labels, subjects < 0, "Give every row the label of its subject.")
    return subjects.astype(np.int64)


def repeated_subjects(X: Floats, outcomes: Outcomes) -> Ints:
    """Each row's subject, where no groups are given. `X` is standardised.

    Rows with one outcome and nearly equal covariates are one subject, but only in a cohort where such pairs are far
    more common than near pairs with neighbouring outcomes. Anywhere else each row is a subject.
    """
    rows = np.arange(len(X))
    outcome = 2 * np.unique(outcomes.time, return_inverse=True)[1] + outcomes.event
    order = np.lexsort((np.random.default_rng(0).random(len(X)), outcome))
    same = np.diff(outcome[order]) == 0
    if same.sum() < _LEAST_REPEATS or not X.shape[1]:
        return rows
    distance, reach = np.linalg.norm(np.diff(X[order], axis=0), axis=1), _NEAR * np.sqrt(X.shape[1])
    repeats = same & (distance < reach)
    if repeats.sum() < _LEAST_REPEATS:
        return rows
    reach = min(reach, 2 * np.quantile(distance[repeats], 0.9) + 1e-9)
    by_chance = same.sum() * (np.sum(distance[~same] < reach) + 1) / (np.sum(~same) + 1)
    if repeats.sum() < _TIMES_CHANCE * by_chance:
        return rows
    points = np.column_stack([X, 2 * reach * outcome])
    nearest = KDTree(points).query(points, _NEIGHBOURS, distance_upper_bound=reach)[1]
    row, rank = np.nonzero(nearest < len(X))
    subjects = connected_components(coo_array((np.ones(len(row)), (row, nearest[row, rank])), (len(X),) * 2))[1]
    # A crowd, such as similar subjects who are all censored on the last day, is not one subject.
    crowded = np.bincount(subjects)[subjects] > _MOST_REPEATS
    return pd.factorize(np.where(crowded, -1 - rows, subjects))[0].astype(np.int64)


def representatives(subjects: Ints, random: np.random.RandomState) -> Bools:
    """One row of each subject, since its repeats would pass for more evidence than there is.

    Groups that are few and large, such as hospitals, keep all their rows: one each would leave nothing to learn from.
    """
    count = subjects.max() + 1
    if count == len(subjects) or (count < _FEW_GROUPS and len(subjects) > _LARGE_GROUP * count):
        return np.ones(len(subjects), np.bool_)
    order = random.permutation(len(subjects))
    return np.bincount(order[np.unique(subjects[order], return_index=True)[1]], minlength=len(subjects)) > 0


def thinned(subjects: Ints, random: np.random.RandomState) -> Bools:
    """As many rows as subjects, spread over them, each row with the same chance.

    This is for subjects that were guessed from the outcomes. One row of each would then favour the rarer outcomes.
    """
    count, rows = subjects.max() + 1, len(subjects)
    if count == rows:
        return np.ones(rows, np.bool_)
    order = np.lexsort((random.permutation(rows), random.permutation(count)[subjects]))
    return np.bincount(order[(np.arange(count) * rows + random.randint(rows)) // count], minlength=rows) > 0


def held_out(subjects: Ints, share: Any, random: np.random.RandomState) -> Bools:
    """The rows of a `share` of the subjects. The draw ignores the outcomes, so these rows stay like new ones."""
    if not isinstance(share, float) or not 0 < share < 1:
        raise InputError(f"calibration_size is {share!r}. Give a share between 0 and 1, as 0.3.")
    places = random.permutation(subjects.max() + 1)[subjects]
    return places < max(1, round(share * (places.max() + 1)))


def check_several(subjects: Ints) -> None:
    if not subjects.any():
        raise InputError("There is only one subject (1 sample or group), so none can be held out. Give more.")
