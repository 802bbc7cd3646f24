"""XGBoost's `survival:cox` and `survival:aft`, as scikit-learn estimators or as fitted boosters."""

import json
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader
from cpsval.wrapping.adapters.breslow import BoostedCox, CoxObjective, breslow_sets

COX, AFT = "survival:cox", "survival:aft"
_NOISE_SURVIVAL = {
    "normal": lambda noise: ndtr(-noise),
    "logistic": lambda noise: expit(-noise),
    "extreme": lambda noise: np.exp(-np.exp(noise.clip(max=50))),
}
# A booster keeps no times. Its grid reaches this far in log time from a typical prediction, and is finest near that.
_REACH, _FINE_WITHIN = 25.0, 2.0


class XGBoost(Adapter):
    def __init__(self, model: Any) -> None:
        self.model = model
        self._objective = model.objective if hasattr(model, "fit") else _settings(model)["name"]
        self.takes_entry = self._objective == COX

    def why_no_curves(self) -> str | None:
        return None if self._objective in (COX, AFT) else f"that needs the objective {COX!r} or {AFT!r}"

    def check_fittable(self) -> None:
        if not hasattr(self.model, "fit"):
            raise InputError("estimator is a fitted Booster. Pass prefit=True and other rows, or give an XGBRegressor.")

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        if self._objective == AFT:
            return self._fit_aft(X, outcomes)
        if self._objective != COX:
            return super().fit(X, outcomes)
        if outcomes.entry is not None:  # XGBoost's own loss knows no entry times
            self.model.set_params(objective=CoxObjective(breslow_sets(outcomes)), base_score=0.0)
        # A negative label means censored. Ranks serve Cox's model as well as times do, and survive 0 and float32.
        ranks = np.unique(outcomes.time, return_inverse=True)[1] + 1.0
        self.model.fit(X, np.where(outcomes.event, ranks, -ranks))
        return BoostedCox(self.model, _margin, X, outcomes)

    def _fit_aft(self, X: Any, outcomes: Outcomes) -> Any:
        """The estimator's own `fit` has no place for an interval of times."""
        import xgboost

        model, time = self.model, outcomes.positive_time()
        rows = xgboost.DMatrix(
            X,
            label_lower_bound=time,
            label_upper_bound=np.where(outcomes.event, time, np.inf),
            missing=model.missing,
            nthread=model.n_jobs,
            feature_types=model.feature_types,
            feature_weights=model.feature_weights,
            enable_categorical=model.enable_categorical,
        )
        settings = model.get_xgb_params()
        if settings["base_score"] is None:  # XGBoost would start from a time of 0.5, whatever the unit
            settings["base_score"] = float(np.exp(np.log(time).mean()))
        rounds, patience = model.get_num_boosting_rounds(), model.early_stopping_rounds
        booster = xgboost.train(settings, rows, rounds, early_stopping_rounds=patience, callbacks=model.callbacks)
        model.load_model(booster.save_raw())
        return model

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        return BoostedCox(self.model, _margin, X, outcomes) if self._objective == COX else self.model

    def reader(self, first_row: Any, max_times: int) -> Reader:
        import xgboost

        if hasattr(self.model, "fit") and not self.model.__sklearn_is_fitted__():
            raise self.not_fitted()
        if self._objective == COX:
            raise InputError(
                f"model is a {self.name} with {COX!r}, which keeps no baseline hazard. ConformalSurvival estimates "
                "one: fit that, and give its estimator_ here."
            )
        booster = self.model.get_booster() if hasattr(self.model, "fit") else self.model
        noise = _settings(booster)["aft_loss_param"]
        survival, scale = _NOISE_SURVIVAL[noise["aft_loss_distribution"]], float(noise["aft_loss_distribution_scale"])
        unknown = np.full((1, booster.num_features()), np.nan)
        nobody = xgboost.DMatrix(unknown, feature_names=booster.feature_names)
        steps = np.linspace(-1, 1, max_times) * np.arcsinh(_REACH / _FINE_WITHIN)
        log_times = booster.predict(nobody, output_margin=True)[0] + _FINE_WITHIN * np.sinh(steps)
        return Reader(np.exp(log_times), "linear", lambda X: survival((log_times - self.score(X)[:, None]) / scale))

    def score(self, X: Any) -> Any:
        return _margin(self.model, X) * (-1.0 if self._objective == COX else 1.0)


def _settings(booster: Any) -> Any:
    return json.loads(booster.save_config())["learner"]["objective"]


def _margin(model: Any, X: Any) -> Floats:
    import xgboost

    rows = X if hasattr(model, "fit") else xgboost.DMatrix(X, enable_categorical=True)
    return model.predict(rows, output_margin=True).astype(np.float64)
