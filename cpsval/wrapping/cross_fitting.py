"""Cross-fitting, for the wrapper and the audit: each row is predicted by a fit that did not see it."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.wrapping.adapters import chunks, predict_curves, predict_score, take_rows
from cpsval.wrapping.support import order_by_content

# More rows would move a calibrated probability by less than 0.005, so no further copy is fitted.
ENOUGH_ROWS = 40_000


def assign_folds(X: Floats, outcomes: Outcomes, groups: Ints | None, folds: int) -> Ints:
    """Each row's fold, for standardised `X`. A group's rows share one, and groups are numbered from 0.

    Rows are handed out in turn, in order of their outcomes. So the folds are alike, and no luck of the split is left.
    """
    order = order_by_content(X, outcomes)
    if groups is None:
        return order.argsort() % folds
    first_places = np.unique(groups[order], return_index=True)[1]
    return first_places.argsort().argsort()[groups] % folds


def each_fold(fold: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The rows to fit on, and the rows that this fit then predicts."""
    return ((np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold))


def out_of_fold(
    fit: Callable[[Ints], Any], table: Any, fold: Ints, wanted: Bools, like: SurvivalCurves | None
) -> tuple[Ints, Floats]:
    """Enough `wanted` rows, and a row for each: its curve on the grid of `like`, or without that its score.

    `fit` fits a model on the rows given.
    """
    values = np.empty((min(wanted.sum(), ENOUGH_ROWS), 1 if like is None else len(like.grid)))
    done = np.empty(0, np.int64)
    failures = []
    for seen, unseen in each_fold(fold):
        rows = unseen[wanted[unseen]][: len(values) - len(done)]
        if not len(rows):
            continue
        try:
            model = fit(seen)
            for part in chunks(len(rows), values.shape[1]):
                values[len(done) + part.start :][: len(rows[part])] = _predict(
                    model, take_rows(table, rows[part]), like
                )
        except (ValueError, ArithmeticError) as error:  # as when a rare category lies wholly in this fold
            failures.append(error)
        else:
            done = np.append(done, rows)
    if failures:
        what = (
            f"The estimator fits all rows, but failed on {len(failures)} of the folds that calibrate it: {failures[0]}"
        )
        if 2 * len(done) < len(values):
            raise InputError(f"{what} Merge rare categories, add a penalty, or give more rows.") from failures[0]
        warnings.warn(f"{what} The other {len(done):,} rows calibrate it.", stacklevel=4)
    return done, values[: len(done)]


def _predict(model: Any, table: Any, like: SurvivalCurves | None) -> Floats:
    if like is None:
        return predict_score(model, table)[:, None]
    own = predict_curves(model, table)
    # Read as steps, a curve would be flat at the time of its own row, which its model never saw.
    return SurvivalCurves.trusted(own.grid, own.survival, "linear").evaluate(like.grid[None])
