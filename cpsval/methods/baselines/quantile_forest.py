"""Censored quantile regression forest (after Li and Bradic, AISTATS 2020)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import MAX_ROWS, as_matrix, check_count, check_size, index_of
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves, choose_knots
from cpsval.core.errors import InputError
from cpsval.core.estimator import Estimator, check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.quantile_forest import weighted_curves
from cpsval.kernels.types import Floats, Ints

_LARGEST = 1e30  # within float32


def check_forest(n_estimators: int, min_samples_leaf: int) -> dict[str, int]:
    """The options that every forest here has, as scikit-learn names them."""
    return {
        "n_estimators": check_count("n_estimators", n_estimators, 1, 100_000),
        "min_samples_leaf": check_count("min_samples_leaf", min_samples_leaf, 1, MAX_ROWS),
    }


class QuantileForest(Estimator):
    """A regression forest on the observed times, whose leaves give each subject weights w over the training rows.

    The curve is the running minimum of Σ w·1{Y > t} / G(t). G is the Kaplan–Meier curve of the censoring times of the
    `n_neighbours` heaviest rows, ties included. So its quantiles are the first roots of Li and Bradic's equation.
    The curves are not calibrated. They depend neither on the order of the rows nor on the units of time and `X`.

    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees.
    min_samples_leaf : int, default 15
        The fewest rows in a leaf. Small leaves make the curves overconfident.
    n_neighbours : int, default 200
        How many rows estimate a subject's censoring curve.
    random_state : int or RandomState, default 0
        Seeds the trees.

    References
    ----------
    Li and Bradic (2020). Censored quantile regression forest. AISTATS.

    Examples
    --------
    >>> from lifelines.datasets import load_rossi
    >>> data = load_rossi()
    >>> X = data[["age", "prio"]]
    >>> forest = QuantileForest(n_estimators=20).fit(X, data["week"], data["arrest"])
    >>> forest.predict_curves(X[:3]).survival_at([13, 26]).shape
    (3, 2)
    """

    def __init__(
        self, n_estimators: int = 100, min_samples_leaf: int = 15, n_neighbours: int = 200, random_state: Any = 0
    ) -> None:
        check_forest(n_estimators, min_samples_leaf)
        check_count("n_neighbours", n_neighbours, 1, MAX_ROWS)
        self.n_estimators, self.min_samples_leaf = n_estimators, min_samples_leaf
        self.n_neighbours, self.random_state = n_neighbours, random_state

    def fit(self, X: ArrayLike, time: ArrayLike, event: ArrayLike) -> Self:
        """Grow the trees.

        Parameters
        ----------
        X : table of shape (n, p)
            Finite numbers.
        time, event : arrays of shape (n,)
            When each row left, and whether by the event.

        Returns
        -------
        QuantileForest
            This forest, fitted.
        """
        from sklearn.ensemble import RandomForestRegressor

        covariates = as_matrix("X", X)
        outcomes = Outcomes.checked(time, event, X=X)
        # The covariates break ties, so that the trees draw the same rows however those came ordered.
        order = np.lexsort((*covariates.T, ~outcomes.event, outcomes.time))
        covariates, times, self._event = covariates[order], outcomes.time[order], outcomes.event[order]
        self._columns, self._scale = _names(X), _Scale(covariates)
        options = check_forest(self.n_estimators, self.min_samples_leaf)
        self.forest_ = RandomForestRegressor(**options, random_state=self.random_state)
        self.forest_.fit(self._scale(covariates), _Scale(times)(times))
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
        """Each subject's survival curve.

        Parameters
        ----------
        X : table of shape (m, p)
            The columns of `fit`, in the same order. A frame's names are checked.

        Returns
        -------
        SurvivalCurves
            On the training times, or on 500 of them joined by lines.
        """
        check_fitted(self, "forest_", "X, time, event")
        covariates, names, width = as_matrix("X", X), _names(X), self.forest_.n_features_in_
        if covariates.shape[1] != width or (names and self._columns and names != self._columns):
            raise InputError(
                f"X has the wrong columns: {names or covariates.shape[1]}, where fit had {self._columns or width}. "
                "Give the same columns, in the same order."
            )
        check_size("The result", len(covariates), len(self._grid))
        survival = weighted_curves(
            self._leaves(covariates), self._starts, self._members, self._event, self._passed, self.n_neighbours
        )
        curves = SurvivalCurves.trusted(self._grid, survival, self._interpolation)
        curves.index = index_of(X)
        return curves

    def _leaves(self, X: Floats) -> Ints:
        """Each row's leaf in each tree, numbered through the forest."""
        return np.ascontiguousarray(self.forest_.apply(self._scale(X)) + self._first_nodes[:-1])


class _Scale:
    """Brings each column near 1. scikit-learn's trees work in float32, and take small differences as none."""

    def __init__(self, values: Floats) -> None:
        self._centre = np.median(values, axis=0)
        distances = np.ma.masked_equal(np.abs(values - self._centre), 0.0)
        self._unit = np.ma.filled(np.ma.median(distances, axis=0), 1.0)

    def __call__(self, values: Floats) -> Any:
        return ((values - self._centre) / self._unit).clip(-_LARGEST, _LARGEST).astype(np.float32)


def _names(X: Any) -> list[Any]:
    return list(getattr(X, "columns", ()))
