"""The systems of the Mondrian paper on FLC, and the best configuration that the training rows can choose."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from sksurv.linear_model import CoxPHSurvivalAnalysis

from cpsval import ConformalSurvival, MondrianCPS, QuantileForest, kaplan_meier
from simulations.papers.cache import ALL_CODE, Arrays, Job
from simulations.papers.datasets import Cohort, split_rows
from simulations.papers.flc_protocol import (
    CONFIDENCES,
    Predictor,
    flc_split,
    observe,
    quantile_forest,
    survival_forest,
)
from simulations.papers.settings import Settings

CENSORINGS = ("synthetic", "original")
PAPER_BINS = 25


def marginal_curve(censoring: str, split: int) -> Arrays:
    def fit(train: Cohort) -> Predictor:
        estimate = kaplan_meier(train.time, train.event)
        return lambda X: estimate.curves(len(X))

    return observe(fit, censoring, split)


def mondrian(censoring: str, split: int, trees: int, events_only: bool) -> Arrays:
    """The paper's system. It does not say whether its forest saw the censored rows, so both readings are run."""
    forest = RandomForestRegressor(trees, random_state=split)
    system = MondrianCPS(PAPER_BINS, "paper", random_state=split)

    def fit(train: Cohort) -> Predictor:
        proper, calibration = (train[rows] for rows in split_rows(len(train), split, 0.5))
        proper = proper[proper.event] if events_only else proper
        system.fit(forest.fit(proper.X, proper.time).predict(calibration.X), calibration.time, calibration.event)
        return lambda X: system.predict(forest.predict(X))

    seen = observe(fit, censoring, split)
    _, test, truth = flc_split(censoring, split)
    score = forest.predict(test.X)
    return seen | {"p_value": system.p_value(score, truth, smooth=True), "equation_8": system.p_value(score, truth)}


def smooth_quantile_forest(censoring: str, split: int, trees: int) -> Arrays:
    forest = QuantileForest(trees, min_samples_leaf=20, random_state=split)
    return observe(lambda train: forest.fit(train.X, train.time, train.event).predict_curves, censoring, split)


def _cox_on_splines() -> Any:
    return make_pipeline(SplineTransformer(n_knots=4, degree=2), CoxPHSurvivalAnalysis(alpha=1.0))


def self_consistent(censoring: str, split: int) -> Arrays:
    model = ConformalSurvival(_cox_on_splines(), "self_consistent_ipot", calibration_size=0.5, random_state=split)
    return observe(lambda train: model.fit(train.X, train.time, train.event).predict_curves, censoring, split)


def candidates(trees: int, split: int) -> dict[str, ConformalSurvival]:
    """Mondrian CPS, the method whose errors are promised to stay within their levels, on better scores."""
    menu = {
        "forest with leaves of 20": RandomForestRegressor(trees, min_samples_leaf=20, max_features=0.5),
        "Cox on splines": _cox_on_splines(),
    }
    return {
        name: ConformalSurvival(model, "mondrian_cps", calibration_size=0.5, random_state=split)
        for name, model in menu.items()
    }


def pinball_loss(model: ConformalSurvival, train: Cohort, valid: Cohort) -> float:
    """The pinball loss of the lower bounds, up to a constant. It needs only events before a bound, weighed by 1/G."""
    curves = clone(model).fit(train.X, train.time, train.event).predict_curves(valid.X)
    followed = kaplan_meier(valid.time, ~valid.event, conformal=True).survival_at(np.nextafter(valid.time, 0))
    loss = 0.0
    for confidence in CONFIDENCES:
        bound = np.minimum(curves.lower_bound(confidence), train.time.max())
        loss += np.mean(valid.event / followed * np.maximum(bound - valid.time, 0) - (1 - confidence) * bound)
    return loss


def best(censoring: str, split: int, trees: int) -> Arrays:
    """The candidate with the lowest loss on a third of the training rows, refitted on them all."""
    menu = candidates(trees, split)
    chosen: list[Any] = []

    def fit(train: Cohort) -> Predictor:
        inner, valid = (train[rows] for rows in split_rows(len(train), split, 2 / 3))
        chosen.append(min(menu, key=lambda name: pinball_loss(menu[name], inner, valid)))
        return menu[chosen[0]].fit(train.X, train.time, train.event).predict_curves

    return observe(fit, censoring, split) | {"chosen": chosen[0]}


def jobs(settings: Settings) -> Iterator[Job]:
    """Each job's key is (censoring, system, split)."""
    trees = settings.flc_trees
    for censoring in CENSORINGS:
        for split in range(settings.flc_splits):
            for system, work, options in (
                ("KME", marginal_curve, ()),
                ("RSF", survival_forest, (trees,)),
                ("QRF", quantile_forest, (trees,)),
                ("QRF, leaves of 20", smooth_quantile_forest, (trees,)),
                ("CPS", mondrian, (trees, False)),
                ("CPS, events only", mondrian, (trees, True)),
                ("Best", best, (trees,)),
                ("SC-iPOT", self_consistent, ()),
            ):
                if system != "RSF" or split < settings.survival_forest_splits:
                    yield Job((censoring, system, split), ALL_CODE, work, (censoring, split, *options))
