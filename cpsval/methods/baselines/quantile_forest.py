"""Censored quantile regression forest (after Li and Bradic, AISTATS 2020)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import MAX_ROWS, as_matrix, check_count, check_size, index_of
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves, choose_knots
from cpsval.core.errors import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.quantile_forest import weighted_curves
from cpsval.kernels.types import Floats, Ints


def check_forest(n_estimators: int, min_samples_leaf: int) -> dict[str, int]:
    """The options that every forest here has, as scikit-learn names them."""
    return {
        "n_estimators": check_count("n_estimators", n_estimators, 1, 100_000),
        "min_samples_leaf": check_count("min_samples_leaf", min_samples_leaf, 1, MAX_ROWS),
    }


class QuantileForest:
    """A regression forest on the observed times, whose leaves give each subject weights w over the training rows.

    The curve is the running minimum of Σ w·1{Y > t} / G(t). G is the Kaplan–Meier curve of the censoring times of the
    `n_neighbours` heaviest rows, ties included. So its quantiles are the first roots of Li and Bradic's equation.
    """

    def __init__(
        self, n_estimators: int = 100, min_samples_leaf: int = 15, n_neighbours: int = 200, random_state: Any = 0
    ) -> None:
        self.options = check_forest(n_estimators, min_samples_leaf)
        self.n_neighbours = check_count("n_neighbours", n_neighbours, 1, MAX_ROWS)
        self.random_state = random_state

    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        from sklearn.ensemble import RandomForestRegressor

        covariates = as_matrix("X", X)
        outcomes = Outcomes.checked(time, event, X=X)
        times, events = outcomes.time, outcomes.event
        order = np.lexsort((~events, times))
        covariates, times, self._event = covariates[order], times[order], events[order]
        self.forest_ = RandomForestRegressor(**self.options, random_state=self.random_state).fit(covariates, times)
        self._first_nodes = np.cumsum([0, *(tree.tree_.node_count for tree in self.forest_.estimators_)])
        leaves = self._leaves(covariates)
        self._members = np.argsort(leaves, axis=None) // leaves.shape[1]
        self._starts = np.append(0, np.bincount(leaves.reshape(-1), minlength=self._first_nodes[-1]).cumsum())
        distinct = np.unique(times)
        knots, self._interpolation = choose_knots(np.ones(len(distinct), np.bool_), MAX_TIMES)
        self._grid = distinct[knots]
        self._passed = np.searchsorted(times, self._grid, side="right")
        return self

    def predict_curves(self, X: ArrayLike) -> SurvivalCurves:
        check_fitted(self, "forest_", "X, time, event")
        covariates = as_matrix("X", X)
        check_size("The result", len(covariates), len(self._grid))
        survival = weighted_curves(
            self._leaves(covariates), self._starts, self._members, self._event, self._passed, self.n_neighbours
        )
        curves = SurvivalCurves.trusted(self._grid, survival, self._interpolation)
        curves.index = index_of(X)
        return curves

    def _leaves(self, X: Floats) -> Ints:
        """Each row's leaf in each tree, numbered through the forest."""
        return np.ascontiguousarray(self.forest_.apply(X) + self._first_nodes[:-1])
