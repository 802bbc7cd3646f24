"""Folds and samples that need no random numbers.

A cohort's rows come in order of time and then of content. Dealing them out in turn gives folds with nearly the same
outcomes, whatever the order of the file, and leaves no luck of the split to move a finding.
"""

import numpy as np

from cpsval.audit.reading.cohort import Cohort
from cpsval.kernels.types import Ints

FOLDS = 10
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and never fall into step with the folds


def assign_folds(cohort: Cohort) -> Ints:
    """Each row's fold. A group's rows share one."""
    if cohort.groups is not None:
        first = np.unique(cohort.groups, return_index=True)[1]
        return first.argsort().argsort()[cohort.groups] % FOLDS
    return np.argsort(cohort.outcomes.event, kind="stable").argsort() % FOLDS


def thin(rows: Ints, most: int) -> Ints:
    """About `most` of the rows at most, evenly spread."""
    return rows if len(rows) <= most else rows[np.arange(len(rows)) * _GOLDEN % 1 < most / len(rows)]
