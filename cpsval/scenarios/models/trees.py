"""Base models made of scikit-learn trees."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.curves.parametric import LogNormalCurves
from cpsval.core.kaplan_meier import kaplan_meier
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Sample
from cpsval.kernels.forest import average_leaves
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.models.base import Fitted, Model
from cpsval.scenarios.pilot import Pilot

_STEPS = 32
_COMPARED_ROWS = 256
_MEMORISER_NOISE = 0.1


class Forest(Model):
    """A random survival forest fitted on the training rows, with step curves.

    Trees split on martingale residuals, which approximates the log-rank rule. A subject's curve is the mean of the
    Kaplan–Meier curves of its leaves, at up to 32 quantiles of the event times.
    """

    name = "forest"

    trees: int = Field(default=20, ge=1, le=1_000)
    leaf_rows: int = Field(default=15, ge=1, le=100_000)
    depth: int = Field(default=6, ge=1, le=12)

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        return self.grow(train, rng)

    def grow(self, train: Sample, rng: np.random.Generator) -> Fitted:
        from sklearn.ensemble import RandomForestRegressor

        hazard = -np.log(kaplan_meier(train.time, train.event, conformal=True).survival_at(train.time))
        forest = RandomForestRegressor(
            self.trees,
            min_samples_leaf=self.leaf_rows,
            max_depth=self.depth,
            max_features=train.X.shape[1] // 2 + 1,
            random_state=rng.integers(2**32),
        ).fit(train.X, train.event - hazard)
        roots, feature, threshold, children = flatten(forest)
        leaves, n_nodes = forest.apply(train.X) + roots, len(feature)
        in_each_tree = Outcomes(train.time.repeat(self.trees), train.event.repeat(self.trees))
        table = ProductLimit.by_stratum(in_each_tree, leaves, n_nodes, plus_one=False)
        knots = np.append(train.time[train.event], train.time.max())
        grid = np.unique(np.quantile(knots, np.arange(1, _STEPS + 1) / _STEPS, method="inverted_cdf"))
        survival = table.curves(np.arange(n_nodes)).evaluate(grid[None])
        mean_survival = survival.mean(axis=1, keepdims=True)

        def average(X: Floats, values: Floats) -> Floats:
            return average_leaves(X.reshape(-1, X.shape[-1]), roots, feature, threshold, children, self.depth, values)

        return Fitted(
            lambda X: average(X, mean_survival).reshape(X.shape[:-1]),
            _remembering(lambda X: SurvivalCurves.trusted(grid, average(X, survival), "step")),
        )


def flatten(forest: Any) -> tuple[Ints, Ints, Floats, Ints]:
    """The roots, features, thresholds and children that `average_leaves` takes."""
    trees = [tree.tree_ for tree in forest.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    return (
        roots,
        np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate([_children(tree) + root for tree, root in zip(trees, roots, strict=True)]),
    )


def _children(tree: Any) -> Ints:
    pairs = np.column_stack([tree.children_left, tree.children_right])
    return np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs).reshape(-1)


def _remembering(curves: Callable[[Floats], Curves]) -> Callable[[Floats], Curves]:
    """Every method asks about the same calibration and test rows in turn."""
    recent: deque[tuple[Floats, Curves]] = deque(maxlen=3)

    def remembered(X: Floats) -> Curves:
        for rows, result in tuple(recent):
            if rows is X:
                return result
        result = curves(X)
        recent.append((X, result))
        return result

    return remembered


class Memoriser(Model):
    """A tree grown until it reproduces every training time, with narrow log-normal curves around its prediction."""

    name = "memoriser"

    def facts(self, pilot: Pilot) -> frozenset[str]:
        # Rows with the same covariates cannot be told apart.
        rows = pilot.X[:_COMPARED_ROWS]
        return frozenset({"overfitted_model"} if len(np.unique(rows, axis=0)) == len(rows) else ())

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        return self.grow(train, rng)

    def grow(self, train: Sample, rng: np.random.Generator) -> Fitted:
        from sklearn.tree import DecisionTreeRegressor

        tree = DecisionTreeRegressor(random_state=rng.integers(2**32)).fit(
            train.X, np.log(train.outcomes.positive_time())
        )

        def score(X: Floats) -> Floats:
            rows = X.reshape(-1, X.shape[-1]).astype(np.float32)
            return tree.predict(rows, check_input=False).reshape(X.shape[:-1])

        return Fitted(score, lambda X: LogNormalCurves(score(X), _MEMORISER_NOISE))
