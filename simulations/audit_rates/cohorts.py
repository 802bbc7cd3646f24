"""Simulated cohorts whose true curves are known, and the held-out step of an audit on them.

These call the audit's own steps, and not `audit_cohort`, which would also simulate a twin of each cohort.
"""

from typing import Any

import numpy as np
import pandas as pd

from cpsval import Curves
from cpsval.audit.crossfit import make_folds, predict
from cpsval.audit.diagnostics.held_out import judge
from cpsval.audit.reading.cohort import Cohort, open_data, read_cohort
from cpsval.audit.results import HeldOut
from cpsval.core.curves.parametric import RoundedCurves, WeibullCurves

SHAPE = 1.5


def simulate(
    rows: int, seed: Any = 0, *, follow_up: float = 40.0, by_age: float = 0.0, step: float | None = None
) -> tuple[Any, Any]:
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


def true_curves(risk: Any, step: float | None = None) -> Curves:
    curves = WeibullCurves(np.log(30) - np.asarray(risk) / SHAPE, 1 / SHAPE)
    return RoundedCurves(curves, step) if step else curves


def as_cohort(data: Any, id: str | None = None, decimal: str | None = None, **options: Any) -> Cohort:
    return read_cohort(open_data(data, options.get("time"), options.get("event"), id, decimal), id=id, **options)


def judged(frame: Any, curves: Curves | None, seed: int = 0) -> HeldOut:
    """The held-out findings on `curves`, or on the default model."""
    cohort = as_cohort(frame)
    predictions = [predict("uncalibrated", f, cohort) for f in make_folds(cohort, curves, np.random.default_rng(seed))]
    return judge("uncalibrated", predictions, cohort, seed, refitted=curves is None)
