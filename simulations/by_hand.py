"""Running a built-in method outside a study, for what a study does not do: refitting models, and timing."""

from typing import Any

import numpy as np

from cpsval.core.protocols import Sample, Setting
from cpsval.scenarios import Scenario
from cpsval.study.plugins.finding import Plugin
from cpsval.study.records import Measured


def prepared(use: str, options: dict[str, Any], scenario: Scenario, rng: np.random.Generator) -> Any:
    method = Plugin.find(use, options).create()
    method.prepare(Setting(scenario.train, scenario.model, scenario.censoring_model, scenario.true_censoring, rng))
    return method


def draw_sets(scenario: Scenario, replicates: int, rng: np.random.Generator) -> tuple[Sample, Any]:
    """Calibration sets, and the covariates of their test rows."""
    draw = scenario.draw(replicates, scenario.spec.n_calibration, rng)
    X, _ = scenario.draw_subjects(replicates, scenario.spec.n_test, rng)
    return Sample(draw.X, draw.time, draw.event, draw.censoring_time), X


def measured(values: list[float]) -> Measured:
    return Measured(mean=float(np.mean(values)), error=np.std(values, ddof=1) / np.sqrt(len(values)))
