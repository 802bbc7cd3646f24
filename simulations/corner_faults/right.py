"""Ten methods whose promises are theorems. None uses any of cpsval's own code."""

from typing import Any, ClassVar, Self

import numpy as np

EVERYWHERE = {"lower_bound_coverage": [()]}


def order_statistic(scores: Any, confidence: float) -> float:
    """The split-conformal lower bound on a new score, from sorted ones."""
    rank = int((1 - confidence) * (len(scores) + 1) + 1e-9)
    return scores[rank - 1] if rank else -np.inf


class Marginal:
    """An order statistic of the observed times."""

    claims: ClassVar[Any] = EVERYWHERE

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        self.times, self.rng = np.sort(calibration.time), rng
        return self

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return np.full(len(X), max(0.0, order_statistic(self.times, confidence)))


class Randomised(Marginal):
    """Draws between two ranks, so that it errs at exactly its level."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        ranks = (1 - confidence) * (len(self.times) + 1) + self.rng.random(len(X))
        return np.append(0.0, self.times)[ranks.astype(int)]


class TwoBins(Marginal):
    """An order statistic on each side of the training median of the first covariate."""

    def side(self, X: Any) -> Any:
        return X[:, 0] > self.cut

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        self.cut = np.median(train.X[:, 0])
        self.bins = [np.sort(calibration.time[(calibration.X[:, 0] > self.cut) == side]) for side in (False, True)]
        return self

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return np.maximum(0.0, [order_statistic(times, confidence) for times in self.bins])[self.side(X).astype(int)]


class Regression(Marginal):
    """Split conformal, on the ratio of each time to a ridge regression's prediction."""

    def learn(self, X: Any, time: Any) -> None:
        self.centre, centred = X.mean(axis=0), X - X.mean(axis=0)
        outcome = np.log(time + (time.mean() or 1.0) / 1000)
        self.slopes = np.linalg.solve(centred.T @ centred + np.eye(X.shape[1]) / 10, centred.T @ outcome)

    def scale(self, X: Any) -> Any:
        return np.exp(np.clip((X - self.centre) @ self.slopes, -20, 20))

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        self.learn(train.X, train.time)
        return self.calibrate(calibration)

    def calibrate(self, calibration: Any) -> Self:
        self.times = np.sort(calibration.time / self.scale(calibration.X))
        return self

    def lower_bound(self, X: Any, confidence: float) -> Any:
        return super().lower_bound(X, confidence) * self.scale(X)


class ModelLevel(Marginal):
    """Split conformal, on the level at which the base model's curve passes each observed time."""

    def prepare(self, setting: Any) -> None:
        self.setting, self.curves = setting, setting.model.curves

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        self.rows = calibration
        self.times = np.sort(1 - self.curves(calibration.X).survival_at_each(calibration.time))
        return self

    def level(self, confidence: float) -> float:
        return order_statistic(self.times, confidence)

    def lower_bound(self, X: Any, confidence: float) -> Any:
        level = self.level(confidence) - 1e-9  # inverting a curve must not overshoot by rounding
        return self.curves(X).quantile([level])[:, 0] if level > 0 else np.zeros(len(X))


class Oracle(ModelLevel):
    """The base model's own quantile, claimed only where that model is the truth."""

    claims: ClassVar[Any] = {"lower_bound_coverage": "true_model"}

    def level(self, confidence: float) -> float:
        return 1 - confidence


class PlusOne:
    """The Kaplan–Meier curve with one more row at risk, and the two p-values that come from it."""

    def fit(self, train: Any, calibration: Any, *, rng: Any) -> Self:
        self.rng, self.observed = rng, np.sort(calibration.time)
        self.censored_share = 1 - calibration.event.mean()
        self.times, self.events = np.unique(calibration.time[self.is_event(calibration)], return_counts=True)
        self.curve = np.append(1.0, np.cumprod(1 - self.events / (self.at_risk(calibration) + 1)))
        return self

    def is_event(self, rows: Any) -> Any:
        return rows.event

    def at_risk(self, rows: Any) -> Any:
        return len(self.observed) - np.searchsorted(self.observed, self.times)

    def upper_p(self, time: Any, theta: Any = 0.0) -> Any:
        before = np.searchsorted(self.times, time)
        tied = np.where(np.append(self.times, -1)[before] == time, np.append(self.events, 0)[before], 0)
        at_risk = len(self.observed) - np.searchsorted(self.observed, time)
        return self.curve[before] * (1 - theta * (tied + 1) / (at_risk + 1))


class Upper(PlusOne):
    """The first time at which that curve falls to the level."""

    def upper_bound(self, X: Any, confidence: float) -> Any:
        first = np.searchsorted(-self.curve[1:], confidence - 1 - 1e-12)
        return np.full(len(X), np.append(self.times, np.inf)[first])


class Lower(PlusOne):
    """The last observed time up to which the lower p-value stays within the level."""

    def lower_bound(self, X: Any, confidence: float) -> Any:
        within = 1 - self.upper_p(self.observed, 1.0) <= 1 - confidence + 1e-12
        return np.full(len(X), np.append(0.0, self.observed)[np.append(within, False).argmin()])


class PValues(PlusOne):
    """Its p-values, in both tails."""

    def p_value(self, X: Any, time: Any, tail: str) -> Any:
        return self.upper_p(time) if tail == "upper" else 1 - self.upper_p(time, 1.0)


class Smoothed(Upper):
    """Its smoothed p-value, which is exactly uniform."""

    def smoothed_p_value(self, X: Any, time: Any) -> Any:
        return self.upper_p(time, self.rng.random(len(time)))


RIGHT = (Marginal, Randomised, TwoBins, Regression, ModelLevel, Oracle, Upper, Lower, PValues, Smoothed)
