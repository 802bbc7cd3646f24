"""Which adapter serves a model."""

from typing import Any

from cpsval.wrapping.adapters.base import Adapter, comes_from
from cpsval.wrapping.adapters.catboost import CatBoost
from cpsval.wrapping.adapters.generic import METHODS, Generic
from cpsval.wrapping.adapters.hazardous import Hazardous
from cpsval.wrapping.adapters.lifelines import Lifelines
from cpsval.wrapping.adapters.lightgbm import LightGBM
from cpsval.wrapping.adapters.pycox import Pycox
from cpsval.wrapping.adapters.scikit_survival import ScikitSurvival
from cpsval.wrapping.adapters.tables import as_given
from cpsval.wrapping.adapters.xgboost import XGBoost

_BY_PACKAGE: dict[str, type[Adapter]] = {
    "lifelines": Lifelines,
    "sksurv": ScikitSurvival,
    "xgboost": XGBoost,
    "lightgbm": LightGBM,
    "catboost": CatBoost,
    "pycox": Pycox,
    "hazardous": Hazardous,
}


def adapter_for(model: Any) -> Adapter:
    """For a model that is inside no pipeline or search."""
    if isinstance(model, Adapter):
        return model
    for package, kind in _BY_PACKAGE.items():
        if comes_from(model, package):
            return kind(model)
    has_curves = any(hasattr(model, name) for name in METHODS) or (callable(model) and not hasattr(model, "predict"))
    return Generic(model) if has_curves else Adapter(model)


def unwrap(model: Any, table: Any = None) -> tuple[Any, Any]:
    """The model inside pipelines, searches and scorers, and the `table`, if given, as that model receives it."""
    if comes_from(model, "sklearn"):
        if type(model).__name__ == "FrozenEstimator":
            return unwrap(model.estimator, table)
        if is_pipeline(model):
            unchanged = table is None or len(model.steps) == 1
            return unwrap(model[-1], table if unchanged else model[:-1].transform(as_given(table)))
        if hasattr(type(model), "_run_search"):
            return unwrap(getattr(model, "best_estimator_", model.estimator), table)
        if comes_from(model, "sksurv") and hasattr(model, "_do_predict"):
            return unwrap(getattr(model, "estimator_", model.estimator), table)
    return model, table


def is_pipeline(model: Any) -> bool:
    return comes_from(model, "sklearn") and "steps" in vars(model)
