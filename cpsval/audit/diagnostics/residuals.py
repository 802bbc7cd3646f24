"""Observed minus predicted events, for each row and each step between judged times.

Let V(u) be a subject's predicted chance of getting from u to the end of the step without the event. It is a martingale
if the curve is right. A row's residual adds up V's falls while the row is observed, each weighted by one over the
chance of being observed then. Without censoring that is the event's indicator minus its predicted chance, whatever the
curve does inside the step. With censoring its mean is 0 if the predictions at the judged times are right, and either
the curve between them or the weights are. Tied times need no special care.

This is the doubly robust outcome less its prediction, with the audited curve itself as the working model. A
cumulative incidence says nothing of the competing cause, so it cannot serve as one. Where the covariates tell who is
observed, competing events therefore take the outcomes of the measures, in `AdjustedResiduals`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import chdtri, fdtrc, stdtr, stdtrit

from cpsval.audit.crossfit import Predicted
from cpsval.audit.diagnostics.censoring import score_test
from cpsval.audit.results import FEW_GROUPS, Counts
from cpsval.audit.times import at_risk
from cpsval.core.curves.base import Curves
from cpsval.core.errors import UndefinedError
from cpsval.core.kaplan_meier import censoring_curve, kaplan_meier
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.residuals import step_residuals
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.metrics.common.estimate import Design, Interval
from cpsval.metrics.common.follow_up import FollowUp

# Weights are constant between these quantiles of the times. They are closer in the tail, where weights change fastest.
_LEVELS = np.append(np.arange(1, 20) / 24, 1 - 0.2 * 0.8 ** np.arange(1, 13))


@dataclass(frozen=True)
class Steps:
    """What the residuals of every method share: the cells that make up the steps, and who is observed in each."""

    outcomes: Outcomes
    edges: Floats  # of the cells
    ends: Ints  # the edge at which each step ends
    censoring: Curves | None
    observed: Floats  # in each cell, if `censoring` is None: the chance of being observed, up to a factor

    @classmethod
    def of(cls, outcomes: Outcomes, start: float, times: Floats, censoring: Curves | None, *, whole: bool) -> Self:
        """Whole curves need no weights inside a step, unless competing events keep their rows at risk."""
        edges = np.append(start or -1.0, times)
        if not whole or outcomes.competing is not None:
            known = outcomes.time if outcomes.entry is None else np.append(outcomes.time, outcomes.entry)
            inside = np.append(known[(known > edges[0]) & (known < times[-1])], times[-1])
            edges = np.union1d(edges, np.quantile(inside, _LEVELS, method="nearest"))
        middles = _middles(edges)
        if outcomes.entry is None:
            observed = censoring_curve(outcomes).survival_at(middles)
        else:
            own = outcomes[outcomes.time > start]
            entry = np.maximum(np.asarray(own.entry), start)
            alive = kaplan_meier(own.time, own.ended, entry=entry, weights=own.weights).survival_at(middles)
            least = 1.0 if outcomes.weights is None else outcomes.weights.min()
            observed = np.maximum(at_risk(outcomes, middles, outcomes.weights), least) / np.maximum(alive, 1e-6)
        return cls(outcomes, edges, np.searchsorted(edges, times), censoring, np.maximum(observed, 1e-6))

    def residuals(self, predicted: Predicted, groups: Ints | None) -> "Residuals":
        step_variance = np.zeros(len(self.ends))
        weights, shared = _sampling(self.outcomes)
        importance = weights * shared

        def compute(rows: Ints, curves: Curves) -> Floats:
            own = self.outcomes[rows]
            observed = self.observed[None]
            entry = np.full(len(rows), -1.0) if own.entry is None else own.entry
            if self.censoring is not None:
                observed = self.censoring.take(rows).evaluate(_middles(self.edges)[None])
            at_own = curves.evaluate(np.column_stack([entry, own.time]))
            at_edges = curves.evaluate(self.edges[None])
            given = entry, own.time, own.event, own.ended, at_own, self.edges, at_edges, self.ends, observed
            return step_residuals(*given, importance[rows], step_variance)

        table = predicted.gather(compute)
        by_step = table[:, :-2] * weights[:, None]
        total = by_step.sum(axis=1)
        seen = table[:, -1] * weights
        unshared = 1 - shared / weights
        variance = importance * table[:, -2]
        if unshared.any():
            risk = predicted.risks(self.edges[-1:], max(self.edges[0], 0.0))[:, 0]
            variance += _placed_by_cases(unshared * total**2, weights * (seen > 0), risk)
        if groups is None and self.outcomes.competing is not None:
            # Only the living can have the event, and they weigh most, so the predicted variance may fall short.
            groups = np.arange(len(total))
        return Residuals(total, variance, seen, seen - total, by_step, step_variance + unshared @ by_step**2, groups)


def _sampling(outcomes: Outcomes) -> tuple[Floats, Floats]:
    """Each row's weight, and the part of it that the row would have had with the event too.

    A weight may depend on the outcome, as when all cases are sampled. Only that part's variance can be predicted.
    """
    if outcomes.weights is None:
        return np.ones(len(outcomes)), np.ones(len(outcomes))
    of_events = outcomes.weights[outcomes.event]
    usual = np.quantile(of_events, 0.9, weights=of_events, method="inverted_cdf")
    return outcomes.weights, np.minimum(outcomes.weights, usual)


def _placed_by_cases(variances: Floats, cases: Floats, risk: Floats) -> Floats:
    """Share out the variance of sampling those without the event.

    Where few of them were drawn, the residual is large just as their own variance vanishes. The cases show where they
    should have been: one with the risk p implies (1 − p)/p others, each with the residual p.
    """
    implied = cases * risk * (1 - risk)
    return variances.sum() * implied / max(implied.sum(), 1e-300)


def _middles(edges: Floats) -> Floats:
    return (np.maximum(edges[:-1], 0.0) + edges[1:]) / 2


@dataclass(frozen=True)
class Residuals:
    """Tests take the mean of the predicted and the observed variance, which keeps their size where events are few.

    With groups they take the variance between groups, where that is larger. Among few groups that variance would be
    swamped by the very error that is tested, so it is taken around that error, and the test becomes an F test with Rao
    and Scott's correction.
    """

    total: Floats
    variance: Floats  # of `total`, if the predictions are right
    observed: Floats  # the row's event, with its weight
    expected: Floats
    by_step: Floats
    step_variance: Floats
    groups: Ints | None

    def along(self, columns: Floats) -> tuple[float, int]:
        """The χ² statistic of the residuals' slopes on these columns, and its degrees of freedom."""
        centred = columns - self.expected @ columns / max(self.expected.sum(), 1e-300)
        return self._chi_square(self._terms(centred), (centred.T * self.variance) @ centred, centred)

    def over_time(self) -> tuple[float, int]:
        return self._chi_square(self.by_step, np.diag(self.step_variance), np.ones((len(self.total), 1)))

    def counts(self, rows: Bools | slice = slice(None), searched: float = 1.0) -> Counts:
        """The events in `rows`. The interval is widened to hold for the worst of `searched` sets of rows."""
        inside = np.zeros(len(self.total))
        inside[rows] = 1.0
        events = int(np.count_nonzero(self._had_event()[rows]))
        observed = max(0.0, float(self.observed @ inside))
        expected = float(self.expected @ inside)
        terms = self._terms(inside[:, None])
        covariance = self._covariance(terms, (self.variance @ inside)[None, None])
        inflation, _, freedom = self._among_few_groups(terms, covariance, inside[:, None])
        variance = inflation * covariance.item()
        ratio = None
        if expected > 1e-9:
            # The ratios that a score test would accept, for counts with this much variance for each event.
            half = stdtrit(freedom, 0.025 / searched) ** 2 * variance / (observed + expected)
            reach = np.sqrt(half * (half + 2 * observed))
            low, high = (observed + half - reach) / expected, (observed + half + reach) / expected
            ratio = Interval(estimate=observed / expected, low=low, high=high)
        return Counts(
            rows=int(inside.sum()),
            observed=events,
            expected=max(0.0, expected * events / observed if events and observed else expected),
            ratio=ratio,
            p_value=2 * stdtr(freedom, -abs(observed - expected) / max(variance, 1e-300) ** 0.5),
        )

    def _terms(self, columns: Floats) -> Floats:
        """What each row adds to the sum of each column times the residuals."""
        return columns * self.total[:, None]

    def _had_event(self) -> Bools:
        return self.observed > 0

    @cached_property
    def _few_groups(self) -> bool:
        return self.groups is not None and len(self.groups) ** 2 < FEW_GROUPS * (np.bincount(self.groups) ** 2).sum()

    def _chi_square(self, terms: Floats, predicted: Floats, columns: Floats) -> tuple[float, int]:
        covariance = self._covariance(terms, predicted)
        statistic, dimensions = score_test(terms.sum(axis=0), covariance)
        if not self._few_groups or not dimensions:
            return statistic, dimensions
        inflation, spanned, freedom = self._among_few_groups(terms, covariance, columns)
        p_value = fdtrc(spanned, spanned * freedom, statistic / dimensions / inflation)
        return float(chdtri(dimensions, max(p_value, 1e-300))), dimensions

    def _covariance(self, terms: Floats, predicted: Floats) -> Floats:
        observed = terms.T @ terms
        covariance = (predicted + observed) / 2
        if self.groups is None or self._few_groups:
            return covariance
        sums = np.column_stack([np.bincount(self.groups, column) for column in terms.T]).astype(float)
        between = sums.T @ sums
        if len(sums) < len(terms):
            # Where chance gave too few events, the variance between groups falls short just as that of the rows does.
            between *= max(1.0, np.trace(covariance) / max(np.trace(observed), 1e-300))
        return max(covariance, between, key=np.trace)

    def _among_few_groups(self, terms: Floats, covariance: Floats, columns: Floats) -> tuple[float, float, float]:
        """By how much the groups inflate `covariance`, over how many dimensions, and their degrees of freedom."""
        if not self._few_groups:
            return 1.0, 1.0, np.inf
        leverage = columns**2 * self.variance[:, None] + 1e-300
        leverage /= leverage.sum(axis=0)
        try:
            design = Design(self.groups, leverage.mean(axis=1))
        except UndefinedError:  # one group alone can show nothing
            return 1e12, 1.0, 1.0
        sums = np.array([design.sums(column) for column in (terms - leverage * terms.sum(axis=0)).T])
        ratios = np.linalg.eigvals(np.linalg.pinv(covariance, 1e-9, hermitian=True) @ sums @ sums.T).real.clip(1.0)
        return float(ratios.mean()), float(ratios.sum() ** 2 / (ratios @ ratios)), design.freedom


