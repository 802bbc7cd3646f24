"""The Cox model of the outcome on a prediction, up to the horizon. With competing events it is Fine and Gray's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cpsval.core.errors import UndefinedError
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.follow_up import FollowUp, sums_from
from cpsval.metrics.common.ranks import sum_by

_MOST_STEPS = 40
_SETTLED = 3e-4  # a step in log hazard. The error that it leaves is about its square


class EventRiskSets:
    """Sums over the risk set of each event, and their transpose. Ties follow Efron's rule.

    A row stays in the risk sets after a competing event, with a weight that falls as its chance of being seen does.
    """

    def __init__(self, follow_up: FollowUp) -> None:
        self.follow_up, self._size = follow_up, len(follow_up.ending)
        self.cases = follow_up.order[follow_up.case[follow_up.order]]
        self.slots = follow_up.stop[self.cases] - 1
        self._tied = np.bincount(self.slots, minlength=self._size)
        earlier = np.arange(len(self.cases)) - (self._tied.cumsum() - self._tied)[self.slots]
        self._left = earlier / self._tied[self.slots]
        self._any_ties = bool(earlier.any())
        self._others = np.flatnonzero(follow_up.ended & ~follow_up.case)
        self._other_slots = follow_up.stop[self._others] - 1

    def of_events(self, values: Floats) -> Floats:
        sums = self.follow_up.sum_over_risk_sets(values)
        if len(self._others):
            mass = self.follow_up.slot_mass
            sums[1:] += (self._by_slot(values[self._others], self._other_slots) * mass).cumsum()[:-1] / mass[1:]
        if not self._any_ties:
            return sums[self.slots]
        return sums[self.slots] - self._left * self._by_slot(values[self.cases], self.slots)[self.slots]

    def of_rows(self, values: Floats) -> Floats:
        by_slot = self._by_slot(values, self.slots)
        sums = self.follow_up.sum_while_at_risk(by_slot)
        if len(self._others):
            mass = self.follow_up.slot_mass
            sums[self._others] += mass[self._other_slots] * sums_from(by_slot / mass)[self._other_slots + 1]
        if self._any_ties:
            sums[self.cases] -= self._by_slot(values * self._left, self.slots)[self.slots]
        return sums

    def mean_over_ties(self, values: Floats) -> Floats:
        return self._by_slot(values, self.slots)[self.slots] / self._tied[self.slots]

    def _by_slot(self, values: Floats, slots: Ints) -> Floats:
        return sum_by(slots, values, self._size)


@dataclass(frozen=True, eq=False)
class Recalibration:
    """The model at some coefficients. `terms` has a row for each term, centred."""

    sets: EventRiskSets
    terms: Floats
    coefficients: Floats

    @classmethod
    def fit(cls, sets: EventRiskSets, terms: Floats, start: Floats) -> "Recalibration":
        """Newton's method. A step that does not gain is halved."""
        with np.errstate(all="ignore"):
            here, shrink = cls(sets, terms, start), 1.0
            if here._likelihood < -len(sets.cases) * np.log(len(sets.follow_up)):  # worse than any with no effect
                here = cls(sets, terms, 0 * start)
            for _ in range(_MOST_STEPS):
                if not np.isfinite(here.information).all() or np.linalg.eigvalsh(here.information)[0] < 1e-4:
                    break
                step = np.linalg.solve(here.information, here._gradient)
                if step @ here._gradient < _SETTLED**2 * len(sets.cases):
                    return cls(sets, terms, here.coefficients + step)
                there = cls(sets, terms, here.coefficients + shrink * step)
                here, shrink = (there, 1.0) if there._likelihood >= here._likelihood else (here, shrink / 2)
        raise UndefinedError(
            "The recalibration model has no finite fit: the events are too few, or the predictions sort them perfectly."
        )

    @property
    def parameters(self) -> Floats:
        """The log cumulative hazard by the horizon where all terms are 0, then the coefficients."""
        return np.append(np.log(self._jumps.sum()), self.coefficients)

    @cached_property
    def information(self) -> Floats:
        return (self.terms * self._expected) @ self.terms.T - self._means @ self._means.T

    @cached_property
    def influence(self) -> Floats:
        """On `parameters`: a row for each, and a column for each subject."""
        sets, jumps, scores = self.sets, self._jumps, -self.terms * self._expected
        for term, means, score in zip(self.terms, self._means, scores, strict=True):
            score += self._relative * sets.of_rows(means * jumps)
            score[sets.cases] += term[sets.cases] - sets.mean_over_ties(means)
        on_coefficients = np.linalg.inv(self.information) @ scores
        on_hazard = -self._relative * sets.of_rows(jumps**2) - (self._means @ jumps) @ on_coefficients
        on_hazard[sets.cases] += sets.mean_over_ties(jumps)
        return np.vstack([on_hazard / jumps.sum(), on_coefficients])

    @cached_property
    def _relative(self) -> Floats:
        return np.exp(self.coefficients @ self.terms)

    @cached_property
    def _jumps(self) -> Floats:
        return 1.0 / self.sets.of_events(self._relative)

    @cached_property
    def _likelihood(self) -> float:
        value = float(np.log(self._relative[self.sets.cases] * self._jumps).sum())
        return value if np.isfinite(value) else -np.inf

    @cached_property
    def _means(self) -> Floats:
        return np.array([self.sets.of_events(self._relative * term) * self._jumps for term in self.terms])

    @cached_property
    def _expected(self) -> Floats:
        return self._relative * self.sets.of_rows(self._jumps)

    @cached_property
    def _gradient(self) -> Floats:
        return self.terms @ (self.sets.follow_up.case - self._expected)
