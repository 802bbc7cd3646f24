"""What was seen of each subject: the one type, and the one validator, of censored outcomes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_floats, as_times, as_vector, check_aligned, one_dimensional, refuse_rows
from cpsval.core.errors import InputError
from cpsval.kernels.types import Bools, Floats, Ints

Train = tuple[ArrayLike, ArrayLike] | None

_MOST_WEIGHT = 1e12
_EVENT_CODING = (
    "Code events as 1 or True and censored rows as 0 or False; for another coding pass `event == event_value`."
)
_COMPETING_CODING = "Code competing events as 1 or True and all other rows as 0 or False, as in `status == 2`."


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each row leaves at `time`: by the event, by a competing event, or else censored.

    A row is at risk at u when entry < u ≤ time, and from time 0 on if there is no `entry`. Make these from a user's
    arguments with `checked`. The constructor checks nothing, and its arrays may have a leading axis of replicates.
    """

    time: Floats
    event: Bools
    entry: Floats | None = None
    competing: Bools | None = None
    last_ok: Floats | None = None  # the last inspection before the event was found; `time` itself for a censored row
    weights: Floats | None = None  # how many of the population each sampled row stands for

    @classmethod
    def checked(
        cls,
        time: ArrayLike,
        event: ArrayLike,
        entry: ArrayLike | None = None,
        competing: ArrayLike | None = None,
        *,
        last_ok: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        **aligned: Any,
    ) -> Self:
        """At least one row, with finite times of at least 0. `aligned` names more arguments for the same subjects."""
        times, events = as_times("time", time, finite=True), _as_flags("event", event, _EVENT_CODING)
        entries = None if entry is None else as_times("entry", entry, finite=True)
        others = None if competing is None else _as_flags("competing", competing, _COMPETING_CODING)
        if entry is not None:
            aligned["entry"] = entry
        if competing is not None:
            aligned["competing"] = competing
        if last_ok is not None:
            aligned["last_ok"] = last_ok
        if weights is not None:
            aligned["weights"] = weights
        check_aligned(time=time, event=event, **aligned)
        if not len(times):
            raise InputError("time and event are empty. Give at least one row.")
        if entries is not None:
            mend = "A row must enter before its time, on the same clock. Remove rows that were never at risk."
            refuse_rows("entry", entries, entries >= times, mend)
        if others is not None:
            refuse_rows("competing", others, others & events, "That row is an event too. Mark only the first to come.")
        if last_ok is not None and (entry is not None or competing is not None):
            raise InputError(
                "last_ok cannot go with entry or competing: no bound is known to hold with both. Leave one of them out."
            )
        inspections = None if last_ok is None else _as_last_ok(last_ok, times, events)
        return cls(times, events, entries, others, inspections, None if weights is None else _as_weights(weights))

    @classmethod
    def checked_train(cls, train: Any) -> Self:
        """From the argument `train=(time, event)`."""
        if not isinstance(train, tuple | list) or len(train) != 2:
            raise InputError("train is not a pair. Give train=(time, event), the outcomes of the training rows.")
        try:
            return cls.checked(*train)
        except InputError as error:
            raise InputError(f"In train: {error}") from None

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Ints | Bools | slice | int | None) -> Self:
        parts: list[Any] = [None if part is None else part[rows] for part in vars(self).values()]
        return type(self)(*parts)

    @property
    def extras(self) -> tuple[str, ...]:
        """Which of the optional fields these outcomes have."""
        return tuple(name for name in ("entry", "competing", "last_ok", "weights") if getattr(self, name) is not None)

    @property
    def ended(self) -> Bools:
        """Where an event of any cause was seen."""
        return self.event if self.competing is None else self.event | self.competing

    def at_midpoints(self) -> Self:
        """Each event that was found at an inspection, put halfway from `last_ok`: an estimate, with no promise."""
        if self.last_ok is None:
            return self
        return replace(self, time=self.last_ok + (self.time - self.last_ok) / 2, last_ok=None)

    def censoring(self) -> "Outcomes":
        """Being censored as the event, and every event as its censoring.

        At a tie events come first, so they move to just before their time. One at time 0 gets a negative time: that
        row was never at risk of being censored.
        """
        ended = self.ended
        return Outcomes(
            np.where(ended, np.nextafter(self.time, -1.0), self.time), ~ended, self.entry, weights=self.weights
        )

    def cut_at(self, end: float) -> Self:
        """With follow-up stopped at `end`. A row that enters later is then never at risk."""
        within = self.time <= end
        competing = None if self.competing is None else self.competing & within
        return replace(self, time=np.minimum(self.time, end), event=self.event & within, competing=competing)

    def positive_time(self) -> Floats:
        """The times, with 0 moved to half the smallest other one, for models of log time."""
        return np.maximum(self.time, self.time.min(where=self.time > 0, initial=self.time.max() or 1.0) / 2)

    def structured(self) -> Any:
        """As scikit-survival takes them."""
        fields = [("event", np.bool_), ("time", np.float64)]
        return np.asarray(np.rec.fromarrays((self.event, self.time), dtype=fields))


def _as_flags(name: str, flags: ArrayLike, coding: str) -> Bools:
    if getattr(flags, "dtype", None) == np.bool_ and not np.ma.is_masked(flags):
        return np.ascontiguousarray(one_dimensional(name, np.asarray(flags)))
    try:
        codes = as_vector(name, flags)
    except InputError as error:
        raise InputError(f"{error} {coding}") from None
    marked = codes == 1
    refuse_rows(name, codes, ~marked & (codes != 0), coding)
    return marked


def _as_last_ok(last_ok: ArrayLike, time: Floats, event: Bools) -> Floats:
    """A censored row's value is ignored, so it may be missing."""
    values = as_times("last_ok", np.where(event, one_dimensional("last_ok", as_floats("last_ok", last_ok)), time))
    mend = "It is after that row's time. Give the last inspection without the event, or 0 if there was none."
    refuse_rows("last_ok", values, values > time, mend)
    return values


def _as_weights(weights: ArrayLike) -> Floats:
    values = as_vector("weights", weights)
    mend = "A sampling weight is one over the row's chance of being sampled: positive, and from 1e-12 to 1e12."
    refuse_rows("weights", values, ~((values > 1 / _MOST_WEIGHT) & (values < _MOST_WEIGHT)), mend)
    return values
