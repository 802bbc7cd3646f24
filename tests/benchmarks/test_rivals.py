"""Each public operation beside its fastest peer. A peer that is not installed skips its rows."""

import tracemalloc

import numba
import numpy as np
import pandas as pd
import pytest

import cpsval
from cpsval import metrics
from tests.benchmarks.data import Cohort
from tests.naive import csd as plain
from tests.naive import metrics as naive

with_and_without_ties = pytest.mark.parametrize("ties", [False, True], ids=["distinct", "ties"])
LEVELS = np.arange(1, 20) / 20
CALIBRATORS = {"CSD-iPOT": ("CSDiPOT", plain.plain_csd_ipot, 200, 50), "CSD": ("CSD", plain.plain_csd, 20, 10)}


@with_and_without_ties
@pytest.mark.parametrize(("rows", "target"), [(200, 1), (10_000, 3), (100_000, 3), (1_000_000, 3)])
def test_kaplan_meier(race, rows, target, ties):
    peer, data = pytest.importorskip("statsmodels.duration.survfunc"), Cohort(rows, ties)

    def ours():
        curve = cpsval.kaplan_meier(data.time, data.event)
        return curve.times, curve.survival

    def theirs():
        curve = peer.SurvfuncRight(data.time, data.event)
        return curve.surv_times, curve.surv_prob

    race("Kaplan–Meier", data.size, ours, "statsmodels", theirs, target)


@with_and_without_ties
@pytest.mark.parametrize("rows", [10_000, 100_000, 1_000_000])
def test_harrell_c(race, rows, ties):
    peer, data = pytest.importorskip("survival._survival"), Cohort(rows, ties)
    codes, score = data.event.astype(np.int32), -data.risk

    def ours():
        return metrics.harrell_c(data.time, data.event, data.risk)

    def theirs():
        outcomes, predictor = peer.SurvivalData(data.time, codes), peer.CovariateMatrix(score, rows, 1)
        return peer.concordancefit(outcomes, predictor, timefix=False, std_err=False).concordance

    race("Harrell's C", data.size, ours, "survival (Rust)", theirs, 3)


@with_and_without_ties
def test_antolini_c(race, ties):
    peer, data = pytest.importorskip("pycox.evaluation"), Cohort(10_000, ties)
    frame = pd.DataFrame(data.survival.T, index=data.grid)
    numba.set_num_threads(1)

    def ours():
        return metrics.antolini_c(data.time, data.event, data.curves("step"))

    def theirs():
        return peer.EvalSurv(frame, data.time, data.event).concordance_td("antolini")

    race("Antolini's C", data.size, ours, "pycox", theirs, 10, rtol=1e-6, note="Step curves.")


@with_and_without_ties
def test_integrated_brier_score(race, ties):
    peer, data = pytest.importorskip("SurvivalEVAL"), Cohort(20_000, ties)
    outcomes = data.time, data.event

    def ours():
        return metrics.integrated_brier_score(*outcomes, data.curves(), data.grid, train=outcomes)

    def theirs():
        scores = peer.brier_multiple_points(data.survival, *outcomes, *outcomes, data.grid)
        return np.trapezoid(scores, data.grid) / np.ptp(data.grid)

    race("Integrated Brier score", data.size, ours, "SurvivalEVAL", theirs, 5)


@with_and_without_ties
def test_d_calibration(race, ties):
    peer, data = pytest.importorskip("SurvivalEVAL"), Cohort(20_000, ties)

    def ours():
        return metrics.d_calibration(data.time, data.event, data.curves()).histogram[::-1]

    def theirs():
        return peer.SurvivalEvaluator(data.survival, data.grid, data.time, data.event).d_calibration()[1]

    race("D-calibration from curves", data.size, ours, "SurvivalEVAL", theirs, 100, slow=True)


