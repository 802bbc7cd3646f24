"""Coverage of the 90% lower bound in the two reference experiments."""

from typing import Any

import numpy as np

from cpsval.scenarios import ScenarioSpec, build_scenario
from cpsval.study import load_study, run_study
from cpsval.study.records import Measured
from simulations.by_hand import draw_sets, measured, prepared

Coverages = dict[tuple[str, float], Measured]  # by method, and by shift or rate

SHIFTS = (0.0, 0.5)
RATES = (0.2, 0.4, 0.6)
SETS_PER_FIT = 20
_PERCENT_GRID = {"grid": [step / 100 for step in range(1, 50)]}
_SHIFTED_METHODS: list[Any] = [
    *("uncalibrated", "naive_cqr"),
    {"name": "candes", "options": {"cutoff": 3.0}},
    *("gui", "sesia_svetnik", "ipcw", "aipcw", "csd_ipot"),
]


def shifted_model(replicates: int) -> Coverages:
    """Gui's setting 3, with the true censoring law and the true event model shifted in log time."""
    scenario = {"name": "shift", "law": "gui_3", "model": "optimistic", "n_train": 1000}
    study = {
        "methods": _SHIFTED_METHODS,
        "scenarios": [{**scenario, "sweep": {"parameter": "model.shift", "values": list(SHIFTS)}}],
        "claims": [],
        "min_replicates": replicates,
    }
    rows = run_study(load_study(study)).sharpness
    return {(row.method, float(row.scenario.partition("@")[2])): row.measures["coverage"] for row in rows}


def fitted_models(fits: int) -> Coverages:
    """Nyangweso and Wang's experiment. Both models are refitted each time, so a fit is the unit of evidence."""
    coverages = {}
    for rate in RATES:
        spec = ScenarioSpec.model_validate(
            {"law": "nyangweso_wang", "rate": rate, "model": "weibull_aft", "censoring_model": "cox"}
            | {"n_train": 720, "n_calibration": 480}
        )
        runs = [_one_fit(spec, np.random.default_rng([round(100 * rate), fit])) for fit in range(fits)]
        for name in runs[0]:
            coverages[name, rate] = measured([run[name] for run in runs])
    return coverages


def _one_fit(spec: ScenarioSpec, rng: np.random.Generator) -> dict[str, float]:
    scenario = build_scenario(spec, rng)
    calibration, X = draw_sets(scenario, SETS_PER_FIT, rng)
    truth = scenario.truth(X)
    assert truth is not None
    coverages = {}
    for use in ("ipcw", "aipcw"):
        for name, options in ((use, _PERCENT_GRID), (f"{use}, default search", {})):
            predictor = prepared(use, options, scenario, rng).fit(scenario.train, calibration, rng=rng)
            coverages[name] = float(truth.evaluate(predictor.lower_bound(X, 0.9).reshape(-1, 1)).mean())
    return coverages
