"""CSD-iPOT (Qi, Yu and Greiner, NeurIPS 2024)."""

import numpy as np

from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.estimator import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.core.pooled_scores import pooled_quantiles, sorted_pool
from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.pooled_scores import limit_quantiles
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints, Keys
from cpsval.methods.calibrator import CurveCalibrator, Predictions, guarded
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mapped_curves import (
    ENOUGH_LEVELS,
    LARGE_AND_SMOOTH,
    OUTWARDS,
    MappedCurves,
    check_repeats,
    even_levels,
    set_of_each,
)


class CSDiPOT(CurveCalibrator):
    """Recalibrates curves by one rising map g, fitted to the survival probabilities at the observed times.

    This is CSD-iPOT (Qi, Yu and Greiner, 2024). A censored row's value is spread evenly below its own. That is right
    only for a right model, so under censoring some bias remains. The order of subjects at each time is kept.

    The curves are the paper's. Bounds come from the ranks of the scores themselves, so without censoring they cover
    at any confidence, and they stop where the follow-up of the calibration rows does. For the paper's own bound at
    90%, take `quantile(0.1)`.

    Parameters
    ----------
    n_levels : int, default 19
        How many evenly spaced survival levels are calibrated. Between them the curves are joined by lines.
    repeats : int, optional
        How many values stand for a censored row. By default, the limit of infinitely many. It costs no memory.

    References
    ----------
    Qi, Yu and Greiner (2024). CSD-iPOT. NeurIPS.

    Examples
    --------
    A model that expects events to come twice as late as they do:

    >>> import numpy as np, cpsval
    >>> time = np.random.default_rng(0).exponential(1.0, 2000)
    >>> grid = np.linspace(0.05, 15, 300)
    >>> curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-grid / 2), (2000, 1)))
    >>> calibrated = cpsval.CSDiPOT().fit(curves, time, np.ones(2000)).transform(curves[:1])
    >>> curves[:1].quantile(0.5).round(1), calibrated.quantile(0.5).round(1)
    (array([[1.4]]), array([[0.7]]))
    """

    plugin = "methods.csd.ipot:CSDiPOTMethod"

    def __init__(self, n_levels: int = 19, repeats: int | None = None) -> None:
        self._levels = even_levels(n_levels)
        if repeats is not None:
            check_repeats(repeats)
        self.n_levels, self.repeats = n_levels, repeats

    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None:
        score = _scores(predictions.curves(), outcomes.time[None])
        self.knots_ = self.knots(score, outcomes.event[None])
        self._pool = sorted_pool(score, outcomes.event[None])

    def knots(self, score: Floats, event: Bools) -> Floats:
        """0, γ(ρ) at each level, and 1, for each row of scores."""
        inner = pooled_quantiles(score, event, self._levels, self.repeats)
        return np.hstack([np.zeros((len(score), 1)), inner, np.ones((len(score), 1))])

    def transform(self, curves: Curves) -> Curves:
        check_fitted(self, "knots_", "curves, time, event")
        return guarded(RankedCurves(check_curves(curves), self.knots_, self._pool), curves, self.followed_until_)


def _scores(curves: Curves, time: Floats) -> Floats:
    return curves.evaluate(time.reshape(-1, 1)).reshape(time.shape)


class RankedCurves(MappedCurves):
    """The paper's curves, with bounds from the conformal ranks of the pooled scores, at any confidence."""

    def __init__(self, base: Curves, knots: Floats, pool: Keys) -> None:
        super().__init__(base, knots, np.zeros(len(base), np.int64))
        self._pool = pool

    def take(self, rows: Ints | slice) -> "RankedCurves":
        return RankedCurves(self.base.take(rows), self.knots, self._pool)

    def lower_bounds(self, confidences: Floats) -> Floats:
        rows = self._pool.size
        masses = (confidences - ROUNDING) * (rows + 1)
        levels = np.where(masses < rows, self._score_above(masses), 1.0)
        return self.base.lower_bounds(np.minimum(levels + ROUNDING, 1.0)) * (1.0 - OUTWARDS)

    def upper_bounds(self, confidences: Floats) -> Floats:
        masses = (1.0 - confidences + ROUNDING) * (self._pool.size + 1) - 1
        # Just below the score, since a curve may stay at it for a while.
        levels = np.where(masses >= 0, self._score_above(masses) - 2 * ROUNDING, 0.0)
        return np.where(levels > 0, self.base.invert(np.maximum(levels, 0.0)[None]) * (1.0 + OUTWARDS), np.inf)

    def _score_above(self, masses: Floats) -> Floats:
        rising, place = np.unique(masses, return_inverse=True)
        return limit_quantiles(self._pool, rising)[0, place]


_ENOUGH_REPEATS = 100  # to keep their own error within 0.01, as `ENOUGH_LEVELS` do


class CSDiPOTMethod:
    """CSD-iPOT: one map of survival probabilities, with censored scores spread uniformly."""

    batched = True
    asymptotic = True

    def __init__(self, n_levels: int = 19, repeats: int | None = None) -> None:
        self.calibrator = CSDiPOT(n_levels, repeats)

    @property
    def claims(self) -> Claims:
        repeats, uncensored = self.calibrator.repeats, (*LARGE_AND_SMOOTH, "no_censoring")
        # A censored row's copies follow the uniform law only to within 1/repeats.
        censoring = "ignorable_censoring" if repeats is None or repeats >= _ENOUGH_REPEATS else "no_censoring"
        right_already = (*LARGE_AND_SMOOTH, "true_model", censoring)
        # The map is pinned at its own levels. Between them, a wrong model can be off by up to their spacing.
        mends = self.calibrator.n_levels >= ENOUGH_LEVELS
        conditional = [right_already, *[(*uncensored, "shared_model_error")] * mends]
        return {
            "calibration": [right_already, *[uncensored] * mends],
            **dict.fromkeys(["bin_calibration", "subgroup_calibration", "slab_calibration"], conditional),
            **dict.fromkeys(["monotone_curves", "monotone_bounds", "keeps_antolini_c"], ((),)),
            "keeps_harrell_c": [],
        }

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        knots = self.calibrator.knots(_scores(self.model.curves(calibration.X), calibration.time), calibration.event)

        def curves(X: Floats) -> Curves:
            base = self.model.curves(X)
            return MappedCurves(base, knots, set_of_each(len(knots), len(base)))

        return CurvePredictor(curves)
