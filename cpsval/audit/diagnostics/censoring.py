"""Whether the covariates predict who is censored."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import LEVEL, CensoringTest
from cpsval.core.cox import PartialLikelihood
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints

_LEAST_CENSORED = 10
_RIDGE = 1.0  # keeps a rare category's coefficient finite


def dropouts(outcomes: Outcomes) -> Outcomes:
    """Being censored as the event. The end of the study is no one's dropping out."""
    swapped = outcomes.censoring()
    return replace(swapped, event=swapped.event & (outcomes.time < outcomes.time.max()))


def censoring_test(cohort: Cohort, rows: Ints) -> CensoringTest:
    """The likelihood-ratio test of a Cox model of censoring, and a score test of each covariate on its own."""
    covariates = cohort.covariates
    censored = dropouts(cohort.outcomes[rows])
    if censored.event.sum() < _LEAST_CENSORED:
        return CensoringTest(p_value=None, columns=[])
    likelihood = PartialLikelihood(covariates.X[rows], censored)
    null = likelihood.expand(np.zeros(covariates.X.shape[1]))
    freedom = _score_test(null.gradient, null.information)[1]
    if not freedom:
        return CensoringTest(p_value=None, columns=[])
    coefficients, best = likelihood.maximise(_RIDGE)
    statistic = 2 * (best.value - null.value) - _RIDGE * coefficients @ coefficients
    p_value = float(chdtrc(freedom, statistic))
    alone = [_score_test(null.gradient[span], null.information[span, span]) for span in covariates.spans]
    clear = [
        (own / degrees, covariate.name)
        for (own, degrees), covariate in zip(alone, covariates.used, strict=True)
        if degrees and p_value < LEVEL and chdtrc(degrees, own) < LEVEL / len(alone)
    ]
    return CensoringTest(p_value=p_value, columns=[name for _, name in sorted(clear, reverse=True)])


def _score_test(gradient: Floats, information: Floats) -> tuple[float, int]:
    """The statistic and its degrees of freedom, to which collinear columns add nothing."""
    variances, directions = np.linalg.eigh(information)
    free = variances > 1e-6 * max(1.0, variances.max(initial=0.0))
    return float(np.sum((gradient @ directions[:, free]) ** 2 / variances[free])), int(free.sum())
