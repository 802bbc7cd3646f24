"""Curves of subjects who are known to have survived so far. Times stay on the original clock."""

import numpy as np

from cpsval.core.arrays import refuse_rows
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.kernels.types import Bools, Floats, Ints

# Below this chance of having got so far, rounding would decide the curve.
_LEAST_CHANCE = 1e-9


class ConditionalCurves(Curves):
    """The curves of `base`, for subjects who were free of every event at `survived`."""

    def __init__(self, base: Curves, survived: Floats) -> None:
        self.base, self.survived, self.competing = base, survived, base.competing

    @property
    def grid(self) -> Floats:
        return self.base.grid if np.isfinite(self.follow_up) else super().grid

    @property
    def follow_up(self) -> float:
        return self.base.follow_up

    @property
    def unknown(self) -> Bools:
        """Where `base` says nothing of what comes next. Those subjects have trivial bounds, and no curve."""
        return self.survived >= self.follow_up

    def __len__(self) -> int:
        return len(self.survived)

    def lower_bounds(self, confidences: Floats) -> Floats:
        age = self.survived[:, None]
        return np.where(self.unknown[:, None], age, super().lower_bounds(confidences))

    def restart(self, survived: Floats) -> Curves:
        return self.base.restart(np.maximum(survived, self.survived))

    def refuse_unknown(self, times: Floats) -> None:
        asked = self.unknown & (times > self.survived[:, None]).any(axis=1) if self.unknown.any() else self.unknown
        try:
            mend = "The curves have ended by then, or give no chance of it. Leave that row out, or ask for its bounds."
            refuse_rows("survived", self.survived, asked, mend)
        except InputError as error:
            raise UndefinedError(str(error)) from None


class RatioCurves(ConditionalCurves):
    """1 − (what `base` falls after `survived`) / `event_free`. Without competing events that is S(t) / S(survived)."""

    def __init__(self, base: Curves, survived: Floats, event_free: Floats | None = None) -> None:
        super().__init__(base, survived)
        self.event_free = event_free
        self.competing = base.competing or event_free is not None
        self._level = base.evaluate(survived[:, None])
        self._chance = self._level if event_free is None else event_free[:, None]

    @property
    def unknown(self) -> Bools:
        return super().unknown | (self._chance[:, 0] < _LEAST_CHANCE)

    def evaluate(self, times: Floats) -> Floats:
        left = self.base.evaluate(times) - (self._level - self._chance)
        ratio = (left / np.maximum(self._chance, _LEAST_CHANCE)).clip(0.0, 1.0)
        return np.where((times <= self.survived[:, None]) | self.unknown[:, None], 1.0, ratio)

    def invert(self, targets: Floats) -> Floats:
        levels, age = (self._level - self._chance) + targets * self._chance, self.survived[:, None]
        reached = np.maximum(self.base.invert(levels.clip(0.0, 1.0)), age)
        return np.where(targets >= 1.0, age, np.where(self.unknown[:, None] | (levels < 0.0), np.inf, reached))

    def take(self, rows: Ints | slice) -> "RatioCurves":
        event_free = None if self.event_free is None else self.event_free[rows]
        return RatioCurves(self.base.take(rows), np.ascontiguousarray(self.survived[rows]), event_free)

    def restart(self, survived: Floats) -> Curves:
        return Curves.restart(self, survived) if self.competing else super().restart(survived)

    def restricted_mean(self, horizon: float) -> Floats:
        areas = super().restricted_mean(horizon)
        self.refuse_unknown(np.array([horizon], np.float64))
        return areas
