"""CSD-iPOT (Qi, Yu and Greiner, NeurIPS 2024)."""

import numpy as np

from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.estimator import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.core.pooled_scores import pooled_quantiles
from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.types import Floats
from cpsval.methods.calibrator import CurveCalibrator, Predictions
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mapped_curves import (
    ENOUGH_LEVELS,
    LARGE_AND_SMOOTH,
    MappedCurves,
    check_repeats,
    even_levels,
    set_of_each,
)


class CSDiPOT(CurveCalibrator):
    """Recalibrates curves by one rising map g, fitted to the survival probabilities at the observed times.

    This is CSD-iPOT (Qi, Yu and Greiner, 2024). A censored row's value is spread evenly below its own. That is right
    only for a right model, so under censoring some bias remains. The order of subjects at each time is kept.

    Parameters
    ----------
    n_levels : int, default 19
        How many evenly spaced survival levels are calibrated. Between them the curves are joined by lines.
    repeats : int, optional
        How many values stand for a censored row. By default, the limit of infinitely many. It costs no memory.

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
        self.knots_ = self.knots(predictions.curves(), outcomes[None])

    def knots(self, curves: Curves, outcomes: Outcomes) -> Floats:
        """0, γ(ρ) at each level, and 1, for each row of checked outcomes."""
        time = outcomes.time
        score = curves.evaluate(time.reshape(-1, 1)).reshape(time.shape)
        inner = pooled_quantiles(score, outcomes.event, self._levels, self.repeats)
        return np.hstack([np.zeros((len(time), 1)), inner, np.ones((len(time), 1))])

    def transform(self, curves: Curves) -> Curves:
        check_fitted(self, "knots_", "curves, time, event")
        return _mapped(check_curves(curves), self.knots_)


def _mapped(curves: Curves, knots: Floats) -> Curves:
    return MappedCurves(curves, knots, set_of_each(len(knots), len(curves)))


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
        knots = self.calibrator.knots(self.model.curves(calibration.X), calibration.outcomes)
        return CurvePredictor(lambda X: _mapped(self.model.curves(X), knots))
