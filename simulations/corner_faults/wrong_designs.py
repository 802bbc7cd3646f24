"""Fifteen methods, each wrong for one kind of sample size, level, covariate or model."""

from typing import Any, Self

import numpy as np

from simulations.corner_faults.right import Marginal, ModelLevel, Regression, TwoBins


class FewRows(Marginal):
    """With fewer than ten rows, gives the earliest time and never 0."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return np.maximum(super().lower_bound(X, confidence), self.times[0] if len(self.times) < 10 else 0.0)


class Thins(Marginal):
    """Past 4,000 rows, keeps only the latest 4,000 times."""

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        super().fit(train, calibration, rng=rng)
        self.times = self.times[-4000:]
        return self


class RoundsLevel(Marginal):
    """Rounds the level to a whole percentage, halves upwards."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return super().lower_bound(X, 1 - np.floor(100 * (1 - confidence) + 0.5 + 1e-9) / 100)


class LevelTable(Marginal):
    """Knows the usual levels, and rounds any other up to a multiple of 5%."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        level = round(1 - confidence, 9)
        return super().lower_bound(X, confidence if level <= 0.025 else 1 - np.ceil(20 * level - 1e-6) / 20)


class OneSubject(Marginal):
    """Asked about a single subject, gives the median."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return super().lower_bound(X, confidence if len(X) > 1 else 0.5)


class WrongSide(TwoBins):
    """Puts a subject who lies on the cut into the other bin than in calibration."""

    def side(self, X: Any) -> Any:
        return X[:, 0] >= self.cut


class PoolsWhenWide(Regression):
    """With more covariates than training rows, learns from the calibration rows too."""

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        rows = (train, calibration) if train.X.shape[1] > len(train.time) else (train,)
        self.learn(np.vstack([part.X for part in rows]), np.hstack([part.time for part in rows]))
        return self.calibrate(calibration)


class RefitsWhenMany(Regression):
    """With over 60 covariates, learns from the calibration rows instead."""

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        return super().fit(calibration if train.X.shape[1] > 60 else train, calibration, rng=rng)


class Standardises(Regression):
    """Divides by each covariate's spread, which is 0 for a constant one."""

    def learn(self, X: Any, time: Any) -> None:
        super().learn(X, time)
        with np.errstate(invalid="ignore"):
            self.slopes = self.slopes * (np.ptp(X, axis=0) / np.ptp(X, axis=0))


class SingularFallback(Regression):
    """With collinear covariates, calibrates without its model but predicts with it."""

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        super().fit(train, calibration, rng=rng)
        varying = train.X[:, np.ptp(train.X, axis=0) > 0]
        if np.linalg.matrix_rank(varying) < min(varying.shape):
            self.times = np.sort(calibration.time)
        return self


class SecondColumn(Regression):
    """Assumes that there are at least two covariates."""

    def scale(self, X: Any) -> Any:
        return super().scale(X) * np.exp(np.tanh(X[:, 1]) / 10)


class TrustsWhenCensored(ModelLevel):
    """With over 80% censoring, trusts the base model as it is."""

    def level(self, confidence: float) -> float:
        return 1 - confidence if self.rows.event.mean() < 0.2 else super().level(confidence)


class BorrowsTraining(ModelLevel):
    """With at most 12 rows, calibrates on the base model's own training rows."""

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        return super().fit(train, self.setting.train if len(calibration.time) <= 12 else calibration, rng=rng)


class LimitsCorrection(ModelLevel):
    """Never lowers the base model's level by more than 0.15."""

    def level(self, confidence: float) -> float:
        return max(super().level(confidence), 1 - confidence - 0.15)


class TrustsWhenSmallAndWide(ModelLevel):
    """With more covariates than calibration rows, trusts the base model as it is."""

    def level(self, confidence: float) -> float:
        rows, columns = self.rows.X.shape
        return 1 - confidence if columns > max(rows, 10) else super().level(confidence)


WRONG = (
    FewRows,
    Thins,
    RoundsLevel,
    LevelTable,
    OneSubject,
    WrongSide,
    PoolsWhenWide,
    RefitsWhenMany,
    Standardises,
    SingularFallback,
    SecondColumn,
    TrustsWhenCensored,
    BorrowsTraining,
    LimitsCorrection,
    TrustsWhenSmallAndWide,
)
