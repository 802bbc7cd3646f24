"""LightGBM. It has no loss for censored times, so XGBoost's name for Cox's is answered with cpsval's own."""

from typing import Any

from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters.base import Adapter
from cpsval.wrapping.adapters.breslow import BoostedCox, CoxObjective, breslow_sets
from cpsval.wrapping.adapters.xgboost import COX


class LightGBM(Adapter):
    takes_entry = True

    def why_no_curves(self) -> str | None:
        if getattr(self.model, "objective", None) == COX:
            return None
        return f"its objective defines none. ConformalSurvival can fit LGBMRegressor(objective={COX!r})"

    def check_fittable(self) -> None:
        if not hasattr(self.model, "fit"):
            raise InputError(
                "estimator is a fitted Booster. Pass prefit=True and other rows, or give an LGBMRegressor."
            )

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        if self.why_no_curves():
            return super().fit(X, outcomes)
        self.model.set_params(objective=CoxObjective(breslow_sets(outcomes)))
        return BoostedCox(super().fit(X, outcomes), _raw_score, X, outcomes)

    def reader(self, first_row: Any, max_times: int) -> Any:
        raise self.not_fitted()  # once fitted, it is a BoostedCox

    def score(self, X: Any) -> Any:
        return _raw_score(self.model, X)


def _raw_score(model: Any, X: Any) -> Any:
    booster = model.booster_ if hasattr(model, "fit") else model
    fitted = booster.feature_name()
    # LightGBM reads columns by position. It writes spaces in their names as underscores.
    given = [str(name).replace(" ", "_") for name in getattr(X, "columns", fitted)]
    if given != fitted and fitted[0] != "Column_0":
        raise InputError(f"X has the columns {given}, but the model was fitted on {fitted}. Give those, in order.")
    return booster.predict(X, raw_score=True)
