"""Kaplan–Meier curves of many strata in one table: the engine of `kaplan_meier` and of the Mondrian methods."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import numpy as np

from cpsval.core.cautious_ranks import CautiousRanks
from cpsval.core.curves.base import Curves, check_horizon
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Tail
from cpsval.core.risk_sets import RestartedCurves, RiskSets
from cpsval.kernels import product_limit as kernels
from cpsval.kernels.risk_sets import pack_events
from cpsval.kernels.types import Bools, Floats, Ints, Keys


@dataclass(frozen=True)
class ProductLimit:
    """The layout is that of `cpsval.kernels.product_limit`. Nothing here checks its input.

    With late entry or competing events, `keys` are the moments of `counted` and not rows, and with competing events
    `survival` is one minus the cumulative incidence. A row that leaves no later than it enters is left out.
    With inspections the curves are those of the midpoints, and p-values and conformal bounds come from `inspected`.
    """

    keys: Keys
    starts: Ints
    survival: Floats
    plus_one: bool
    counted: RiskSets | None = None
    inspected: CautiousRanks | None = None

    @classmethod
    def by_row(cls, outcomes: Outcomes, *, plus_one: bool) -> Self:
        """One stratum for a vector of outcomes, or one for each row of a matrix."""
        if outcomes.last_ok is not None:
            sets, rows = outcomes.time.reshape(-1, outcomes.time.shape[-1]).shape
            return cls.by_stratum(outcomes, np.arange(sets).repeat(rows), sets, plus_one=plus_one)
        return cls._of(outcomes, _sorted_by_row, plus_one)

    @classmethod
    def by_stratum(cls, outcomes: Outcomes, stratum: Ints, n_strata: int, *, plus_one: bool) -> Self:
        """Strata numbered from 0 to `n_strata` − 1. An empty one has S = 1 throughout."""
        sort = partial(_sorted_by_stratum, stratum, n_strata)
        table = cls._of(outcomes.at_midpoints(), sort, plus_one)
        if outcomes.last_ok is None:
            return table
        rows = Outcomes(outcomes.time.flatten(), outcomes.event.flatten(), last_ok=outcomes.last_ok.flatten())
        return replace(table, inspected=CautiousRanks(*sort(rows.time, rows.event), (stratum.reshape(-1), rows)))

    @classmethod
    def _of(cls, outcomes: Outcomes, sort: Callable[..., tuple[Keys, Ints]], plus_one: bool) -> Self:
        if outcomes.entry is None and outcomes.competing is None:
            keys, starts = sort(outcomes.time, outcomes.event)
            return cls(keys, starts, kernels.survival_steps(keys, starts, int(plus_one)), plus_one)
        time, ended, entry, competing = outcomes.time, outcomes.ended, outcomes.entry, outcomes.competing
        if entry is not None and not (seen := entry < time).all():
            entry, ended, competing = (
                np.minimum(entry, time),
                ended & seen,
                None if competing is None else competing & seen,
            )
        entries = None if entry is None else sort(entry, ended)[0]
        others = None if competing is None else sort(time, ended, competing)
        sets = RiskSets.count(*sort(time, ended), plus_one, entries, others)
        return cls(sets.moments, sets.starts, sets.curves_from_start()[1], plus_one, sets)

    @cached_property
    def risk_sets(self) -> RiskSets:
        return self.counted or RiskSets.count(self.keys, self.starts, self.plus_one)

    @property
    def competing(self) -> bool:
        return self.counted is not None and self.counted.competing

    @property
    def strata(self) -> Ints:
        return np.arange(len(self.starts) - 1)

    @property
    def arrays(self) -> tuple[Keys, Ints, Floats]:
        return self.keys, self.starts, self.survival

    @property
    def times(self) -> Floats:
        """The time of each key."""
        return (self.keys >> kernels.ONE).view(np.float64)

    def curves(self, stratum: Ints) -> "StratumCurves":
        return StratumCurves(self, stratum.reshape(-1))

    def conformal_steps(self, stratum: Ints, time: Floats, survived: Floats | None = None) -> tuple[Floats, Floats]:
        """For +1 curves: the upper p-value at each time, and one minus the lower p-value."""
        if survived is None and self.counted is None:
            before, after = kernels.conformal_steps(*self.arrays, stratum.reshape(-1), time.reshape(-1))
        else:
            before, after = self.risk_sets.conformal_steps(stratum.reshape(-1), time.reshape(-1), survived)
        return before.reshape(time.shape), after.reshape(time.shape)

    def p_values(
        self,
        stratum: Ints,
        time: Floats,
        tail: Tail,
        rng: np.random.Generator | None = None,
        survived: Floats | None = None,
        dependence: float = 1.0,
    ) -> Floats:
        """For +1 curves: the p-value of each time in its stratum, smoothed if `rng` is given."""
        ranks = self.cautious(dependence, survived)
        if ranks is None:
            return p_value_of_step(*self.conformal_steps(stratum, time, survived), tail, rng)
        if rng is not None:
            raise InputError("With last_ok or dependence above 1, no smoothing makes p-values uniform. Leave it out.")
        return ranks.p_values(stratum.reshape(-1), time.reshape(-1), tail, dependence).reshape(time.shape)

    def cautious(self, dependence: float, survived: Floats | None = None) -> CautiousRanks | None:
        """The ranks that take the curves' place, if inspections or dependence call for them."""
        if dependence == 1 and self.inspected is None:
            return None
        if self.counted or survived is not None:
            raise InputError(
                f"{'last_ok' if self.inspected else 'dependence above 1'} cannot go with entry, competing or survived: "
                "it gives bounds from time 0, for one kind of event. Leave one of them out."
            )
        return self.inspected or CautiousRanks(self.keys, self.starts)

    def lower_bounds(self, confidences: Floats, dependence: float = 1.0) -> Floats:
        """For +1 curves: the conformal lower bounds, as (strata, confidences)."""
        if ranks := self.cautious(dependence):
            return ranks.lower_bounds(confidences, dependence)
        if self.counted:
            return self.counted.lower_bounds(self.strata, confidences, None)
        return kernels.conformal_lower_bounds(*self.arrays, confidences)

    def upper_bounds(self, confidences: Floats, dependence: float = 1.0) -> Floats:
        """As (strata, confidences). They are conformal for +1 curves."""
        if ranks := self.cautious(dependence):
            return ranks.upper_bounds(confidences, dependence)
        if self.counted and self.plus_one:
            return self.counted.upper_bounds(self.strata, confidences, None)
        return self.first_times(1.0 - confidences)

    def first_times(self, targets: Floats) -> Floats:
        """The first time at which each curve is at most each target, as (strata, targets)."""
        return kernels.invert(*self.arrays, self.strata, targets[None])


