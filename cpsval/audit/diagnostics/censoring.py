"""Whether the covariates or the predictions tell who is censored or enters late, and what the audit then allows for."""

from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.special import chdtrc

from cpsval.audit.fitting import in_effective_events, standardised, thin
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import LEVEL, CensoringTest
from cpsval.core.cox import MAX_FIT_ROWS, CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import DerivedCurves, hazard_curves
from cpsval.core.kaplan_meier import censoring_curve
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints

_LEAST_CENSORED = 10
_RIDGE = 1.0  # keeps a rare category's coefficient finite
_RIDGE_PER_EVENT = 0.004  # and the hazard within floating point's reach, where a column tells censoring exactly
_MOST_FITTED = 40  # covariates; of more, the model takes those that predict censoring on their own
_MOST_WEIGHT = 20.0  # relative to that of Kaplan–Meier
_MOST_STAY = 0.85
_MOST_ADJUSTED = 100  # columns of the working models


@dataclass(eq=False, repr=False)
class _Floored(DerivedCurves):
    """Curves that stay above a share of one common curve, so that no single row can outweigh the cohort."""

    common: Curves

    def evaluate(self, times: Floats) -> Floats:
        floor = self.common.evaluate(times.reshape(1, -1)).reshape(times.shape) / _MOST_WEIGHT
        return np.maximum(self.base.evaluate(times), np.maximum(floor, 1e-6))

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(targets)


def dropouts(outcomes: Outcomes) -> Outcomes:
    """Being censored as the event. The end of the study is no one's dropping out."""
    swapped = outcomes.censoring()
    return replace(swapped, event=swapped.event & (outcomes.time < outcomes.time.max()))


@dataclass(frozen=True)
class Adjustment:
    """Empty where censoring and entry look the same for everyone."""

    covariates: Floats | None = None  # with `predictions`, the columns of the working models
    predictions: list[Floats] = field(default_factory=list)
    censoring: Curves | None = None  # P(C > t | x), which weighs the residuals; only without late entry
    closed: Bools | None = None  # rows whose follow-up the study itself ended

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(
            None if self.covariates is None else self.covariates[rows],
            [column[rows] for column in self.predictions],
            None if self.censoring is None else self.censoring.take(rows),
            None if self.closed is None else self.closed[rows],
        )


def examine_censoring(
    cohort: Cohort, given: dict[str, Floats], predictions: list[Floats], horizon: float
) -> tuple[CensoringTest, Adjustment]:
    """`given` holds the user's own predictions by name, and `predictions` every model's. All are standardised."""
    rows = thin(np.arange(len(cohort)), MAX_FIT_ROWS)
    outcomes = cohort.outcomes[rows]
    covariates = cohort.covariates
    blocks = [covariates.X[:, span] for span in covariates.spans] + list(given.values())
    names = [one.name for one in covariates.used] + list(given)
    leaving = _regress(dropouts(outcomes), blocks, rows)
    entering = None if outcomes.entry is None else _regress(_entries(outcomes), blocks, rows)
    leaving, entering, p_value = _if_clear(leaving), _if_clear(entering), leaving.p_value if leaving else None
    test = CensoringTest(
        p_value=p_value,
        columns=[names[at] for at in leaving.clear] if leaving else [],
        entry_depends=entering is not None,
        adjusted=bool(leaving or entering),
    )
    if not test.adjusted:
        return test, Adjustment()
    X = covariates.X
    if X.shape[1] > _MOST_ADJUSTED:
        clear = [at for found in (leaving, entering) if found for at in found.clear if at < len(covariates.used)]
        X = np.hstack([X[:, :0], *(blocks[at] for at in dict.fromkeys(clear))])[:, :_MOST_ADJUSTED]
    adjustment = Adjustment(X, [column[:, 0] for column in predictions])
    if leaving is None:
        return test, adjustment
    times = np.asarray(leaving.model.sets.times)
    own = hazard_curves(times, leaving.model.baseline.hazard_at(times), leaving.log_hazard, linear=False)
    floored = _Floored(own, censoring_curve(outcomes).curves()) if outcomes.entry is None else None
    return test, replace(adjustment, censoring=floored, closed=_closed(own, cohort.outcomes.time, horizon))


