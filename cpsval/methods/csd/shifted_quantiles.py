"""Conformalized survival distributions (Qi, Yu and Greiner, ICML 2024)."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import check_size
from cpsval.core.curves.base import Curves, check_curves, extend_along_tail
from cpsval.core.errors import UndefinedError
from cpsval.core.estimator import check_fitted
from cpsval.core.kaplan_meier import kaplan_meier
from cpsval.core.outcomes import Outcomes, Train
from cpsval.core.pooled_scores import pooled_ranks
from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.level_maps import level_of, value_at
from cpsval.kernels.pooled_scores import shifted_quantiles
from cpsval.kernels.types import ROUNDING, Floats, Ints
from cpsval.methods.calibrator import CurveCalibrator, Predictions, guarded
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mapped_curves import (
    ENOUGH_LEVELS,
    LARGE_AND_SMOOTH,
    OUTWARDS,
    RecalibratedCurves,
    check_repeats,
    even_levels,
)


@dataclass(frozen=True)
class Marginal:
    """A Kaplan–Meier curve joined by lines and extended to 0. It is stored against −t, so that it rises."""

    knots: Floats
    survival: Floats

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        estimate = kaplan_meier(outcomes.time, outcomes.event)
        if not len(estimate.times):
            raise UndefinedError("The rows for CSD's marginal curve hold no event. Pass train=(time, event) with some.")
        last = estimate.curves().follow_up
        times = np.union1d(estimate.times, [0.0, last])
        survival = estimate.survival_at(times)
        end = max(last / (1.0 - survival[-1]), np.nextafter(last, np.inf))
        return cls(-np.append(end, times[::-1]), np.append(0.0, survival[::-1]))

    def shifts(self, predicted: Floats, outcomes: Outcomes, ranks: Floats, repeats: int) -> Floats:
        """η for each calibration set and rank in its pool, from `predicted` times of shape (sets, rows, levels)."""
        time = outcomes.time
        share = np.where(outcomes.event, 0.0, np.interp(-time, self.knots, self.survival))
        return shifted_quantiles(predicted, time, share, self.knots, self.survival, repeats, ranks)


def _predicted_times(curves: Curves, levels: Floats, sets: int) -> Floats:
    """When each curve reaches each survival level. Past its end it follows the line from (0, 1) to its last point."""
    check_size("The table of quantiles", len(curves), len(levels))
    times = curves.invert(levels[None])
    if np.isinf(times).any() and np.isfinite(curves.follow_up):
        extend_along_tail(times, curves, levels, curves.follow_up)
    return times.reshape(sets, -1, len(levels))


def _shifted(predicted: Floats, shifts: Floats) -> Floats:
    """max(0, q̂ − η), before any repair. A level that a curve never reaches stays at ∞."""
    return np.maximum(predicted - np.minimum(shifts[:, None], np.finfo(np.float64).max), 0.0)


class QuantileCurves(Curves):
    """Lines from (0, 1) through each subject's times for evenly spaced levels, held flat past the last."""

    def __init__(self, knots: Floats) -> None:
        self._knots = knots  # −t, rising from −∞ to 0

    @classmethod
    def rearranged(cls, times: Floats) -> Self:
        knots = np.zeros((times.size // times.shape[-1], times.shape[-1] + 2))
        knots[:, 0] = -np.inf
        np.negative(times.reshape(-1, times.shape[-1]), out=knots[:, 1:-1])
        knots.sort()
        return cls(knots)

    @cached_property
    def follow_up(self) -> float:
        return abs(float(self._knots.min(initial=0.0, where=np.isfinite(self._knots))))

    def __len__(self) -> int:
        return len(self._knots)

    def evaluate(self, times: Floats) -> Floats:
        return level_of(self._knots, np.arange(len(self)), -np.minimum(times, self.follow_up))

    def invert(self, targets: Floats) -> Floats:
        return np.abs(value_at(self._knots, np.arange(len(self)), targets))

    def lower_bounds(self, confidences: Floats) -> Floats:
        ends = np.abs(self._knots.min(axis=1, initial=0.0, where=np.isfinite(self._knots)))
        return np.minimum(self.invert(confidences[None]), ends[:, None])

    def take(self, rows: Ints | slice) -> "QuantileCurves":
        return type(self)(np.ascontiguousarray(self._knots[rows]))


@dataclass(frozen=True)
class _Pool:
    """The calibration rows, from which the shift at any level can be found."""

    curves: Curves
    outcomes: Outcomes
    marginal: Marginal
    repeats: int
    known: dict[tuple[float, float], float] = field(default_factory=dict)

    def shifts(self, levels: Floats, ranks: Floats) -> Floats:
        predicted = _predicted_times(self.curves, levels, 1)
        return self.marginal.shifts(predicted, self.outcomes[None], ranks, self.repeats)[0]

    def shifted(self, curves: Curves, levels: Floats, rows: Floats) -> Floats:
        """The times at `levels`, each less the score whose rank is so many `rows`."""
        asked = list(zip(levels.tolist(), rows.tolist(), strict=True))
        if new := sorted(set(asked) - set(self.known)):
            new_levels, new_rows = np.array(new).T.copy()
            self.known.update(zip(new, self.shifts(new_levels, new_rows * self.repeats).tolist(), strict=True))
        return _shifted(_predicted_times(curves, levels, 1), np.array([[self.known[key] for key in asked]]))[0]


class ShiftedCurves(RecalibratedCurves):
    """The paper's curves, `base`, with bounds from the `model`'s quantiles and the conformal ranks of the scores."""

    def __init__(self, base: Curves, model: Curves, pool: _Pool) -> None:
        super().__init__(base)
        self.index = model.index
        self._model = model
        self._pool = pool

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times)

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(targets)

    def take(self, rows: Ints | slice) -> "ShiftedCurves":
        return ShiftedCurves(self.base.take(rows), self._model.take(rows), self._pool)

    def lower_bounds(self, confidences: Floats) -> Floats:
        rows = np.ceil((confidences - ROUNDING) * (len(self._pool.outcomes) + 1)).clip(min=1)
        bounds = self._pool.shifted(self._model, confidences, rows) * (1.0 - OUTWARDS)
        return np.where(np.isinf(bounds), self.base.lower_bounds(confidences), bounds)

    def upper_bounds(self, confidences: Floats) -> Floats:
        rows = np.floor((1.0 - confidences + ROUNDING) * (len(self._pool.outcomes) + 1))
        bounds = self._pool.shifted(self._model, 1.0 - confidences, rows.clip(min=1)) * (1.0 + OUTWARDS)
        return np.where(rows > 0, bounds, np.inf)


class CSD(CurveCalibrator):
    """Recalibrates curves by shifting each of `n_levels` quantiles by one amount for everyone.

    This is CSD (Qi, Yu and Greiner, 2024). Shifted quantiles can cross, so each subject's are sorted. It needs curves
    that fall through most of its levels: past their end, times are extrapolated, and those can swamp the real ones.

    The curves are the paper's. A bound gets a shift of its own, from the conformal rank at its very confidence, so the
    fit keeps the calibration rows' curves. Without censoring each bound covers, but two may cross. Bounds stop where
    the follow-up of the calibration rows does. For the paper's own bound at 90%, take `quantile(0.1)`.

    Parameters
    ----------
    n_levels : int, default 19
        How many evenly spaced survival levels are calibrated. Between them the curves are joined by lines.
    repeats : int, default 1000
        How many times from the marginal Kaplan–Meier curve stand for a censored row. It costs no memory.

    References
    ----------
    Qi, Yu and Greiner (2024). Conformalized survival distributions. ICML.

    Examples
    --------
    A model that expects events to come twice as late as they do:

    >>> import numpy as np, cpsval
    >>> time = np.random.default_rng(0).exponential(1.0, 2000)
    >>> grid = np.linspace(0.05, 15, 300)
    >>> curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-grid / 2), (2000, 1)))
    >>> calibrated = cpsval.CSD().fit(curves, time, np.ones(2000)).transform(curves[:1])
    >>> curves[:1].quantile(0.5).round(1), calibrated.quantile(0.5).round(1)
    (array([[1.4]]), array([[0.7]]))
    """

    plugin = "methods.csd.shifted_quantiles:CSDMethod"

    def __init__(self, n_levels: int = 19, repeats: int = 1000) -> None:
        self.levels = even_levels(n_levels)
        check_repeats(repeats)
        self.n_levels, self.repeats = n_levels, repeats

    def fit(self, curves: Curves, time: ArrayLike, event: ArrayLike, train: Train = None) -> Self:
        """Calibrate on rows that the model has not seen.

        Parameters
        ----------
        curves : Curves
            The model's prediction for each row.
        time, event : array of shape (n,)
            When each row left, and whether that was by the event.
        train : pair of arrays, optional
            The time and event of the rows for the marginal curve. By default, the calibration rows.

        Returns
        -------
        self
        """
        outcomes = Outcomes.checked(time, event, curves=check_curves(curves, time))
        seen = None if train is None else Outcomes.checked_train(train)
        return self.calibrate(Predictions.of_curves(curves), outcomes, seen)

    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None:
        self._pool = _Pool(predictions.curves(), deepcopy(outcomes), Marginal.of(train), self.repeats)
        self.shifts_ = self._pool.shifts(self.levels, pooled_ranks(self.levels, len(outcomes) * self.repeats))

    def transform(self, curves: Curves) -> Curves:
        check_fitted(self, "shifts_", "curves, time, event")
        predicted = _predicted_times(check_curves(curves), self.levels, 1)
        result = QuantileCurves.rearranged(_shifted(predicted, self.shifts_[None]))
        return guarded(ShiftedCurves(result, curves, self._pool), curves, self.followed_until_)


class CSDPredictor(CurvePredictor):
    """Curves are rearranged. Bounds are not, so that the checks see crossings."""

    def __init__(self, shifted: Callable[[Floats, Floats], Floats], levels: Floats) -> None:
        super().__init__(lambda X: QuantileCurves.rearranged(shifted(X, levels)))
        self._shifted = shifted

    def lower_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        bounds = self._first_time(X, np.asarray(confidence))
        return (
            np.where(np.isinf(bounds), super().lower_bound(X, confidence), bounds) if bounds.max() == np.inf else bounds
        )

    def upper_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return self._first_time(X, 1.0 - np.asarray(confidence))

    def _first_time(self, X: Floats, target: Floats) -> Floats:
        return self._shifted(X, target.reshape(-1)).reshape(X.shape[:-1] + target.shape)


class CSDMethod:
    """CSD: each quantile shifted by one amount, with censored times drawn from the marginal curve."""

    batched = True
    asymptotic = True

    def __init__(self, n_levels: int = 19, repeats: int = 1000) -> None:
        self.levels, self.repeats = even_levels(n_levels), check_repeats(repeats)

    @property
    def claims(self) -> Claims:
        # Even uncensored, sorting crossed quantiles moves their coverage. Between levels a curve is only a line, and
        # past the last it is flat, so it can be off by up to their spacing.
        fine = len(self.levels) >= ENOUGH_LEVELS
        return {
            "calibration": [(*LARGE_AND_SMOOTH, "no_censoring", "true_model")] if fine else [],
            **dict.fromkeys(["monotone_curves", "keeps_harrell_c"], ((),)),
            **dict.fromkeys(["bin_calibration", "subgroup_calibration", "slab_calibration"], ()),
            **dict.fromkeys(["monotone_bounds", "keeps_antolini_c"], ()),
        }

    def prepare(self, setting: Setting) -> None:
        self.model, self.marginal = setting.model, Marginal.of(setting.train.outcomes)

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CSDPredictor:
        curves, outcomes = self.model.curves(calibration.X), calibration.outcomes
        known: dict[float, Floats] = {}

        def shifted(X: Floats, levels: Floats) -> Floats:
            # Each level costs a search, so only those asked for are found. Rounding makes 1 − 0.95 and 0.05 one level.
            asked = levels.round(15).tolist()
            if new := sorted(set(asked) - set(known)):
                predicted = _predicted_times(curves, np.array(new), len(outcomes))
                ranks = pooled_ranks(np.array(new), outcomes.time.shape[1] * self.repeats)
                shifts = self.marginal.shifts(predicted, outcomes, ranks, self.repeats)
                known.update(zip(new, shifts.T, strict=True))
            predicted = _predicted_times(self.model.curves(X), levels, len(outcomes))
            return _shifted(predicted, np.column_stack([known[level] for level in asked]))

        return CSDPredictor(shifted, self.levels)
