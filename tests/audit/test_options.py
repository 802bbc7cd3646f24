"""Cohorts as they are really collected, and the options that finish an external validation."""

import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cpsval import InputError, SurvivalCurves, audit_cohort, metrics
from cpsval.audit.sensitivity import Leavers
from cpsval.cli import main
from cpsval.core.outcomes import Outcomes
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.report import rewrite_report
from simulations.audit_rates.cohorts import found_in, simulate, true_curves
from simulations.cohort_designs.designs import CohortDesign
from tests.naive.residuals import risk_with_leavers

pytestmark = pytest.mark.compiled

FRAME, LOG_RISK = simulate(600)
TRUE, HIGH = (1 - true_curves(LOG_RISK + shift).survival_at([20])[:, 0] for shift in (0.0, 1.0))
ONE_RISK = {"risk": "risk", "horizon": 20}


def drawn(design):
    return design.cohort(np.random.default_rng(0)), design.options


def test_a_registry_is_left_alone_and_the_end_of_the_study_is_nobodys_leaving():
    frame, options = drawn(CohortDesign(4000, 0.25, recruiting_years=9))
    audit = audit_cohort(frame, **options)
    results = audit.results
    for name in ("observed_expected", "slope"):
        assert results.models[0].measures[name].low < 1 < results.models[0].measures[name].high
    assert (results.audited.finding, results.written) == ("consistent", "uncalibrated")
    assert results.horizon.unreachable == pytest.approx(1 / 3, abs=0.03)
    assert "could not reach the horizon" in audit.summary()
    assert results.horizon.sensitivity.left == 0
    assert audit_cohort(frame.drop(columns="year"), **options).results.horizon.sensitivity.left > 1000


@pytest.mark.parametrize(
    "design",
    [
        CohortDesign(8000, 0.25, sites=3, closes_early=True),
        CohortDesign(8000, 0.05, dropout=0.3, sampled=0.1),
        CohortDesign(8000, 0.4, periods=1),
        CohortDesign(20_000, 0.01, decimals=2),
        CohortDesign(8000, 0.3, sites=12, site_variance=0.02),
        CohortDesign(20_000, 0.3, dropout=1, dropout_by_age=1, latest_entry=4, entry_by_age=-0.8, competing=0.6),
    ],
    ids=str,
)
def test_true_risks_are_cleared_and_twice_their_hazard_is_not(design):
    frame, options = drawn(design)
    assert found_in(frame, options).finding != "miscalibrated"
    assert "total" in found_in(frame.assign(risk=1 - (1 - frame["risk"]) ** 2), options).faults


@pytest.mark.parametrize("more", [{}, {"competing": 0.5, "dropout_by_age": 0.8}], ids=str)
def test_small_case_cohort_samples_raise_few_false_alarms(more):
    design = CohortDesign(500, 0.35, effect=1.0, dropout=0.5, sampled=0.1, **more)
    cohorts = (design.cohort(np.random.default_rng(seed)) for seed in range(30))
    # More than 5 of 30 has a chance of 0.3% at the 5% level.
    assert sum(found_in(frame, design.options).finding == "miscalibrated" for frame in cohorts) <= 5


def test_three_sites_are_accepted_but_clear_nothing():
    assert found_in(*drawn(CohortDesign(2000, 0.3, sites=3, site_variance=0.02))).finding == "too_few_events"


def test_sampling_weights_reach_the_advice_whatever_their_scale():
    frame, options = drawn(CohortDesign(1500, 0.05, dropout=0.3, sampled=0.1))
    wrong = frame.assign(risk=1 - (1 - frame["risk"]) ** 2)
    audit = audit_cohort(wrong, **options)
    assert np.average(audit.risks / frame["risk"], weights=frame["weight"]) == pytest.approx(1, abs=0.15)
    assert "sampling weights" in audit.results.recommendation.limits[0]
    scaled = audit_cohort(wrong.assign(weight=frame["weight"] / 1000), **options)
    np.testing.assert_allclose(scaled.to_frame()["high"], audit.to_frame()["high"], rtol=1e-6)


