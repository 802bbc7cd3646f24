"""Public operations that have no peer, at a usual size and at ten times that."""

import numpy as np
import pytest

import cpsval
from cpsval import metrics
from tests.benchmarks.data import Cohort


def calibrated(calibrator, data, curves):
    return calibrator.fit(curves, data.time, data.event).transform(curves)


OPERATIONS = {
    "Checking and copying curves": lambda data, curves: data.curves(),
    "Antolini's C, linear curves": lambda data, curves: metrics.antolini_c(data.time, data.event, curves),
    "Antolini's C, CSD-iPOT curves": lambda data, curves: metrics.antolini_c(
        data.time, data.event, calibrated(cpsval.CSDiPOT(), data, curves)
    ),
    "Integrated Brier score, 100 times off the grid": lambda data, curves: metrics.integrated_brier_score(
        data.time, data.event, curves, np.linspace(0.1, 2, 100)
    ),
    "MAE-PO from curves": lambda data, curves: metrics.mae_po(data.time, data.event, curves),
    "Cal_margin": lambda data, curves: metrics.cal_margin(data.time, data.event, curves),
    "Event-count test": lambda data, curves: metrics.event_count_test(data.time, data.event, curves),
    "Cal_ws, 1,000 directions": lambda data, curves: metrics.cal_ws(data.time, data.event, curves, data.X),
    "Harrell's C, 100 bootstrap resamples": lambda data, curves: metrics.bootstrap(
        metrics.harrell_c, data.time, data.event, data.risk, n_resamples=100
    ),
    "CSD-iPOT, R → ∞, with every curve's values": lambda data, curves: (
        calibrated(cpsval.CSDiPOT(), data, curves).survival
    ),
    "Self-consistent iPOT, with every curve's values": lambda data, curves: (
        calibrated(cpsval.SelfConsistentIPOT(), data, curves).survival
    ),
    "Mondrian lower bounds, censored": lambda data, curves: (
        cpsval.MondrianCPS().fit(data.risk, data.time, data.event).lower_bound(data.risk)
    ),
    "Mondrian intervals, dependence of 2": lambda data, curves: (
        cpsval.MondrianCPS().fit(data.risk, data.time, data.event).interval(data.risk, dependence=2)
    ),
    "Mondrian intervals, from inspections": lambda data, curves: (
        cpsval.MondrianCPS().fit(data.risk, data.time, data.event, last_ok=0.8 * data.time).interval(data.risk)
    ),
}


@pytest.mark.parametrize("rows", [10_000, 100_000])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_operation(time_alone, operation, rows):
    small, data = Cohort(1000), Cohort(rows)
    OPERATIONS[operation](small, small.curves())
    curves, slow = data.curves(), rows > 10_000 and operation.startswith(("Antolini", "Cal_ws"))
    time_alone(operation, data.size, lambda: OPERATIONS[operation](data, curves), slow=slow)
