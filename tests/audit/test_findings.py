from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, SurvivalCurves, audit_cohort, metrics
from cpsval.audit.crossfit import CrossFit, Predicted
from cpsval.audit.diagnostics.held_out import finding
from cpsval.audit.diagnostics.residuals import Steps
from cpsval.audit.fitting import assign_folds, thin
from cpsval.audit.predictors import FilledCurves
from cpsval.audit.reading import read_inputs
from cpsval.audit.results import TITLES
from cpsval.core.curves.parametric import WeibullCurves
from cpsval.core.outcomes import Outcomes
from simulations.audit_rates.cohorts import examined, judged, predictions, simulate, true_curves
from tests.naive.residuals import step_residuals

FRAME, RISK = simulate(2000)


@pytest.mark.parametrize("options", [{}, {"step": 6}, {"entry": 10}, {"competing": True}])
def test_residuals_agree_with_the_slow_version(options):
    frame, risk = simulate(80, **options)
    event = frame["event"].to_numpy()
    outcomes = Outcomes.checked(
        frame["time"], event == 1, frame.get("entry"), event == 2 if "competing" in options else None
    )
    censoring = None if "entry" in options else WeibullCurves(np.log(40) - risk / 3, 1.0)
    steps, curves = Steps.of(outcomes, 0.0, np.array([12.0, 30.0]), censoring, whole=False), true_curves(risk)
    found = steps.residuals(Predicted.whole(curves), None)
    np.testing.assert_allclose(found.by_step, step_residuals(steps, curves), atol=1e-12)


def test_without_censoring_a_residual_is_the_event_minus_its_risk_whatever_lies_between():
    frame, risk = simulate(100, follow_up=np.inf)
    outcomes, curves = Outcomes.checked(frame["time"], frame["event"]), predictions(risk, {}, [20])
    found = Steps.of(outcomes, 0.0, np.array([20.0]), None, whole=False).residuals(Predicted.whole(curves), None)
    np.testing.assert_allclose(found.total, (frame["time"] <= 20) - (1 - curves.survival[:, 0]), atol=1e-12)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("options", "grid"),
    [
        ({"shape": 0.7}, [25]),
        ({"shape": 0.7, "by_age": 0.7}, [5, 15, 25]),
        ({"step": 12}, None),
        ({"entry": 10}, None),
        ({"entry": 10}, [25]),
        ({"entry": 500}, [10, 20, 40]),
        ({"competing": True, "by_age": 0.5}, None),
    ],
    ids=str,
)
def test_a_large_cohort_clears_true_predictions_and_catches_a_hazard_that_is_too_high(options, grid):
    frame, risk = simulate(20_000, **options)
    assert judged(frame, predictions(risk, options, grid)).finding != "miscalibrated"
    assert "total" in judged(frame, predictions(risk + np.log(1.4), options, grid)).faults


@pytest.mark.compiled
def test_copied_rows_raise_false_alarms_unless_they_are_grouped():
    cohorts = [simulate(60, seed, copies=8) for seed in range(15)]
    grouped = sum(judged(frame, true_curves(risk)).p_value < 0.05 for frame, risk in cohorts)
    loose = sum(judged(frame.drop(columns="family"), true_curves(risk)).p_value < 0.05 for frame, risk in cohorts)
    # More than 3 of 15 has a chance of 0.5% at the 5% level.
    assert grouped <= 3 < 12 <= loose


def test_grouped_copies_of_a_subgroup_without_events_say_no_more_than_its_rows():
    def p_value(copies):
        row = np.repeat(np.arange(30), copies)
        outcomes = Outcomes.checked(np.full(len(row), 2.0), np.zeros(len(row), bool))
        curves = Predicted.whole(SurvivalCurves([1.0], np.full((len(row), 1), 0.95)))
        steps = Steps.of(outcomes, 0.0, np.array([1.0]), None, whole=True)
        return steps.residuals(curves, row if copies > 1 else None).counts().p_value

    # No event among 30 subjects with a risk of 5% has a chance of 0.21.
    assert p_value(4) == pytest.approx(p_value(1))
    assert p_value(4) > 0.05


def test_a_group_stays_in_one_fold_and_folds_share_the_events():
    cohort = read_inputs(simulate(60, copies=3)[0], group="family")
    assert len({*zip(cohort.groups, assign_folds(cohort), strict=True)}) == 60
    cohort = read_inputs(FRAME)
    assert np.ptp(np.bincount(assign_folds(cohort), cohort.outcomes.event)) <= 1
    assert np.ptp(np.bincount(thin(np.arange(10_000), 1000) % 10)) <= 5


def test_filled_curves_keep_the_predictions_and_find_the_shape_between_them():
    frame, risk = simulate(3000, shape=0.6)
    truth, times = true_curves(risk, shape=0.6), np.array([10.0, 40.0])
    outcomes = Outcomes.checked(frame["time"], frame["event"])
    filled = FilledCurves.through(times, truth.survival_at(times), outcomes, np.arange(3000))
    np.testing.assert_allclose(filled.survival_at(times), truth.survival_at(times), atol=1e-8)
    assert np.abs(filled.survival_at([1, 3, 20]) - truth.survival_at([1, 3, 20])).mean() < 0.01
    bound = filled.lower_bound(0.9)
    np.testing.assert_allclose(filled.survival_at_each(bound)[bound < 40], 0.9)