def test_names_order_units_and_signs_of_columns_change_nothing():
    frame = FRAME.assign(risk=1 - true_curves(LOG_RISK - 0.6 * FRAME["marker"]).survival_at([20])[:, 0])
    frame = frame.assign(time=frame["time"].round(), age=frame["age"].round().mask(frame["noise"] < 0.1))
    other = frame.assign(age=-12 * frame["age"], marker=7 - frame["marker"] / 3).rename(columns={"age": "z"})
    first, second = (audit_cohort(one, **ONE_RISK) for one in (frame, other[other.columns[::-1]]))
    assert first.results.written == second.results.written != "uncalibrated"
    assert first.results.audited.tests == pytest.approx(second.results.audited.tests)
    np.testing.assert_allclose(first.risks, second.risks, atol=1e-6)


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (FRAME.assign(risk=TRUE), {"horizon": 1}, "events come by the horizon 1.*their unit"),
        (pd.concat([FRAME.assign(risk=TRUE)] * 9, ignore_index=True), {"horizon": 2}, "averages.*their unit"),
        (FRAME.assign(risk=1 - TRUE)[:60], {}, "looks like survival"),
        (FRAME.assign(risk=TRUE), {"cutoff": 20}, "0.2 for 20%"),
        (FRAME.assign(risk=TRUE), {"dependence": 0.5}, "from 1 to 100"),
        (FRAME.assign(risk=TRUE), {"by": "age"}, "600 groups"),
        (FRAME.assign(risk=TRUE), {"risk": (), "score": "risk", "cutoff": 0.2}, "a score gives none"),
    ],
)
def test_slips_are_refused_with_their_likely_cause(frame, options, message):
    with pytest.raises(InputError, match=message):
        audit_cohort(frame, **ONE_RISK | options)


@pytest.mark.parametrize("options", [{}, {"step": 6}, {"competing": True}], ids=str)
def test_the_risk_with_leavers_agrees_with_the_slow_version(options):
    frame = simulate(80, **options)[0]
    status = frame["event"].to_numpy()
    outcomes = Outcomes.checked(frame["time"], status == 1, None, status == 2)
    leavers = Leavers(outcomes, 24.0, FollowUp.checked(outcomes, 24.0).observed.value, np.zeros(80, bool), None)
    for factor in (0.3, 1.0, 4.0):
        assert leavers.risk(factor) == pytest.approx(risk_with_leavers(outcomes, 24.0, factor))


@pytest.mark.parametrize("by_age", [0.0, 1.0])
def test_the_range_ends_at_the_truth_when_leaving_triples_the_hazard(by_age):
    rng = np.random.default_rng(0)
    age = rng.normal(size=20_000)
    rate = 0.05 * np.exp(0.7 * age * by_age)
    time, leaves = rng.exponential(1 / rate), rng.exponential(8 * np.exp(-by_age * age))
    truth = np.mean(np.where(time < leaves, time, leaves + (time - leaves) / 3) <= 5)
    frame = pd.DataFrame({"time": np.minimum(time, leaves), "event": time < leaves, "age": age})
    results = audit_cohort(frame.assign(risk=1 - np.exp(-5 * rate)), risk="risk", horizon=5, dependence=3).results
    assert results.horizon.observed.high < truth - 0.04
    assert results.horizon.sensitivity.observed[1] == pytest.approx(truth, abs=0.01)


def test_at_the_tipping_point_the_interval_reaches_one():
    frame = FRAME.assign(risk=1 - (1 - TRUE) ** 1.6)
    tipping = audit_cohort(frame, **ONE_RISK).results.models[0].tipping.dependence
    model = audit_cohort(frame, dependence=tipping, **ONE_RISK).results.models[0]
    ratio = model.measures["observed_expected"]
    assert ratio.high < 1 == pytest.approx(model.tipping.ratios[1] * ratio.high / ratio.estimate, abs=1e-3)


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everything")
    site = FRAME["site"].mask(FRAME.index < 8, "=<b>tiny").mask(FRAME.index.isin([8, 9]))
    frame = FRAME.assign(site=site, older=FRAME["age"] > 60, old=HIGH, new=np.where(FRAME.index < 560, TRUE, np.nan))
    frame.to_csv(folder / "data.csv", index=False)
    pd.DataFrame({"old": [0.1, 0.5]}).to_csv(folder / "new.csv", index=False)
    options = ["--risk=old", "--risk=new", "--horizon=20", "--by=site", "--by=older", "--cutoff=0.3", "--drop-missing"]
    files = [str(folder / "data.csv"), "--apply", str(folder / "new.csv"), "--out", str(folder / "out")]
    return frame[:560], folder / "out", CliRunner().invoke(main, ["audit", *files, *options], catch_exceptions=False)


