"""Each method's exact error in one cell of a grid, on fresh calibration sets."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cpsval
from cpsval import Curves
from cpsval.scenarios import Scenario, build_scenario
from cpsval.wrapping.shrinkage import ShrunkCurves
from simulations.self_consistent.grids import FITTED, Cell
from simulations.self_consistent.laws import Floats

LEVELS = np.arange(1, 20) / 20
TEST_ROWS = 450
SIZES, USUAL_SIZE = (200, 2000, 20_000), 2000
OURS = "self-consistent iPOT"
DEFAULT = "the default"
RIVAL = "KSP"

# From the calibration rows' curves, times, events and covariates, and the new subjects' curves and covariates.
Method = Callable[[Curves, Floats, NDArray[np.bool_], Floats, Curves, Floats], Curves]
METHODS: dict[str, Method] = {
    "CSD-iPOT": lambda old, time, event, X, new, _: cpsval.CSDiPOT().fit(old, time, event).transform(new),
    RIVAL: lambda old, time, event, X, new, _: cpsval.KSP().fit(old, time, event).transform(new),
    OURS: lambda old, time, event, X, *new: cpsval.SelfConsistentIPOT().fit(old, time, event, X).transform(*new),
}


def group_weights(scenario: Scenario, X: Floats) -> Floats:
    """A row of averaging weights for everyone, and one for each subgroup."""
    groups = scenario.subgroups(X)
    members = np.array([np.ones(len(X)), *((groups == group).any(axis=0) for group in np.unique(groups))])
    return members / members.sum(axis=1, keepdims=True)


def errors(curves: Curves, truth: Curves, weights: Floats) -> tuple[float, float]:
    """The largest mean gap between true and predicted survival at the predicted quantiles, or where the curves end.

    It is given for everyone, and for the worst subgroup.
    """
    times = np.minimum(curves.quantile(LEVELS), curves.follow_up)
    gaps = np.abs(weights @ (truth.evaluate(times) - curves.evaluate(times))).max(axis=1)
    return gaps[0], gaps[1:].max()


def measure(cell: Cell, replicates: int, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """A fitted model is fitted again for each replicate. The largest size gets a quarter of the replicates."""
    scenario, kind = build_scenario(cell.spec, rng), cell.labels["models"]
    for replicate in range(replicates):
        if replicate and kind in FITTED:
            scenario = build_scenario(cell.spec, rng)
        new = scenario.draw_subjects(1, TEST_ROWS, rng)[0][0]
        truth, weights, predicted = scenario.truth(new), group_weights(scenario, new), scenario.model.curves(new)
        assert truth is not None
        for size in SIZES if kind in ("true", "wrong") and cell.labels["grid"] == "fresh" else [USUAL_SIZE]:
            if size > USUAL_SIZE and replicate >= max(2, replicates // 4):
                continue
            draw = scenario.draw(1, size, rng)
            seen = scenario.model.curves(draw.X[0]), draw.time[0], draw.event[0], draw.X[0]
            calibrated = {name: method(*seen, predicted, new) for name, method in METHODS.items()}
            calibrated[DEFAULT] = ShrunkCurves(calibrated[OURS], predicted, size)
            for name, curves in calibrated.items():
                everyone, subgroup = errors(curves, truth, weights)
                labels = cell.labels | {"method": name}
                yield {**labels, "rows": size, "replicate": replicate, "everyone": everyone, "subgroup": subgroup}
