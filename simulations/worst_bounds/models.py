"""The hunt's models. Each is fitted six times a cohort, so they are quick ones, and they take late entry."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

from cpsval.core.cox import CoxFit
from cpsval.core.outcomes import Outcomes
from simulations.default_bounds.populations import Floats

_TREES, _LEAF_ROWS, _TIMES = 10, 8, 40


class Cox:
    def fit(self, X: Floats, time: Floats, event: Any, entry: Floats | None = None) -> Self:
        self.fit_ = CoxFit.fit(X, Outcomes(time, event, entry))
        return self

    def predict_curves(self, X: Floats) -> tuple[Floats, Floats]:
        return self.fit_.times, self.fit_.curves(X).survival


class Forest:
    """Trees on halves of the rows, split by log-rank scores. A subject's hazard pools the rows of all its leaves."""

    def fit(self, X: Floats, time: Floats, event: Any, entry: Floats | None = None) -> Self:
        self.times_ = np.union1d(np.quantile(time[event], np.linspace(0, 1, _TIMES) ** 1.5), time.max())
        edges = np.append(0.0, self.times_)
        start = np.zeros(len(X)) if entry is None else entry
        exposure = np.diff(edges.clip(start[:, None], time[:, None]))
        events = np.diff(time[:, None] <= edges) * event[:, None] * 1.0
        scores = event - exposure @ (events.sum(axis=0) / np.maximum(exposure.sum(axis=0), 1e-12))
        counts = np.hstack([events, exposure])
        rng = np.random.RandomState(0)
        X = X.astype(np.float32)
        self.trees_ = []
        for _ in range(_TREES):
            rows = rng.permutation(len(X))[: len(X) // 2]
            tree = DecisionTreeRegressor(min_samples_leaf=_LEAF_ROWS, max_features=0.34, max_depth=6, random_state=rng)
            tree = tree.fit(X[rows], scores[rows], check_input=False).tree_
            in_leaf = csr_array((np.ones(len(X)), (tree.apply(X), np.arange(len(X)))), (tree.node_count, len(X)))
            self.trees_.append((tree, in_leaf @ counts / np.maximum(in_leaf.sum(axis=1), 1)[:, None]))
        return self

    def predict_curves(self, X: Floats) -> tuple[Floats, Floats]:
        X = X.astype(np.float32)
        events, exposure = np.hsplit(sum(counts[tree.apply(X)] for tree, counts in self.trees_), 2)
        hazard = events / np.maximum(exposure, 1e-12) * np.diff(self.times_, prepend=0.0)
        return self.times_, np.exp(-hazard.cumsum(axis=1))


MODELS = {"Regressor": Ridge(), "Cox": Cox(), "Forest": Forest()}
