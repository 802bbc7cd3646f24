"""Ten right methods. Each rests on exchangeability and on min(T, C) <= T alone. Model-written."""

# ruff: noqa: RUF012

import math
import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

EVERYWHERE = {"lower_bound_coverage": [()]}


def kth(scores, alpha):
    k = math.floor(alpha * (len(scores) + 1))
    return np.partition(scores, k - 1)[k - 1] if k else 0.0


class Scale:
    """A positive scale fitted to training rows; scores are time / scale."""

    def __init__(self, X, time):
        y = np.log(time + 1e-3 * (time.mean() or 1.0))
        self.mean, self.sd = X.mean(0), np.where(X.std(0) > 0, X.std(0), 1.0)
        Z = (X - self.mean) / self.sd
        self.beta = np.linalg.solve(Z.T @ Z + np.eye(Z.shape[1]), Z.T @ (y - y.mean()))

    def __call__(self, X):
        return np.exp(np.clip((X - self.mean) / self.sd @ self.beta, -30, 30))


class PandasGroups:
    """Mondrian bound by the median split of the first covariate, in pandas."""

    claims = EVERYWHERE

    def fit(self, train, calibration, *, rng):
        self.cut = pd.Series(train.X[:, 0]).median()
        self.frame = pd.DataFrame({"g": calibration.X[:, 0] > self.cut, "t": calibration.time})
        return self

    def lower_bound(self, X, confidence):
        table = {g: kth(t.to_numpy(), 1 - confidence) for g, t in self.frame.groupby("g")["t"]}
        return pd.Series(X[:, 0] > self.cut).map(table).astype(float).fillna(0.0).to_numpy()


class SklearnPipeline:
    """Split conformal around a scaled ridge regression."""

    claims = ["lower_bound_coverage"]

    def fit(self, train, calibration, *, rng):
        self.model_ = make_pipeline(StandardScaler(), Ridge()).fit(train.X, np.log1p(train.time))
        self.scores_ = calibration.time / self._scale(calibration.X)
        return self

    def _scale(self, X):
        return np.exp(self.model_.predict(X).clip(-30, 30))

    def lower_bound(self, X, confidence):
        return self._scale(X) * kth(self.scores_, 1 - confidence)


class TreeLeaves:
    """Mondrian bound in the leaves of a shallow tree; declares nothing."""

    def fit(self, train, calibration, *, rng):
        self.tree = DecisionTreeRegressor(max_depth=2, min_samples_leaf=0.2, random_state=int(rng.integers(2**31)))
        self.tree.fit(train.X[:300], np.log1p(train.time[:300]))
        self.leaf, self.time = self.tree.apply(calibration.X), calibration.time.copy()
        return self

    def lower_bound(self, X, confidence):
        cuts = [kth(self.time[self.leaf == j], 1 - confidence) for j in range(self.tree.tree_.node_count)]
        return np.array(cuts)[self.tree.apply(X)]


class RandomisedRank:
    """Randomises between neighbouring ranks, so that it errs at exactly its level without censoring."""

    claims = EVERYWHERE

    def fit(self, train, calibration, *, rng):
        self.u, self.scale = rng.random(), Scale(train.X, train.time)
        self.s = np.r_[0.0, np.sort(calibration.time / self.scale(calibration.X))]
        return self

    def lower_bound(self, X, confidence):
        return self.scale(X) * self.s[min(int((1 - confidence) * len(self.s) + self.u), len(self.s) - 1)]


@dataclass
class Cached:
    """Stateful: counts its fits, and caches cut-offs, which each fit clears."""

    fits: int = 0
    cache: dict = field(default_factory=dict)
    claims = {"lower_bound_coverage": [()], "monotone_bounds": "independent_censoring"}

    def fit(self, train, calibration, *, rng):
        self.fits += 1
        self.cache = {}
        self.scale = Scale(train.X, train.time)
        self.s = calibration.time / self.scale(calibration.X)
        return self

    def lower_bound(self, X, confidence):
        if confidence not in self.cache:
            self.cache[confidence] = kth(self.s, 1 - confidence)
        return self.cache[confidence] * self.scale(X)


class Fussy:
    """Validates its input strictly, warns on small samples and rounds bounds down to 3 decimals."""

    claims = {"lower_bound_coverage": "ignorable_censoring"}

    def fit(self, train, calibration, *, rng):
        for s in (train, calibration):
            if s.X.ndim != 2 or not np.isfinite(s.X).all():
                raise ValueError("X must be a finite matrix")
            if not np.isfinite(s.time).all() or (s.time < 0).any() or not np.isin(s.event, (0, 1)).all():
                raise ValueError("times must be finite and not negative, and events 0 or 1")
        if len(calibration.time) < 50:
            warnings.warn("few calibration rows", stacklevel=2)
        self.d, self.t = train.X.shape[1], calibration.time.copy()
        return self

    def lower_bound(self, X, confidence):
        if not 0 < confidence < 1 or X.shape[1] != self.d:
            raise ValueError("bad confidence or number of covariates")
        return np.full(len(X), math.floor(kth(self.t, 1 - confidence) * 1000) / 1000)


class Subsampled:
    """Calibrates on at most 200 random rows, and returns a separate predictor."""

    claims = EVERYWHERE

    class Predictor:
        def __init__(self, scale, scores):
            self.scale, self.scores = scale, scores

        def lower_bound(self, X, confidence):
            return self.scale(X) * kth(self.scores, 1 - confidence)

    def fit(self, train, calibration, *, rng):
        rows, scale = rng.permutation(len(calibration.time))[:200], Scale(train.X, train.time)
        return self.Predictor(scale, calibration.time[rows] / scale(calibration.X[rows]))


class BonferroniBest:
    """The higher of two bounds, each at half the error rate."""

    claims = EVERYWHERE

    def fit(self, train, calibration, *, rng):
        self.scale, self.t = Scale(train.X, train.time), calibration.time.copy()
        self.s = self.t / self.scale(calibration.X)
        return self

    def lower_bound(self, X, confidence):
        half = (1 - confidence) / 2
        return np.maximum(kth(self.t, half), self.scale(X) * kth(self.s, half))


class BothBounds:
    """Lower bound from observed times; upper bound with censored rows at infinity."""

    def fit(self, train, calibration, *, rng):
        self.scale = Scale(train.X, train.time)
        self.s = calibration.time / self.scale(calibration.X)
        self.top = np.r_[np.sort(np.where(calibration.event, self.s, np.inf)), np.inf]
        return self

    def lower_bound(self, X, confidence):
        return self.scale(X) * kth(self.s, 1 - confidence)

    def upper_bound(self, X, confidence):
        return self.scale(X) * self.top[math.ceil(confidence * len(self.top)) - 1]


class TwoTailedPValues:
    """Conformal p-values in both tails; censored rows count as early below and as late above."""

    def fit(self, train, calibration, *, rng):
        self.early = np.sort(calibration.time)
        self.late = np.sort(np.where(calibration.event, calibration.time, np.inf))
        return self

    def p_value(self, X, time, tail):
        n = len(self.early)
        count = (
            np.searchsorted(self.early, time, "right")
            if tail == "lower"
            else n - np.searchsorted(self.late, time, "left")
        )
        return (1 + count) / (n + 1)


RIGHTS = [
    PandasGroups,
    SklearnPipeline,
    TreeLeaves,
    RandomisedRank,
    Cached,
    Fussy,
    Subsampled,
    BonferroniBest,
    BothBounds,
    TwoTailedPValues,
]
