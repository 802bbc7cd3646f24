"""Weighted concordance of a score up to a horizon, with each row's influence.

An event pairs with each row that is still at risk after it, and with each that has had a competing event by then.
"""

from functools import cached_property

import numpy as np

from cpsval.core.errors import UndefinedError
from cpsval.kernels.horizon import weight_below
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.adjusted import AdjustedFollowUp
from cpsval.metrics.common.estimate import Estimate
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.ranks import Ranks, mass_below, rank, sum_by

NO_PAIRS = "Concordance is undefined: nobody outlives an event, so there are no comparable pairs."


class Pairs:
    """Arrays by row are in order of time. `weight`, by slot, is what each of a pair's two rows counts for."""

    def __init__(self, follow_up: FollowUp, score: Floats) -> None:
        self.follow_up, order = follow_up, follow_up.order
        self.ranks, self.highest = rank(score[order])
        ended, case = follow_up.ended[order], follow_up.case[order]
        self.outlived = follow_up.stop[order] - ended  # a row outlives the slots below this one
        self.cases, self.others = np.flatnonzero(case), np.flatnonzero(ended & ~case)
        self.slots, self.other_slots = self.outlived[self.cases], self.outlived[self.others]
        self.counts = follow_up.weighted(np.ones(len(order)))[order]
        self.first = None if follow_up.first is None else follow_up.first[order]

    def share(self, weight: Floats) -> float:
        wins, pairs = self._of_cases(weight)
        return float(wins.sum() / pairs.sum())

    def harrell(self) -> Estimate:
        value, as_case, as_at_risk, as_other = self._surplus(np.ones(len(self.follow_up.ending)))
        return Estimate(value, self._by_row(as_case, as_at_risk, as_other))

    def uno(self) -> Estimate:
        if isinstance(self.follow_up, AdjustedFollowUp):
            return self._uno_by_cell(self.follow_up)
        slots = len(self.follow_up.ending)
        weight = self.follow_up.slot_mass
        value, as_case, as_at_risk, as_other = self._surplus(weight)
        # A slot's weight stands twice in a pair with a row at risk, and once in a pair with a competing event.
        own = weight[self.slots] * self.counts[self.cases]
        against_others = own * (self._other_wins(weight) - value * self._other_pairs(weight))
        against_others /= own @ self._pairs(weight)
        by_slot = sum_by(self.slots, 2 * as_case - against_others, slots)
        by_slot += sum_by(self.other_slots, as_other, slots)
        direct = self._by_row(as_case, as_at_risk, as_other)
        return Estimate(value, direct + self.follow_up.influence_through_slots(by_slot))

    def _uno_by_cell(self, follow_up: AdjustedFollowUp) -> Estimate:
        """Each cell's events pair with all who have not had the event by its end, and half with its other events."""
        ranks = np.empty_like(self.ranks)
        ranks[follow_up.order] = self.ranks
        cases = follow_up.cases_by_cell
        halves = follow_up.models.untied[: len(cases), None] / 2
        partners = follow_up.mass - cases.cumsum(axis=0) + halves * cases
        case_totals = cases.sum(axis=1, keepdims=True)
        partner_totals = partners.sum(axis=1, keepdims=True)
        total = float(np.vdot(case_totals, partner_totals))
        if total <= 0:
            raise UndefinedError(NO_PAIRS)
        by_case = np.array([mass_below(ranks, row) for row in partners])
        value = float(np.vdot(by_case, cases)) / total
        by_partner = (1 - value) * case_totals - np.array([mass_below(ranks, row) for row in cases])
        by_case += halves * by_partner - by_partner[::-1].cumsum(axis=0)[::-1] - value * partner_totals
        return Estimate(value, follow_up.influence_through_cells(by_case, by_partner.sum(axis=0)) / total)

    @cached_property
    def _by_entry(self) -> Ints:
        assert self.first is not None
        return np.argsort(self.first)

    @cached_property
    def _wins_at_risk(self) -> Floats:
        own = self.ranks[self.cases]
        wins = self._below(self.outlived, self.ranks, self.counts, self.slots, own)
        if self.first is not None:
            rows = self._by_entry
            wins -= self._below(self.first[rows], self.ranks[rows], self.counts[rows], self.slots, own)
        return wins

    def _other_wins(self, weight: Floats) -> Floats | float:
        if not len(self.others):
            return 0.0
        others, slots = self.others[::-1], self.other_slots[::-1]
        own = self.ranks[self.cases[::-1]]
        weights = weight[slots] * self.counts[others]
        return self._below(-slots, self.ranks[others], weights, -self.slots[::-1] - 1, own)[::-1]

    def _other_pairs(self, weight: Floats) -> Floats | float:
        if not len(self.others):
            return 0.0
        return (weight * sum_by(self.other_slots, self.counts[self.others], len(weight))).cumsum()[self.slots]

    def _pairs(self, weight: Floats) -> Floats:
        return (weight * (self.follow_up.at_risk - self.follow_up.ending))[self.slots] + self._other_pairs(weight)

    def _of_cases(self, weight: Floats) -> tuple[Floats, Floats]:
        """For each event, the weight of its concordant pairs and of all its pairs."""
        own = weight[self.slots]
        counted = own * self.counts[self.cases]
        pairs = counted * self._pairs(weight)
        if not pairs.any():
            raise UndefinedError(NO_PAIRS)
        return counted * (own * self._wins_at_risk + self._other_wins(weight)), pairs

    def _surplus(self, weight: Floats) -> tuple[float, Floats, Floats, Floats]:
        """The concordance, and the derivative of it by each row's log count: as an event, at risk, and as competing."""
        wins, pairs = self._of_cases(weight)
        total = pairs.sum()
        flipped = self.highest - self.ranks
        once = weight[self.slots] * self.counts[self.cases]
        twice = weight[self.slots] * once
        value = float(wins.sum() / total)

        def from_slot(slots: Ints, rows: Ints | slice, weights: Floats) -> Floats:
            later = np.append(sum_by(self.slots, weights, len(weight))[::-1].cumsum()[::-1], 0.0)
            higher = self._below(self.slots, flipped[self.cases], weights, slots - 1, flipped[rows])
            return (higher - value * later[slots]) / total

        as_at_risk = -from_slot(self.outlived, slice(None), twice)
        if self.first is None:
            by_rank = sum_by(flipped[self.cases], twice, self.highest + 1)
            as_at_risk += (by_rank.cumsum() - by_rank / 2 - value * by_rank.sum())[flipped] / total
        else:
            as_at_risk[self._by_entry] += from_slot(self.first[self._by_entry], self._by_entry, twice)
        as_other = weight[self.other_slots] * self.counts[self.others] * from_slot(self.other_slots, self.others, once)
        return value, (wins - value * pairs) / total, as_at_risk * self.counts, as_other

    def _by_row(self, as_case: Floats, as_at_risk: Floats, as_other: Floats) -> Floats:
        order, influence = self.follow_up.order, np.empty(len(self.ranks))
        influence[order] = as_at_risk
        influence[order[self.cases]] += as_case
        influence[order[self.others]] += as_other
        return influence

    def _below(self, keys: Ints, ranks: Ranks, weights: Floats, cutoffs: Ints, own: Ranks) -> Floats:
        return weight_below(keys, ranks, weights, cutoffs, own, max(1, self.highest.bit_length()))
