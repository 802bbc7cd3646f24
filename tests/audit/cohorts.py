"""Simulated cohorts whose true curves are known."""

import numpy as np
import pandas as pd

from cpsval.audit.cohort import open_data, read_cohort
from cpsval.audit.crossfit import make_folds, predict
from cpsval.audit.held_out import judge
from cpsval.core.parametric_curves import RoundedCurves, WeibullCurves

SHAPE = 1.5


def simulate(rows, seed=0, *, follow_up=40.0, by_age=0.0, step=None):
    """A frame, and each subject's true log risk. `follow_up` is the mean censoring time; `step` ties the times."""
    rng = np.random.default_rng(seed)
    age, marker = rng.standard_normal((2, rows))
    site = rng.choice(["north", "south", "east"], rows)
    risk = 0.7 * age + 0.4 * marker + 0.5 * (site == "south")
    time = WeibullCurves.draw(np.log(30) - risk / SHAPE, 1 / SHAPE, rng)
    censoring = rng.exponential(size=rows) * follow_up * np.exp(-by_age * age)
    if step:
        time, censoring = np.ceil(time / step) * step, np.floor(censoring / step) * step
    columns = {"age": 60 + 10 * age, "marker": marker, "site": site, "noise": rng.random(rows)}
    return pd.DataFrame({"time": np.minimum(time, censoring), "event": time <= censoring, **columns}), risk


def true_curves(risk, step=None):
    curves = WeibullCurves(np.log(30) - np.asarray(risk) / SHAPE, 1 / SHAPE)
    return RoundedCurves(curves, step) if step else curves


def as_cohort(data, id=None, decimal=None, **options):
    return read_cohort(open_data(data, options.get("time"), options.get("event"), id, decimal), id=id, **options)


def judged(frame, curves, seed=0):
    """The held-out findings on `curves`, or on the default model."""
    cohort = as_cohort(frame)
    predictions = [predict("uncalibrated", f, cohort) for f in make_folds(cohort, curves, np.random.default_rng(seed))]
    return judge("uncalibrated", predictions, cohort, seed, refitted=curves is None)
