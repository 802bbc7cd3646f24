"""The risk sets of a Cox model, and the baseline hazard that best fits any given risks.

A slot is a time at which events may happen. A row is at risk in the slots from `first` up to but not including `stop`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.horizon import sum_before, sum_past
from cpsval.kernels.types import Bools, Floats, Ints

_MOST_ROUNDS = 60


@dataclass(frozen=True, eq=False)
class CoxRiskSets:
    slots: int
    first: Ints | None  # None if all are at risk from slot 0
    stop: Ints
    case: Bools  # has the event, in its last slot
    weights: Floats | None = None
    # Fine and Gray's model: these rows stay at risk after they end, with a weight that falls as G does, by slot.
    staying: tuple[Ints, Floats] | None = None
    grouped: bool = True  # False for Breslow's rule for ties, as other libraries' baselines use
    times: Floats | None = None

    @classmethod
    def of(cls, outcomes: Outcomes, *, grouped: bool = True) -> Self:
        """With a slot for each distinct time of the event."""
        times = np.unique(outcomes.time[outcomes.event])
        stop = np.searchsorted(times, outcomes.time, "right")
        first = None if outcomes.entry is None else np.minimum(np.searchsorted(times, outcomes.entry, "right"), stop)
        case = outcomes.event if first is None else outcomes.event & (first < stop)
        return cls(len(times), first, stop, case, outcomes.weights, grouped=grouped, times=times)

    def __len__(self) -> int:
        return len(self.stop)

    @cached_property
    def cases(self) -> Ints:
        return np.flatnonzero(self.case)

    @cached_property
    def case_slots(self) -> Ints:
        return self.stop[self.cases] - 1

    @cached_property
    def case_weights(self) -> Floats:
        return np.ones(len(self.cases)) if self.weights is None else self.weights[self.cases]

    @cached_property
    def total_weight(self) -> float:
        return len(self) if self.weights is None else float(self.weights.sum())

    @cached_property
    def events(self) -> Floats:
        """Their weight in each slot."""
        return self.by_slot(self.case_slots, self.case_weights)

    @cached_property
    def ties(self) -> tuple[Ints, Floats]:
        """The places among `cases` of the grouped events, and how much of each also counts as a survivor.

        Where everyone at risk fails, the hazard would be infinite. Half a row is taken to survive there.
        """
        counts = np.bincount(self.case_slots, minlength=self.slots)
        if not self.grouped or counts.max(initial=0) < 2:
            return np.empty(0, np.int64), np.empty(0)
        tied = np.flatnonzero(counts[self.case_slots] > 1)
        nobody_left = self.over_risk_sets(np.ones(len(self))) == counts
        return tied, (nobody_left / np.maximum(2 * counts, 1))[self.case_slots[tied]]

    @cached_property
    def exposed(self) -> "CoxRiskSets":
        """With each grouped event out of its own slot, where its risk may be too large to add and take away again."""
        if not len(self.ties[0]):
            return self
        stop = self.stop.copy()
        stop[self.cases[self.ties[0]]] -= 1
        return replace(self, stop=stop)

    def baseline(self, risk: Floats) -> "Baseline":
        return Baseline(self, risk)

    def over_risk_sets(self, values: Floats) -> Floats:
        """For each slot, the sum over the rows at risk."""
        sums = sum_past(self.stop, values, self.slots)
        if self.first is not None:
            sums -= sum_past(self.first, values, self.slots)
        if self.staying is not None:
            rows, seen = self.staying
            left = self.stop[rows] - 1
            sums[1:] += seen[1:] * self.by_slot(left, values[rows] / seen[left]).cumsum()[:-1]
        return sums

    def while_at_risk(self, by_slot: Floats) -> Floats:
        """For each row, the sum over the slots in which it is at risk."""
        sums = sum_before(self.stop, by_slot)
        if self.first is not None:
            sums -= sum_before(self.first, by_slot)
        if self.staying is not None:
            rows, seen = self.staying
            later = np.append((by_slot * seen)[::-1].cumsum()[::-1], 0.0)
            sums[rows] += later[self.stop[rows]] / seen[self.stop[rows] - 1]
        return sums

    def by_slot(self, slots: Ints, values: Floats) -> Floats:
        return np.asarray(np.bincount(slots, values, self.slots), np.float64)


class Baseline:
    """The hazard of each slot for a row of risk 1, and the derivatives of the likelihood by each row's log risk.

    With u = risk × step, a row adds −u to the log likelihood in each slot in which it is at risk. An event adds log u
    to that. One that is grouped with others has log(1 − exp(−u)) instead of both.
    """

    def __init__(self, sets: CoxRiskSets, risk: Floats) -> None:
        self.sets = sets
        self._weighted_risk = risk if sets.weights is None else risk * sets.weights
        self._case_risk = risk[sets.cases]
        # With late entry the sum is a difference, which rounding must not take below the events' own share.
        failing = sets.by_slot(sets.case_slots, self._weighted_risk[sets.cases])
        at_risk = sets.exposed.over_risk_sets(self._weighted_risk)
        self._at_risk = np.maximum(at_risk, failing)
        self.steps = np.divide(sets.events, self._at_risk, out=np.zeros(sets.slots), where=sets.events > 0)
        # The first and second derivatives of each event's term by log u, times the event's weight.
        self._slopes = sets.case_weights
        self._bends: Floats | None = None
        self._grouped_terms = 0.0
        if len(sets.ties[0]):
            self._group_ties(np.maximum(at_risk, 0.0))

    def _group_ties(self, survivors: Floats) -> None:
        """Newton's method on 1 / step, from above. Each slot's equation is convex in it, and nearly a line."""
        sets = self.sets
        tied, surviving = sets.ties
        slots, place = np.unique(sets.case_slots[tied], return_inverse=True)
        weights = sets.case_weights[tied]
        risk = self._case_risk[tied]
        self._at_risk[slots] = survivors[slots]
        target = survivors[slots] + np.bincount(place, weights * surviving * risk)
        inverse = (target + np.bincount(place, weights * risk) / 2) / sets.events[slots]
        np.minimum.at(inverse, place, target[place] / weights + risk / 2)
        for _ in range(_MOST_ROUNDS):
            u = risk / inverse[place]
            chance = -np.expm1(-u)
            slope = u * np.exp(-u) / chance
            excess = inverse * np.bincount(place, weights * slope) - target
            if not (np.abs(excess) > 1e-11 * target).any():
                break
            inverse -= excess / np.bincount(place, weights * slope * (slope + u))
        self.steps[slots] = 1 / inverse
        self._grouped_terms = float(weights @ (np.log(chance / u) - surviving * u))
        self._slopes = sets.case_weights.copy()
        self._slopes[tied] = weights * (slope - surviving * u)
        self._bends = np.zeros(len(sets.cases))
        self._bends[tied] = weights * (slope * (1 - u - slope) - surviving * u)

    def hazard_at(self, times: Floats) -> Floats:
        """The cumulative hazard."""
        assert self.sets.times is not None
        return sum_before(np.searchsorted(self.sets.times, times, "right"), self.steps)

    def log_likelihood(self) -> float:
        sets = self.sets
        events = sets.case_weights @ (1 + np.log(self._case_risk * self.steps[sets.case_slots]))
        return float(events + self._grouped_terms - self.steps @ self._at_risk)

    @cached_property
    def expected_events(self) -> Floats:
        """Each row's cumulative hazard while at risk, times its weight."""
        return self._weighted_risk * self.sets.exposed.while_at_risk(self.steps)

    @cached_property
    def residuals(self) -> Floats:
        """The derivative by each row's log risk: its event less what was expected of it."""
        residuals = -self.expected_events
        residuals[self.sets.cases] += self._slopes
        return residuals

    def residuals_times(self, by_slot: Floats) -> Floats:
        """As `residuals`, with each slot's part multiplied by a number."""
        residuals = -self._weighted_risk * self.sets.exposed.while_at_risk(self.steps * by_slot)
        residuals[self.sets.cases] += self._slopes * by_slot[self.sets.case_slots]
        return residuals

    @cached_property
    def curvature(self) -> tuple[Floats, Floats]:
        """Minus the second derivative by each row's log risk, and by each slot's log step."""
        if self._bends is None:
            return self.expected_events, self.sets.events
        by_row = self.expected_events.copy()
        by_row[self.sets.cases] -= self._bends
        return by_row, self.steps * self._at_risk - self.sets.by_slot(self.sets.case_slots, self._bends)

    def per_curvature(self, by_slot: Floats) -> Floats:
        curvature = self.curvature[1]
        return np.divide(by_slot, curvature, out=np.zeros(len(by_slot)), where=curvature > 0)

    def means(self, values: Floats) -> Floats:
        """The mean of `values` in each slot's risk set, with rows weighted by their curvature there."""
        sums = self.steps * self.sets.exposed.over_risk_sets(self._weighted_risk * values)
        if self._bends is not None:
            sums -= self.sets.by_slot(self.sets.case_slots, self._bends * values[self.sets.cases])
        return self.per_curvature(sums)