@with_and_without_ties
def test_mae_po(race, ties, monkeypatch):
    peer, data, train = pytest.importorskip("SurvivalEVAL"), Cohort(20_000, ties), Cohort(20_000, ties, seed=1)
    predicted = np.exp(-data.risk / 2)

    def ours():
        return metrics.mae_po(data.time, data.event, predicted, train=(train.time, train.event))

    def theirs():
        return peer.mean_error(predicted, data.time, data.event, train.time, train.event, method="Pseudo_obs")

    def step_area(times, survival):
        tail = times[-1] * survival[-1] ** 2 / (2 * (1 - survival[-1]))
        return times[0] + np.diff(times) @ survival[:-1] + tail

    def theirs_by_steps():
        monkeypatch.setitem(peer.mean_error.__globals__, "km_mean", step_area)
        return theirs()

    note = "The peer integrates by trapezoids; the answers agree once it is given the step area."
    race(
        "MAE-PO",
        data.size,
        ours,
        "SurvivalEVAL",
        theirs,
        100,
        rtol=1e-8,
        slow=True,
        note=note,
        expected=theirs_by_steps,
    )


@with_and_without_ties
def test_mondrian_p_values(race, ties):
    peer, data, new = pytest.importorskip("crepes"), Cohort(100_000, ties), Cohort(100_000, ties, seed=1)
    uncensored, no_prediction = np.ones(data.rows, bool), np.zeros(new.rows)

    def ours():
        system = cpsval.MondrianCPS(25, binning="paper").fit(data.risk, data.time, uncensored)
        return system.p_value(new.risk, new.time, tail="lower")

    def theirs():
        thresholds = np.sort(data.risk)[data.rows // 25 - 1 : -1 : data.rows // 25]
        system = peer.ConformalPredictiveSystem().fit(data.time, bins=np.searchsorted(thresholds, data.risk))
        return system.predict_p(no_prediction, new.time, bins=np.searchsorted(thresholds, new.risk), smoothing=False)

    note = "Fit and predict; 25 bins; uncensored."
    race("Mondrian p-values", data.size, ours, "crepes", theirs, 50, slow=True, note=note)


def calibration_task(name, ties):
    """The cohorts, our calibrated quantiles as a function of their curves, and the plain form's."""
    class_name, plain_form = CALIBRATORS[name][:2]
    data, new = Cohort(20_000, ties), Cohort(20_000, ties, seed=1)
    new.grid = data.grid

    def ours(curves, new_curves):
        calibrator = getattr(cpsval, class_name)(repeats=1000).fit(curves, data.time, data.event)
        return calibrator.transform(new_curves).quantile(1 - LEVELS)

    def theirs(grid=data.grid, survival=data.survival, new_survival=new.survival):
        return plain_form(grid, survival, data.time, data.event, new_survival)

    return data, new, ours, theirs


@with_and_without_ties
@pytest.mark.parametrize("name", CALIBRATORS)
def test_calibrator(race, name, ties):
    data, new, ours, theirs = calibration_task(name, ties)
    race(
        f"{name}, R = 1,000",
        f"{new.rows:,} + {data.size}",
        lambda: ours(data.curves(), new.curves()),
        "plain NumPy/SciPy",
        theirs,
        CALIBRATORS[name][2],
        rtol=1e-7,
        slow=True,
        note="Fit, transform and 19 quantiles.",
    )


@pytest.mark.parametrize("name", CALIBRATORS)
def test_calibrator_memory(table, name):
    data, new, ours, theirs = calibration_task(name, ties=False)
    inputs = data.curves(), new.curves()
    ours(*inputs)  # compiles
    (our_answer, our_bytes), (answer, peer_bytes) = peak_memory(ours, *inputs), peak_memory(theirs)
    np.testing.assert_allclose(our_answer, answer, rtol=1e-7, atol=1e-12)
    size, note = f"{new.rows:,} + {data.size}", "Peak beyond the input curves, by tracemalloc."
    table.record(f"{name}, memory", size, "plain NumPy/SciPy", our_bytes, peer_bytes, CALIBRATORS[name][3], note, "B")


def peak_memory(function, *arguments):
    tracemalloc.start()
    try:
        return function(*arguments), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@with_and_without_ties
def test_cal_ws(race, ties):
    data = Cohort(2_000, ties)

    def ours():
        return metrics.cal_ws(data.time, data.event, data.curves(), data.X, random_state=0).score

    def theirs():
        scores = np.array(
            [np.interp(*row) for row in zip(data.time, [data.grid] * data.rows, data.survival, strict=True)]
        )
        return naive.cal_ws(data.X, scores, data.event, np.random.default_rng(0))

    race("Cal_ws, 1,000 directions", data.size, ours, "plain NumPy", theirs, 200, slow=True)
