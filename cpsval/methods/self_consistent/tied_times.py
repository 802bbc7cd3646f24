"""Event times that were recorded coarsely, such as in whole years."""

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves


def tied_times(event_times: Floats) -> Floats | None:
    """The distinct ones of these sorted times, if most events share theirs with another."""
    first = np.ones(len(event_times) + 1, np.bool_)
    np.not_equal(event_times[1:], event_times[:-1], out=first[1:-1])
    return event_times[first[:-1]] if 2 * np.count_nonzero(first[:-1] & first[1:]) < len(event_times) else None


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
