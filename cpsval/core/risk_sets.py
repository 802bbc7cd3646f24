"""Who is at risk when, in many strata at once, and the curves that restart at each subject's age."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cpsval.core.curves.base import ConditionalCurves, Curves, check_horizon
from cpsval.kernels import restarts
from cpsval.kernels.risk_sets import Counts, count_risk_sets, fill_curves
from cpsval.kernels.types import Floats, Ints, Keys

_NO_KEYS = np.empty(0, np.uint64)


@dataclass(frozen=True)
class RiskSets:
    """The layout is that of `cpsval.kernels.risk_sets`. Nothing here checks its input."""

    moments: Keys
    starts: Ints
    counts: Counts
    plus_one: bool
    late: bool
    competing: bool

    @classmethod
    def count(
        cls,
        exits: Keys,
        starts: Ints,
        plus_one: bool,
        entries: Keys | None = None,
        others: tuple[Keys, Ints] | None = None,
    ) -> Self:
        """From keys that are sorted within strata. `others` holds the competing events, with starts of their own."""
        late, strata = entries is not None, len(starts) - 1
        moments = np.empty(len(exits) * (2 if late else 1), np.uint64)
        counts = np.empty((len(moments) + strata, 3), np.int32)
        apart = others or (_NO_KEYS, np.zeros_like(starts))
        starts = count_risk_sets(exits, _NO_KEYS if entries is None else entries, starts, *apart, moments, counts)
        return cls(moments[: starts[-1]], starts, counts[: starts[-1] + strata], plus_one, late, others is not None)

    def curves_from_start(self) -> tuple[Floats, Floats]:
        """The chances of being free of all causes, and of not having had the event, through each span."""
        spared = np.empty(len(self.counts))
        event_free = np.empty(len(self.counts)) if self.competing else spared
        fill_curves(self.starts, self.counts, int(self.plus_one), event_free, spared)
        return event_free, spared

    @cached_property
    def arrays(self) -> tuple[Keys, Ints, Floats]:
        return self.moments, self.starts, restarts.build_tree(self.counts, int(self.plus_one))

    def ages(self, stratum: Ints, survived: Floats | None) -> Floats:
        """Flat, as the kernels take them. Late entry hides events at time 0, so there all start just after it."""
        return np.full(stratum.size, 0.0 if self.late else -1.0) if survived is None else survived.reshape(-1)

    def conformal_steps(self, stratum: Ints, time: Floats, survived: Floats | None) -> tuple[Floats, Floats]:
        age = self.ages(stratum, survived)
        before, after = restarts.conformal_steps(*self.arrays, self.counts, stratum, age, time)
        if self.competing:
            # A time of ∞ stands for another cause at an unknown time, so it gets the most cautious value in each tail.
            before = np.maximum(before, restarts.other_cause_peaks(*self.arrays, stratum, age))
            after[np.isinf(time)] = 0.0
        return before, after

    def lower_bounds(self, stratum: Ints, confidences: Floats, survived: Floats | None) -> Floats:
        age = self.ages(stratum, survived)
        return restarts.conformal_lower_bounds(*self.arrays, self.counts, stratum, age, confidences)

    def upper_bounds(self, stratum: Ints, confidences: Floats, survived: Floats | None) -> Floats:
        """Where few are at risk, another cause could take much of the mass unseen. Then no time is late enough."""
        age, levels = self.ages(stratum, survived), 1.0 - confidences[None]
        bounds = restarts.invert(*self.arrays, stratum, age, levels)
        if self.competing:
            bounds[restarts.other_cause_peaks(*self.arrays, stratum, age)[:, None] > levels + restarts.SLACK] = np.inf
        return bounds


class RestartedCurves(ConditionalCurves):
    """Each stratum's product, started afresh at each subject's `survived`. Bounds from +1 products are conformal."""

    def __init__(self, base: Curves, sets: RiskSets, stratum: Ints, survived: Floats) -> None:
        super().__init__(base, survived)
        self.sets, self.stratum = sets, stratum

    def evaluate(self, times: Floats) -> Floats:
        return restarts.evaluate(*self.sets.arrays, self.stratum, self.survived, times)

    def invert(self, targets: Floats) -> Floats:
        return restarts.invert(*self.sets.arrays, self.stratum, self.survived, targets)

    def lower_bounds(self, confidences: Floats) -> Floats:
        if self.sets.plus_one:
            return self.sets.lower_bounds(self.stratum, confidences, self.survived)
        return super().lower_bounds(confidences)

    def upper_bounds(self, confidences: Floats) -> Floats:
        if self.sets.plus_one:
            return self.sets.upper_bounds(self.stratum, confidences, self.survived)
        return super().upper_bounds(confidences)

    def restricted_mean(self, horizon: float) -> Floats:
        end = check_horizon(horizon)
        self.refuse_unknown(np.array([end]))
        return restarts.restricted_means(*self.sets.arrays, self.stratum, self.survived, end)

    def take(self, rows: Ints | slice) -> "RestartedCurves":
        stratum, survived = np.ascontiguousarray(self.stratum[rows]), np.ascontiguousarray(self.survived[rows])
        return RestartedCurves(self.base.take(rows), self.sets, stratum, survived)
