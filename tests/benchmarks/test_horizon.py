"""The measures at a horizon beside their fastest peers, and the bootstraps that work by counts."""

import numpy as np
import pytest

import cpsval
from cpsval import metrics
from tests.benchmarks.data import SHAPE, Cohort

HORIZON, THRESHOLDS = 1.01, np.arange(1, 20) / 20
each_size = pytest.mark.parametrize("rows", [10_000, 100_000])


def with_risk(rows):
    data = Cohort(rows)
    return data, (data.time, data.event, -np.expm1(-np.exp(data.log_hazard / 2) * HORIZON**SHAPE), HORIZON)


@each_size
def test_uno_c(race, rows):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(rows)
    codes, score = data.event.astype(np.int32), -given[2]

    def theirs():
        outcomes, predictor = peer.SurvivalData(data.time, codes), peer.CovariateMatrix(score, rows, 1)
        options = {"timewt": "n/G2", "ymax": HORIZON, "timefix": False, "std_err": False}
        return peer.concordancefit(outcomes, predictor, **options).concordance

    race("Uno's C", data.size, lambda: metrics.uno_c(*given), "survival (Rust)", theirs, 3)


@each_size
def test_auc(race, rows):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(rows)
    codes = data.event.astype(np.int32)

    def theirs():
        return peer.time_dependent_auc(data.time, codes, given[2], HORIZON).auc

    race("AUC at a horizon", data.size, lambda: metrics.time_dependent_auc(*given), "survival (Rust)", theirs, 3)


@each_size
def test_scaled_brier_score(race, rows):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(rows)
    codes = data.event.astype(np.int32)

    def theirs():
        return peer.brier(data.time, codes, [HORIZON], given[2][None], ties=False, timefix=False).rsquared[0]

    def ours():
        return metrics.scaled_brier_score(*given)

    # At 100,000 rows this peer leaves scikit-survival's value, and ours, in the seventh digit or later.
    race("Scaled Brier score", data.size, ours, "survival (Rust)", theirs, 3, rtol=1e-5)


@each_size
def test_brier_score_with_a_censoring_model(race, rows):
    peer, data = pytest.importorskip("sksurv.metrics"), Cohort(rows)
    outcomes = pytest.importorskip("sksurv.util").Surv.from_arrays(data.event, data.time)
    curves, times, survival = data.curves(), data.grid[1:51], np.ascontiguousarray(data.survival[:, 1:51])
    censoring = cpsval.kaplan_meier(data.time, ~data.event).curves(rows)

    def ours():
        return metrics.brier_score(data.time, data.event, curves, times, censoring=censoring)

    def theirs():
        return peer.brier_score(outcomes, outcomes, survival, times)[1]

    size, note = f"{data.size}, 50 times", "The peer has one censoring curve for all."
    race("Brier score with `censoring=`", size, ours, "scikit-survival", theirs, 3, note=note)


@each_size
def test_net_benefit(race, rows):
    peer, (data, given) = pytest.importorskip("statsmodels.duration.survfunc"), with_risk(rows)

    def benefit(threshold):
        treated = given[2] > threshold
        curve = peer.SurvfuncRight(data.time[treated], data.event[treated])
        observed = 1 - curve.surv_prob[curve.surv_times <= HORIZON][-1]
        return treated.mean() * (observed - threshold) / (1 - threshold)

    def theirs():
        return list(map(benefit, THRESHOLDS))

    size = f"{data.size}, 19 thresholds"
    race("Net benefit", size, lambda: metrics.net_benefit(*given, THRESHOLDS), "statsmodels, in a loop", theirs, 3)


@each_size
def test_horizon_calibration(race, rows):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(rows)
    time, codes = np.minimum(data.time, HORIZON), (data.event & (data.time <= HORIZON)).astype(np.int32)

    def theirs():
        z = np.log(-np.log1p(-given[2]))
        low, middle, high = np.quantile(z, [0.1, 0.5, 0.9])
        cubes = [np.maximum(z - knot, 0) ** 3 for knot in (low, middle, high)]
        bend = cubes[0] - (cubes[1] * (high - low) - cubes[2] * (middle - low)) / (high - middle)
        peer.coxph_fit(time, codes, np.column_stack([z, bend]))
        return peer.coxph_fit(time, codes, z[:, None]).coefficients[0]

    def ours():
        return metrics.horizon_calibration(*given).slope

    note = "The peer only fits the two Cox models."
    race("Calibration at a horizon", data.size, ours, "survival (Rust)", theirs, 3, rtol=1e-6, note=note)


@pytest.mark.parametrize("metric", [metrics.antolini_c, metrics.mae_po], ids=lambda metric: metric.__name__)
def test_bootstrap(race, metric):
    data = Cohort(2000)
    given = data.time, data.event, data.curves()

    def error(function):
        return metrics.bootstrap(function, *given).standard_error

    def one_by_one():
        return error(lambda *rows: metric(*rows))

    operation = f"Bootstrap of `{metric.__name__}`"
    race(operation, data.size, lambda: error(metric), "one resample at a time", one_by_one, 10, slow=True)


def test_antolini_c_of_self_consistent_curves(time_alone):
    calibration, data = Cohort(5000, seed=1), Cohort(100_000)
    mistaken = [
        cpsval.SurvivalCurves(one.grid, one.survival ** np.exp(one.X[:, 1:2] / 2)) for one in (calibration, data)
    ]
    method = cpsval.SelfConsistentIPOT().fit(mistaken[0], calibration.time, calibration.event, calibration.X)
    curves = method.transform(mistaken[1], data.X)
    metrics.antolini_c(calibration.time, calibration.event, mistaken[0])
    time_alone(
        "Antolini's C of self-consistent curves",
        data.size,
        lambda: metrics.antolini_c(data.time, data.event, curves),
        slow=True,
    )


def test_validate_risk(time_alone):
    data, given = with_risk(1_000_000)
    metrics.validate_risk(*with_risk(1000)[1]).decision.summary()
    time_alone(
        "Every measure at a horizon, with intervals",
        data.size,
        lambda: metrics.validate_risk(*given).decision,
        slow=True,
    )