@dataclass(frozen=True)
class AdjustedResiduals(Residuals):
    """The doubly robust outcomes less the risks, by the last judged time. Each test allows for the working models."""

    follow_ups: list[FollowUp]
    risks: Floats  # (rows, times)

    @classmethod
    def of(cls, follow_ups: list[FollowUp], risks: Floats, groups: Ints | None) -> Self:
        last = follow_ups[-1]
        risk = risks[:, -1]
        weight = len(last) * last.mass
        total = weight * (last.outcome - risk)
        weights, shared = _sampling(last.outcomes)
        variance = weight**2 * shared / weights * risk * (1 - risk)
        variance += _placed_by_cases((1 - shared / weights) * total**2, weight * last.case, risk)
        units = np.arange(len(last)) if groups is None else groups
        nothing = np.empty(0)
        return cls(total, variance, weight * last.outcome, weight * risk, nothing, nothing, units, follow_ups, risks)

    def over_time(self) -> tuple[float, int]:
        ones = np.ones(len(self.total))
        terms = np.column_stack([self._term(ones, place) for place in range(len(self.follow_ups))])
        return self._chi_square(terms, terms.T @ terms, ones[:, None])

    def _terms(self, columns: Floats) -> Floats:
        return np.column_stack([self._term(column, -1) for column in columns.T])

    def _term(self, column: Floats, place: int) -> Floats:
        follow_up = self.follow_ups[place]
        risk = self.risks[:, place]
        mean = follow_up.mean(column * (1 - risk), -column * risk)
        return len(follow_up) * (mean.influence + follow_up.mass * (mean.value - mean.influence.sum()))

    def _had_event(self) -> Bools:
        return self.follow_ups[-1].case
