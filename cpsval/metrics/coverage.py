"""What censored data alone say about the coverage of a lower bound."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector
from cpsval.core.outcomes import Outcomes


class CoverageBracket(NamedTuple):
    low: float
    high: float


def coverage_bracket(time: ArrayLike, event: ArrayLike, lower_bound: ArrayLike) -> CoverageBracket:
    """The least and the greatest share of these rows that can have T ≥ `lower_bound`, whatever the censoring.

    `lower_bound` is one per subject, or one for all. The two differ by the rows censored before their bound.
    """
    bounds = as_vector("lower_bound", lower_bound)
    outcomes = Outcomes.checked(time, event, lower_bound=lower_bound if np.ndim(lower_bound) else None)
    reached = outcomes.time >= bounds
    return CoverageBracket(float(reached.mean()), float((reached | ~outcomes.event).mean()))
