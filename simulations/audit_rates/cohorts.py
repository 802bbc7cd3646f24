"""Simulated cohorts whose true curves are known, and the audit's tests on them.

These call the audit's own steps, and not `audit_cohort`, which would also cross-fit every recalibration.
"""

from typing import Any

import numpy as np
import pandas as pd

from cpsval import Curves, SurvivalCurves
from cpsval.audit.examination import Examination
from cpsval.audit.reading import read_inputs
from cpsval.audit.results import HeldOut
from cpsval.core.curves.parametric import RoundedCurves, WeibullCurves

SHAPE = 1.5
COMPETING_SHARE = 0.4  # of the subjects with a log risk of 0


def simulate(
    rows: int,
    seed: Any = 0,
    *,
    follow_up: float = 40.0,
    by_age: float = 0.0,
    at_both_ends: float = 0.0,
    step: float | None = None,
    shape: float = SHAPE,
    entry: float | None = None,
    competing: bool = False,
    copies: int = 1,
) -> tuple[Any, Any]:
    """A frame, and each subject's true log risk.

    `follow_up` is the mean censoring time, which shortens `by_age` or `at_both_ends` of age. `step` ties the times.
    Subjects enter at random up to the time `entry`, if they live to it. Each has `copies` rows.
    """
    rng = np.random.default_rng(seed)
    age, marker = rng.standard_normal((2, rows))
    site = rng.choice(["north", "south", "east"], rows)
    risk = 0.7 * age + 0.4 * marker + 0.5 * (site == "south")
    time = WeibullCurves.draw(np.log(30) - risk / shape, 1 / shape, rng)
    censoring = rng.exponential(size=rows) * follow_up * np.exp(-by_age * age - at_both_ends * (age**2 - 1))
    if step:
        time, censoring = np.ceil(time / step) * step, np.floor(censoring / step) * step
    columns = {"age": 60 + 10 * age, "marker": marker, "site": site, "noise": rng.random(rows)}
    cause: Any = 1
    if competing:
        cause = np.where(rng.random(rows) < _share_of_event(risk), 1, 2)
        time = np.where(cause == 1, time, rng.exponential(20, rows))
    if entry:
        columns["entry"] = rng.uniform(0, entry, rows)
        censoring += columns["entry"]
    event = (time <= censoring) * cause if competing else time <= censoring
    frame = pd.DataFrame({"time": np.minimum(time, censoring), "event": event, **columns})
    seen = np.repeat(np.flatnonzero(time > columns.get("entry", -1.0)), copies)
    frame = frame.assign(family=np.arange(rows)) if copies > 1 else frame
    return frame.iloc[seen].reset_index(drop=True), risk[seen]


def _share_of_event(risk: Any) -> Any:
    return 1 - COMPETING_SHARE ** np.exp(risk / 2)


def true_curves(risk: Any, step: float | None = None, shape: float = SHAPE) -> Curves:
    curves = WeibullCurves(np.log(30) - np.asarray(risk) / shape, 1 / shape)
    return RoundedCurves(curves, step) if step else curves


def predictions(risk: Any, options: dict[str, Any], grid: Any = None) -> Curves:
    """The curves that are true at this log risk in a cohort with these options, whole or at a few times."""
    curves = true_curves(risk, options.get("step"), options.get("shape", SHAPE))
    if options.get("competing"):
        grid = np.linspace(1, 150, 150) if grid is None else grid
        return SurvivalCurves(grid, 1 - _share_of_event(risk)[:, None] * (1 - curves.survival_at(grid)))
    return curves if grid is None else SurvivalCurves(grid, curves.survival_at(grid))


def audit_options(frame: Any) -> dict[str, Any]:
    """What an audit must be told of a simulated frame."""
    options: dict[str, Any] = {"event_value": 1, "competing_value": 2} if frame["event"].max() == 2 else {}
    return options | {role: name for role, name in (("entry", "entry"), ("group", "family")) if name in frame}


def examined(frame: Any, curves: Curves | None = None) -> Examination:
    return Examination(read_inputs(frame, curves=curves, **audit_options(frame)))


def judged(frame: Any, curves: Curves | None) -> HeldOut:
    """The findings on `curves`, or on the default model."""
    return found_in(frame, audit_options(frame) | {"curves": curves})


def found_in(frame: Any, options: dict[str, Any]) -> HeldOut:
    """The findings on the first model that the options of `audit_cohort` name."""
    examination = Examination(read_inputs(frame, **options))
    return examination.test(examination.predictors[0])
