"""Survival curves tabulated on a shared grid of times."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_floats, as_times, index_of, refuse_rows
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError, check_choice
from cpsval.kernels import grid_curves
from cpsval.kernels.types import Bools, Floats, Ints

# Models that predict in float32 wobble by a few of its ulps.
_RISE_FROM_ROUNDING = 4 * float(np.finfo(np.float32).eps)

MAX_TIMES = 500  # that a model's curves are tabulated on

Interpolation = Literal["linear", "step"]


class SurvivalCurves(Curves):
    """Curves given by their values on `grid`, a row per subject.

    They start from S = 1 at time 0 unless the grid holds time 0, and are held flat past the grid.

    Parameters
    ----------
    grid : array of shape (times,)
        Strictly rising times of at least 0.
    survival : array or DataFrame of shape (subjects, times)
        P(T > t), which never rises. A frame's index is kept.
    interpolation : {"linear", "step"}, default "linear"
        Between grid points: straight lines, or right-continuous steps.

    Examples
    --------
    >>> SurvivalCurves([2, 4], [[0.8, 0.4], [0.6, 0.2]]).survival_at([1, 3])
    array([[0.9, 0.6],
           [0.8, 0.4]])
    """

    def __init__(self, grid: ArrayLike, survival: ArrayLike, interpolation: Interpolation = "linear") -> None:
        check_choice("interpolation", interpolation, ("linear", "step"))
        self.interpolation = interpolation
        self._grid = _check_grid(grid)
        self._survival = _check_survival(self._grid, np.atleast_2d(as_floats("survival", survival)))
        self.index = index_of(survival) if np.ndim(survival) == 2 else None

    @classmethod
    def trusted(cls, grid: Floats, survival: Floats, interpolation: Interpolation) -> Self:
        """Wrap C-ordered arrays that are known to be valid, without a copy."""
        curves = cls.__new__(cls)
        curves._grid, curves._survival, curves.interpolation = grid, survival, interpolation
        return curves

    @property
    def grid(self) -> Floats:
        return self._grid

    @property
    def survival(self) -> Floats:
        return self._survival

    @property
    def follow_up(self) -> float:
        return float(self._grid[-1])

    def __len__(self) -> int:
        return len(self._survival)

    def evaluate(self, times: Floats) -> Floats:
        return grid_curves.evaluate(self._grid, self._survival, self.interpolation == "linear", times)

    def invert(self, targets: Floats) -> Floats:
        return grid_curves.invert(self._grid, self._survival, self.interpolation == "linear", targets)

    def take(self, rows: Ints | slice) -> "SurvivalCurves":
        return self.trusted(self._grid, np.ascontiguousarray(self._survival[rows]), self.interpolation)


def choose_knots(steps: Bools, max_times: int) -> tuple[Ints, Interpolation]:
    """Which of a step model's times to keep: those with a step, and the last. A thinned curve is joined by lines."""
    knots = np.union1d(np.flatnonzero(steps), len(steps) - 1)
    if len(knots) <= max_times:
        return knots, "step"
    return knots[np.linspace(0, len(knots) - 1, max_times).round().astype(np.int64)], "linear"


def _check_grid(grid: ArrayLike) -> Floats:
    times = as_times("grid", grid).copy()
    if not len(times):
        raise InputError("grid is empty. Give at least one time.")
    refuse_rows("grid", times, np.isinf(times), "Grid times must be finite.")
    refuse_rows("grid", times, np.diff(times, prepend=-1.0) <= 0, "Grid times must rise strictly: sort the columns.")
    return times


def _check_survival(grid: Floats, survival: Floats) -> Floats:
    if survival.ndim != 2 or survival.shape[1] != len(grid):
        hint = " The matrix looks transposed." if len(survival) == len(grid) else ""
        raise InputError(
            f"survival has shape {survival.shape}, but grid has {len(grid)} times.{hint} "
            "Give a row per subject and a column per time."
        )
    checked = np.empty_like(survival)
    row, column = grid_curves.copy_falling(survival, _RISE_FROM_ROUNDING, checked)
    if row < 0:
        return checked
    value, where = survival[row, column], f"in curve {row} at time {grid[column]:g}"
    if not 0 <= value <= 1:
        raise InputError(f"survival is {value:g} {where}. Give probabilities between 0 and 1.")
    hint = " The matrix may be transposed: give a row per subject." if len(survival) == len(grid) else ""
    raise InputError(
        f"survival rises from {checked[row, column - 1]:.9g} to {value:.9g} {where}. "
        f"Give P(T > t), which never rises, and not its complement.{hint}"
    )
