"""The predictions of lifelines, scikit-survival and pycox-style models as `SurvivalCurves`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsval.core.arrays import as_floats, check_count, check_size, index_of
from cpsval.core.curves.grid import MAX_TIMES, Interpolation, SurvivalCurves, choose_knots
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats, Ints

_CELLS_PER_CHUNK = 1 << 22
# A parametric model's curves are tabulated this many times earlier and later than its training times.
_TAIL_FACTOR = 1000.0


@dataclass(frozen=True)
class _Reader:
    """How to tabulate one model. The grid depends on the model alone, so a subject's curve is the same in any call."""

    grid: Floats
    interpolation: Interpolation
    read: Callable[[Any], Floats]
    columns_in_use: int = 0  # where the library computes more times than the grid keeps


def predict_curves(model: Any, X: Any, *, max_times: int = MAX_TIMES) -> SurvivalCurves:
    """The survival curves that a fitted model predicts for the rows of `X`, in their order.

    Step curves are 1 before the first event and flat past the last training time. With more than `max_times` steps,
    that many are kept and joined by lines from (0, 1). Parametric curves are tabulated far into both tails.
    """
    check_count("max_times", max_times, 10, 10_000_000)
    table = as_table(X)
    model, features = unwrap(model, table)
    reader = _reader_for(model, take_rows(features, slice(0, 1)), max_times)
    check_size("The result", table.shape[0], len(reader.grid))
    survival = np.empty((table.shape[0], len(reader.grid)))
    try:
        for rows in chunks(len(survival), max(len(reader.grid), reader.columns_in_use)):
            survival[rows] = reader.read(take_rows(features, rows))
    except KeyError as error:
        raise InputError(f"X lacks a column that the model was fitted on: {error}. Give them all.") from error
    try:
        curves = SurvivalCurves(reader.grid, survival, reader.interpolation)
    except InputError as error:
        raise InputError(
            f"{type(model).__name__} gave no valid curves; look for missing values in X. {error}"
        ) from None
    curves.index = index_of(X)
    return curves


def gives_curves(model: Any) -> bool:
    """Whether the model has survival curves, or will have once it is fitted."""
    model = unwrap(model)[0]
    if comes_from(model, "lifelines"):
        from lifelines.fitters import RegressionFitter

        return isinstance(model, RegressionFitter)
    if comes_from(model, "sksurv"):
        # These settings leave a model its method for curves, but make that raise.
        settings = model.get_params(deep=False)
        if settings.get("low_memory") or not settings.get("fit_baseline_model", True):
            return False
        if settings.get("loss", "coxph") != "coxph":
            return False
    return hasattr(model, "predict_survival_function") or hasattr(model, "predict_surv_df")


def comes_from(model: Any, package: str) -> bool:
    """Whether the model's class, or a base of it, is from `package`. This imports nothing."""
    return any(kind.__module__.partition(".")[0] == package for kind in type(model).__mro__)


def unwrap(model: Any, X: Any = None) -> tuple[Any, Any]:
    """The model inside scikit-learn's pipelines and searches, and `X`, if given, as that model receives it."""
    if not comes_from(model, "sklearn"):
        return model, X
    if hasattr(model, "steps"):
        return unwrap(model[-1], X if X is None or len(model.steps) == 1 else model[:-1].transform(X))
    if hasattr(type(model), "_run_search"):
        return unwrap(getattr(model, "best_estimator_", model.estimator), X)
    return model, X


def as_table(X: Any) -> Any:
    """A frame, array or sparse matrix with a row per subject. Its values are the model's to judge."""
    table = X if hasattr(X, "shape") else as_floats("X", X)
    if len(table.shape) != 2 or not table.shape[0]:
        raise InputError(f"X has shape {table.shape}. Give a table with a row per subject, and at least one row.")
    return table.tocsr() if hasattr(table, "tocsr") else table


