"""What censored data alone say about the coverage of a lower bound."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector
from cpsval.core.outcomes import Outcomes


class CoverageBracket(NamedTuple):
    """What `coverage_bracket` returns.

    Attributes
    ----------
    low, high : float
        The least and the greatest coverage that the rows allow.
    """

    low: float
    high: float

    def summary(self) -> str:
        """The bracket, in one line."""
        return f"Coverage is between {self.low:.1%} and {self.high:.1%}."

    def to_frame(self) -> Any:
        """A pandas frame with the two figures in one row."""
        import pandas as pd

        return pd.DataFrame([self])


def coverage_bracket(
    time: ArrayLike, event: ArrayLike, lower_bound: ArrayLike, *, competing: ArrayLike | None = None
) -> CoverageBracket:
    """The least and the greatest share of these rows that can have T ≥ `lower_bound`, whatever the censoring.

    The two differ by the rows censored before their bound.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    lower_bound : float or array of shape (n,)
    competing : array of shape (n,), optional
        True where another event ended the row. The event then never comes, so any bound covers.

    Returns
    -------
    CoverageBracket

    Examples
    --------
    >>> coverage_bracket([1, 2, 6, 7], [1, 0, 1, 0], 5)
    CoverageBracket(low=0.5, high=0.75)
    """
    bounds = as_vector("lower_bound", lower_bound)
    outcomes = Outcomes.checked(time, event, None, competing, lower_bound=lower_bound if np.ndim(lower_bound) else None)
    reached = (outcomes.time >= bounds) | (outcomes.ended & ~outcomes.event)
    return CoverageBracket(float(reached.mean()), float((reached | ~outcomes.event).mean()))
