"""Whether the covariates predict who is censored."""

import numpy as np
from scipy.special import chdtrc

from cpsval.audit.cohort import Cohort
from cpsval.audit.cox import PartialLikelihood
from cpsval.audit.results import LEVEL, CensoringTest
from cpsval.kernels.compile import Bools, Floats, Ints

_LEAST_CENSORED = 10
_RIDGE = 1.0  # keeps a rare category's coefficient finite


def censoring_outcomes(time: Floats, event: Bools) -> tuple[Floats, Bools]:
    """Outcomes with the roles swapped. At a tie events leave first, and the end of the study is no one's censoring."""
    return np.where(event, np.nextafter(time, -1.0), time), ~event & (time < time.max())


def censoring_test(cohort: Cohort, rows: Ints) -> CensoringTest:
    """The likelihood-ratio test of a Cox model of censoring, and a score test of each covariate on its own."""
    covariates = cohort.covariates
    time, censored = censoring_outcomes(cohort.time[rows], cohort.event[rows])
    if censored.sum() < _LEAST_CENSORED:
        return CensoringTest(p_value=None, columns=[])
    likelihood = PartialLikelihood(covariates.X[rows], time, censored)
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