def take_rows(X: Any, rows: Ints | slice) -> Any:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def chunks(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, _CELLS_PER_CHUNK // columns)
    return (slice(start, start + step) for start in range(0, rows, step))


def is_parametric(model: Any) -> bool:
    """For a lifelines model: whether its curves are smooth formulas."""
    return getattr(model, "baseline_estimation_method", None) != "breslow"


def _reader_for(model: Any, first_row: Any, max_times: int) -> _Reader:
    if not gives_curves(model):
        raise InputError(
            f"model is a {type(model).__name__} that gives no survival curves. Give a lifelines or scikit-survival "
            "model that does, or one with predict_surv_df. ConformalSurvival makes curves from scores."
        )
    if hasattr(model, "predict_surv_df"):
        return _pycox(model, first_row, max_times)
    return (_lifelines if comes_from(model, "lifelines") else _scikit_survival)(model, first_row, max_times)


def _pycox(model: Any, first_row: Any, max_times: int) -> _Reader:
    times = as_floats("The index of predict_surv_df", model.predict_surv_df(first_row).index)
    knots, interpolation = choose_knots(np.ones(len(times), np.bool_), max_times)
    return _Reader(times[knots], interpolation, lambda X: model.predict_surv_df(X).to_numpy()[knots].T, len(times))


def _proportional_hazards(times: Floats, baseline: Floats, risk: Callable[[Any], Floats], max_times: int) -> _Reader:
    """Scale one cumulative hazard, where the libraries would work through every training time for every subject."""
    knots, interpolation = choose_knots(np.diff(baseline, prepend=0.0) > 0, max_times)
    return _Reader(times[knots], interpolation, lambda X: np.exp(np.outer(-risk(X), baseline[knots])))


def _scikit_survival(model: Any, first_row: Any, max_times: int) -> _Reader:
    from sklearn.exceptions import NotFittedError

    try:
        times = model.predict_survival_function(first_row)[0].x
    except (NotFittedError, AttributeError) as error:
        raise _not_fitted(model) from error
    if hasattr(model, "baseline_survival_") or hasattr(model, "_get_baseline_model"):
        baseline = model.predict_cumulative_hazard_function(first_row)[0].y
        return _proportional_hazards(times, baseline, lambda X: np.exp(model.predict(X)), max_times)
    knots, interpolation = choose_knots(getattr(model, "is_event_time_", np.ones(len(times), np.bool_)), max_times)

    def read(X: Any) -> Floats:
        return np.array([curve.a * curve.y[knots] + curve.b for curve in model.predict_survival_function(X)])

    return _Reader(times[knots], interpolation, read, len(times))


def _lifelines(model: Any, first_row: Any, max_times: int) -> _Reader:
    if not hasattr(model, "timeline"):
        raise _not_fitted(model)
    if not hasattr(first_row, "columns"):
        raise InputError("X is not a data frame. A lifelines model finds its covariates by name: give a frame.")
    interpolation: Interpolation = "linear"
    if is_parametric(model):
        times = np.asarray(model.timeline, np.float64)
        times = times[(times > 0) & np.isfinite(times)]
        tails = np.geomspace(times[0] / _TAIL_FACTOR, times[-1] * _TAIL_FACTOR, max_times // 2)
        grid = np.union1d(tails, np.quantile(times, np.linspace(0, 1, max_times // 2)))
    else:
        # lifelines clamps and interpolates between these times, so it is asked at them alone.
        baselines = model.baseline_cumulative_hazard_
        times, total = baselines.index.to_numpy(np.float64), baselines.to_numpy().sum(axis=1)

        def risk(X: Any) -> Floats:
            return model.predict_partial_hazard(X.reset_index(drop=True)).to_numpy()

        pooled = _proportional_hazards(times, total, risk, max_times)
        if not model.strata:
            return pooled
        grid, interpolation = pooled.grid, pooled.interpolation

    def read(X: Any) -> Floats:
        # A stratified model returns its subjects grouped by stratum, and drops those whose stratum is missing.
        frame = model.predict_survival_function(X.reset_index(drop=True), times=grid)
        return frame.reindex(columns=range(len(X))).to_numpy().T

    return _Reader(grid, interpolation, read)


def _not_fitted(model: Any) -> InputError:
    return InputError(
        f"model is a {type(model).__name__} with no curves to give. Fit a Cox, AFT or forest model first."
    )
