"""Whether the covariates or the predictions tell who is censored, and if so each subject's chance of being followed."""

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np
from scipy.special import chdtrc

from cpsval.audit.cox_model import standardised
from cpsval.audit.folds import thin
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import LEVEL, CensoringTest
from cpsval.core.cox import MAX_FIT_ROWS, CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import DerivedCurves, hazard_curves
from cpsval.core.kaplan_meier import censoring_curve
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats

_LEAST_CENSORED = 10
_RIDGE = 1.0  # keeps a rare category's coefficient finite
_MOST_FITTED = 40  # covariates; of more, the model takes those that predict censoring on their own
_MOST_WEIGHT = 20.0  # relative to that of Kaplan–Meier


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


def model_censoring(cohort: Cohort, predictions: dict[str, Floats]) -> tuple[CensoringTest, Curves | None]:
    """A test, and P(C > t | x) from a Cox model if it rejects. `predictions` are standardised columns, by name."""
    rows, covariates = thin(np.arange(len(cohort)), MAX_FIT_ROWS), cohort.covariates
    censored = dropouts(cohort.outcomes[rows])
    blocks = [covariates.X[:, span] for span in covariates.spans] + list(predictions.values())
    names = [one.name for one in covariates.used] + list(predictions)
    if censored.event.sum() < _LEAST_CENSORED or not any(block.any() for block in blocks):
        return CensoringTest(p_value=None, columns=[]), None
    narrow = len(blocks) <= _MOST_FITTED
    blocks = [_with_bend(block) for block in blocks] if narrow else blocks
    sets = CoxRiskSets.of(censored)
    terms = np.vstack([block[rows].T for block in blocks])
    ends = list(accumulate((block.shape[1] for block in blocks), initial=0))
    null = CoxModel(sets, np.ascontiguousarray(terms), np.zeros(ends[-1]))
    alone = [score_test(null.gradient[a:b], null.information[a:b, a:b]) for a, b in pairwise(ends)]
    adjusted = [len(alone) * chdtrc(freedom, statistic) if freedom else 1.0 for statistic, freedom in alone]
    clear = sorted((at for at, p in enumerate(adjusted) if p < LEVEL), key=lambda at: -alone[at][0] / alone[at][1])
    if not narrow:
        blocks = [blocks[at] for at in clear[:_MOST_FITTED] or [0]]
        terms = np.vstack([block[rows].T for block in blocks])
    best = CoxModel.fit(sets, terms, _RIDGE)
    coefficients = best.coefficients
    p_value = min(1.0, *adjusted)
    if narrow and (freedom := score_test(null.gradient, null.information)[1]):
        p_value = chdtrc(freedom, max(0.0, 2 * (best.value - null.value) - _RIDGE * coefficients @ coefficients))
    if p_value >= LEVEL:
        return CensoringTest(p_value=p_value, columns=[]), None
    weighted = cohort.outcomes.entry is None  # the chance of having entered would be needed too
    test = CensoringTest(p_value=p_value, columns=[names[at] for at in clear], weighted=weighted)
    if not weighted:
        return test, None
    times = np.unique(censored.time[censored.event])
    own = hazard_curves(times, best.baseline.hazard_at(times), np.hstack(blocks) @ coefficients, linear=False)
    return test, _Floored(own, censoring_curve(cohort.outcomes[rows]).curves())


def _with_bend(block: Floats) -> Floats:
    """A number gets a second slope past its mean, for censoring that is heaviest at both ends."""
    varied = block.shape[1] and len(np.unique(block[:: 1 + len(block) // 1000, 0])) > 5
    return np.hstack([block, standardised(np.abs(block[:, 0]))]) if varied else block


def score_test(gradient: Floats, information: Floats) -> tuple[float, int]:
    """The statistic and its degrees of freedom, to which collinear columns add nothing."""
    variances, directions = np.linalg.eigh(information)
    free = variances > 1e-6 * max(1.0, variances.max(initial=0.0))
    return float(np.sum((gradient @ directions[:, free]) ** 2 / variances[free])), int(free.sum())
