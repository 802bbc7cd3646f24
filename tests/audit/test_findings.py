import numpy as np
import pandas as pd
import pytest

from cpsval import SurvivalCurves, metrics
from cpsval.audit.advice import recommend
from cpsval.audit.crossfit import make_folds, predict
from cpsval.audit.diagnostics.censoring import censoring_test
from cpsval.audit.diagnostics.held_out import _finding
from cpsval.audit.results import TITLES, CensoringTest, HeldOut, TwinScore
from cpsval.audit.subjects import subject_tables
from cpsval.audit.twin import RIGHT_MODEL
from cpsval.core.cox import CoxFit, PartialLikelihood
from cpsval.core.outcomes import Outcomes
from cpsval.study.results import Measured
from simulations.audit_rates.cohorts import as_cohort, judged, simulate, true_curves

FRAME, RISK = simulate(2000)


@pytest.mark.parametrize("step", [None, 12])
def test_cox_agrees_with_lifelines(step):
    from lifelines import CoxPHFitter

    frame = simulate(150, step=step)[0].drop(columns="site")
    X = frame.iloc[:, 2:] - frame.iloc[:, 2:].mean()
    likelihood = PartialLikelihood(X.to_numpy(), Outcomes.checked(frame["time"], frame["event"]))
    coefficients, best = likelihood.maximise(0.0)
    oracle = CoxPHFitter().fit(frame, "time", "event")
    np.testing.assert_allclose(coefficients, oracle.params_, atol=1e-4)
    np.testing.assert_allclose(np.linalg.inv(best.information), oracle.variance_matrix_, rtol=1e-3)
    assert best.value == pytest.approx(oracle.log_likelihood_)


def test_cox_survives_separation_and_no_events():
    X, time = np.append(14.0, np.zeros(199))[:, None], np.arange(200.0)
    assert 0 < CoxFit.fit(X, Outcomes(time, np.ones(200, bool))).coefficients[0] < 2
    assert (CoxFit.fit(X, Outcomes(time, np.zeros(200, bool))).curves(X).survival_at([500]) == 1).all()


@pytest.mark.compiled
@pytest.mark.parametrize("options", [{}, {"step": 12}, {"follow_up": np.inf}])
def test_true_curves_raise_few_false_alarms(options):
    cohorts = (simulate(300, seed, **options) for seed in range(20))
    # More than 4 of 20 has a chance of 0.3% at the 5% level.
    assert sum(judged(f, true_curves(risk, options.get("step"))).p_value < 0.05 for f, risk in cohorts) <= 4


def test_curves_rounded_and_cut_short_are_judged_like_the_exact_ones_on_rows_censored_there():
    frame, risk, grid = FRAME[:500], RISK[:500], np.linspace(1, 40, 40)
    own = judged(frame, SurvivalCurves(grid, true_curves(risk).survival_at(grid).round(3)))
    ended = frame.assign(event=frame["event"] & (frame["time"] <= 40), time=frame["time"].clip(upper=40))
    assert own.counts.ratio.value == pytest.approx(judged(ended, true_curves(risk)).counts.ratio.value, abs=0.005)
    assert own.concordance.value == pytest.approx(metrics.harrell_c(frame["time"], frame["event"], risk), abs=1e-3)


@pytest.mark.compiled
def test_a_hazard_that_is_too_low_is_caught_and_measured():
    frame, risk = simulate(20_000)
    own = judged(frame, true_curves(risk - np.log(2)))
    assert own.finding == "miscalibrated"
    assert own.counts.ratio.value == pytest.approx(2, rel=4 / np.sqrt(own.counts.observed))
    assert own.curve.gap == pytest.approx(0.25, abs=0.02)
    assert own.tests["bracket"] < 0.001


def test_the_worst_subgroup_is_named():
    wrong = (FRAME["site"] == "east") & (FRAME["noise"] > 0.5)
    own = judged(FRAME, true_curves(RISK - 1.2 * wrong))
    site, noise = sorted(own.subgroup.description.split(" and "), reverse=True)
    assert site == "site = east"
    assert float(noise.removeprefix("noise > ")) == pytest.approx(0.5, abs=0.1)
    assert own.subgroup.ratio.low < np.exp(1.2) < own.subgroup.ratio.high


