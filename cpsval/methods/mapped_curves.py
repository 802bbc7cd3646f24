"""Curves whose survival probabilities have been recalibrated."""

from itertools import pairwise

import numpy as np

from cpsval.core.arrays import check_count
from cpsval.core.curves.base import Curves
from cpsval.core.pooled_scores import MAX_REPEATS
from cpsval.kernels.level_maps import level_of, value_at
from cpsval.kernels.types import Floats, Ints

MAX_LEVELS = 10_000
ENOUGH_LEVELS = 99  # their spacing is half the default asymptotic tolerance
# The way from a time to its score and back rounds. Bounds step outwards by this share, to keep a tied time inside.
OUTWARDS = 1e-12
# What every asymptotic claim about scores needs.
LARGE_AND_SMOOTH: tuple[str, ...] = ("large_calibration", "continuous_times", "smooth_model")


def even_levels(n_levels: int) -> Floats:
    """k/(n_levels + 1) for k from 1 to `n_levels`."""
    return np.arange(1, check_count("n_levels", n_levels, 1, MAX_LEVELS) + 1) / (n_levels + 1)


def check_repeats(repeats: int) -> int:
    return check_count("repeats", repeats, 2, MAX_REPEATS)


class RecalibratedCurves(Curves):
    """Curves computed on demand from `base`, whose subjects and times they keep."""

    def __init__(self, base: Curves) -> None:
        self.base, self.index, self.competing = base, base.index, base.competing

    @property
    def grid(self) -> Floats:
        return self.base.grid

    @property
    def follow_up(self) -> float:
        return self.base.follow_up

    def __len__(self) -> int:
        return len(self.base)


class MappedCurves(RecalibratedCurves):
    """g(Ŝ(t|x)), where g is linear between `knots[group]`, which rise from 0 to 1 and map to evenly spaced levels."""

    def __init__(self, base: Curves, knots: Floats, group: Ints) -> None:
        super().__init__(base)
        self.knots, self.group = knots, group

    @property
    def in_same_order(self) -> Curves:
        one_strictly_rising_map = len(self.knots) == 1 and (np.diff(self.knots) > 0).all()
        return self.base.in_same_order if one_strictly_rising_map else self

    def evaluate(self, times: Floats) -> Floats:
        mapped = level_of(self.knots, self.group, self.base.evaluate(times))
        # Knots at 1 put mass at time 0, and none before it.
        return np.where(times < 0, 1.0, mapped) if (times < 0).any() else mapped

    def invert(self, targets: Floats) -> Floats:
        if len(targets) != 1 or not len(self):
            return self.base.invert(value_at(self.knots, self.group, targets))
        # Subjects with one map share their targets, which spares a parametric base most of its work.
        starts = np.flatnonzero(np.diff(self.group, prepend=-1))
        out = np.empty((len(self), targets.shape[1]))
        shared = value_at(self.knots, self.group[starts], targets)
        for own, (start, stop) in zip(shared, pairwise([*starts.tolist(), len(self)]), strict=True):
            out[start:stop] = self.base.take(slice(start, stop)).invert(own[None])
        return out

    def take(self, rows: Ints | slice) -> "MappedCurves":
        return type(self)(self.base.take(rows), self.knots, np.ascontiguousarray(self.group[rows]))


def set_of_each(sets: int, subjects: int) -> Ints:
    """The calibration set of each subject, when the subjects of a batch come flattened."""
    return np.repeat(np.arange(sets), subjects // sets)
