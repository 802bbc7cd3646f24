"""Kaplan–Meier curves of many strata in one table: the engine of `kaplan_meier` and of the Mondrian methods."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves, check_horizon
from cpsval.core.outcomes import Outcomes
from cpsval.kernels import product_limit as kernels
from cpsval.kernels.types import Floats, Ints, Keys


@dataclass(frozen=True)
class ProductLimit:
    """The layout is that of `cpsval.kernels.product_limit`. Nothing here checks its input."""

    keys: Keys
    starts: Ints
    survival: Floats

    @classmethod
    def by_row(cls, outcomes: Outcomes, *, plus_one: bool) -> Self:
        """One stratum for a vector of outcomes, or one for each row of a matrix."""
        time = outcomes.time
        keys = kernels.pack(time.reshape(-1), outcomes.event.reshape(-1))
        keys.reshape(time.shape).sort()
        starts = np.arange(0, len(keys) + 1, time.shape[-1], dtype=np.int64)
        return cls(keys, starts, kernels.survival_steps(keys, starts, int(plus_one)))

    @classmethod
    def by_stratum(cls, outcomes: Outcomes, stratum: Ints, n_strata: int, *, plus_one: bool) -> Self:
        """Strata numbered from 0 to `n_strata` − 1. An empty one has S = 1 throughout."""
        time, event = outcomes.time.reshape(-1), outcomes.event.reshape(-1)
        keys, starts = kernels.pack_by_stratum(time, event, stratum.reshape(-1), n_strata)
        crowded = np.flatnonzero(np.diff(starts) > 1)
        # NumPy's vectorised sort beats Numba's by more than this loop costs.
        for start, stop in zip(starts[crowded].tolist(), starts[crowded + 1].tolist(), strict=True):
            keys[start:stop].sort()
        return cls(keys, starts, kernels.survival_steps(keys, starts, int(plus_one)))

    @property
    def arrays(self) -> tuple[Keys, Ints, Floats]:
        return self.keys, self.starts, self.survival

    @property
    def times(self) -> Floats:
        """The time of each key."""
        return (self.keys >> kernels.ONE).view(np.float64)

    def curves(self, stratum: Ints) -> "StratumCurves":
        return StratumCurves(self, stratum.reshape(-1))

    def conformal_steps(self, stratum: Ints, time: Floats) -> tuple[Floats, Floats]:
        """For +1 curves: the upper p-value at each time, and one minus the lower p-value."""
        before, after = kernels.conformal_steps(*self.arrays, stratum.reshape(-1), time.reshape(-1))
        return before.reshape(time.shape), after.reshape(time.shape)

    def lower_bounds(self, confidences: Floats) -> Floats:
        """For +1 curves: the conformal lower bounds, as (strata, confidences)."""
        return kernels.conformal_lower_bounds(*self.arrays, confidences)

    def first_times(self, targets: Floats) -> Floats:
        """The first time at which each curve is at most each target, as (strata, targets)."""
        return kernels.invert(*self.arrays, np.arange(len(self.starts) - 1), targets[None])


class StratumCurves(Curves):
    """Step curves that subjects share with their stratum, so that memory does not grow with subjects × times."""

    def __init__(self, table: ProductLimit, stratum: Ints) -> None:
        self.table, self.stratum = table, stratum

    @property
    def grid(self) -> Floats:
        times = self.table.times
        return np.union1d(times[self.table.keys & kernels.ONE == 0], times.max())

    @property
    def follow_up(self) -> float:
        return float(self.table.times.max())

    def __len__(self) -> int:
        return len(self.stratum)

    def evaluate(self, times: Floats) -> Floats:
        strata = len(self.table.starts) - 1
        if len(times) == 1 and strata < len(self):
            return kernels.evaluate(*self.table.arrays, np.arange(strata), times).take(self.stratum, axis=0)
        return kernels.evaluate(*self.table.arrays, self.stratum, times)

    def invert(self, targets: Floats) -> Floats:
        if len(targets) == 1:
            return self.table.first_times(targets[0]).take(self.stratum, axis=0)
        return kernels.invert(*self.table.arrays, self.stratum, targets)

    def take(self, rows: Ints | slice) -> "StratumCurves":
        return type(self)(self.table, np.ascontiguousarray(self.stratum[rows]))

    def restricted_mean(self, horizon: float) -> Floats:
        return kernels.restricted_means(*self.table.arrays, check_horizon(horizon))[self.stratum]
