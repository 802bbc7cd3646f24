"""Curves for the training rows themselves, each from a copy of the model that did not see the row."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Bools, Ints
from cpsval.wrapping.adapters import chunks, predict_curves, take_rows

# More rows would move a calibrated probability by less than 0.005, so no further copy is fitted.
ENOUGH_ROWS = 40_000


def out_of_fold(
    fit: Callable[[Ints], Any], table: Any, fold: Ints, wanted: Bools, like: SurvivalCurves
) -> tuple[Ints, SurvivalCurves]:
    """Enough `wanted` rows, and their curves on the grid of `like`. `fit` fits a model on the rows given."""
    survival = np.empty((min(wanted.sum(), ENOUGH_ROWS), len(like.grid)))
    done, failures = np.empty(0, np.int64), []
    for number in np.unique(fold):
        rows = np.flatnonzero(wanted & (fold == number))[: len(survival) - len(done)]
        if not len(rows):
            break
        try:
            model = fit(np.flatnonzero(fold != number))
            for part in chunks(len(rows), len(like.grid)):
                own = predict_curves(model, take_rows(table, rows[part]))
                # Read as steps, a curve would be flat at the time of its own row, which its model never saw.
                joined = SurvivalCurves.trusted(own.grid, own.survival, "linear")
                survival[len(done) + part.start :][: len(own)] = joined.evaluate(like.grid[None])
        except (ValueError, ArithmeticError) as error:  # as when a rare category lies wholly in this fold
            failures.append(error)
        else:
            done = np.append(done, rows)
    if failures:
        what = (
            f"The estimator fits all rows, but failed on {len(failures)} of the folds that calibrate it: {failures[0]}"
        )
        if 2 * len(done) < len(survival):
            raise InputError(f"{what} Merge rare categories, add a penalty, or give more rows.") from failures[0]
        warnings.warn(f"{what} The other {len(done):,} rows calibrate it.", stacklevel=4)
    return done, SurvivalCurves.trusted(like.grid, survival[: len(done)], like.interpolation)
