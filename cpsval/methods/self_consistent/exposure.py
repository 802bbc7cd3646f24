"""Who was at risk when, in one form for censoring, late entry and competing events."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints

_STEPS_AFTER_COMPETING = 8


@dataclass(frozen=True)
class Exposure:
    """A cumulative hazard H expects Σ weight · H(time) events, each H being that of the subject in `rows`.

    An exit weighs 1 and an entry −1. The first `events` entries are the exits by the event.
    """

    rows: Ints
    time: Floats
    weights: Floats
    events: int

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        event, time = outcomes.event, outcomes.time
        rows = np.concatenate([np.flatnonzero(event), np.flatnonzero(~event)])
        parts = [(rows, time[rows], np.ones(len(rows)))]
        if outcomes.entry is not None:
            late = np.flatnonzero(outcomes.entry > 0)
            parts.append((late, np.minimum(outcomes.entry, time)[late], np.full(len(late), -1.0)))
        if outcomes.competing is not None and outcomes.competing.any():
            parts.append(_after_competing(outcomes, np.flatnonzero(outcomes.competing)))
        rows, time, weights = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        return cls(rows, time, weights, int(np.count_nonzero(event)))

    def survival(self, curves: Curves) -> Floats:
        """Each entry's own curve at its time. Every subject exits once, so those are read without copying curves."""
        exits = self.rows[: len(curves)]
        time = np.empty((len(curves), 1))
        time[exits, 0] = self.time[: len(curves)]
        at_exits = curves.evaluate(time)[exits, 0]
        if len(exits) == len(self.rows):
            return at_exits
        return np.append(at_exits, curves.take(self.rows[len(exits) :]).evaluate(self.time[len(exits) :, None]))


def _after_competing(outcomes: Outcomes, rows: Ints) -> tuple[Ints, Floats, Floats]:
    """A row that another event ended can never have this one, so it stays at risk as long as it would have been seen.

    Its weight is the chance of being under observation, relative to that at its own end (Fine and Gray, 1999; with
    late entry, Geskus, 2011). That chance is taken to be the same for everyone, and constant within each of a few
    steps of the row's own.
    """
    times, place = np.unique(outcomes.time, return_inverse=True)
    at_risk = np.bincount(place)[::-1].cumsum()[::-1].astype(np.float64)
    if outcomes.entry is not None:
        at_risk -= len(place) - np.searchsorted(np.sort(outcomes.entry), times)
    at_risk = np.maximum(at_risk, 1.0)
    # The extra row at risk keeps the curve above 0 across a gap in the risk set.
    free = np.cumprod(1.0 - np.bincount(place, outcomes.ended) / (at_risk + 1.0))
    observed = at_risk / np.append(1.0, np.maximum(free[:-1], 1e-100))
    # Steps hold equal numbers of events, and a step's chance is its mean over them.
    events = np.bincount(place, outcomes.event) + 1e-9
    count, total = events.cumsum(), (events * observed).cumsum()
    start = place[rows]
    levels = count[start, None] + np.outer(count[-1] - count[start], np.linspace(0, 1, _STEPS_AFTER_COMPETING + 1))
    edges = np.maximum(np.searchsorted(count, levels - 1e-10), start[:, None]).clip(max=len(times) - 1)
    edges[:, -1] = len(times) - 1
    chance = np.diff(total[edges]) / np.maximum(np.diff(count[edges]), 1e-300) / observed[start, None]
    weights = -np.diff(chance, prepend=0.0, append=0.0)
    return np.repeat(rows, edges.shape[1]), times[edges].reshape(-1), weights.reshape(-1)
