"""Antolini's concordance: Harrell's pairs, with both curves read at the earlier event's time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, isqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.concordance import count_on_grid
from cpsval.kernels.product_limit import pack
from cpsval.kernels.resampled import Counts, add_concordant, count_pairs
from cpsval.kernels.types import ROUNDING, Floats, Ints
from cpsval.metrics.common.inputs import CELLS_PER_CHUNK, check_predictions
from cpsval.metrics.common.pairs import NO_PAIRS
from cpsval.metrics.common.ranks import sort_keys

MAX_PAIRS = 10**12
_GROUP = 48
_ALWAYS_EXACT = 10**8  # pairs
_TABLE_SIZES, _LARGEST_TABLE = (64, 256), 200_000_000
_PAIRS_TRIED, _MOST_MISJUDGED = 200_000, 50
_EVENTS_AT_ONCE = 128


def antolini_c(time: ArrayLike, event: ArrayLike, curves: Curves, *, exact: bool = False) -> float:
    """The share of comparable pairs in which, at the earlier event's time, its own curve is the lower.

    It is Harrell's C for curves that may cross, where no single score ranks the subjects.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    curves : Curves
        One predicted survival curve a subject. Ties count ½.
    exact : bool, default False
        Past 10⁸ pairs, about 20,000 rows, curves that are not a `SurvivalCurves` table are tabulated first, if that
        changes at most 1 in 4,000 of a sample of the pairs. True forbids it.

    Returns
    -------
    float
        ½ is chance and 1 is perfect.

    References
    ----------
    Antolini, Boracchi and Biganzoli (2005). A time-dependent discrimination index for survival data. Statistics in
    Medicine 24, 3927–3944.

    Examples
    --------
    >>> crossing = SurvivalCurves([1, 2], [[0.5, 0.4], [0.9, 0.1], [0.8, 0.7]])
    >>> antolini_c([1, 2, 3], [1, 1, 0], crossing)
    1.0
    """
    events = EventsInOrder.of(check_predictions(time, event, curves), curves, exact)
    return events.halves() / (2 * events.pairs)


def resampled_antolini_c(
    time: ArrayLike, event: ArrayLike, curves: Curves, *, exact: bool = False
) -> tuple[Ints, Callable[[Counts], Floats]]:
    events = EventsInOrder.of(check_predictions(time, event, curves), curves, exact)
    return events.order, events.in_resamples


@dataclass(frozen=True, eq=False)
class EventsInOrder:
    """The event at each of `places` in `order` has survival `own` at its time, and pairs with `order[first:]`."""

    curves: Curves
    order: Ints
    places: Ints
    times: Floats
    own: Floats
    first: Ints

    @classmethod
    def of(cls, outcomes: Outcomes, curves: Curves, exact: bool) -> Self:
        keys, order = sort_keys(pack(outcomes.time, outcomes.event))
        places = np.flatnonzero(outcomes.event[order])
        first = np.searchsorted(keys, keys[places], side="right")
        places, first = places[first < len(keys)], first[first < len(keys)]
        curves, rows = curves.in_same_order, order[places]
        own = curves.evaluate(outcomes.time[:, None])[rows, 0]
        events = cls(curves, order, places, outcomes.time[rows], own, first)
        if not events.pairs:
            raise UndefinedError(NO_PAIRS)
        if events.pairs > MAX_PAIRS:
            raise InputError(
                f"time and event make {events.pairs:,} pairs, past the limit of {MAX_PAIRS:,}. Score a random sample."
            )
        if exact or events.pairs <= _ALWAYS_EXACT or type(curves) is SurvivalCurves:
            return events
        tables = (events._tabulated(size) for size in _TABLE_SIZES if size * len(order) <= _LARGEST_TABLE)
        return next((table for table in tables if events._misjudged(table) <= _MOST_MISJUDGED), events)

    @property
    def pairs(self) -> int:
        return int((len(self.order) - self.first).sum())

    def halves(self) -> int:
        """Twice the concordant pairs plus the tied ones."""
        curves, first = self.curves, self.first
        if type(curves) is SurvivalCurves:
            linear = curves.interpolation == "linear"
            return count_on_grid(curves.grid, curves.survival, linear, self.order, self.times, self.own, first)
        ordered, halves = curves.take(self.order), 0
        step = max(_GROUP, 5 * isqrt(len(self.order)))
        for start in range(0, len(first), step):
            chunk, later = slice(start, start + step), ordered.take(slice(first[start], None))
            halves += _count_chunk(later, self.times[chunk], self.own[chunk], first[chunk] - first[start])
        return halves

    def in_resamples(self, counts: Counts) -> Floats:
        ordered, halves = self.curves.take(self.order), np.zeros(counts.shape[1], np.int64)
        for start in range(0, len(self.first), _EVENTS_AT_ONCE):
            chunk = np.arange(start, min(start + _EVENTS_AT_ONCE, len(self.first)))
            chunk = chunk[np.argsort(ordered.take(self.places[chunk]).evaluate(self.times[None, chunk[-1:]])[:, 0])]
            survival = ordered.take(slice(self.first[start], None)).evaluate(self.times[None, chunk])
            add_concordant(survival, self.places[chunk], self.own[chunk], self.first[chunk], counts, halves)
        with np.errstate(invalid="ignore"):
            return halves / (2 * count_pairs(self.places, self.first, counts))

    def _tabulated(self, size: int) -> Self:
        """With lines between some event times, closest at the ends. Curves that never cross keep their order."""
        weight = np.cumsum(len(self.order) - self.first)
        picked = np.searchsorted(weight, np.sin(np.linspace(0, np.pi / 2, size)) ** 2 * weight[-1]).clip(
            max=len(weight) - 1
        )
        grid = np.unique(self.times if len(np.unique(self.times)) <= size else self.times[picked])
        survival, step = np.zeros((len(self.order), len(grid))), CELLS_PER_CHUNK // len(grid)
        for start in range(self.places[0], len(self.order), step):
            # A row is read only up to its own time.
            last = self.times[np.searchsorted(self.places, start + step).clip(max=len(weight) - 1)]
            rows, needed = self.order[start : start + step], grid[: np.searchsorted(grid, last) + 1]
            survival[rows, : len(needed)] = self.curves.take(rows).evaluate(needed[None])
        table = SurvivalCurves.trusted(grid, survival, "linear")
        return replace(self, curves=table, own=table.take(self.order[self.places]).evaluate(self.times[:, None])[:, 0])

    def _misjudged(self, table: Self) -> int:
        """How many of a sample of pairs the table ranks otherwise than the curves do."""
        rng, partners = np.random.default_rng(0), len(self.order) - self.first
        events = np.searchsorted(partners.cumsum(), np.linspace(1, self.pairs, _PAIRS_TRIED))
        rows, misjudged = self.order[self.first[events] + rng.integers(partners[events])], 0
        for part in np.array_split(np.arange(_PAIRS_TRIED), 20):
            times, event = self.times[events[part], None], events[part]
            true, read = (
                np.sign(one.curves.take(rows[part]).evaluate(times)[:, 0] - one.own[event]) for one in (self, table)
            )
            misjudged += int((true != read).sum())
        return misjudged


def _count_chunk(curves: Curves, event_times: Floats, own: Floats, first: Ints) -> int:
    """Curves fall, so their values at a chunk's two ends settle most pairs for a group of events of like survival."""
    highest, lowest = np.ascontiguousarray(curves.evaluate(event_times[[0, -1]][None]).T)
    highest[: first[-1]], lowest[: first[-1]] = np.inf, -np.inf  # these rows pair with only some of the events
    halves = 0
    for group in np.array_split(np.argsort(own), ceil(len(own) / _GROUP)):
        values = own[group]
        above = lowest > values[-1] + ROUNDING
        unsettled = np.flatnonzero(~above & (highest >= values[0] - ROUNDING))
        halves += 2 * len(group) * int(np.count_nonzero(above))
        if len(unsettled):
            others = curves.take(unsettled).evaluate(event_times[group][None])
            others = np.where(unsettled[:, None] >= first[group], others, -1.0)
            halves += int(np.count_nonzero(others > values) + np.count_nonzero(others >= values))
    return halves
