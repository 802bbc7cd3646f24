"""Each base model's curves, calibrated by each method and scored on the test rows."""

import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from time import process_time
from typing import Any

import numpy as np

from cpsval import CSD, CSDiPOT, Curves, SelfConsistentIPOT, SurvivalCurves, UndefinedError, metrics
from simulations.papers.base_models import MODELS, base_curves, partition
from simulations.papers.cache import ALL_CODE, MODEL_CODE, Arrays, Job
from simulations.papers.datasets import Cohort
from simulations.papers.settings import Settings

METRICS = ("C-index", "Cal_margin", "Cal_ws", "IBS", "MAE-PO")
LEVELS, REPEATS = 9, 1000
ROWS_FOR_CAL_WS = 1000
ABLATIONS = {
    **{f"R = {repeats}": CSDiPOT(LEVELS, repeats) for repeats in (3, 10, 100, 1000)},
    "R = ∞": CSDiPOT(LEVELS),
    **{f"{levels} levels": CSDiPOT(levels, REPEATS) for levels in (19, 39, 99)},
}
CALIBRATORS = ("CSD", "CSD-iPOT", "SC-iPOT")
# "held out" calibrates on the validation rows. "reused" adds the training rows, as the authors' code does.
PROTOCOLS = ("held out", "reused")


def calibrate(method: str, known: Curves, rows: Cohort, train: Cohort, new: Curves, X: Any) -> Curves:
    if method == "CSD":
        return CSD(LEVELS, REPEATS).fit(known, rows.time, rows.event, train=(train.time, train.event)).transform(new)
    if method == "SC-iPOT":
        return SelfConsistentIPOT().fit(known, rows.time, rows.event, X=rows.X).transform(new, X=X)
    calibrator = ABLATIONS.get(method) or CSDiPOT(LEVELS, REPEATS)
    return calibrator.fit(known, rows.time, rows.event).transform(new)


def _score(curves: Curves, test: Cohort, train: Cohort, names: tuple[str, ...]) -> Any:
    """The metrics in the order of METRICS: NaN where one is not asked for, or does not exist on these rows."""
    outcomes, reference = (test.time, test.event), (train.time, train.event)
    times = np.linspace(0, np.quantile(train.time, 0.9), 50)
    measures: dict[str, Callable[[], Any]] = {
        "C-index": lambda: metrics.harrell_c(*outcomes, -metrics.finite_median(curves)),
        "Cal_margin": lambda: metrics.cal_margin(*outcomes, curves),
        "Cal_ws": lambda: metrics.cal_ws(*outcomes, curves, test.X),
        "IBS": lambda: metrics.integrated_brier_score(*outcomes, curves, times, reference),
        "MAE-PO": lambda: metrics.mae_po(*outcomes, curves, reference),
    }
    values = dict.fromkeys(METRICS, np.nan)
    for name in names:
        with suppress(UndefinedError):  # the report counts these
            values[name] = float(measures[name]())
    return np.array(list(values.values()))


def metrics_for(rows: int) -> tuple[str, ...]:
    return tuple(name for name in METRICS if name != "Cal_ws" or rows >= ROWS_FOR_CAL_WS)


def compare(base: Arrays, name: str, split: int) -> Arrays:
    """Scores under the keys "baseline" and "protocol/method"."""
    cohort, (train, valid, test) = partition(name, split)
    curves = SurvivalCurves(base["grid"], base["survival"])
    training, testing, new, names = cohort[train], cohort[test], curves[test], metrics_for(len(cohort))
    scores = {"baseline": _score(new, testing, training, names)}
    for protocol, rows in zip(PROTOCOLS, (valid, np.append(train, valid)), strict=True):
        known, calibration = curves[rows], cohort[rows]
        for method in (*CALIBRATORS, *(ABLATIONS if protocol == "reused" else ())):
            calibrated = calibrate(method, known, calibration, training, new, testing.X)
            scores[f"{protocol}/{method}"] = _score(calibrated, testing, training, names)
    return scores


def cost(base: Arrays, name: str, method: str, rows: int) -> Arrays:
    """CPU time and peak memory to calibrate on `rows` resampled rows and read nine quantiles for as many more."""
    cohort, (train, _, _) = partition(name, 0)
    curves = SurvivalCurves(base["grid"], base["survival"])
    first, second = np.random.default_rng(0).integers(len(cohort), size=(2, rows))
    inputs = (curves[first], cohort[first], cohort[train], curves[second], cohort[second].X)

    def seconds() -> float:
        start = process_time()
        calibrate(method, *inputs).quantile(np.arange(1, LEVELS + 1) / (LEVELS + 1))
        return process_time() - start

    fastest = min(seconds() for _ in range(5))
    tracemalloc.start()
    seconds()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"seconds": fastest, "bytes": peak}


def _base(name: str, model: str, split: int) -> Job:
    return Job((name, model, split), MODEL_CODE, base_curves, (name, model, split))


def jobs(settings: Settings) -> Iterator[Job]:
    """Each job's key is (data set, model, split)."""
    for name, model, split in product(settings.datasets, MODELS, range(settings.splits)):
        yield Job((name, model, split), ALL_CODE, compare, (name, split), _base(name, model, split))


def cost_jobs(settings: Settings) -> Iterator[Job]:
    """Each job's key is (method, rows). The curves are the Cox model's on the last data set."""
    name = settings.datasets[-1]
    for method, rows in product(CALIBRATORS, settings.cost_rows):
        yield Job((method, rows), ALL_CODE, cost, (name, method, rows), _base(name, "Cox", 0))