@pytest.mark.parametrize(
    ("frame", "grid", "options", "message"),
    [
        (FRAME[:200], [10, 20], {"horizon": 15}, "predict nothing at the horizon 15"),
        (FRAME[:200], [3650], {}, "unit of time"),
        (FRAME[:200].assign(entry=50, time=lambda frame: frame["time"] + 50), [70], {}, "count from time 0"),
    ],
)
def test_what_was_not_predicted_or_not_followed_is_refused(frame, grid, options, message):
    with pytest.raises(InputError, match=message):
        audit_cohort(
            frame, curves=predictions(RISK[:200], {}, grid), entry="entry" if "entry" in frame else None, **options
        )


@pytest.mark.compiled
def test_a_hazard_that_is_too_low_is_caught_and_measured():
    frame, risk = simulate(20_000)
    own = judged(frame, true_curves(risk - np.log(2)))
    assert own.finding == "miscalibrated"
    assert own.counts.ratio.estimate == pytest.approx(2, rel=4 / np.sqrt(own.counts.observed))
    assert own.tests["bracket"] < 0.001


@pytest.mark.compiled
def test_the_worst_subgroup_is_named():
    wrong = ((FRAME["site"] == "east") & (FRAME["noise"] > 0.5)).to_numpy()
    own = judged(FRAME, true_curves(RISK - 1.2 * wrong))
    site, noise = sorted(own.subgroup.description.split(" and "), reverse=True)
    assert site == "site = east"
    assert float(noise.removeprefix("noise > ")) == pytest.approx(0.5, abs=0.1)
    assert own.subgroup.ratio.low < np.exp(1.2) < own.subgroup.ratio.high


def test_a_missing_value_can_be_the_subgroup():
    frame, risk = FRAME[:400], RISK[:400]
    gone = (frame["noise"] < 0.3).to_numpy()
    own = judged(frame.assign(noise=frame["noise"].mask(gone)), true_curves(risk - 1.5 * gone))
    assert own.subgroup.description == "noise is missing"


def test_curves_that_never_fall_are_refuted():
    own = judged(FRAME[:100], SurvivalCurves([1, 20], np.ones((100, 2))))
    assert (own.finding, own.counts.ratio, own.concordance.estimate) == ("miscalibrated", None, 0.5)


def test_findings():
    assert finding(0.01, False, 10**5) == "slightly_off"
    assert finding(0.5, True, 30) == "too_few_events"


@pytest.mark.compiled
@pytest.mark.parametrize("method", [*TITLES][1:])
def test_a_recalibration_never_sees_the_fold_that_it_predicts(method):
    exam = examined(FRAME[:60], true_curves(RISK[:60] - 1))  # wrong enough for every method to move it
    own, times, outcomes = exam.fold == 0, np.array([10.0, 20.0]), exam.cohort.outcomes
    changed = replace(exam.cohort, outcomes=replace(outcomes, event=outcomes.event ^ own))
    before, after = (
        CrossFit(exam.predictors[0], cohort, exam.fold % 2 * ~own + ~own, times, 20.0).predict(method).survival(times)
        for cohort in (exam.cohort, changed)
    )
    np.testing.assert_array_equal(before[own], after[own])
    assert not np.array_equal(before[~own], after[~own])


def censoring_of(frame):
    return examined(frame).censoring_test


def test_censoring_by_a_covariate_is_caught_and_named():
    frame = simulate(1000, by_age=0.5)[0]
    assert censoring_of(frame).columns == ["age"]
    assert censoring_of(frame.assign(months=12 * frame["age"])).depends
    assert censoring_of(simulate(1000, at_both_ends=0.4)[0]).columns == ["age"]
    noise = np.random.default_rng(0).random((45, 1000))
    assert censoring_of(frame.assign(**{f"x{at}": x for at, x in enumerate(noise)})).columns == ["age"]


@pytest.mark.compiled
@pytest.mark.parametrize("step", [None, 12])
def test_independent_censoring_raises_few_false_alarms(step):
    assert sum(censoring_of(simulate(300, seed, step=step)[0]).depends for seed in range(20)) <= 4


def test_censoring_that_cannot_be_tested():
    ended = simulate(300, follow_up=np.inf)[0]
    ended = ended.assign(event=ended["time"] < 20, time=ended["time"].clip(upper=20))
    assert censoring_of(ended).p_value is None
    assert censoring_of(FRAME[["time", "event"]]).p_value is None


@pytest.mark.compiled
def test_the_brier_score_prefers_the_truth_where_censoring_follows_the_risk():
    rng = np.random.default_rng(0)
    frail = rng.random(20_000) < 0.5
    rate = np.where(frail, 0.15, 0.03)
    time, end = rng.exponential(1 / rate), rng.exponential(np.where(frail, 3, 100))
    frame = pd.DataFrame({"frail": frail, "time": np.minimum(time, end), "event": time <= end})
    true, high = (SurvivalCurves([5], np.exp(-5 * rate * factor**frail)[:, None]) for factor in (1.0, 1.3))
    plain = [metrics.brier_score(frame["time"], frame["event"], curves, [5])[0] for curves in (true, high)]
    weighted = [judged(frame, curves).brier[0] for curves in (true, high)]
    assert plain[1] < plain[0]
    assert weighted[0] < weighted[1]
    assert weighted[0] == pytest.approx(np.mean(true.survival * (1 - true.survival)), abs=0.005)
