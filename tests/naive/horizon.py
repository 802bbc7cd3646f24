"""The measures at a horizon, pair by pair, with a count for each row so that they can be differentiated."""

import numpy as np


class Cohort:
    def __init__(self, time, event, horizon, entry=None, competing=None, count=None):
        rows = len(time)
        self.time, self.horizon = time, horizon
        self.entry = np.full(rows, -1.0) if entry is None else entry
        self.count = np.ones(rows) if count is None else count
        self.case = event & (time <= horizon)
        self.other = np.zeros(rows, bool) if competing is None else competing & (time <= horizon)
        self.ended = self.case | self.other
        self.passed = ~self.ended & (time >= horizon) & (self.entry < horizon)
        self.weight, survival = np.zeros(rows), 1.0
        for when in np.unique(time[self.ended]):
            here, at_risk = self.ended & (time == when), self.count[self.at_risk(when)].sum()
            self.weight[here] = survival / at_risk
            survival *= 1 - self.count[here].sum() / at_risk
        self.weight[self.passed] = survival / self.count[self.passed].sum()
        self.mass = self.weight * self.count

    def at_risk(self, when):
        return (self.entry < when) & (self.time >= when)

    def concordance(self, risk, weighted):
        weight, wins, pairs = self.weight if weighted else np.ones(len(risk)), 0.0, 0.0
        for row in np.flatnonzero(self.case):
            when = self.time[row]
            later = self.at_risk(when) & ~(self.ended & (self.time == when))
            partners = self.count * (later * weight[row] + (self.other & (self.time <= when)) * weight)
            partners *= self.count[row] * weight[row]
            wins, pairs = wins + partners @ beats(risk[row], risk), pairs + partners.sum()
        return wins / pairs

    def auc(self, risk):
        pairs = np.outer(self.mass * self.case, self.mass * ~self.case)
        return (pairs * beats(risk[:, None], risk)).sum() / pairs.sum()

    def share(self, part, whole):
        return self.mass @ (part & whole) / (self.mass @ whole)

    def brier(self, risk):
        return self.mass @ (self.case - risk) ** 2

    def scaled_brier(self, risk):
        return 1 - self.brier(risk) / self.brier(self.mass @ self.case)

    def net_benefit(self, risk, threshold):
        """Without late entry."""
        count, observed, survival = self.count * (risk > threshold), 0.0, 1.0
        for when in np.unique(self.time[self.ended & (count > 0)]):
            at_risk, here = count[self.at_risk(when)].sum(), count * (self.time == when)
            observed += survival * here[self.case].sum() / at_risk
            survival *= 1 - here[self.ended].sum() / at_risk
        return count.sum() / self.count.sum() * (observed - (1 - observed) * threshold / (1 - threshold))


def doubly_robust(time, event, times, hazard, followed):
    """For events at whole `times`. `hazard` and the chance of being `followed` have a row for each subject."""
    outcome = np.empty(len(time))
    for row, (chances, seen) in enumerate(zip(hazard, followed, strict=True)):
        survival = np.cumprod(1 - chances)
        surprise = (event[row] & (time[row] == times)) - (time[row] >= times) * chances
        outcome[row] = 1 - survival[-1] + np.sum(survival[-1] / survival * surprise / seen)
    return outcome


def beats(first, second):
    return (first > second) + (first == second) / 2


def standard_error(measure, rows):
    """The infinitesimal jackknife of `measure(count)`."""
    nudges = 1e-6 * np.eye(rows)
    return np.linalg.norm([(measure(1 + nudge) - measure(1 - nudge)) / 2e-6 for nudge in nudges])
