"""The arguments that several metrics share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector, check_aligned, refuse_rows
from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats

# Curves are evaluated this many values at a time, which stay in the processor's cache.
CELLS_PER_CHUNK = 1 << 16
_CLOSEST_TO_CERTAIN = 1e-9


def check_predictions(time: ArrayLike, event: ArrayLike, curves: Curves, **aligned: Any) -> Outcomes:
    """Checked outcomes, with one curve for each."""
    return Outcomes.checked(time, event, curves=check_curves(curves, time), **aligned)


def scores_of(
    time: ArrayLike, event: ArrayLike, curves: Curves, entry: ArrayLike | None = None, **aligned: Any
) -> tuple[Floats, Bools]:
    """Each subject's predicted survival at the observed time, given survival to any entry, and the checked events."""
    outcomes = check_predictions(time, event, curves, entry=entry, **aligned)
    scores = curves.evaluate(outcomes.time[:, None])[:, 0]
    if outcomes.entry is None:
        return scores, outcomes.event
    at_entry = curves.evaluate(outcomes.entry[:, None])[:, 0]
    # A curve that has ended by its subject's entry is refuted, as by a score of 0.
    return np.divide(scores, at_entry, out=np.zeros(len(scores)), where=at_entry > 0).clip(max=1.0), outcomes.event


def check_censoring(censoring: Curves | None, time: ArrayLike, entry: ArrayLike | None) -> None:
    if censoring is None:
        return
    if not isinstance(censoring, Curves):
        raise InputError(
            f"censoring is a {type(censoring).__name__}. Give curves of P(C > t | x), a row per subject: "
            "cpsval.SurvivalCurves(grid, survival)."
        )
    if entry is not None:
        raise InputError(
            "censoring= cannot go with entry=: its curves do not say how likely a row was to have entered. "
            "Leave it out, and the weights come from the risk sets."
        )
    check_aligned(time=time, censoring=check_curves(censoring, time))


def censoring_weights(censoring: Curves, time: Floats, needed: Bools) -> Floats:
    """1/G(time− | x) where it is needed, and 0 elsewhere."""
    followed = censoring.evaluate(np.nextafter(time, -1.0)[:, None])[:, 0]
    if (lost := needed & (followed == 0)).any():
        raise UndefinedError(
            f"censoring gives row {lost.argmax()} no chance of being followed to time {time[lost.argmax()]:g}, but it "
            "was. Give curves of P(C > t | x) that stay above 0, or an earlier time."
        )
    return np.divide(1.0, followed, out=np.zeros(len(time)), where=needed)


def as_risks(risk: ArrayLike) -> Floats:
    risks = as_vector("risk", risk)
    mend = "Give the probability of the event by the horizon, between 0 and 1. Divide percentages by 100."
    refuse_rows("risk", risks, (risks < 0) | (risks > 1), mend)
    return risks


def risk_limits(risk: Floats) -> tuple[float, float]:
    """What risks of 0 and 1 are taken to be: a third as far from certain as the nearest other risk.

    Risks that were rounded lie about there. An arbitrary tiny distance would let a few rows decide a regression.
    """
    low = _CLOSEST_TO_CERTAIN
    high = 1 - _CLOSEST_TO_CERTAIN
    if risk.min() <= low:
        low = float(risk.min(where=risk > low, initial=0.5)) / 3
    if risk.max() >= high:
        high = 1 - (1 - float(risk.max(where=risk < high, initial=0.5))) / 3
    return low, high


def log_hazard_of(risk: Floats, limits: tuple[float, float] | None = None) -> Floats:
    """log(−log(1 − risk)), which is finite for risks of 0 and 1 too."""
    return np.log(-np.log1p(-risk.clip(*limits or risk_limits(risk))))
