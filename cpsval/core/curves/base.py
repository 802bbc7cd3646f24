"""What every collection of survival curves can do, however it is stored, and the same curves given survival so far."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import (
    as_probabilities,
    as_time_of_each,
    as_times,
    check_aligned,
    check_confidence,
    check_size,
    refuse_rows,
)
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError, UndefinedError
from cpsval.kernels.types import Bools, Floats, Ints

_CELLS_PER_CHUNK = 1 << 22
_FINE_POINTS = 512
# Below this chance of having got so far, rounding would decide a conditional curve.
_LEAST_CHANCE = 1e-9


class Curves(ABC):
    """One survival curve S(t) = P(T > t) per subject.

    Every calibrator returns these. Read them with `survival_at`, `quantile`, `lower_bound`, `upper_bound` and
    `restricted_mean`, condition them with `given`, and take some subjects with `curves[rows]`. Times compare exactly.
    Probabilities compare to within a few ulps, so rounding never moves a rank or a median.

    A subclass supplies `evaluate`, `invert`, `take` and the length. Those three check nothing: their matrices are
    C-ordered float64, with one row for all subjects or one row each.

    Attributes
    ----------
    index : pandas.Index or None
        The subjects' labels, if they came with any.
    supported_until : array of shape (n,) or None
        For each subject, the time up to which the data can speak. Lower bounds stop there, upper bounds past it
        are ∞, and plots are dotted from there on.
    competing : bool
        Whether another event can come first. A curve is then one minus the cumulative incidence of the event.

    Examples
    --------
    >>> import cpsval
    >>> curves = cpsval.SurvivalCurves([1, 2, 4], [[0.8, 0.4, 0.0]])
    >>> curves.survival_at([1, 3]), curves.lower_bound(0.9)
    (array([[0.8, 0.2]]), array([0.5]))
    """

    index: Any = None
    supported_until: Floats | None = None
    competing: bool = False

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def evaluate(self, times: Floats) -> Floats:
        """S at `times`, as (subjects, columns). It is 1 at negative times; at ∞ it is the curve's plateau."""

    @abstractmethod
    def invert(self, targets: Floats) -> Floats:
        """The first t ≥ 0 with S(t) ≤ target, or ∞, as (subjects, columns)."""

    @abstractmethod
    def take(self, rows: Ints | slice) -> "Curves":
        """The curves of the subjects at these positions."""

    def lower_bounds(self, confidences: Floats) -> Floats:
        """Unchecked, as (subjects, confidences). Curves say nothing past their end, so no bound passes it."""
        return np.minimum(self.invert(confidences[None]), self.follow_up)

    def upper_bounds(self, confidences: Floats) -> Floats:
        """Unchecked, as (subjects, confidences)."""
        return self.invert(1.0 - confidences[None])

    def restart(self, survived: Floats) -> "Curves":
        """`given`, unchecked. Curves that know more than their own values, such as their risk sets, override it."""
        if self.competing:
            raise UndefinedError(
                "These curves allow for competing events, but do not hold the chance of being free of all causes, "
                "which survival so far needs. Use Mondrian CPS (method='mondrian_cps' in ConformalSurvival), or pass "
                "that chance as curves.given(survived, event_free=...)."
            )
        return RatioCurves(self, survived)

    def refuse_unknown(self, times: Floats) -> None:  # noqa: B027
        """Raise if `evaluate` has only a placeholder for some subject at these times."""

    @property
    def grid(self) -> Floats:
        """Times at which to tabulate the curves: their own knots, where they have any."""
        times = self.take(slice(0, 100)).invert(np.linspace(0.01, 0.99, 25)[None])
        return np.unique(np.quantile(np.append(times[np.isfinite(times)], 0.0), np.linspace(0, 1, 101)))

    @property
    def follow_up(self) -> float:
        """The time past which the curves are merely held flat."""
        return np.inf

    @property
    def in_same_order(self) -> "Curves":
        """The cheapest curves that rank the subjects as these do, at every time."""
        return self

    @property
    def survival(self) -> Floats:
        """The curves on `grid`, a row per subject."""
        return self.survival_at(self.grid)

    def survival_at(self, times: ArrayLike) -> Floats:
        """Every subject's survival at every time: (subjects, times)."""
        checked = as_times("times", times)
        check_size("The result", len(self), len(checked))
        self.refuse_unknown(checked[None])
        return self.evaluate(checked[None])

    def survival_at_each(self, time: ArrayLike) -> Floats:
        """Each subject's survival at that subject's own time."""
        checked = as_times("time", time)
        check_aligned(curves=self, time=time)
        self.refuse_unknown(checked[:, None])
        return self.evaluate(checked[:, None])[:, 0]

    def quantile(self, levels: ArrayLike) -> Floats:
        """The first time with S(t) ≤ 1 − level, or ∞: (subjects, levels). Level 0.5 is the median."""
        checked = as_probabilities("levels", levels)
        check_size("The result", len(self), len(checked))
        return self.invert(1.0 - checked[None])

    def lower_bound(self, confidence: float = CONFIDENCE) -> Floats:
        """The time that each subject reaches with probability `confidence`, by these curves.

        It is never past the end of the curves, nor past `supported_until`.
        """
        bound = self.lower_bounds(np.array([check_confidence(confidence)]))[:, 0]
        return bound if self.supported_until is None else np.minimum(bound, self.supported_until)

    def upper_bound(self, confidence: float = CONFIDENCE) -> Floats:
        """The time by which each subject has had the event with probability `confidence`, or ∞.

        It is ∞ where it would be past `supported_until`.
        """
        bound = self.upper_bounds(np.array([check_confidence(confidence)]))[:, 0]
        return bound if self.supported_until is None else np.where(bound > self.supported_until, np.inf, bound)

    def given(self, survived: ArrayLike, *, event_free: ArrayLike | None = None) -> "Curves":
        """The curves of the same subjects, known to have had no event of any cause up to `survived`.

        Parameters
        ----------
        survived : float or array of shape (n,)
            Each subject's age so far.
        event_free : array of shape (n,), optional
            For a model's curves of one minus a cumulative incidence: its chance that each subject is free of all
            causes at `survived`. Aalen–Johansen and Mondrian curves know their own.

        Returns
        -------
        Curves
            On the original clock, so 1 up to `survived`. Where the curves have ended by then, or give no chance of
            getting so far, the bounds are `survived` and ∞, and asking for a later probability is an error.

        Examples
        --------
        >>> import cpsval
        >>> curves = cpsval.SurvivalCurves([1, 2, 4], [[0.8, 0.4, 0.0]]).given(2)
        >>> curves.survival_at([1, 3]), curves.lower_bound(0.9)
        (array([[1. , 0.5]]), array([2.2]))
        """
        age = as_time_of_each(survived, "survived", finite=True, curves=self).copy()
        if event_free is None:
            curves = self.restart(age)
        else:
            chance = as_probabilities("event_free", event_free)
            check_aligned(curves=self, event_free=event_free)
            start, end = self.evaluate(np.column_stack([age, np.full(len(age), np.inf)])).T
            mend = "It must be at most the curve at `survived`, and at least what the curve falls afterwards."
            refuse_rows("event_free", chance, (chance > start + 1e-6) | (chance < start - end - 1e-6), mend)
            curves = RatioCurves(self, age, chance)
        curves.index = self.index
        curves.supported_until = None if self.supported_until is None else np.maximum(self.supported_until, age)
        return curves

    def restricted_mean(self, horizon: float) -> Floats:
        """The area under each curve up to `horizon`. The midpoint rule on the knots is exact for steps and lines."""
        end = check_horizon(horizon)
        edges = np.union1d(np.minimum(self.grid, end), np.linspace(0, end, _FINE_POINTS))
        middles, widths = (edges[1:] + edges[:-1])[None] / 2, np.diff(edges)
        step = max(1, _CELLS_PER_CHUNK // len(edges))
        parts = [self.take(slice(at, at + step)).evaluate(middles) @ widths for at in range(0, len(self), step)]
        return np.concatenate([np.empty(0), *parts])

    def __getitem__(self, rows: Any) -> "Curves":
        """The curves at a position, a slice, an array of positions or a mask."""
        positions = np.atleast_1d(np.arange(len(self))[rows])
        part = self.take(positions)
        part.index = None if self.index is None else self.index[positions]
        part.supported_until = None if self.supported_until is None else self.supported_until[positions]
        part.competing = self.competing
        return part

    def to_frame(self, times: ArrayLike | None = None) -> Any:
        """A pandas frame with a row per subject and a column for each of `times`, by default those of `grid`."""
        import pandas as pd

        columns = self.grid if times is None else as_times("times", times)
        return pd.DataFrame(self.survival_at(columns), index=self.index, columns=pd.Index(columns, name="time"))

    def plot(self, ax: Any = None, *, max_curves: int = 50, **style: Any) -> Any:
        """Draw the first `max_curves` curves, dotted past `supported_until`, and return the matplotlib axes."""
        import matplotlib.pyplot as plt

        axes = plt.subplots()[1] if ax is None else ax
        shown, knots = self.take(slice(0, max_curves)), self.grid
        end = min(knots[-1], 1.05 * np.median(shown.quantile(0.98)))  # a far tail would squeeze the rest
        # A point just before each knot shows steps as steps.
        times = np.union1d(np.append(knots, np.nextafter(knots, 0)).clip(max=end), np.linspace(0, end, _FINE_POINTS))
        values = shown.survival_at(times)
        until = np.full(len(shown), np.inf) if self.supported_until is None else self.supported_until[:max_curves]
        lines = axes.plot(times, np.where(times <= until[:, None], values, np.nan).T, **style)
        for line, own, last in zip(lines, values, until, strict=True):
            if last < end:
                axes.plot(times[times > last], own[times > last], ":", color=line.get_color(), alpha=line.get_alpha())
        label = "Probability of not having had the event" if self.competing else "Survival probability"
        axes.set(xlabel="Time", ylabel=label, ylim=(0, 1.02))
        return axes

    def __repr__(self) -> str:
        knots = self.grid
        return (
            f"<{type(self).__name__}: {len(self):,} subjects, {len(knots):,} times from {knots[0]:g} to {knots[-1]:g}>"
        )


def extend_along_tail(times: Floats, curves: Curves, targets: Floats, end: float) -> None:
    """Replace each ∞ in `times`, the curves inverted at `targets`, from the line through (0, 1) and the curve at `end`.

    A curve that is still at 1 there keeps its ∞.
    """
    fallen = 1.0 - curves.evaluate(np.full((1, 1), end))
    np.divide(end * (1.0 - targets), fallen, out=times, where=np.isinf(times) & (fallen > 0))


def check_horizon(horizon: float) -> float:
    checked = as_times("horizon", horizon)
    if checked.shape != (1,) or np.isinf(checked[0]):
        raise InputError(f"horizon is {horizon!r}. Give one finite time.")
    return float(checked[0])


def check_curves(curves: Any, time: ArrayLike | None = None) -> Curves:
    """`curves` is a collection of curves, and not the transpose of one for the subjects of `time`."""
    if not isinstance(curves, Curves):
        raise InputError(f"curves is a {type(curves).__name__}. Wrap it: cpsval.SurvivalCurves(grid, survival).")
    subjects = len(curves) if time is None else np.size(time)
    if len(curves) != subjects and len(curves.grid) == subjects:
        raise InputError(
            f"curves has {len(curves)} rows and {subjects} times, for {subjects} subjects: "
            "the matrix looks transposed. Give a row per subject."
        )
    return curves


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
