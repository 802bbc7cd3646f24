"""Observed minus predicted events, for each row and each step between judged times.

Let V(u) be a subject's predicted chance of getting from u to the end of the step without the event. It is a martingale
if the curve is right. A row's residual adds up V's falls while the row is observed, each weighted by one over the
chance of being observed then. Without censoring that is the event's indicator minus its predicted chance, whatever the
curve does inside the step. With censoring its mean is 0 if the predictions at the judged times are right, and either
the curve between them or the weights are. Tied times need no special care.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import chdtrc, ndtri

from cpsval.audit.crossfit import Predicted
from cpsval.audit.diagnostics.censoring import score_test
from cpsval.audit.results import Counts
from cpsval.audit.times import at_risk
from cpsval.core.curves.base import Curves
from cpsval.core.kaplan_meier import censoring_curve, kaplan_meier
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.residuals import step_residuals
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.metrics.common.estimate import Interval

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
            alive = kaplan_meier(own.time, own.ended, entry=np.maximum(own.entry, start)).survival_at(middles)  # type: ignore[arg-type]
            observed = np.maximum(at_risk(outcomes, middles), 1) / np.maximum(alive, 1e-6)
        return cls(outcomes, edges, np.searchsorted(edges, times), censoring, np.maximum(observed, 1e-6))

    def residuals(self, predicted: Predicted, groups: Ints | None) -> "Residuals":
        step_variance = np.zeros(len(self.ends))

        def compute(rows: Ints, curves: Curves) -> Floats:
            own, observed = self.outcomes[rows], self.observed[None]
            entry = np.full(len(rows), -1.0) if own.entry is None else own.entry
            if self.censoring is not None:
                observed = self.censoring.take(rows).evaluate(_middles(self.edges)[None])
            at_own = curves.evaluate(np.column_stack([entry, own.time]))
            at_edges = curves.evaluate(self.edges[None])
            outcome = entry, own.time, own.event, own.ended
            return step_residuals(*outcome, at_own, self.edges, at_edges, self.ends, observed, step_variance)

        table = predicted.gather(compute)
        by_step, (variance, weighted) = table[:, :-2], table[:, -2:].T.copy()
        total = by_step.sum(axis=1)
        if groups is None and self.outcomes.competing is not None:
            # Only the living can have the event, and they weigh most, so the predicted variance may fall short.
            groups = np.arange(len(total))
        return Residuals(total, variance, weighted, weighted - total, by_step, step_variance, groups)


def _middles(edges: Floats) -> Floats:
    return (np.maximum(edges[:-1], 0.0) + edges[1:]) / 2


@dataclass(frozen=True)
class Residuals:
    """Tests take the mean of the predicted and the observed variance, which keeps their size where events are few.

    With groups they take the variance between groups, where that is larger.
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
        return self._chi_square(centred * self.total[:, None], (centred.T * self.variance) @ centred)

    def over_time(self) -> tuple[float, int]:
        return self._chi_square(self.by_step, np.diag(self.step_variance))

    def counts(self, rows: Bools | slice = slice(None), searched: float = 1.0) -> Counts:
        """The events in `rows`. The interval is widened to hold for the worst of `searched` sets of rows."""
        inside = np.zeros(len(self.total))
        inside[rows] = 1.0
        events = int(np.count_nonzero(self.observed[rows]))
        observed, expected = float(self.observed @ inside), float(self.expected @ inside)
        variance = self._covariance((self.total * inside)[:, None], (self.variance @ inside)[None, None]).item()
        ratio = None
        if expected > 1e-9:
            # The ratios that a score test would accept, for counts with this much variance for each event.
            half = ndtri(0.025 / searched) ** 2 * variance / (observed + expected)
            reach = np.sqrt(half * (half + 2 * observed))
            low, high = (observed + half - reach) / expected, (observed + half + reach) / expected
            ratio = Interval(estimate=observed / expected, low=low, high=high)
        return Counts(
            rows=int(inside.sum()),
            observed=events,
            expected=max(0.0, expected * events / observed if events else expected),
            ratio=ratio,
            p_value=chdtrc(1, (observed - expected) ** 2 / max(variance, 1e-300)),
        )

    def _chi_square(self, terms: Floats, predicted: Floats) -> tuple[float, int]:
        return score_test(terms.sum(axis=0), self._covariance(terms, predicted))

    def _covariance(self, terms: Floats, predicted: Floats) -> Floats:
        observed = terms.T @ terms
        covariance = (predicted + observed) / 2
        if self.groups is None:
            return covariance
        sums = np.column_stack([np.bincount(self.groups, column) for column in terms.T]).astype(float)
        between = sums.T @ sums
        if len(sums) < len(terms):
            # Where chance gave too few events, the variance between groups falls short just as that of the rows does.
            between *= max(1.0, np.trace(covariance) / max(np.trace(observed), 1e-300))
        return max(covariance, between, key=np.trace)
