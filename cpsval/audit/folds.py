"""An audit's folds and samples. Neither needs random numbers."""

import numpy as np

from cpsval.audit.reading.cohort import Cohort
from cpsval.kernels.types import Ints
from cpsval.wrapping import cross_fitting

FOLDS = 10
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and never fall into step with the folds


def assign_folds(cohort: Cohort) -> Ints:
    """Each row's fold. A group's rows share one."""
    return cross_fitting.assign_folds(cohort.covariates.X, cohort.outcomes, cohort.groups, FOLDS)


def thin(rows: Ints, most: int) -> Ints:
    """About `most` of the rows at most, evenly spread."""
    return rows if len(rows) <= most else rows[np.arange(len(rows)) * _GOLDEN % 1 < most / len(rows)]
