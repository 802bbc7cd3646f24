"""Conformalized survival analysis for general right-censored data (Davidov and others, ICLR 2025)."""

from collections.abc import Callable
from functools import cache
from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.types import Bools, Floats
from cpsval.methods.rivals.level_search import LADDER, LevelSearch, weighted_share
from cpsval.methods.rivals.shared import LowerBounds, Rival, first_time

Chance = Callable[[Floats], Floats]


class DavidovFocused(Rival):
    """Davidov's focused bound: the model's highest quantile whose error among the events is small enough.

    An event weighs 1 / P(δ = 1 | x), by a logistic regression on the training rows. Events come earlier than other
    rows' hidden times, so right weights make it conservative. No fact of a scenario says that the weights are right,
    so it claims coverage only where nothing is censored.

    References
    ----------
    Davidov and others (2025). Conformalized survival analysis for general right-censored data. ICLR.
    """

    asymptotic = True
    claims: ClassVar[Claims] = {"lower_bound_coverage": [("no_censoring", "large_calibration")]}

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        self.train = setting.train
        self.event_chance = fit_chance(self.train.X, self.train.event)

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        curves, time = self.curves(calibration.X), calibration.time
        focused = calibration.event / np.maximum(self.event_chance(calibration.X), 1.0 / time.shape[1])

        def error(survival: float | Floats) -> Floats:
            weights = self.weights(focused, calibration.X, survival)
            missed = time < first_time(curves, survival, len(time))
            return weighted_share(np.vecdot(weights, missed), weights.sum(axis=1))

        search = LevelSearch(error, len(time))
        return LowerBounds(lambda X, confidence: self.quantile(X, search.survival_at(confidence)))

    def weights(self, focused: Floats, X: Floats, survival: float | Floats) -> Floats:
        return focused


class DavidovFused(DavidovFocused):
    """Davidov's fused bound: as the focused one, but censored rows count where they fall short less often than events.

    Whether they do is told by two more logistic regressions, at the nearest of the search's 28 levels.

    References
    ----------
    Davidov and others (2025). Conformalized survival analysis for general right-censored data. ICLR.
    """

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        self._shortfall_chances = cache(self._fit_shortfalls)

    def _fit_shortfalls(self, rung: int) -> list[Chance]:
        """P(Y < the quantile | x), for censored rows and for events."""
        X, event = self.train.X, self.train.event
        short = self.train.time < self.quantile(X[None], LADDER[rung])[0]
        return [fit_chance(X[rows], short[rows]) for rows in (~event, event)]

    def weights(self, focused: Floats, X: Floats, survival: float | Floats) -> Floats:
        rungs = np.abs(np.broadcast_to(survival, len(X))[:, None] - LADDER).argmin(axis=1)
        weights = focused.copy()
        for rung in np.unique(rungs).tolist():
            own = rungs == rung
            if_censored, if_event = (chance(X[own]) for chance in self._shortfall_chances(rung))
            weights[own] = np.where(if_censored < if_event, 1.0, focused[own])
        return weights


def fit_chance(X: Floats, marked: Bools) -> Chance:
    """P(marked | x), by a ridge logistic regression on standardised columns. With no rows it is 1."""
    from scipy.special import expit
    from sklearn.linear_model import LogisticRegression

    if marked.all() or not marked.any():
        return lambda new: np.full(new.shape[:-1], float(marked.all()))
    mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    model = LogisticRegression(max_iter=1000).fit((X - mean) / spread, marked)
    slopes = model.coef_[0] / spread
    return lambda new: expit(new @ slopes + (model.intercept_[0] - mean @ slopes))
