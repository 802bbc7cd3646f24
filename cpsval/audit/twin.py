"""A simulated twin of the cohort, where the truth is known and the methods can be compared with it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from cpsval.audit.diagnostics.censoring import dropouts
from cpsval.audit.fitting import thin
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import AS_GIVEN, TwinDesign, TwinScore
from cpsval.core.cox import MAX_FIT_ROWS, CoxFit
from cpsval.core.protocols import Sample
from cpsval.core.seeds import generator
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.registry import CALIBRATORS
from cpsval.scenarios.component import MAX_COVARIATES
from cpsval.scenarios.hazard_table import HazardTable
from cpsval.scenarios.laws.base import linear
from cpsval.study import load_study, run_study
from cpsval.study.records import Measured
from cpsval.study.results import Results

MAX_TWIN_CALIBRATION = 2_000
_TRUTH = "truth"
_ROWS, _TEST_ROWS, _REPLICATES = 500, 400, 64
_ROWS_IN_FILE, _CELLS_IN_FILE = 2_000, 200_000
_NAMES = ("censoring score", "strongest covariate", "other covariates")
_MODELS = {
    "right model": "true",
    "too optimistic": {"name": "optimistic", "shift": 0.4},
    "overconfident": {"name": "overconfident", "factor": 0.7},
    "misses a covariate": {"name": "omits", "column": _NAMES[1], "shift": 0.0},
}


class Truth:
    """The twin's own law, from which each method's distance is measured."""

    batched = True

    def __init__(self, **table: Any) -> None:
        self.table = HazardTable(**table)

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        return CurvePredictor(lambda X: self.table.hazard_curves(linear(X, self.table.coefficients)))


@dataclass(frozen=True)
class Twin:
    """Cox models of the event and of censoring. `log_hazard` is the user's prediction, which may know more than X."""

    cohort: Cohort
    log_hazard: Floats | None

    @cached_property
    def _rows(self) -> Ints:
        return thin(np.arange(len(self.cohort)), MAX_FIT_ROWS)

    @cached_property
    def _columns(self) -> tuple[Floats, list[slice], list[str]]:
        """The matrix, with each covariate's span of it and its name."""
        covariates = self.cohort.covariates
        X, spans, names = covariates.X[self._rows], covariates.spans, [one.name for one in covariates.used]
        if self.log_hazard is None and X.shape[1]:
            return X, spans, names
        extra = np.zeros((len(X), 1)) if self.log_hazard is None else self.log_hazard[self._rows]
        return np.hstack([X, extra]), [*spans, slice(X.shape[1], X.shape[1] + 1)], [*names, "predicted log hazard"]

    @cached_property
    def _fits(self) -> tuple[CoxFit, CoxFit]:
        X, outcomes = self._columns[0], self.cohort.outcomes[self._rows]
        return CoxFit.fit(X, outcomes), CoxFit.fit(X, dropouts(outcomes))

    def compare_methods(self, seed: int) -> tuple[list[TwinScore], TwinDesign]:
        """Each calibrator on right and wrong models. The subjects are synthetic, with three scores each."""
        (X, spans, _), (events, censoring) = self._columns, self._fits
        strongest = max((X[:, span] @ events.coefficients[span] for span in spans), key=np.var)
        scores = np.column_stack([X @ censoring.coefficients, strongest, X @ events.coefficients - strongest])
        rows, truth = _synthetic(scores, generator(seed, "twin")), _table(events, [0.0, 1.0, 1.0])
        shared = self._scenario(rows, list(_NAMES), truth, [float(censoring.coefficients.any()), 0.0, 0.0])
        shared |= dict.fromkeys(["n_train", "n_calibration"], min(int(0.9 * len(self.cohort)), MAX_TWIN_CALIBRATION))
        # With no covariate, missing one leaves the model right.
        names = list(_MODELS) if strongest.any() else list(_MODELS)[:-1]
        study = {
            "claims": ["lower_bound_coverage"],
            **dict.fromkeys(["min_replicates", "max_replicates"], _REPLICATES),
            "baseline": _TRUTH,
            "methods": [
                *(AS_GIVEN, *CALIBRATORS),
                {"name": _TRUTH, "use": f"{__name__}:Truth", "options": truth, "claims": []},
            ],
            "scenarios": [{"name": name, "model": _MODELS[name], "n_test": _TEST_ROWS, **shared} for name in names],
        }
        results = run_study(load_study(study, seed=seed))
        first = results.scenarios[0]
        design = TwinDesign(replicates=_REPLICATES, calibration_rows=first.n_calibration, censored=first.censored.mean)
        return _scores(results), design

    def study(self) -> dict[str, Any]:
        """A study for judging methods on data like these. It holds real rows of standardised covariates."""
        (X, spans, names), (events, censoring) = self._columns, self._fits
        columns = [
            name if span.stop - span.start == 1 else f"{name} [{at + 1}]"
            for name, span in zip(names, spans, strict=True)
            for at in range(span.stop - span.start)
        ][:MAX_COVARIATES]
        rows = X[thin(np.arange(len(X)), min(_ROWS_IN_FILE, _CELLS_IN_FILE // len(columns))), : len(columns)]
        # Sorted by their values, since the cohort's own order would tell who lived longest.
        rows = rows[np.lexsort(rows.T)].round(4)
        law = _table(events, events.coefficients[: len(columns)].tolist())
        scenario = self._scenario(rows, columns, law, censoring.coefficients[: len(columns)].tolist())
        scenario |= dict.fromkeys(["n_train", "n_calibration"], min(len(self.cohort) // 2, MAX_TWIN_CALIBRATION))
        return {
            "name": "twin",
            "description": "Methods on a simulated twin of a cohort, with a Cox model fitted to each training set.",
            "methods": [AS_GIVEN, *CALIBRATORS],
            "claims": ["lower_bound_coverage", "calibration"],
            "max_replicates": 2_000,
            "scenarios": [{"name": "twin", "model": "cox", **scenario}],
        }

    def _scenario(self, rows: Floats, names: list[str], law: dict[str, Any], censoring: list[float]) -> dict[str, Any]:
        return {
            "law": {"name": "twin", "names": names, **law, "rows": rows.tolist()},
            "censoring": {"name": "twin", **_table(self._fits[1], censoring, float(self.cohort.outcomes.time.max()))},
        }


def _table(model: CoxFit, coefficients: list[float], end: float | None = None) -> dict[str, Any]:
    times = model.times if end is None else np.append(model.times[:-1], end)
    return {
        "coefficients": coefficients,
        "times": times.tolist(),
        "cumulative_hazard": model.hazard.tolist(),
        "interpolation": "linear" if model.linear else "step",
    }


def _synthetic(scores: Floats, rng: np.random.Generator) -> Floats:
    """New rows with about the same margins and rank correlations: a Gaussian copula."""
    correlation = pd.DataFrame(scores).rank().corr().fillna(0.0).to_numpy(copy=True)
    np.fill_diagonal(correlation, 1.0)
    shares = ndtr(rng.multivariate_normal(np.zeros(len(correlation)), correlation, _ROWS, method="eigh"))
    levels = np.linspace(0.01, 0.99, 25)
    margins = np.quantile(scores, levels, axis=0).T
    return np.column_stack([np.interp(share, levels, margin) for share, margin in zip(shares.T, margins, strict=True)])


def _scores(results: Results) -> list[TwinScore]:
    """The methods that ran in every scenario, the closest to the truth first."""
    scores = []
    for method in (AS_GIVEN, *CALIBRATORS):
        own = {row.scenario: row for row in results.sharpness if row.method == method}
        complete = [row for row in own.values() if "brier_score" in row.versus_baseline and "coverage" in row.measures]
        if len(complete) < len(results.scenarios):
            continue
        # A Brier score exceeds the truth's by the mean squared distance from the truth.
        errors = {name: _root(row.versus_baseline["brier_score"]) for name, row in own.items()}
        means, noise = np.array([(error.mean, error.error) for error in errors.values()]).T
        mean_error = Measured(mean=means.mean(), error=np.linalg.norm(noise) / len(noise))
        coverage = {name: row.measures["coverage"] for name, row in own.items()}
        scores.append(TwinScore(method=method, errors=errors, coverage=coverage, mean_error=mean_error))
    return sorted(scores, key=lambda score: score.mean_error.mean)


def _root(square: Measured) -> Measured:
    low, middle, high = np.sqrt(np.maximum(max(square.mean, 0.0) + square.error * np.array([-1, 0, 1]), 0.0))
    return Measured(mean=middle, error=(high - low) / 2)
