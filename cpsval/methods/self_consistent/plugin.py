"""Both forms of self-consistent iPOT behind the batched plug-in protocol."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np

from cpsval.core.arrays import check_count
from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Claims, Sample, Setting, Tail
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import LARGE_AND_SMOOTH, set_of_each
from cpsval.methods.mondrian.bins import Bins
from cpsval.methods.self_consistent.score_curves import ScorePredictor, StratifiedCurves, censored_scores, continuous
from cpsval.methods.self_consistent.smooth_fit import SmoothFit


class _EachReplicate:
    """A batched predictor made of one predictor per replicate."""

    def __init__(self, predictors: list[ScorePredictor]) -> None:
        self._predictors = predictors
        self._last: tuple[Floats, list[tuple[ScorePredictor, Floats]]] | None = None

    def _pairs(self, X: Floats) -> list[tuple[ScorePredictor, Floats]]:
        # A predictor keeps its curves only while it is shown the very same rows.
        if self._last is None or self._last[0] is not X:
            self._last = X, list(zip(self._predictors, X, strict=True))
        return self._last[1]

    def survival(self, X: Floats, times: Floats) -> Floats:
        return np.stack([own.survival(rows, times) for own, rows in self._pairs(X)])

    def survival_at_each(self, X: Floats, time: Floats) -> Floats:
        return np.stack([own.survival_at_each(rows, at) for (own, rows), at in zip(self._pairs(X), time, strict=True)])

    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        return np.stack([own.p_value(rows, at, tail) for (own, rows), at in zip(self._pairs(X), time, strict=True)])

    def lower_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return np.stack([own.lower_bound(rows, confidence) for own, rows in self._pairs(X)])

    def upper_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return np.stack([own.upper_bound(rows, confidence) for own, rows in self._pairs(X)])


_ALWAYS: Claims = {claim: [()] for claim in ("monotone_curves", "monotone_p_values", "monotone_bounds")}
# The score of T is then independent of the covariates, and so of the score of C.
_SHARED_ERROR: tuple[str, ...] = ("continuous_times", "smooth_model", "shared_model_error", "ignorable_censoring")
_CONDITIONAL = [(*_SHARED_ERROR, "large_calibration", "full_follow_up")]
# Uncensored scores are exchangeable whatever the model, unless its curves end and so censor them.
_EXACT = [(*_SHARED_ERROR, "separate_censoring"), ("no_censoring", "smooth_model")]
_MARGINAL = [*_CONDITIONAL, (*LARGE_AND_SMOOTH, "no_censoring")]


class SelfConsistentMethod:
    """Self-consistent iPOT: the scores' own survival curve, smoothed over strata that it finds from the outcomes."""

    batched = True
    asymptotic = True
    claims: ClassVar[Claims] = {
        **_ALWAYS,
        **dict.fromkeys(("calibration", "lower_bound_coverage", "upper_bound_coverage"), _MARGINAL),
        **dict.fromkeys(("bin_calibration", "subgroup_calibration", "slab_calibration"), _CONDITIONAL),
        "keeps_harrell_c": [],
        "keeps_antolini_c": [],
    }

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> _EachReplicate:
        sets = zip(calibration.X, calibration.time, calibration.event, strict=True)
        fits = [SmoothFit.of(self.model.curves(X), Outcomes(time, event), X) for X, time, event in sets]
        return _EachReplicate([ScorePredictor(partial(self._curves, fit)) for fit in fits])

    def _curves(self, fit: SmoothFit, X: Floats) -> Curves:
        return fit.apply(self.model.curves(X), X)


class FixedStrataPredictor(ScorePredictor):
    def __init__(
        self, curves: Callable[[Floats], Curves], groups: Callable[[Floats], Ints], rng: np.random.Generator
    ) -> None:
        super().__init__(curves)
        self.groups, self._rng = groups, rng

    def smoothed_p_value(self, X: Floats, time: Floats) -> Floats:
        return self.curves(X).p_value(time, "upper", self._rng)


class FixedStrataMethod:
    """Self-consistent iPOT with a +1 Kaplan–Meier curve of the scores in each of a few fixed strata of risk."""

    batched = True
    claims: ClassVar[Claims] = {
        **_ALWAYS,
        **dict.fromkeys(("upper_validity", "lower_validity", "uniformity", "bin_uniformity"), _EXACT),
        **dict.fromkeys(("lower_bound_coverage", "upper_bound_coverage"), _EXACT),
    }

    def __init__(self, n_strata: int = 4) -> None:
        self.n_strata = check_count("n_strata", n_strata, 1, 1000)

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model
        self.bins = Bins.of(self.model.score(setting.train.X), self.n_strata, "paper")

    def groups(self, X: Floats) -> Ints:
        return self.bins.assign(self.model.score(X))

    def _stratum(self, X: Floats) -> Ints:
        groups = self.groups(X).reshape(-1)
        return groups + self.n_strata * set_of_each(len(X), len(groups))

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> FixedStrataPredictor:
        X = calibration.X
        scores = censored_scores(continuous(self.model.curves(X)), calibration.outcomes)
        table = ProductLimit.by_stratum(scores, self._stratum(X), len(X) * self.n_strata, plus_one=True)
        return FixedStrataPredictor(
            lambda new: StratifiedCurves.of(self.model.curves(new), table, self._stratum(new)), self.groups, rng
        )
