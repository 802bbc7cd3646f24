"""Small cohorts for the tests of the model wrappers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cpsval import predict_curves
from cpsval.core.outcomes import Outcomes


def cohort_with_truth(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=rows), "b": rng.normal(size=rows), "group": rng.integers(2, size=rows)})
    truth = np.exp(0.8 * X["a"].to_numpy() + 0.6 * rng.normal(size=rows))
    censoring = rng.exponential(4, rows)
    return X.set_axis(rng.permutation(rows) + 100), np.minimum(truth, censoring), truth <= censoring, truth


def cohort(rows, seed=0):
    return cohort_with_truth(rows, seed)[:3]


def late_entry_cohort(rows, seed=0):
    """The hazard is exp(a) / 2. Rows are seen only if they outlive their entry."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.choice([-0.7, 0.0, 0.7], rows), "group": rng.integers(2, size=rows)})
    truth, entry = rng.exponential(2 * np.exp(-X["a"])), rng.uniform(-0.5, 2, rows).clip(0)
    end, seen = entry + rng.exponential(5, rows), truth > entry
    return X[seen], Outcomes(np.minimum(truth, end), truth <= end, entry)[seen]


def competing_cohort(rows, seed=0):
    """The event's hazard is exp(a) / 2, and the competing one's 1 / 2."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.choice([-0.7, 0.0, 0.7], rows), "group": rng.integers(2, size=rows)})
    ends = np.array([rng.exponential(2 * np.exp(-X["a"])), rng.exponential(2, rows), rng.exponential(5, rows)])
    return X, Outcomes(ends.min(axis=0), ends.argmin(axis=0) == 0, competing=ends.argmin(axis=0) == 1)


def error_from_truth(model, competing_hazard=0.0):
    """The mean error of a model's curves for either of those cohorts. Ignoring entry or competition gives over 0.1."""
    X, times = pd.DataFrame({"a": [-0.7, 0.0, 0.7], "group": [0, 1, 0]}), np.array([1.0, 1.5, 2.0, 3.0])
    hazard = np.exp(X[["a"]].to_numpy()) / 2
    total = hazard + competing_hazard
    truth = 1 - hazard / total * (1 - np.exp(-total * times))
    return np.abs(predict_curves(model, X).survival_at(times) - truth).mean()


def inspected(outcomes, every):
    """As they are seen at regular inspections from entry on. Other ends of follow-up come at known times."""
    start = 0.0 if outcomes.entry is None else outcomes.entry
    before = start + every * np.floor((outcomes.time - start) / every)
    time = np.where(outcomes.event, before + every, outcomes.time)
    return replace(outcomes, time=time, last_ok=np.where(outcomes.event, before, time))
