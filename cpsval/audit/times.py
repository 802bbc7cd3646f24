"""The times at which predictions are judged: only those that were predicted, and that the cohort was followed to."""

from typing import Any

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats

MOST_TIMES = 10
_EVENTS_PER_TIME = 20
_ENOUGH_AT_RISK = 10
_SHARE_AT_END = 0.02  # of the most rows at risk; with fewer, a handful of rows would stand for the whole cohort
_SHARE_AT_HORIZON = 0.25  # of the rows, still at risk at a horizon that the audit chooses
_SHARE_IN_A_STEP = 0.05  # of the events; a grid with more between two of its times is no whole curve
_NEAR_ZERO = 0.1  # of the first time
_ROUND_TIMES = 20


def few_times(curves: Curves, outcomes: Outcomes) -> Floats | None:
    """The times that were predicted, or None if they are close enough to stand for whole curves."""
    if np.isinf(curves.follow_up):
        return None
    grid, events = curves.grid, outcomes.time[outcomes.event]
    between, counts = np.unique(events[(events < grid[-1]) & ~np.isin(events, grid)], return_counts=True)
    step = np.searchsorted(grid, between)
    wide = (np.bincount(step) >= 3) & (np.bincount(step, counts) > _SHARE_IN_A_STEP * len(events))
    return grid if len(grid) <= MOST_TIMES or wide.any() else None


def at_risk(outcomes: Outcomes, times: Floats, weights: Floats | None = None) -> Any:
    """The rows under observation just after each time, with those censored exactly at it; or their weight."""

    def later(moments: Floats) -> Any:
        if weights is None:
            return len(moments) - np.searchsorted(np.sort(moments), times, side="right")
        order = np.argsort(moments)
        return np.append(weights[order][::-1].cumsum()[::-1], 0.0)[np.searchsorted(moments[order], times, "right")]

    leaves = np.where(outcomes.ended, outcomes.time, np.nextafter(outcomes.time, np.inf))
    return later(leaves) - (0 if outcomes.entry is None else later(outcomes.entry))


def start_time(outcomes: Outcomes, predicted: Floats | None) -> float:
    """With late entry, predictions are judged given survival to a time by which enough rows have entered."""
    if outcomes.entry is None:
        return 0.0
    entries = np.sort(outcomes.entry)
    entered = float(entries[_enough(outcomes) - 1])
    if predicted is None and outcomes.competing is None:
        return entered
    later = np.quantile(outcomes.time, [0.5]) if predicted is None else predicted[predicted > 0]
    if entered <= _NEAR_ZERO * later[0]:
        return 0.0
    if outcomes.competing is None and (starts := later[:-1][later[:-1] >= entered]).size:
        return float(starts[0])
    raise InputError(
        f"The predictions count from time 0, but only {_enough(outcomes)} rows have entered by time {entered:g}, so "
        "the data cannot say what happened before it. Count times and predictions from that time or a later one."
    )


def judged_times(outcomes: Outcomes, predicted: Floats | None, start: float, end: float) -> Floats:
    """Up to `MOST_TIMES` times after `start` and by `end`, with about as many events between any two."""
    events = outcomes.time[outcomes.event & (outcomes.time > (start or -1.0))]
    times = np.unique(np.minimum(events, end)) if predicted is None else predicted
    times = times[times >= events.min(initial=np.inf)]
    followed = at_risk(outcomes, times)
    most = followed.max(initial=1)
    # A single time is the user's own choice, and is judged wherever that can be done at all.
    times = times[followed >= max(min(most, _enough(outcomes)), _SHARE_AT_END * most)]
    if not len(times):
        raise InputError(
            f"No predicted time can be judged: each comes before the first event or after follow-up, which runs to "
            f"{outcomes.time.max():g}. Check that predictions and data use the same unit of time."
        )
    if predicted is not None and len(times) <= MOST_TIMES:
        return times
    events = events[events <= times[-1]]
    count = int(np.clip(len(events) // _EVENTS_PER_TIME, 2, MOST_TIMES))
    wanted = np.quantile(events, np.arange(1, count + 1) / count, method="nearest")
    return np.unique(times[np.searchsorted(times, wanted)])


def choose_horizon(outcomes: Outcomes, predicted: Floats | None, judged: Floats) -> float:
    """The last predicted time, or else a round one, that a quarter of the rows pass. Failing that, the first."""
    times = judged if predicted is not None else round_times(judged[-1])
    times = times if (times >= judged[0]).any() else judged
    times = times[times >= judged[0]]
    followed = at_risk(outcomes, times)
    passed = times[followed >= min(_SHARE_AT_HORIZON * len(outcomes), followed.max())]
    return float(passed[-1])


def round_times(end: float) -> Floats:
    """About twenty multiples of 1, 2 or 5 times a power of ten."""
    if not end:
        return np.zeros(1)
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(end / _ROUND_TIMES))
    step = steps[np.abs(np.log(steps * _ROUND_TIMES / end)).argmin()]
    return np.array([float(f"{step * count:.12g}") for count in range(1, int(end / step + 1e-9) + 1)])


def _enough(outcomes: Outcomes) -> int:
    return int(np.clip(len(outcomes) // 20, 1, _ENOUGH_AT_RISK))
