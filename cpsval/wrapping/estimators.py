"""Fitting and scoring a user's estimator, whichever library it is from, and reading the outcomes."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor

from cpsval.core.arrays import as_vector
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters import (
    comes_from,
    gives_curves,
    is_parametric,
    predict_curves,
    unwrap,
)

_TIME, _EVENT = "cpsval_time", "cpsval_event"
# Below this, a covariate can equal the outcome by chance.
_ROWS_TO_JUDGE_A_LEAK = 30
_STEPS_OUTSIDE = "make_pipeline(SimpleImputer(), ConformalSurvival(CoxPHFitter()))"


def check_estimator(estimator: Any, *, fitted: bool) -> None:
    inner = unwrap(estimator)[0]
    if isinstance(inner, type):
        raise InputError(f"estimator is the class {inner.__name__}. Give an instance: {inner.__name__}().")
    if hasattr(inner, "predict_surv_df") and not fitted:
        raise InputError("A pycox-style estimator cannot be fitted here. Fit it on other rows, and pass prefit=True.")
    if comes_from(inner, "lifelines") and inner is not estimator:
        raise InputError(f"A lifelines model cannot be a step of a pipeline. Put the steps outside: {_STEPS_OUTSIDE}.")
    if comes_from(inner, "lifelines") and not fitted and getattr(inner, "formula", None):
        raise InputError(
            "estimator was fitted with a formula, which a new fit would lose. Pass prefit=True, and other rows."
        )
    regressor = comes_from(inner, "sklearn") and is_regressor(inner)
    if not (regressor or _knows_censoring(inner)):
        raise InputError(
            f"estimator is a {type(inner).__name__}. Give a scikit-learn regressor, a lifelines or scikit-survival "
            "model, or a fitted model with predict_surv_df."
        )


def _knows_censoring(model: Any) -> bool:
    # Some of scikit-survival's models are scikit-learn regressors too.
    return gives_curves(model) or comes_from(unwrap(model)[0], "sksurv")


def fit_copy(estimator: Any, X: Any, outcomes: Outcomes, seed: int) -> Any:
    """A fitted copy of `estimator`. Any `random_state` that the user left at None is set from `seed`."""
    model = clone(estimator, safe=False)
    if comes_from(model, "lifelines"):
        _refuse_text_and_gaps(X.drop(columns=getattr(model, "strata", None) or []))
        # Parametric models take the logarithm of time. Calibration still sees the times as they are.
        time = outcomes.positive_time() if is_parametric(model) else outcomes.time
        return model.fit(X.reset_index(drop=True).assign(**{_TIME: time, _EVENT: outcomes.event}), _TIME, _EVENT)
    unseeded = [name for name, value in model.get_params().items() if name.endswith("random_state") and value is None]
    model.set_params(**dict.fromkeys(unseeded, seed))
    return model.fit(X, outcomes.structured() if _knows_censoring(model) else outcomes.time)


def _refuse_text_and_gaps(X: Any) -> None:
    for name, column in X.items():
        if pd.to_numeric(column, errors="coerce").isna().any():
            raise InputError(
                f"X's column {name!r} holds text or missing values, which lifelines cannot fit. Encode and impute it "
                f"first, as in {_STEPS_OUTSIDE}."
            )


def predict_score(model: Any, X: Any) -> Floats:
    """One number per subject, higher for later events."""
    if not hasattr(model, "predict") or hasattr(model, "predict_surv_df"):
        return predict_curves(model, X).survival.sum(axis=1)
    inner = unwrap(model)[0]
    is_risk = comes_from(inner, "sksurv") and getattr(inner, "_predict_risk_score", True)
    return as_vector("The estimator's prediction", model.predict(X)) * (-1.0 if is_risk else 1.0)


def read_outcomes(X: Any, time: Any, event: Any) -> Outcomes:
    """Checked outcomes for the rows of the table `X`, also where they come together in one structured array."""
    if event is None:
        fields = getattr(getattr(time, "dtype", None), "names", None) or ()
        flags = [name for name in fields if time.dtype[name] == np.bool_]
        if len(fields) != 2 or len(flags) != 1:
            raise InputError("event is missing. Pass time and event, or one structured array of a boolean and a time.")
        time, event = time[fields[1 - fields.index(flags[0])]], time[flags[0]]
    return Outcomes.checked(time, event, X=range(X.shape[0]) if hasattr(X, "tocsr") else X)


def refuse_outcome_columns(X: Any, outcomes: Outcomes) -> None:
    """A covariate that is the outcome would make every bound look sharp and be worthless."""
    if len(outcomes) < _ROWS_TO_JUDGE_A_LEAK or hasattr(X, "tocsr"):
        return
    for name, column in pd.DataFrame(X).select_dtypes(["number", "bool"]).items():
        values = column.to_numpy(np.float64, na_value=np.nan)
        for role, outcome in (("time", outcomes.time), ("event", outcomes.event)):
            if outcome.min() < outcome.max() and np.allclose(values, outcome, rtol=1e-6, atol=0):
                raise InputError(f"X's column {name!r} is the {role} itself. Drop the outcomes from X.")