def test_each_group_gets_the_measures_of_its_own_rows_and_none_is_hidden(everything):
    frame, out, result = everything
    table = pd.read_csv(out / "exports" / "by.csv").set_index(["column", "model", "group", "measure"]).sort_index()
    table = table.loc["site", "new"]["estimate"]
    south = frame[frame["site"] == "south"]
    for name, found in metrics.validate_risk(south["time"], south["event"], south["new"], 20).measures.items():
        assert table["south", name] == pytest.approx(found.estimate)
    assert (table["'=<b>tiny", "rows"], table["(missing)", "rows"]) == (8, 2)
    sites = table.loc[["east", "north", "south"], "harrell_c"]
    assert sites.min() < table["(pooled)", "harrell_c"] < sites.max()
    assert "too few to measure 2 of 5 groups" in result.stdout


def test_cutoffs_and_missing_predictions_reach_the_exports_and_the_rebuilt_page(everything):
    frame, out, result = everything
    table = pd.read_csv(out / "exports" / "measures.csv", keep_default_na=False)
    table = table.set_index(["model", "minus", "measure"])["estimate"]
    old, new = (metrics.validate_risk(frame["time"], frame["event"], frame[name], 20) for name in ("old", "new"))
    assert table["new", "", "sensitivity@0.3"] == pytest.approx(new.at_cutoffs([0.3]).sensitivity.estimate[0])
    assert table["new", "old", "net_benefit@0.3"] == pytest.approx(new.net_benefit_minus(old, [0.3]).estimate[0])
    assert "Left out: 40 rows" in result.stdout
    assert pd.read_csv(out / "risks.csv")["row"].tolist() == [*range(1, 561)]
    methods = (out / "exports" / "methods.txt").read_text(encoding="utf-8")
    assert all(words in methods for words in ("40 rows", "above 30%", "random effects", "1/2 to 2", "updated model"))
    assert {"roc.pdf", "by-1-observed-expected.svg", "by.tex"} < {path.name for path in (out / "exports").iterdir()}
    page = (out / "report.html").read_text(encoding="utf-8")
    rewrite_report(out)
    assert (out / "report.html").read_text(encoding="utf-8") == page
    assert "<b>" not in page


def by_equation(text, value):
    intercept, slope = (float(number.replace("−", "-")) for number in re.findall(r"−?\d+\.\d+", text)[:2])
    return 1 - np.exp(-np.exp(intercept + slope * value))


def test_the_printed_equation_gives_the_applied_risks(everything):
    _, out, result = everything
    expected = by_equation(result.stdout.split("Risk by time 20 = ")[1], np.log(-np.log([0.9, 0.5])))
    np.testing.assert_allclose(pd.read_csv(out / "applied.csv")["risk"], expected, atol=1e-5)
    audit = audit_cohort(FRAME.assign(points=10 * LOG_RISK + 30), score="points", horizon=20)
    found = audit.apply(pd.DataFrame({"points": [25, 40]}, index=["a", "b"]))
    assert found.index.tolist() == ["a", "b"]
    np.testing.assert_allclose(found, by_equation(audit.results.recommendation.equation, np.array([25, 40])), atol=1e-5)


@pytest.mark.parametrize("method", ["uncalibrated", "baseline_and_slope", "self_consistent_ipot", "mondrian_cps"])
@pytest.mark.parametrize("grid", [None, [10.0, 20.0]], ids=["risk", "curves"])
def test_applied_risks_are_close_to_the_cross_fitted_ones(method, grid):
    frame = FRAME[:300].assign(risk=HIGH[:300])
    curves = grid and SurvivalCurves(grid, true_curves(LOG_RISK[:300] + 1).survival_at(grid))
    audit = audit_cohort(frame, method=method, horizon=20, **({"curves": curves} if grid else {"risk": "risk"}))
    assert np.abs(audit.apply(frame, curves=curves) - audit.risks).mean() < (1e-9 if method == "uncalibrated" else 0.04)
    with pytest.raises(InputError, match="need theirs" if grid else "no column 'risk'"):
        audit.apply(frame.drop(columns="risk"))
    if grid:
        with pytest.raises(InputError, match="lack some of the audited times"):
            audit.apply(frame, curves=SurvivalCurves([20.0], curves.survival[:, 1:]))


def test_the_default_model_refuses_a_category_that_it_never_saw():
    audit = audit_cohort(FRAME, horizon=20)
    assert np.abs(audit.apply(FRAME) - audit.risks).mean() < 0.02
    assert audit.by.empty
    with pytest.raises(InputError, match="west"):
        audit.apply(FRAME.assign(site="west"))