def p_value_of_step(before: Floats, after: Floats, tail: Tail, rng: np.random.Generator | None) -> Floats:
    """From P(T ≥ t) and P(T > t). With `rng`, both are one uniform draw from between them."""
    if rng is not None:
        before = after = before - rng.random(before.shape) * (before - after)
    return before if tail == "upper" else 1.0 - after


def _sorted_by_row(time: Floats, event: Bools, only: Bools | None = None) -> tuple[Keys, Ints]:
    """Sorted keys, and where each stratum starts. `only` picks some of the events, and leaves all other rows out."""
    if only is None:
        keys = kernels.pack(time.reshape(-1), event.reshape(-1))
        keys.reshape(time.shape).sort()
        return keys, np.arange(0, len(keys) + 1, time.shape[-1], dtype=np.int64)
    return _sort_within(*pack_events(time.reshape(-1, time.shape[-1]), only.reshape(-1, time.shape[-1])))


def _sorted_by_stratum(
    stratum: Ints, n_strata: int, time: Floats, event: Bools, only: Bools | None = None
) -> tuple[Keys, Ints]:
    kept = slice(None) if only is None else np.flatnonzero(only)
    flat = time.reshape(-1)[kept], event.reshape(-1)[kept], stratum.reshape(-1)[kept]
    keys, starts = kernels.pack_by_stratum(*flat, n_strata)
    sets = len(time) if time.ndim == 2 else 1
    if sets > 1 and n_strata % sets == 0:
        sizes = np.diff(starts).reshape(sets, -1)
        if (sizes == sizes[0]).all():  # as with equal-depth bins of an untied score: one call sorts a bin of every set
            for start, stop in pairwise(starts[: sizes.shape[1] + 1].tolist()):
                keys.reshape(sets, -1)[:, start:stop].sort()
            return keys, starts
    return _sort_within(keys, starts)


def _sort_within(keys: Keys, starts: Ints) -> tuple[Keys, Ints]:
    if len(starts) == 2:
        keys.sort()
        return keys, starts
    crowded = np.flatnonzero(starts[1:] - starts[:-1] > 1)
    # NumPy's vectorised sort beats Numba's by more than this loop costs.
    for start, stop in zip(starts[crowded].tolist(), starts[crowded + 1].tolist(), strict=True):
        keys[start:stop].sort()
    return keys, starts


class StratumCurves(Curves):
    """Step curves that subjects share with their stratum, so that memory does not grow with subjects × times."""

    def __init__(self, table: ProductLimit, stratum: Ints) -> None:
        self.table, self.stratum = table, stratum
        self.competing = table.competing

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

    def lower_bounds(self, confidences: Floats) -> Floats:
        starts = self.table.starts
        ends = np.where(starts[1:] > starts[:-1], self.table.times[starts[1:] - 1], 0.0)
        return np.minimum(self.table.first_times(confidences), ends[:, None]).take(self.stratum, axis=0)

    def upper_bounds(self, confidences: Floats) -> Floats:
        return self.table.upper_bounds(confidences).take(self.stratum, axis=0)

    def restart(self, survived: Floats) -> Curves:
        return RestartedCurves(self, self.table.risk_sets, self.stratum, survived)

    def take(self, rows: Ints | slice) -> "StratumCurves":
        return type(self)(self.table, np.ascontiguousarray(self.stratum[rows]))

    def restricted_mean(self, horizon: float) -> Floats:
        return kernels.restricted_means(*self.table.arrays, check_horizon(horizon))[self.stratum]
