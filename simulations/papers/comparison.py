"""Each base model's curves, calibrated by each method and scored on the test rows."""

import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from time import process_time
from typing import Any

import numpy as np

from cpsval import CSD, KSP, CSDiPOT, Curves, SelfConsistentIPOT, SurvivalCurves, UndefinedError, metrics
from simulations.papers import base_models
from simulations.papers.cache import ALL_CODE, MODEL_CODE, Arrays, Job
from simulations.papers.datasets import Cohort, load
from simulations.papers.settings import Settings

METRICS = ("C-index", "Cal_margin", "Cal_ws", "IBS", "MAE-PO")
UNWEIGHTED = "MAE-PO, unweighted"
LEVELS, REPEATS = 9, 1000
ROWS_FOR_CAL_WS = 1000
ABLATIONS = {
    **{f"R = {repeats}": CSDiPOT(LEVELS, repeats) for repeats in (3, 10, 100)},
    **{f"{levels} levels": CSDiPOT(levels, REPEATS) for levels in (19, 99)},
}
CALIBRATORS = ("CSD", "CSD-iPOT", "KSP", "SC-iPOT")
# "reused" calibrates on the training and validation rows, as the authors' code does. "held out" takes the latter alone.
PROTOCOLS = ("reused", "held out")
_TAIL = np.geomspace(1, 1000, 41)[1:]

partition = cache(base_models.partition)


def read_curves(base: Arrays) -> tuple[SurvivalCurves, SurvivalCurves]:
    """Points joined by lines, and the same continued along the line from (0, 1) through the last point.

    The authors' code inverts the second for CSD and CSD-iPOT. Other methods take the first, as from any model.
    """
    plain = SurvivalCurves(base["grid"], base["survival"])
    tail = (1 - (1 - plain.survival[:, -1:]) * _TAIL).clip(0)
    return plain, SurvivalCurves(np.append(plain.grid, plain.grid[-1] * _TAIL), np.hstack([plain.survival, tail]))


def calibrate(method: str, known: Curves, rows: Cohort, train: Cohort, new: Curves, X: Any) -> Curves:
    if method == "CSD":
        return CSD(LEVELS, REPEATS).fit(known, rows.time, rows.event, train=(train.time, train.event)).transform(new)
    if method == "SC-iPOT":
        return SelfConsistentIPOT().fit(known, rows.time, rows.event, X=rows.X).transform(new, X=X)
    calibrator = KSP() if method == "KSP" else ABLATIONS.get(method) or CSDiPOT(LEVELS, REPEATS)
    return calibrator.fit(known, rows.time, rows.event).transform(new)


def _score(curves: Curves, test: Cohort, train: Cohort, names: tuple[str, ...]) -> Any:
    """METRICS and then UNWEIGHTED: NaN where one is not asked for, or does not exist on these rows."""
    outcomes, reference = (test.time, test.event), (train.time, train.event)
    times = np.linspace(0, np.quantile(train.time, 0.9), 50)
    medians = cache(lambda: metrics.finite_median(curves))
    measures: dict[str, Callable[[], Any]] = {
        "C-index": lambda: metrics.harrell_c(*outcomes, -medians()),
        "Cal_margin": lambda: metrics.cal_margin(*outcomes, curves),
        "Cal_ws": lambda: metrics.cal_ws(*outcomes, curves, test.X),
        "IBS": lambda: metrics.integrated_brier_score(*outcomes, curves, times, reference),
        "MAE-PO": lambda: metrics.mae_po(*outcomes, medians(), reference),
        UNWEIGHTED: lambda: metrics.mae_po(*outcomes, medians(), reference, weighted=False),
    }
    values = dict.fromkeys(measures, np.nan)
    for name in (*names, UNWEIGHTED):
        with suppress(UndefinedError):  # the report counts these
            values[name] = float(measures[name]())
    return np.array(list(values.values()))


def metrics_for(name: str) -> tuple[str, ...]:
    return tuple(metric for metric in METRICS if metric != "Cal_ws" or len(load(name)) >= ROWS_FOR_CAL_WS)


def compare(base: Arrays, name: str, split: int) -> Arrays:
    """Scores under the keys "baseline" and "protocol/method"."""
    cohort, (train, valid, test) = partition(name, split)
    (plain, extended), names = read_curves(base), metrics_for(name)
    training, testing = cohort[train], cohort[test]
    scores = {"baseline": _score(plain[test], testing, training, names)}
    for protocol, rows in zip(PROTOCOLS, (np.append(train, valid), valid), strict=True):
        for method in (*CALIBRATORS, *(ABLATIONS if protocol == "reused" else ())):
            curves = plain if method in ("KSP", "SC-iPOT") else extended
            calibrated = calibrate(method, curves[rows], cohort[rows], training, curves[test], testing.X)
            scores[f"{protocol}/{method}"] = _score(calibrated, testing, training, names)
    return scores


def cost(base: Arrays, name: str, method: str, rows: int) -> Arrays:
    """CPU time and peak memory to calibrate on `rows` resampled rows and read nine quantiles for as many more."""
    cohort, (train, _, _) = partition(name, 0)
    curves = read_curves(base)[0]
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
    return Job((name, model, split), MODEL_CODE, base_models.base_curves, (name, model, split))


def jobs(settings: Settings) -> Iterator[Job]:
    """Each job's key is (data set, model, split)."""
    for name, model, split in product(settings.datasets, base_models.MODELS, range(settings.splits)):
        yield Job((name, model, split), ALL_CODE, compare, (name, split), _base(name, model, split))


def cost_jobs(settings: Settings) -> Iterator[Job]:
    """Each job's key is (method, rows). The curves are the Weibull model's on the last data set."""
    name = settings.datasets[-1]
    for method, rows in product(CALIBRATORS, settings.cost_rows):
        yield Job((method, rows), ALL_CODE, cost, (name, method, rows), _base(name, "Weibull AFT", 0))
