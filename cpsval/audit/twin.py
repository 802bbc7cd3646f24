"""A simulated twin of the cohort, where the truth is known and the methods can be compared with it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from cpsval.audit.diagnostics.censoring import dropouts
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import TITLES, TwinScore
from cpsval.core.cox import CoxFit
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.scenarios.hazard_table import HazardTable
from cpsval.scenarios.laws.base import linear
from cpsval.study.results import Measured, Results

MAX_TWIN_CALIBRATION = 3_000
RIGHT_MODEL = "right model"
_TRUTH = "truth"
_ROWS, _TEST_ROWS, _REPLICATES = 500, 400, 64
_NAMES = ("censoring score", "strongest covariate", "other covariates")
_MODELS = {
    RIGHT_MODEL: "true",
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


def twin_study(
    cohort: Cohort, rows: Ints, given_score: Floats | None, n_calibration: int, rng: np.random.Generator
) -> dict[str, Any]:
    """Cox models of the event and of censoring, fitted on `rows`, as a study. It holds no real subject's values."""
    covariates, outcomes = cohort.covariates, cohort.outcomes[rows]
    X, spans = covariates.X[rows], covariates.spans
    if given_score is not None and np.ptp(given_score):
        # The user's model may know things that the table does not hold.
        risk = np.log(-np.log(given_score.clip(1e-6, 1 - 1e-6)))
        X, spans = np.column_stack([X, (risk - risk.mean()) / (risk.std() or 1.0)]), [*spans, slice(-1, None)]
    events, censoring = CoxFit.fit(X, outcomes), CoxFit.fit(X, dropouts(outcomes))
    parts = (X[:, span] @ events.coefficients[span] for span in spans)
    strongest = max(parts, key=np.var, default=np.zeros(len(X)))
    scores = np.column_stack([X @ censoring.coefficients, strongest, X @ events.coefficients - strongest])
    truth = _table(events, [0.0, 1.0, 1.0])
    shared = {
        "law": {"name": "twin", "rows": _synthetic(scores, rng).tolist(), "names": _NAMES, **truth},
        "censoring": {
            "name": "twin",
            **_table(censoring, [float(censoring.coefficients.any()), 0.0, 0.0], outcomes.time.max()),
        },
        "n_train": min(len(rows), MAX_TWIN_CALIBRATION),
        "n_calibration": min(n_calibration, MAX_TWIN_CALIBRATION),
        "n_test": _TEST_ROWS,
    }
    # With no covariate, missing one leaves the model right.
    names = list(_MODELS) if strongest.any() else list(_MODELS)[:-1]
    return {
        "name": "audit",
        "description": "The candidate methods on a simulated twin of the cohort.",
        "claims": ["calibration", "lower_bound_coverage"],
        **dict.fromkeys(["min_replicates", "max_replicates"], _REPLICATES),
        "baseline": _TRUTH,
        "methods": [*TITLES, {"name": _TRUTH, "use": f"{__name__}:Truth", "options": truth, "claims": []}],
        "scenarios": [{"name": name, "model": _MODELS[name], **shared} for name in names],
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


def twin_scores(results: Results) -> list[TwinScore]:
    """The methods that ran in every scenario, the closest to the truth first."""
    scores = []
    for method in TITLES:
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
