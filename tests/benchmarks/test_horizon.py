"""The measures at a horizon beside their fastest peers, and the bootstraps that work by counts."""

import numpy as np
import pytest
from scipy.optimize import brentq

import cpsval
from cpsval import metrics
from cpsval.core.outcomes import Outcomes
from cpsval.metrics.common.estimate import Design
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.horizon.calibration_curve import intercept_estimate
from cpsval.metrics.horizon.decision import benefit_estimates, decision_curve
from cpsval.metrics.horizon.measures import roc_curve
from tests.benchmarks.data import SHAPE, Cohort

HORIZON, THRESHOLDS = 1.01, np.arange(1, 20) / 20
BOOTSTRAPPED = "survival (Rust), 200 resamples"
UNWEIGHTED = "The peer does not correct for censoring."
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


def followed(data):
    return FollowUp.checked(Outcomes.checked(data.time, data.event), HORIZON)


def bootstrap_error(measure, *columns):
    """What it takes to get an interval from a peer that gives none."""
    draws = np.random.default_rng(0).integers(len(columns[0]), size=(200, len(columns[0])))
    return np.std([measure(*(column[rows] for column in columns)) for rows in draws])


@each_size
def test_roc_curve(race, rows):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(rows)
    codes = data.event.astype(np.int32)

    def theirs():
        return peer.time_dependent_roc(given[2], data.time, codes, [HORIZON], 200).auc[0]

    def ours():
        false, true = roc_curve(followed(data), given[2])
        return np.trapezoid(true, false)

    race("ROC curve", f"{data.size}, 200 points", ours, "survival (Rust)", theirs, 3, rtol=0.05, note=UNWEIGHTED)


def test_accuracy_at_a_cut_off(race):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(10_000)
    cutoff = np.array([given[2].min() + np.ptp(given[2]) / 2])

    def sensitivity(risk, time, codes):
        return peer.time_dependent_roc((risk > cutoff).astype(float), time, codes, [HORIZON], 3).sensitivity[0][1]

    def theirs():
        return bootstrap_error(sensitivity, given[2], data.time, data.event.astype(np.int32))

    def ours():
        return decision_curve(followed(data), given[2], cutoff, Design(None)).sensitivity.standard_error[0]

    operation = "Sensitivity and its kin, with intervals"
    race(operation, data.size, ours, BOOTSTRAPPED, theirs, 3, rtol=0.25, slow=True, note=UNWEIGHTED)


def test_paired_net_benefit(race):
    peer, (data, given) = pytest.importorskip("survival._survival"), with_risk(10_000)
    risks = given[2], given[2] ** 2

    def gain(time, codes, *both):
        first, second = (peer.decision_curve_analysis(risk, time, codes, HORIZON, THRESHOLDS) for risk in both)
        return first.net_benefit[9] - second.net_benefit[9]

    def theirs():
        return bootstrap_error(gain, data.time, data.event.astype(np.int32), *risks)

    def ours():
        follow_up = followed(data)
        first, second = (dict(benefit_estimates(follow_up, risk, THRESHOLDS)) for risk in risks)
        return [Design(None).interval(first[at] - second[at]) for at in first][9].standard_error

    def corrected(time, event, *both):
        return np.subtract(*(metrics.net_benefit(time, event, risk, HORIZON, THRESHOLDS[9])[0] for risk in both))

    def expected():
        return bootstrap_error(corrected, data.time, data.event, *risks)

    operation, size = "Paired net benefit, with intervals", f"{data.size}, 19 thresholds"
    race(operation, size, ours, BOOTSTRAPPED, theirs, 3, rtol=0.15, slow=True, note=UNWEIGHTED, expected=expected)


def test_calibration_intercept(race):
    peer, (data, given) = pytest.importorskip("statsmodels.duration.survfunc"), with_risk(10_000)

    def intercept(time, event, hazard):
        curve = peer.SurvfuncRight(time, event)
        observed = 1 - curve.surv_prob[curve.surv_times <= HORIZON][-1]
        return brentq(lambda shift: -np.expm1(-hazard * np.exp(shift)).mean() - observed, -3, 3, xtol=1e-8)

    def theirs():
        return bootstrap_error(intercept, data.time, data.event, -np.log1p(-given[2]))

    def ours():
        return intercept_estimate(followed(data), given[2]).standard_error()

    operation = "Calibration intercept, with its interval"
    race(operation, data.size, ours, "statsmodels and SciPy, 200 resamples", theirs, 3, rtol=0.15, slow=True)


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
