"""Checking, copying and fitting a user's estimator, whichever library it is from."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from cpsval.core.aalen_johansen import competing_as_event
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters import comes_from, gives_curves
from cpsval.wrapping.adapters.base import Adapter, at_midpoints
from cpsval.wrapping.adapters.finding import adapter_for, is_pipeline, unwrap
from cpsval.wrapping.adapters.lifelines import STEPS_OUTSIDE
from cpsval.wrapping.adapters.prediction import CauseSpecific
from cpsval.wrapping.adapters.tables import as_given

# Below this, a covariate can equal the outcome by chance.
_ROWS_TO_JUDGE_A_LEAK = 30


def check_estimator(estimator: Any, *, fitted: bool) -> None:
    inner = unwrap(estimator)[0]
    if isinstance(inner, type):
        raise InputError(f"estimator is the class {inner.__name__}. Give an instance: {inner.__name__}().")
    adapter = adapter_for(inner)
    if comes_from(inner, "lifelines"):
        if reason := adapter.why_no_curves():
            raise InputError(f"estimator is a {adapter.name}, which gives no curve for a subject: {reason}.")
        if inner is not estimator:
            raise InputError(
                f"A lifelines model cannot be a step of a pipeline. Put the steps outside: {STEPS_OUTSIDE}."
            )
    if not (gives_curves(inner) or adapter.predicts_times(fitted=fitted)):
        raise InputError(
            f"estimator is a {adapter.name}. Give a scikit-learn regressor, a survival model of lifelines, "
            "scikit-survival, XGBoost, LightGBM, CatBoost or hazardous, or with prefit=True any fitted model or "
            "function."
        )
    if not fitted:
        if adapter is inner:
            raise InputError("estimator is the fitted estimator_ of a wrapper. Pass prefit=True, and other rows.")
        adapter.check_fittable()
        _refuse_hidden_boosters(_last_step(estimator))


def _refuse_hidden_boosters(model: Any) -> None:
    """A search or an ensemble would hand a booster the times alone, as if nobody were censored."""
    for name, value in _parameters(model).items():
        if name.endswith(("__objective", "__loss_function")) and str(value).startswith(
            ("survival:", "Cox", "Survival")
        ):
            raise InputError(
                f"A {type(model).__name__} cannot tell a model with {value!r} who is censored. Put it outside, as in "
                "GridSearchCV(ConformalSurvival(model), {'estimator__max_depth': [2, 4]})."
            )


def fit_copy(estimator: Any, X: Any, outcomes: Outcomes, seed: int) -> Any:
    """A fitted copy of `estimator`. Any `random_state` that the user left at None is set from `seed`.

    With competing events, its curves are one minus the incidence. A model without curves only orders subjects,
    so it sees neither entry times nor competing events: the curves that are made from its score allow for them.
    """
    adapter = adapter_for(unwrap(estimator)[0])
    if adapter.why_no_curves():
        outcomes = Outcomes(outcomes.time, outcomes.event, last_ok=outcomes.last_ok)
    if not adapter.takes_intervals:
        outcomes = at_midpoints(outcomes)
    if outcomes.entry is not None and not adapter.takes_entry:
        raise InputError(
            f"estimator is a {adapter.name} that cannot be fitted with entry times. These can: lifelines' Cox and "
            "parametric models, and XGBoost or LightGBM with objective='survival:cox'."
        )
    if outcomes.competing is not None and not adapter.takes_competing:
        model = fit_copy(estimator, X, replace(outcomes, competing=None), seed)
        if not outcomes.competing.any():
            return model
        return CauseSpecific(model, fit_copy(estimator, X, _of_competing(outcomes), seed))
    model = clone(estimator, safe=False)
    if settings := adapter.settings_of_fit():
        unwrap(model)[0].set_params(**settings)
    unseeded = [name for name, value in _parameters(model).items() if name.endswith("random_state") and value is None]
    if unseeded:
        model.set_params(**dict.fromkeys(unseeded, seed))
    return _fit(model, as_given(X), outcomes)


def _of_competing(outcomes: Outcomes) -> Outcomes:
    """Competing events come at known times, even where the event is found at inspections."""
    flipped = competing_as_event(at_midpoints(outcomes))
    return flipped if outcomes.last_ok is None else replace(flipped, last_ok=flipped.time)


def _fit(model: Any, X: Any, outcomes: Outcomes) -> Any:
    inner = unwrap(model)[0]
    if inner is model:
        return adapter_for(model).fit(X, outcomes)
    if not is_pipeline(model):
        outcomes = at_midpoints(outcomes)
        if outcomes.extras:
            raise InputError(f"A {type(model).__name__} cannot pass {outcomes.extras[0]} on. Give the model itself.")
        return model.fit(X, adapter_for(inner).target(outcomes))
    head, (name, last) = model[:-1], model.steps[-1]
    features = head.fit_transform(X, adapter_for(inner).target(at_midpoints(outcomes))) if head.steps else X
    model.steps = [*head.steps, (name, _fit(last, features, outcomes))]
    return model


def copy_fitted(estimator: Any) -> Any:
    """A copy that keeps all that `estimator` has learnt."""
    return deepcopy(estimator, adapter_for(unwrap(estimator)[0]).replaced_in_copies())


def adopt(estimator: Any, X: Any, outcomes: Outcomes) -> Any:
    """A copy of a model that the user fitted, completed from these rows if it lacks a baseline hazard."""
    model = copy_fitted(estimator)
    inner, features = unwrap(model, X)
    completed = (
        inner if isinstance(inner, Adapter) else adapter_for(inner).adopt(as_given(features), at_midpoints(outcomes))
    )
    return model if completed is inner else _with_inner(model, completed)


def _with_inner(model: Any, inner: Any) -> Any:
    """The pipelines around the innermost model, with `inner` in its place. Searches are left out."""
    if is_pipeline(model):
        name, last = model.steps[-1]
        model.steps[-1] = (name, _with_inner(last, inner))
        return model
    return _with_inner(model.best_estimator_, inner) if hasattr(model, "best_estimator_") else inner


def _last_step(model: Any) -> Any:
    return _last_step(model[-1]) if is_pipeline(model) else model


def _parameters(model: Any) -> dict[str, Any]:
    return model.get_params() if hasattr(model, "get_params") else {}


def refuse_outcome_columns(X: Any, outcomes: Outcomes) -> None:
    """A covariate that is the outcome would make every bound look sharp and be worthless."""
    if len(outcomes) < _ROWS_TO_JUDGE_A_LEAK or hasattr(X, "tocsr") or len(getattr(X, "shape", ())) != 2:
        return
    columns = {column.name: column.to_numpy() for column in X.iter_columns()} if hasattr(X, "iter_columns") else X
    for name, column in pd.DataFrame(columns).select_dtypes(["number", "bool"]).items():
        values = column.to_numpy(np.float64, na_value=np.nan)
        for role, outcome in (("time", outcomes.time), ("event", outcomes.event)):
            if outcome.min() < outcome.max() and np.allclose(values, outcome, rtol=1e-6, atol=0):
                raise InputError(f"X's column {name!r} is the {role} itself. Drop the outcomes from X.")