@pytest.mark.compiled
def test_a_missing_value_can_be_the_subgroup():
    gone = FRAME["noise"] < 0.3
    own = judged(FRAME.assign(noise=FRAME["noise"].mask(gone)), true_curves(RISK - gone))
    assert own.subgroup.description == "noise is missing"


def test_curves_that_never_fall_are_refuted():
    own = judged(FRAME[:100], SurvivalCurves([1, 500], np.ones((100, 2))))
    assert (own.finding, own.counts.ratio, own.concordance.value) == ("miscalibrated", None, 0.5)


def test_findings():
    assert _finding(0.01, False, 10**5) == "slightly_off"
    assert _finding(0.5, True, 30) == "too_few_events"


@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("method", TITLES)
def test_a_subject_s_outcome_cannot_move_its_own_prediction(method, given):
    frame, grid = FRAME[:60], np.array([5.0, 10, 20, 40])
    curves = SurvivalCurves(grid, true_curves(RISK[:60]).survival_at(grid))
    changed = frame.copy()
    changed.loc[0, ["time", "event"]] = 0.01, not frame.loc[0, "event"]
    tables = []
    for cohort in map(as_cohort, (frame, changed)):
        folds = make_folds(cohort, curves if given else None, np.random.default_rng(0))
        tables.append(
            pd.concat(subject_tables([predict(method, f, cohort) for f in folds], cohort, curves, None), axis=1)
        )
    assert tables[0].iloc[0].equals(tables[1].iloc[0])
    assert tables[0].iloc[1:].equals(tables[1].iloc[1:]) == (given and method == "uncalibrated")


def censoring_of(frame):
    return censoring_test(as_cohort(frame), np.arange(len(frame)))


def test_censoring_by_a_covariate_is_caught_and_named():
    frame = simulate(1000, by_age=0.5)[0]
    assert censoring_of(frame).columns == ["age"]
    assert censoring_of(frame.assign(months=12 * frame["age"])).depends


@pytest.mark.parametrize("step", [None, 12])
def test_independent_censoring_raises_few_false_alarms(step):
    assert sum(censoring_of(simulate(300, seed, step=step)[0]).depends for seed in range(20)) <= 4


def test_censoring_that_cannot_be_tested():
    ended = simulate(300, follow_up=np.inf)[0]
    ended = ended.assign(event=ended["time"] < 20, time=ended["time"].clip(upper=20))
    assert censoring_of(ended).p_value is None
    assert censoring_of(FRAME[["time", "event"]]).p_value is None


def advise(*, coverage=0.9, brier=0.2, finding="consistent", others="consistent", rows=500):
    """CSD-iPOT is the closest on the twin, and the keywords say how it does otherwise."""

    def twin(method, error, coverage):
        error, coverage = Measured(mean=error, error=0.001), Measured(mean=coverage, error=0.001)
        return TwinScore(method=method, errors={RIGHT_MODEL: error}, coverage={RIGHT_MODEL: coverage}, mean_error=error)

    def held_out(method, brier, finding):
        return HeldOut.model_construct(method=method, brier=[brier] * 10, finding=finding)

    scores = [twin("csd_ipot", 0.01, coverage), twin("mondrian_cps", 0.05, 0.9), twin("uncalibrated", 0.051, 0.9)]
    seen = [held_out("csd_ipot", brier, finding), *(held_out(score.method, 0.2, others) for score in scores[1:])]
    return recommend(scores, seen, CensoringTest(p_value=None, columns=[]), rows)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [({"coverage": 0.8}, "covers less"), ({"brier": 0.22}, "Brier"), ({"finding": "miscalibrated"}, "miscalibrated")],
)
def test_evidence_against_the_twin_s_favourite_counts(fault, reason):
    advice = advise(**fault)
    assert advice.method == "mondrian_cps"
    assert reason in advice.reasons[1]
    assert any("does as well" in sentence for sentence in advice.reasons)


def test_otherwise_the_twin_decides():
    assert advise(brier=0.201).method == "csd_ipot"
    advice = advise(finding="miscalibrated", others="miscalibrated", rows=9000)
    assert advice.method == "csd_ipot"
    assert "a better model" in advice.reasons[-1]
    assert any("9,000" in limit for limit in advice.limits)
