"""XGBoost's `survival:cox` and `survival:aft`, as scikit-learn estimators or as fitted boosters."""

import json
from typing import Any

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Reader, intervals_of
from cpsval.wrapping.adapters.boosting import (
    BoostedCox,
    Boosting,
    CoxObjective,
    Rows,
    accelerated,
    breslow_sets,
    signed_ranks,
    typical_time,
)

COX = "survival:cox"
AFT = "survival:aft"


class XGBoost(Boosting):
    def __init__(self, model: Any) -> None:
        self.model = model
        self._objective = model.objective if hasattr(model, "fit") else _settings(model)["name"]
        self.takes_entry = self._objective == COX
        self.takes_intervals = self._objective == AFT

    def why_no_curves(self) -> str | None:
        return None if self._objective in (COX, AFT) else f"that needs the objective {COX!r} or {AFT!r}"

    def _stops_early(self) -> bool:
        from xgboost.callback import EarlyStopping

        callbacks = self.model.callbacks or ()
        return bool(self.model.early_stopping_rounds) or any(isinstance(one, EarlyStopping) for one in callbacks)

    def _boost(self, train: Rows, held_out: Rows | None) -> None:
        if self._objective == AFT or train.outcomes.entry is not None:
            self._train(train, held_out)
            return
        labels = signed_ranks if self._objective == COX else self.target
        watched = None if held_out is None else [(held_out.X, labels(held_out.outcomes))]
        self.model.fit(train.X, labels(train.outcomes), eval_set=watched, verbose=False)

    def _train(self, train: Rows, held_out: Rows | None) -> None:
        """The estimator's own `fit` has no place for an interval of times, and its Cox loss none for entry times."""
        import xgboost

        model = self.model
        given = model.get_params()
        options = {
            name: given.get(name) for name in ("missing", "feature_types", "feature_weights", "enable_categorical")
        }

        def matrix(rows: Rows) -> Any:
            lower, upper = intervals_of(rows.outcomes)
            return xgboost.DMatrix(
                rows.X, label_lower_bound=lower, label_upper_bound=upper, nthread=model.n_jobs, **options
            )

        settings = model.get_xgb_params()
        loss: dict[str, Any] = {}
        if self._objective == COX:
            gradient = CoxObjective(breslow_sets(train.outcomes))
            watched = CoxObjective(breslow_sets((held_out or train).outcomes))
            loss["obj"] = lambda log_risk, _: gradient(None, log_risk)
            loss["custom_metric"] = lambda log_risk, _: ("cox", watched.loss(None, log_risk))
            settings |= {"base_score": 1.0, "eval_metric": None, "disable_default_eval_metric": True}
        elif settings["base_score"] is None:  # XGBoost would start from a time of 0.5, whatever the unit
            settings["base_score"] = typical_time(train.outcomes)
        # `load_model` would be the public way in, but fails in XGBoost 2 beside a recent scikit-learn.
        model._Booster = xgboost.train(
            settings,
            matrix(train),
            model.get_num_boosting_rounds(),
            evals=None if held_out is None else [(matrix(held_out), "held_out")],
            early_stopping_rounds=model.early_stopping_rounds,
            callbacks=model.callbacks,
            verbose_eval=False,
            **loss,
        )

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        return BoostedCox(self.model, _margin, X, outcomes) if self._objective == COX else self.model

    def reader(self, first_row: Any, max_times: int) -> Reader:
        import xgboost

        if hasattr(self.model, "fit") and not self.model.__sklearn_is_fitted__():
            raise self.not_fitted()
        if self._objective == COX:
            raise self.no_baseline()
        booster = self.model.get_booster() if hasattr(self.model, "fit") else self.model
        noise = _settings(booster)["aft_loss_param"]
        unknown = np.full((1, booster.num_features()), np.nan)
        nobody = xgboost.DMatrix(unknown, feature_names=booster.feature_names)
        centre = float(booster.predict(nobody, output_margin=True)[0])
        scale = float(noise["aft_loss_distribution_scale"])
        return accelerated(self.score, noise["aft_loss_distribution"], scale, centre, max_times)

    def score(self, X: Any) -> Any:
        return _margin(self.model, X) * (-1.0 if self._objective == COX else 1.0)


def _settings(booster: Any) -> Any:
    return json.loads(booster.save_config())["learner"]["objective"]


def _margin(model: Any, X: Any) -> Floats:
    import xgboost

    if hasattr(model, "fit"):
        return model.predict(X, output_margin=True).astype(np.float64)
    # Unlike the estimator, a booster that stopped early would use the rounds after its best too.
    rounds = int(model.attr("best_iteration") or -1) + 1
    rows = xgboost.DMatrix(X, enable_categorical=True)
    return model.predict(rows, output_margin=True, iteration_range=(0, rounds)).astype(np.float64)
