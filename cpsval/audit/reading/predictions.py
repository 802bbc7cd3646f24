"""Predictions and horizons that the outcomes show to be a slip: survival given as risk, or a time in another unit."""

import numpy as np

from cpsval.audit.reading.cohort import MIN_EVENTS
from cpsval.core.errors import InputError
from cpsval.kernels.types import ROUNDING, Floats
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.horizon.measures import auc_estimate

_CLEARLY_LIKELIER = np.log(100)  # true risks lose by this ratio in under 1% of cohorts, of any size
_LEAST_UNIT_RATIO = 7  # between two units of time
_TOO_HIGH = 4  # times the observed risk, which few models are and a horizon in too small a unit is


def runs_backwards(follow_up: FollowUp, risk: Floats) -> str | None:
    """The evidence, if these look like the chances of not having the event."""
    auc = auc_estimate(follow_up, risk)
    observed = follow_up.observed.value

    def likelihood(chance: Floats | float) -> float:
        of_outcome = np.where(follow_up.case, chance, 1 - chance).clip(0.01, 0.99)
        return follow_up.mass @ np.log(of_outcome) / (follow_up.mass @ follow_up.mass)

    flipped = likelihood(1 - risk)
    fits_flipped = flipped > max(likelihood(risk) + _CLEARLY_LIKELIER, likelihood(observed) - _CLEARLY_LIKELIER)
    gap, gap_if_flipped = np.abs(follow_up.shares @ risk - np.array([observed, 1 - observed]))
    far_off = gap > max(0.3, 3 * gap_if_flipped)
    error = np.linalg.norm(auc.influence)
    # In a small cohort the ranking may be right by chance.
    if (
        auc.value + 3 * error < 0.5 - ROUNDING
        or (auc.value <= 0.5 and far_off)
        or (auc.value - error <= 0.5 and fits_flipped and np.ptp(risk))
    ):
        return (
            f"the predicted risk by time {follow_up.horizon:g} averages {risk.mean():.2f} where {observed:.2f} is "
            f"observed, and is not clearly higher for those who had the event (AUC {auc.value:.2f})"
        )
    return None


def check_horizon_has_events(follow_up: FollowUp) -> None:
    events = int(follow_up.case.sum())
    if events < min(MIN_EVENTS, follow_up.outcomes.event.sum() / 2):
        raise InputError(
            f"Only {events} of {follow_up.outcomes.event.sum():,} events come by the horizon {follow_up.horizon:g}, "
            f"too few to judge. {_same_unit(follow_up)} Otherwise give a later one."
        )


def check_risk(follow_up: FollowUp, name: str, risk: Floats) -> None:
    observed = follow_up.observed.value
    expected = follow_up.shares @ risk
    early = _LEAST_UNIT_RATIO * follow_up.horizon <= follow_up.outcomes.time.max()
    if evidence := runs_backwards(follow_up, risk):
        raise InputError(
            f"The column {name!r} looks like survival probabilities: {evidence}. Give 1 minus it, and check "
            f"--event-value. If these really are the risks, give --keep {name}."
        )
    if early and expected > _TOO_HIGH * observed:
        raise InputError(
            f"The column {name!r} averages {expected:.2g}, but the risk by time {follow_up.horizon:g} is only "
            f"{observed:.2g}. {_same_unit(follow_up)} If it is, give --keep {name}."
        )


def _same_unit(follow_up: FollowUp) -> str:
    return f"The times run to {follow_up.outcomes.time.max():g}: check that --horizon is in their unit."


def direction_notes(follow_up: FollowUp, scores: dict[str, Floats]) -> list[str]:
    return [
        f"The score {name!r} is lower for those who had the event. A higher score is read as a higher risk."
        for name, score in scores.items()
        if auc_estimate(follow_up, score).value < 0.5
    ]
