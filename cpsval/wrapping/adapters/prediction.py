"""A fitted model's curves and scores."""

from typing import Any

import numpy as np

from cpsval.core.aalen_johansen import spared_of_event
from cpsval.core.arrays import as_vector, check_count, check_size, index_of
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader
from cpsval.wrapping.adapters.finding import adapter_for, unwrap
from cpsval.wrapping.adapters.tables import as_given, as_table, chunks, count_rows, take_rows


def predict_curves(model: Any, X: Any, *, max_times: int = MAX_TIMES) -> SurvivalCurves:
    """The uncalibrated survival curves that a fitted model predicts, ready for the metrics and the calibrators.

    Parameters
    ----------
    model : fitted model, or function
        From lifelines, scikit-survival, XGBoost, CatBoost, pycox or hazardous, alone or inside a pipeline or search.
        Or a function of `X` that returns ``(times, survival)``, with a row of `survival` per subject.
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
    return CurvesOf(model, check_count("max_times", max_times, 10, 10_000_000))(X)


class CurvesOf:
    """`predict_curves` for a model that no longer changes. It works out the model's grid and baseline only once."""

    _reader: Reader | None = None

    def __init__(self, model: Any, max_times: int = MAX_TIMES) -> None:
        self._model = model
        self._max_times = max_times

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_reader": None}  # it holds local functions

    def __call__(self, X: Any) -> SurvivalCurves:
        table = as_table(X)
        inner, features = unwrap(self._model, table)
        adapter = adapter_for(inner)
        subjects = count_rows(table)
        if reason := adapter.why_no_curves():
            raise InputError(
                f"model is a {adapter.name} that gives no survival curves: {reason}. ConformalSurvival makes curves "
                "from a regressor's scores."
            )
        try:
            if self._reader is None:
                self._reader = adapter.reader(as_given(take_rows(features, slice(0, 1))), self._max_times)
            reader = self._reader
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


class CauseSpecific(Adapter):
    """One minus the incidence of an event among competing ones, from a model of each cause's hazard.

    `model` and `competing_model` were each fitted with the other's events taken as censored.
    """

    gives_scores = False

    def __init__(self, model: Any, competing_model: Any) -> None:
        self.model = model
        self.competing_model = competing_model

    def why_no_curves(self) -> None:
        return None

    def reader(self, first_row: Any, max_times: int) -> Reader:
        own, other = (CurvesOf(model, max_times) for model in (self.model, self.competing_model))
        like = own(first_row)
        return Reader(like.grid, like.interpolation, lambda X: spared_of_event(own(X), other(X)).survival, max_times)


def gives_curves(model: Any) -> bool:
    """Whether the model has survival curves, or will have once the wrapper has fitted or adopted it."""
    return adapter_for(unwrap(model)[0]).why_no_curves() is None


def predict_score(model: Any, table: Any) -> Floats:
    """One number per subject, higher for later events."""
    if not adapter_for(unwrap(model)[0]).gives_scores:
        return predict_curves(model, table).survival.sum(axis=1)
    inner, features = unwrap(model, table)
    return as_vector("The estimator's prediction", adapter_for(inner).score(as_given(features)))
