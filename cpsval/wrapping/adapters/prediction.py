"""A fitted model's curves and scores."""

from typing import Any

import numpy as np

from cpsval.core.arrays import as_vector, check_count, check_size, index_of
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.finding import adapter_for, unwrap
from cpsval.wrapping.adapters.tables import as_given, as_table, chunks, count_rows, take_rows


def predict_curves(model: Any, X: Any, *, max_times: int = MAX_TIMES) -> SurvivalCurves:
    """The uncalibrated survival curves that a fitted model predicts, ready for the metrics and the calibrators.

    Parameters
    ----------
    model : fitted model, or function
        From lifelines, scikit-survival, XGBoost, pycox or hazardous, alone or inside a pipeline or search. Or a
        function of `X` that returns ``(times, survival)``, with a row of `survival` per subject.
    X : table with a row per subject
        As the model takes it.
    max_times : int, default 500
        The most times to tabulate. A model with more steps keeps this many, joined by lines from (0, 1).

    Returns
    -------
    SurvivalCurves
        In the order of `X`, with its pandas index. Step curves are 1 before the first event and flat past the last
        training time. Parametric curves are tabulated far into both tails.

    Examples
    --------
    >>> from lifelines import CoxPHFitter
    >>> from lifelines.datasets import load_rossi
    >>> data = load_rossi()
    >>> curves = predict_curves(CoxPHFitter().fit(data, "week", "arrest"), data[:2])
    >>> curves.survival_at([26, 52]).round(2)
    array([[0.87, 0.72],
           [0.69, 0.41]])
    """
    check_count("max_times", max_times, 10, 10_000_000)
    table = as_table(X)
    inner, features = unwrap(model, table)
    adapter, subjects = adapter_for(inner), count_rows(table)
    if reason := adapter.why_no_curves():
        raise InputError(
            f"model is a {adapter.name} that gives no survival curves: {reason}. ConformalSurvival makes curves "
            "from a regressor's scores."
        )
    try:
        reader = adapter.reader(as_given(take_rows(features, slice(0, 1))), max_times)
        check_size("The result", subjects, len(reader.grid))
        survival = np.empty((subjects, len(reader.grid)))
        for rows in chunks(subjects, max(len(reader.grid), reader.columns_in_use)):
            part = reader.read(as_given(take_rows(features, rows)))
            if len(part) != len(survival[rows]):
                raise InputError(f"{adapter.name} gave {len(part):,} curves for {len(survival[rows]):,} rows of X.")
            survival[rows] = part
    except KeyError as error:
        if not hasattr(features, "columns"):
            raise
        raise InputError(f"X lacks a column that the model was fitted on: {error}. Give them all.") from error
    try:
        curves = SurvivalCurves(reader.grid, survival, reader.interpolation)
    except InputError as error:
        hint = "; look for missing values in X" if np.isnan(survival).any() else ""
        raise InputError(f"{adapter.name} gave no valid curves{hint}. {error}") from None
    curves.index = index_of(X)
    return curves


def gives_curves(model: Any) -> bool:
    """Whether the model has survival curves, or will have once the wrapper has fitted or adopted it."""
    return adapter_for(unwrap(model)[0]).why_no_curves() is None


def predict_score(model: Any, table: Any) -> Floats:
    """One number per subject, higher for later events."""
    if not adapter_for(unwrap(model)[0]).gives_scores:
        return predict_curves(model, table).survival.sum(axis=1)
    inner, features = unwrap(model, table)
    return as_vector("The estimator's prediction", adapter_for(inner).score(as_given(features)))
