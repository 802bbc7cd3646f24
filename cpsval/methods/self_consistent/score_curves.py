"""Curves on the axis of the score U = −log Ŝ(T|X), carried back to the axis of time."""

from collections.abc import Callable
from dataclasses import replace
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.curves.parametric import ProportionalHazardsCurves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit, p_value_of_step
from cpsval.core.protocols import Tail
from cpsval.kernels.types import ROUNDING, Floats, Ints
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mapped_curves import OUTWARDS, RecalibratedCurves
from cpsval.methods.mondrian.calibrator import MondrianCurves

_LEAST_SURVIVAL = 1e-300
_TOP_SCORE = -np.log(_LEAST_SURVIVAL)


def continuous(curves: Curves) -> Curves:
    """Step curves joined by lines. On a step, a censored row would tie with events that came after it."""
    if isinstance(curves, SurvivalCurves):
        joined: Curves = SurvivalCurves.trusted(curves.grid, curves.survival, "linear")
    elif isinstance(curves, ProportionalHazardsCurves):
        joined = replace(curves, linear=True)
    else:
        return curves
    joined.index, joined.competing = curves.index, curves.competing
    return joined


def score_of(survival: Floats) -> Floats:
    return 0.0 - np.log(np.maximum(survival, _LEAST_SURVIVAL))


def scores_at(curves: Curves, times: Floats) -> Floats:
    return score_of(curves.evaluate(times))


def censored_scores(curves: Curves, outcomes: Outcomes) -> Outcomes:
    """Outcomes on the score's axis. A row observed past the end of the curves is censored there."""
    time = outcomes.time
    scores = scores_at(curves, time.reshape(-1, 1)).reshape(time.shape)
    return Outcomes(scores, outcomes.event & (time <= curves.follow_up))


def tied_times(event_times: Floats) -> Floats | None:
    """The distinct ones of these sorted times, if most events share theirs with another."""
    first = np.ones(len(event_times) + 1, np.bool_)
    np.not_equal(event_times[1:], event_times[:-1], out=first[1:-1])
    return event_times[first[:-1]] if 2 * np.count_nonzero(first[:-1] & first[1:]) < len(event_times) else None


class SteppedCurves(RecalibratedCurves):
    """`base`, but up to the last of `times` it falls only at those times."""

    def __init__(self, base: Curves, times: Floats) -> None:
        super().__init__(base)
        self.times = times

    @property
    def grid(self) -> Floats:
        return np.union1d(self.base.grid, self.times)

    def evaluate(self, times: Floats) -> Floats:
        latest = np.append(-1.0, self.times)[np.searchsorted(self.times, times, "right")]
        return self.base.evaluate(np.where(times < self.times[-1], latest, times))

    def invert(self, targets: Floats) -> Floats:
        times = self.base.invert(targets)
        # Rounding can put a time just past the step that it belongs to.
        following = np.searchsorted(self.times, times * (1.0 - 1e-12))
        return np.where((following < len(self.times)) & (targets < 1), self.times.take(following, mode="clip"), times)

    def take(self, rows: Ints | slice) -> "SteppedCurves":
        return type(self)(self.base.take(rows), self.times)


class ScoreCurves(RecalibratedCurves):
    """K(−log Ŝ(t|x)), where `inner` holds each subject's continuous curve K of the score."""

    def __init__(self, base: Curves, inner: Curves) -> None:
        super().__init__(base)
        self.inner = inner

    def evaluate(self, times: Floats) -> Floats:
        return self.inner.evaluate(np.where(times < 0, -1.0, scores_at(self.base, times)))

    def invert(self, targets: Floats) -> Floats:
        return self._time_of(self.inner.invert(targets))

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.base.take(rows), self.inner.take(rows))

    def lower_bounds(self, confidences: Floats) -> Floats:
        """As (subjects, confidences). The curves say nothing past their end, so no bound passes it."""
        return np.minimum(self._lower_times(confidences), self.follow_up)

    def p_value(self, time: Floats, tail: Tail, rng: np.random.Generator | None = None) -> Floats:
        """For checked times, one per subject in any shape. With `rng`, smoothed within any step."""
        before, after = self._around(time)
        # Past the end of the curves, the event may be anywhere in what is left.
        after = np.where((time > self.follow_up) | np.isinf(time), 0.0, after)
        return p_value_of_step(before, after, tail, rng)

    def _around(self, time: Floats) -> tuple[Floats, Floats]:
        """P(T ≥ time) and P(T > time)."""
        both = self.evaluate(np.stack([np.nextafter(time, -1.0), time], axis=-1).reshape(-1, 2))
        return both.max(axis=1).reshape(time.shape), both[:, 1].reshape(time.shape)

    def _lower_times(self, confidences: Floats) -> Floats:
        return self.invert(confidences[None])

    def _time_of(self, scores: Floats, outwards: int = 0) -> Floats:
        times = self.base.invert(np.exp(-scores) * (1.0 - outwards * ROUNDING * (scores > 0)))
        return np.where(scores > _TOP_SCORE, np.inf, times * (1.0 + outwards * OUTWARDS))


class CautiousCurves(ScoreCurves):
    """Bounds are taken at a confidence whose log odds are higher by `caution`."""

    def __init__(self, base: Curves, inner: Curves, caution: float) -> None:
        super().__init__(base, inner)
        self.caution = caution

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.base.take(rows), self.inner.take(rows), self.caution)

    def invert(self, targets: Floats) -> Floats:
        # Near 0 and 1 the map can be so steep that the base's allowance for rounding would show.
        scores = self.inner.invert(targets)
        times = self.base.invert(np.maximum(np.exp(-scores) - 2 * ROUNDING * (scores > 0), 0.0))
        return np.where(np.isinf(scores), np.inf, times)

    def _raised(self, confidences: Floats) -> Floats:
        return confidences / (confidences + (1.0 - confidences) * np.exp(-self.caution))

    def _lower_times(self, confidences: Floats) -> Floats:
        return self.invert(self._raised(confidences)[None])

    def upper_bounds(self, confidences: Floats) -> Floats:
        return self.invert(1.0 - self._raised(confidences)[None])


class StratifiedCurves(ScoreCurves):
    """K is the +1 Kaplan–Meier curve of the subject's stratum."""

    inner: MondrianCurves

    @classmethod
    def of(cls, curves: Curves, table: ProductLimit, stratum: Ints) -> Self:
        return cls(continuous(curves), MondrianCurves(table, stratum.reshape(-1)))

    def invert(self, targets: Floats) -> Floats:
        return self._time_of(self.inner.invert(targets), outwards=1)

    def _around(self, time: Floats) -> tuple[Floats, Floats]:
        scores = scores_at(self.base, time.reshape(-1, 1)).reshape(time.shape)
        return self.inner.table.conformal_steps(self.inner.stratum, scores)

    def _lower_times(self, confidences: Floats) -> Floats:
        return self._time_of(self.inner.table.lower_bounds(confidences).take(self.inner.stratum, axis=0), outwards=-1)


class ScorePredictor(CurvePredictor):
    """Adds p-values."""

    curves: Callable[[Floats], ScoreCurves]  # type: ignore[assignment]

    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        return self.curves(X).p_value(time, tail)
