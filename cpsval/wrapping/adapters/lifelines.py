"""lifelines' regression models."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, at_midpoints, intervals_of, proportional_hazards, tabulated
from cpsval.wrapping.adapters.boosting import breslow_sets

STEPS_OUTSIDE = "make_pipeline(SimpleImputer(), ConformalSurvival(CoxPHFitter()))"
_TIME = "cpsval_time"
_UNTIL = "cpsval_until"
_EVENT = "cpsval_event"
_ENTRY = "cpsval_entry"
# A parametric model's curves are tabulated this many times earlier and later than its training times.
_TAIL_FACTOR = 1000.0


class Lifelines(Adapter):
    gives_scores = False

    def __init__(self, model: Any) -> None:
        from lifelines import AalenAdditiveFitter
        from lifelines.fitters import ParametericAFTRegressionFitter

        self.model = model
        self._additive = isinstance(model, AalenAdditiveFitter)
        self._breslow = getattr(model, "baseline_estimation_method", None) == "breslow"
        self.takes_entry = not self._additive
        # Its spline and piecewise models have a fit to intervals too, but that often ends far from the best one.
        self.takes_intervals = isinstance(model, ParametericAFTRegressionFitter)

    def why_no_curves(self) -> str | None:
        from lifelines import CoxTimeVaryingFitter
        from lifelines.fitters import RegressionFitter

        if isinstance(self.model, CoxTimeVaryingFitter):
            return "a curve would need each subject's future covariates"
        return None if isinstance(self.model, RegressionFitter) else "it takes no covariates"

    def check_fittable(self) -> None:
        if getattr(self.model, "weights_col", None):
            raise InputError("estimator was fitted with weights, which a new fit would lose. Pass prefit=True.")

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        from lifelines.utils import CensoringType

        model = self.model
        if getattr(model, "entry_col", None) and outcomes.entry is None:
            raise InputError("estimator was fitted with entry times, which a new fit would lose. Pass them as entry=.")
        if self._designs() and not CensoringType.is_right_censoring(model) and outcomes.last_ok is None:
            raise InputError(
                "estimator was fitted on intervals or left-censored times, which a new fit would lose. Give an AFT "
                "model, and the last time at which each subject was seen without the event as last_ok=."
            )
        options = self._formulas()
        frame = self._covariates(X, by_formula=bool(options))
        if getattr(model, "robust", False):
            options["robust"] = True
        # Clusters change only the standard errors, so a table without them gives the same curves.
        if (cluster := getattr(model, "cluster_col", None)) and cluster in X:
            frame[cluster] = X[cluster].to_numpy()
            options["cluster_col"] = cluster
        if outcomes.entry is not None:
            frame[_ENTRY] = outcomes.entry
            options["entry_col"] = _ENTRY
        if outcomes.last_ok is not None:
            frame[_TIME], frame[_UNTIL] = intervals_of(outcomes)
            timeline = np.unique(at_midpoints(outcomes).positive_time())
            return model.fit_interval_censoring(frame, _TIME, _UNTIL, timeline=timeline, **options)
        # Parametric models take the logarithm of time. Calibration still sees the times as they are.
        frame[_TIME] = outcomes.time if self._breslow or self._additive else outcomes.positive_time()
        frame[_EVENT] = outcomes.event
        return model.fit(frame, _TIME, _EVENT, **options)

    def _designs(self) -> dict[str, Any]:
        """For each parameter of a fitted model, its columns or its parsed formula."""
        return getattr(getattr(self.model, "regressors", None), "mappings", {})

    def _covariates(self, X: Any, *, by_formula: bool) -> Any:
        """Of a fitted model, only those that it had: `X` may hold more, for the model of censoring."""
        strata = list(np.atleast_1d(np.array(getattr(self.model, "strata", None) or [], object)))
        used = [*strata]
        for design in self._designs().values():
            used += design if isinstance(design, list) else sorted(design.variables_by_source.get("data", ()))
        used = [name for name in dict.fromkeys(used) if name != "Intercept" or name in X]
        if lacking := [name for name in used if name not in X]:
            raise InputError(f"X has no column {lacking[0]!r}, which estimator uses. Give it, or a model without it.")
        frame = (X[used] if self._designs() else X).reset_index(drop=True)
        if not by_formula:
            _refuse_text_and_gaps(frame.drop(columns=strata))
        return frame

    def _formulas(self) -> dict[str, Any]:
        """The arguments of `fit` that repeat the choice of covariates in the model's last fit, if it made any."""
        from lifelines.fitters import ParametericAFTRegressionFitter, ParametricRegressionFitter

        designs = self._designs()
        if not designs:
            return {}
        if isinstance(self.model, ParametericAFTRegressionFitter):
            primary = designs[self.model._primary_parameter_name]
            ancillary = designs[self.model._ancillary_parameter_name]
            if self.model.model_ancillary and ancillary != primary:
                return {"formula": _formula(primary), "ancillary": _formula(ancillary)}
            return {} if isinstance(primary, list) else {"formula": _formula(primary)}
        if isinstance(self.model, ParametricRegressionFitter):
            return {"regressors": {parameter: _formula(design) for parameter, design in designs.items()}}
        return {} if isinstance(designs["beta_"], list) else {"formula": _formula(designs["beta_"])}

    def reader(self, first_row: Any, max_times: int) -> Reader:
        from formulaic.errors import FormulaicError

        reader = self._reader(max_times)

        def read(X: Any) -> Floats:
            try:
                return reader.read(X)
            except FormulaicError as error:
                mend = " Fit it with bs(..., extrapolation='clip')." if "extend beyond" in str(error) else ""
                raise InputError(f"The model's formula cannot read X. {error}{mend}") from None

        return replace(reader, read=read)

    def _reader(self, max_times: int) -> Reader:
        model = self.model
        if not hasattr(model, "cumulative_hazards_" if self._additive else "timeline"):
            raise self.not_fitted()
        if self._additive:
            # Its hazards can be negative, so its own curves can rise and pass 1.
            def falling(X: Any) -> Floats:
                return np.minimum.accumulate(model.predict_survival_function(_frame(X)).to_numpy().T.clip(max=1), 1)

            return tabulated(model.cumulative_hazards_.index.to_numpy(np.float64), falling, max_times)
        if self._breslow:
            return self._cox(max_times)
        times = np.asarray(model.timeline, np.float64)
        times = times[(times > 0) & np.isfinite(times)]
        tails = np.geomspace(times[0] / _TAIL_FACTOR, times[-1] * _TAIL_FACTOR, max_times // 2)
        grid = np.union1d(tails, np.quantile(times, np.linspace(0, 1, max_times // 2)))

        def read(X: Any) -> Floats:
            # A stratified model returns its subjects grouped by stratum, and drops those whose stratum is missing.
            return model.predict_survival_function(_frame(X), times=grid).reindex(columns=range(len(X))).to_numpy().T

        return Reader(grid, "linear", read)

    def _cox(self, max_times: int) -> Reader:
        model, baselines = self.model, self._baselines()
        times = baselines.index.to_numpy(np.float64)

        def risk(X: Any) -> Floats:
            frame = _frame(X)
            return model.predict_partial_hazard(frame).reindex(frame.index).to_numpy()

        pooled = proportional_hazards(times, baselines.to_numpy().sum(axis=1), risk, max_times)
        if not model.strata:
            return pooled
        kept = baselines.iloc[np.searchsorted(times, pooled.grid)]

        def read(X: Any) -> Floats:
            frame = _frame(X)
            hazard = np.full((len(frame), len(kept)), np.nan)  # a missing stratum gets no curve
            for stratum, rows in frame.groupby(model.strata, observed=True).indices.items():
                if stratum not in kept:
                    raise InputError(f"X has the stratum {stratum}, which the model was not fitted on.")
                hazard[rows] = kept[stratum].to_numpy()
            return np.exp(-risk(frame)[:, None] * hazard)

        return Reader(pooled.grid, pooled.interpolation, read)

    def _baselines(self) -> Any:
        """A column per stratum. lifelines' own count every row as at risk from time 0, even given entry times."""
        baselines = self.model.baseline_cumulative_hazard_
        if self.model.entries is None:
            return baselines
        rows = self.model._predicted_partial_hazards_.assign(A=np.asarray(self.model.entries))
        times, columns = baselines.index.to_numpy(np.float64), []
        for _, own in rows.groupby(self.model.strata) if self.model.strata else [(None, rows)]:
            time, event, entry, risk, weights = own[["T", "E", "A", "P", "W"]].to_numpy(np.float64).T
            sets = breslow_sets(Outcomes(time, event > 0, entry, weights=weights))
            columns.append(sets.baseline(risk).hazard_at(times))
        return pd.DataFrame(np.column_stack(columns), baselines.index, baselines.columns)


def _frame(X: Any) -> Any:
    if hasattr(X, "iter_columns"):
        return pd.DataFrame(X.to_dict(as_series=False))
    if not hasattr(X, "columns"):
        raise InputError("X is not a data frame. A lifelines model finds its covariates by name: give a frame.")
    return X.reset_index(drop=True)


def _formula(design: Any) -> str:
    """lifelines keeps a list of columns, or a parsed formula, whose own text has lost its quotes."""
    if isinstance(design, list):
        return " + ".join(["0", *("1" if column == "Intercept" else f"`{column}`" for column in design)])
    quoted = {"lookup": "`{}`", "python": "{{{}}}", "literal": "{}"}
    terms = [
        ":".join(quoted[part.eval_method.value].format(_for_any_row(part.expr)) for part in term.factors)
        for term in design.formula
    ]
    return " + ".join(["0", *terms])


def _for_any_row(factor: str) -> str:
    """A B-spline refuses values outside its training rows' range, and every fold has some. Hold it level there."""
    if factor.startswith("bs(") and factor.endswith(")") and "extrapolation" not in factor:
        return f"{factor[:-1]}, extrapolation='clip')"
    return factor


def _refuse_text_and_gaps(X: Any) -> None:
    for name, column in X.items():
        if pd.to_numeric(column, errors="coerce").isna().any():
            raise InputError(
                f"X's column {name!r} holds text or missing values, which lifelines cannot fit. Encode and impute it "
                f"first, as in {STEPS_OUTSIDE}."
            )
