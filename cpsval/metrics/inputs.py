"""The arguments that several metrics share."""

from typing import Any

from numpy.typing import ArrayLike

from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats

# Curves are evaluated this many values at a time, which stay in the processor's cache.
CELLS_PER_CHUNK = 1 << 16


def check_predictions(time: ArrayLike, event: ArrayLike, curves: Curves, **aligned: Any) -> Outcomes:
    """Checked outcomes, with one curve for each."""
    return Outcomes.checked(time, event, curves=check_curves(curves, time), **aligned)


def scores_of(time: ArrayLike, event: ArrayLike, curves: Curves, **aligned: Any) -> tuple[Floats, Bools]:
    """Each subject's predicted survival at the observed time, and the checked events."""
    outcomes = check_predictions(time, event, curves, **aligned)
    return curves.evaluate(outcomes.time[:, None])[:, 0], outcomes.event
