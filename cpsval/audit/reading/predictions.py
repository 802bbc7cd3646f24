"""Columns of predicted risks and of scores, and the horizon at which they are judged."""

import numpy as np

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.horizon.measures import auc_estimate


def runs_backwards(follow_up: FollowUp, risk: Floats) -> str | None:
    """The evidence, if these look like the chances of not having the event."""
    auc, observed = auc_estimate(follow_up, risk), float(follow_up.mass @ follow_up.case)
    gap, gap_if_flipped = np.abs(risk.mean() - np.array([observed, 1 - observed]))
    plainly_reversed = auc.value + 3 * auc.standard_error() < 0.5
    if plainly_reversed or (auc.value <= 0.5 and gap > max(0.3, 3 * gap_if_flipped)):
        return (
            f"the predicted risk by time {follow_up.horizon:g} averages {risk.mean():.2f} where {observed:.2f} is "
            f"observed, and is no higher for those who had the event (AUC {auc.value:.2f})"
        )
    return None


def check_direction(follow_up: FollowUp, name: str, risk: Floats) -> None:
    if evidence := runs_backwards(follow_up, risk):
        raise InputError(
            f"The column {name!r} looks like survival probabilities: {evidence}. Give 1 minus it, and check "
            f"--event-value. If these really are the risks, give --keep {name}."
        )


def direction_notes(follow_up: FollowUp, scores: dict[str, Floats]) -> list[str]:
    return [
        f"The score {name!r} is lower for those who had the event. A higher score is read as a higher risk."
        for name, score in scores.items()
        if auc_estimate(follow_up, score).value < 0.5
    ]
