"""LightGBM. It has no loss for censored times, so XGBoost's name for Cox's is answered with cpsval's own."""

from inspect import signature
from typing import Any

from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters.boosting import BoostedCox, Boosting, CoxObjective, Rows, breslow_sets
from cpsval.wrapping.adapters.xgboost import COX

_PATIENCE = ("early_stopping_round", "early_stopping_rounds", "early_stopping", "n_iter_no_change")


class LightGBM(Boosting):
    takes_entry = True

    def __init__(self, model: Any) -> None:
        self.model = model
        self._is_cox = getattr(model, "objective", None) == COX

    def why_no_curves(self) -> str | None:
        if self._is_cox:
            return None
        return f"its objective defines none. ConformalSurvival can fit LGBMRegressor(objective={COX!r})"

    def settings_of_fit(self) -> dict[str, Any]:
        if not self.model.__sklearn_is_fitted__() or self._stops_early() or self.model.best_iteration_ <= 0:
            return {}
        return {"n_estimators": self.model.best_iteration_}  # a callback stopped it

    def replaced_in_copies(self) -> dict[int, Any]:
        if hasattr(self.model, "fit"):
            return {}
        # A booster's own copy forgets which round was best. Its text ends there.
        return {id(self.model): type(self.model)(model_str=self.model.model_to_string())}

    def _stops_early(self) -> bool:
        return any(map(self.model.get_params().get, _PATIENCE))

    def _boost(self, train: Rows, held_out: Rows | None) -> None:
        options: dict[str, Any] = {}
        if held_out is not None and "eval_X" in signature(self.model.fit).parameters:  # which replaces eval_set
            options = {"eval_X": held_out.X, "eval_y": held_out.outcomes.time}
        elif held_out is not None:
            options = {"eval_set": [(held_out.X, held_out.outcomes.time)]}
        if self._is_cox:
            self.model.set_params(objective=CoxObjective(breslow_sets(train.outcomes)), metric="None")
            if held_out is not None:
                loss = CoxObjective(breslow_sets(held_out.outcomes)).loss
                options["eval_metric"] = lambda label, log_risk: ("cox", loss(label, log_risk), False)
        self.model.fit(train.X, train.outcomes.time, **options)

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        return BoostedCox(self.model, _raw_score, X, outcomes) if self._is_cox else self.model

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
