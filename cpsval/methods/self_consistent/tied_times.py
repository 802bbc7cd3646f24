"""Event times that were recorded coarsely, such as in whole years."""

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves

_GOLDEN = (5**0.5 - 1) / 2


def tied_times(time: Floats, event: Bools) -> Floats | None:
    """The distinct event times, if most events share theirs with another."""
    distinct, counts = np.unique(time[event], return_counts=True)
    return distinct if 2 * np.count_nonzero(counts == 1) < counts.sum() else None


class SteppedCurves(RecalibratedCurves):
    """`base`, but up to the last of `times` it falls only at those times."""

    def __init__(self, base: Curves, times: Floats) -> None:
        super().__init__(base)
        self.times = times

    @property
    def grid(self) -> Floats:
        return np.union1d(self.base.grid, self.times)

    def evaluate(self, times: Floats) -> Floats:
        latest = np.append(-1.0, self.times)[np.searchsorted(self.times, times, "right")]
        return self.base.evaluate(np.where(times < self.times[-1], latest, times))

    def invert(self, targets: Floats) -> Floats:
        times = self.base.invert(targets)
        # Rounding can put a time just past the step that it belongs to.
        following = np.searchsorted(self.times, times * (1.0 - 1e-12))
        return np.where((following < len(self.times)) & (targets < 1), self.times.take(following, mode="clip"), times)

    def take(self, rows: Ints | slice) -> "SteppedCurves":
        return type(self)(self.base.take(rows), self.times)


def spread_over_steps(after: Floats, before: Floats, tiebreak: Floats) -> Floats:
    """Scores spread evenly in probability over each event's step, whatever the order of the rows."""
    share = np.empty(len(after))
    share[np.lexsort((tiebreak, after, before))] = (0.5 + _GOLDEN * np.arange(len(after))) % 1.0
    return before - np.log1p(share * np.expm1(before - after))