def _closed(censoring: Curves, time: Floats, horizon: float) -> Bools:
    """Whose follow-up the study ended: like subjects are all seen for a while, and then none reaches the horizon.

    Dropping out at a steady rate does not look so. It loses 29% by half its median time.
    """
    halfway = np.minimum(censoring.quantile(0.5)[:, 0], horizon) / 2
    staying = censoring.evaluate(halfway[:, None])[:, 0]
    reaching = censoring.evaluate(np.nextafter([[horizon]], 0.0))[:, 0]
    return (staying > _MOST_STAY) & (reaching < 1 / _MOST_WEIGHT) & (time > halfway)


class _Regression(NamedTuple):
    p_value: float
    clear: list[int]  # the blocks that predict on their own, the clearest first
    model: CoxModel
    log_hazard: Floats  # of every row


def _if_clear(found: _Regression | None) -> _Regression | None:
    return found if found and found.p_value < LEVEL else None


def _entries(outcomes: Outcomes) -> Outcomes:
    """Entering as the event, with time run backwards: a row is seen only if it entered before its own time."""
    assert outcomes.entry is not None
    end = outcomes.time.max()
    late = outcomes.entry > outcomes.entry.min()
    return Outcomes(end - outcomes.entry, late, end - outcomes.time, weights=outcomes.weights)


def _regress(outcomes: Outcomes, blocks: list[Floats], rows: Ints) -> _Regression | None:
    """A Cox model of these outcomes, which are those of `rows`, on blocks of columns."""
    if outcomes.event.sum() < _LEAST_CENSORED or not any(block.any() for block in blocks):
        return None
    narrow = len(blocks) <= _MOST_FITTED
    blocks = [_with_bend(block) for block in blocks] if narrow else blocks
    sets = CoxRiskSets.of(in_effective_events(outcomes))
    terms = np.vstack([block[rows].T for block in blocks])
    ends = list(accumulate((block.shape[1] for block in blocks), initial=0))
    null = CoxModel(sets, np.ascontiguousarray(terms), np.zeros(ends[-1]))
    alone = [score_test(null.gradient[a:b], null.information[a:b, a:b]) for a, b in pairwise(ends)]
    adjusted = [len(alone) * chdtrc(freedom, statistic) if freedom else 1.0 for statistic, freedom in alone]
    clear = sorted((at for at, p in enumerate(adjusted) if p < LEVEL), key=lambda at: -alone[at][0] / alone[at][1])
    if not narrow:
        blocks = [blocks[at] for at in clear[:_MOST_FITTED] or [int(np.argmin(adjusted))]]
        terms = np.vstack([block[rows].T for block in blocks])
    ridge = max(_RIDGE, _RIDGE_PER_EVENT * sets.events.sum())
    best = CoxModel.fit(sets, terms, ridge)
    coefficients = best.coefficients
    p_value = min(1.0, *adjusted)
    if narrow and (freedom := score_test(null.gradient, null.information)[1]):
        p_value = chdtrc(freedom, max(0.0, 2 * (best.value - null.value) - ridge * coefficients @ coefficients))
    return _Regression(p_value, clear, best, np.hstack(blocks) @ coefficients)


def _with_bend(block: Floats) -> Floats:
    """A number gets a second slope past its mean, for censoring that is heaviest at both ends."""
    varied = block.shape[1] and len(np.unique(block[:: 1 + len(block) // 1000, 0])) > 5
    return np.hstack([block, standardised(np.abs(block[:, 0]))]) if varied else block


def score_test(gradient: Floats, information: Floats) -> tuple[float, int]:
    """The statistic and its degrees of freedom, to which collinear columns add nothing."""
    variances, directions = np.linalg.eigh(information)
    free = variances > 1e-6 * max(1.0, variances.max(initial=0.0))
    return float(np.sum((gradient @ directions[:, free]) ** 2 / variances[free])), int(free.sum())
