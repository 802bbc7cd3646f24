"""The measures at a horizon on cohorts as they are collected: sampled, rounded, grouped, and unevenly followed."""

from contextlib import suppress

import numpy as np
import pytest

from cpsval import InputError, SurvivalCurves, UndefinedError, metrics
from cpsval.core.cox import CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.outcomes import Outcomes
from cpsval.metrics.common.adjusted import follow_up_of, follow_ups_of
from cpsval.metrics.common.estimate import Design, Estimate
from tests.metrics.cohorts import Exponential, with_true_risk
from tests.naive import horizon as naive


def population(rows, rate=0.05, horizon=5.0, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal(rows)
    hazard = rate * np.exp(0.7 * x)
    return rng, x, rng.exponential(1 / hazard), -np.expm1(-horizon * hazard)


def validate(true_time, end, risk, horizon=5.0, **options):
    return metrics.validate_risk(np.minimum(true_time, end), true_time <= end, risk, horizon, **options)


def assert_true(found, risk):
    """The intervals hold the values of true risks in the whole population."""
    ordered = np.sort(risk)
    truth = {"observed_expected": 1, "intercept": 0, "slope": 1, "ici": 0, "brier": np.mean(risk * (1 - risk))}
    truth["auc"] = ordered @ np.cumsum(1 - ordered) / (ordered.sum() * (1 - ordered).sum())
    assert [
        name for name, value in truth.items() if not found.measures[name].low <= value <= found.measures[name].high
    ] == []


def test_the_outcome_is_the_doubly_robust_formula():
    rng, x, true_time, _ = population(60, rate=0.2)
    end, times = rng.integers(1, 7, 60), np.arange(1.0, 5.0)
    time, event = np.minimum(np.ceil(true_time), end), np.ceil(true_time) <= end
    censoring = Exponential(0.1 * np.exp(0.3 * x))
    censoring = SurvivalCurves(times, censoring.survival_at(times), "step")
    follow_up = follow_up_of(Outcomes(time, event), 4.0, x[:, None], censoring=censoring)
    cause = follow_up.models.causes[0]
    hazard = -np.expm1(-np.outer(cause.model.risk, cause.model.baseline.steps))
    expected = naive.doubly_robust(time, event, times, hazard, censoring.survival_at(times - 0.5))
    assert follow_up.outcome == pytest.approx(expected)


@pytest.mark.parametrize("form", [{}, {"competing": True}, {"entry": True, "competing": True}], ids=str)
@pytest.mark.compiled
def test_errors_allow_for_the_fit_of_the_outcome_model(form, monkeypatch):
    """Against the infinitesimal jackknife. Nobody is thought to be missed, so the model's fit counts in full."""
    monkeypatch.setattr("cpsval.metrics.common.adjusted._chances", lambda cut, at, *_: np.ones((len(at), len(cut))))
    data = with_true_risk(np.random.default_rng(1), 400, tied=True, **form)
    rows = len(data["time"])
    nudge = np.random.default_rng(2).standard_normal(rows)
    nudge -= nudge[data["event"] & (data["time"] <= 3)].mean()  # leaves the ridge as it is
    found, moved = (
        metrics.validate_risk(**data, covariates=np.empty((rows, 0)), weights=1 + step * nudge) for step in (0, 1e-4)
    )
    for name, estimate in found.estimates.items():
        change = (moved.measures[name].estimate - estimate.value) / 1e-4
        assert estimate.influence @ nudge == pytest.approx(change, abs=0.01 * estimate.standard_error()), name


def test_without_censoring_the_working_models_change_nothing():
    _, x, true_time, risk = population(500)
    plain, adjusted = validate(true_time, 6, risk), validate(true_time, 6, risk, covariates=x)
    for name in ("observed_expected", "intercept", "auc", "brier"):
        assert vars(adjusted.measures[name]) == pytest.approx(vars(plain.measures[name])), name
    assert adjusted.measures["uno_c"].estimate == pytest.approx(plain.measures["uno_c"].estimate, abs=0.005)


@pytest.mark.compiled
def test_a_registry_whose_late_recruits_cannot_reach_the_horizon():
    rng, x, true_time, risk = population(8000)
    start = rng.uniform(2010, 2019, 8000)
    found = validate(true_time, 2021 - start, risk, covariates=np.c_[x, start.astype(int)], confidence=0.999)
    assert_true(found, risk)
    assert found.unreachable == pytest.approx(1 / 3, abs=0.12)
    assert "almost no chance" in found.summary()
    other = validate(true_time, 2021 - start, risk, covariates=np.c_[-start.astype(int), 3 * x], confidence=0.999)
    assert np.allclose(other.to_frame(), found.to_frame())


@pytest.mark.parametrize("cause", ["censoring", "entry"])
@pytest.mark.compiled
def test_who_is_seen_follows_a_covariate_that_the_prediction_lacks(cause):
    rng, x, true_time, risk = population(20_000, rate=0.1)
    guess = np.clip(risk.mean() + 0.01 * rng.standard_normal(len(x)), 0, 1)
    entry = rng.exponential(np.exp(x)).clip(0.3, 4) - 0.3 if cause == "entry" else np.zeros(len(x))
    end = 6 if cause == "entry" else rng.exponential(5 * np.exp(-x))
    seen = true_time > entry
    rows = np.minimum(true_time, end)[seen], (true_time <= end)[seen], guess[seen], 5
    options = {"entry": entry[seen] if cause == "entry" else None, "confidence": 0.999}
    adjusted = metrics.validate_risk(*rows, covariates=x[seen], **options).observed
    assert metrics.validate_risk(*rows, **options).observed.high < adjusted.low < risk.mean() < adjusted.high


def test_several_horizons_share_one_fit():
    data = with_true_risk(np.random.default_rng(3), 2000, competing=True)
    outcomes, X = Outcomes(data["time"], data["event"], None, data["competing"]), data["risk"][:, None]
    for one in follow_ups_of(outcomes, [1.0, 3.0], X):
        alone = follow_up_of(outcomes, one.horizon, X).observed
        assert one.observed.value == pytest.approx(alone.value, abs=0.002)
        assert one.observed.standard_error() == pytest.approx(alone.standard_error(), rel=0.05)


@pytest.mark.parametrize("adjusted", [False, True])
@pytest.mark.compiled
def test_all_cases_and_a_tenth_of_the_others(adjusted):
    rng, x, true_time, risk = population(30_000, rate=0.01)
    weights = np.where(true_time <= 6, 1.0, 10.0)
    kept = rng.random(len(x)) < 1 / weights
    options = {"covariates": x[kept] if adjusted else None, "confidence": 0.999}
    found, scaled = (
        validate(true_time[kept], 6, risk[kept], weights=weights[kept] * by, **options) for by in (1, 1e-6)
    )
    assert_true(found, risk)
    assert np.allclose(scaled.to_frame(), found.to_frame(), rtol=1e-5)


@pytest.mark.compiled
def test_whole_periods_with_a_high_hazard():
    rng, _, true_time, risk = population(8000, rate=0.5, horizon=1)
    assert_true(validate(np.ceil(true_time), rng.integers(1, 6, 8000), risk, 1, confidence=0.999), risk)


@pytest.mark.compiled
def test_risks_of_0_and_1_do_not_decide_the_slope():
    _, _, true_time, risk = population(1000)
    certain = np.where(np.arange(1000) == true_time.argmax(), 1.0, risk)
    before, after = (validate(true_time, 6, given).measures["slope"].estimate for given in (risk, certain))
    assert after == pytest.approx(before, abs=0.005)
    _, _, true_time, risk = population(40_000, rate=0.002)
    rounded = validate(true_time, 6, risk.round(2)).measures
    assert rounded["slope"].low < 1 < rounded["slope"].high < 1.3
    assert rounded["ici"].low == 0
    assert "risks of 0 and 1" in validate(true_time, 6, 0.01 * (risk > 0.005)).undefined["slope"]


def test_few_unequal_groups_keep_their_coverage():
    sizes = np.geomspace(5, 100, 10).astype(int)
    groups, rng = np.repeat(np.arange(10), sizes), np.random.default_rng(4)
    design, held = Design(groups), []
    for values in rng.standard_normal((1000, 10))[:, groups] + rng.standard_normal((1000, len(groups))):
        found = design.interval(Estimate(values.mean(), (values - values.mean()) / len(values)))
        held.append(found.low < 0 < found.high)
    assert 0.93 < np.mean(held) < 0.99
    assert Design(np.arange(12) % 4).freedom == pytest.approx(3)
    with pytest.raises(UndefinedError, match="one group"):
        Design(np.ones(5, int))


def test_cut_offs_the_roc_curve_and_paired_net_benefit_agree():
    data = with_true_risk(np.random.default_rng(5), 150, competing=True)
    found, timid = metrics.validate_risk(**data), metrics.validate_risk(**data | {"risk": data["risk"] / 2})
    false, true = found.roc
    assert np.trapezoid(true, false) == pytest.approx(found.measures["auc"].estimate, abs=0.003)
    frame = found.at_cutoffs([0.3, 0.0, 0.999]).to_frame()
    assert np.hypot(false - (1 - frame["specificity"][0]), true - frame["sensitivity"][0]).min() < 0.02
    assert frame["ppv"][1] == pytest.approx(found.observed.estimate)
    assert 0.85 < frame["sensitivity_low"][1] < 0.025 ** (1 / found.events) < frame["sensitivity"][1]
    assert np.isnan([frame["npv"][1], frame["ppv"][2]]).all()
    gain = found.net_benefit_minus(timid, [0.6, 0.1])
    benefits = [one.at_cutoffs([0.6, 0.1]) for one in (found, timid)]
    assert gain.estimate == pytest.approx(benefits[0].net_benefit - benefits[1].net_benefit)
    # The timid model treats nobody at 0.6, and at 0.1 nearly the same people.
    alone = (benefits[0].high - benefits[0].net_benefit) / 1.959964
    assert gain.standard_error[0] == pytest.approx(alone[0])
    assert gain.standard_error[1] < alone[1]
    with pytest.raises(InputError, match="these are scores"):
        metrics.validate_score(data["time"], data["event"], data["risk"], 3.0).at_cutoffs([0.1])


def test_the_intercept_is_the_log_of_the_hazard_ratio_that_was_missed():
    _, _, true_time, risk = population(300)
    true, doubled = (validate(true_time, 6, given).measures for given in (risk, 1 - (1 - risk) ** 2))
    assert true["intercept"].estimate - doubled["intercept"].estimate == pytest.approx(np.log(2))
    assert doubled["emax"].high > doubled["emax"].estimate > doubled["e90"].estimate > doubled["e50"].estimate


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 0, 1, 1]}, "positive"),
        ({"covariates": np.ones((4, 201))}, "limit"),
        ({"covariates": [1]}, "covariates"),
    ],
)
def test_bad_weights_and_covariates_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        metrics.validate_risk([1, 2, 6, 7], [1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1], 5, **options)


@pytest.mark.compiled
def test_true_risks_are_not_condemned_for_breaking_fine_and_grays_model():
    rng, x, true_time, _ = population(100_000, rate=0.2)
    own, other = 0.2 * np.exp(0.7 * x), np.full(len(x), 0.2)
    other_time = rng.exponential(1 / other)
    risk = own / (own + other) * -np.expm1(-5 * (own + other))
    found = validate(true_time, other_time, risk, competing=other_time < true_time)
    assert found.measures["slope"].estimate - 3 * found.measures["slope"].standard_error > 1
    assert found.measures["slope"].low < 1
    assert found.measures["ici"].low == 0


@pytest.mark.compiled
def test_subjects_who_seldom_live_to_their_entry_still_count():
    rng = np.random.default_rng(0)
    x = rng.standard_normal(60_000)
    hazard = 0.25 * np.exp(1.2 * x)
    true_time, risk = rng.exponential(1 / hazard), -np.expm1(-5 * hazard)
    entry = rng.uniform(-0.5, 4.9, len(x)).clip(0)
    seen = true_time > entry
    assert_true(validate(true_time[seen], 6, risk[seen], entry=entry[seen], covariates=x[seen], confidence=0.999), risk)


def test_heavy_rows_without_an_event_by_chance_widen_the_intervals():
    def error(heavy_rows):
        risk = np.r_[np.linspace(0.1, 0.3, 100), np.full(heavy_rows, 0.02)]
        event = (np.arange(len(risk)) % 5 == 0) & (risk > 0.02)
        return validate(6.0 - 5 * event, 5.5, risk, weights=np.where(risk > 0.02, 1, 10)).observed

    # Two events were due among 100 such rows. Among 10,000, none is seen only if the cases were sampled apart.
    by_chance, by_design = (np.log(found.high / found.estimate) / 2 for found in map(error, (100, 10_000)))
    assert by_design == pytest.approx(20**-0.5, rel=0.05)
    assert by_chance > 1.8 * by_design


def test_a_working_model_settles_where_a_covariate_decides_the_period():
    rng = np.random.default_rng(0)
    year = rng.integers(1, 9, 3000)
    terms = (year[None] - year.mean()) / year.std() * 20
    model = CoxModel.fit(CoxRiskSets.of(Outcomes(year.astype(float), year < 8)), terms, ridge=1.0)
    assert np.ptp(model.coefficients @ terms) > 60
    assert model.derivatives()[0] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("seed", range(85, 110))
def test_tiny_awkward_cohorts_give_finite_figures_or_a_named_reason(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(3, 40)
    time, status = rng.choice([0, 0.5, 1, 2, 3, 3, 4], rows), rng.integers(0, 3, rows)
    options = {
        "entry": np.where(rng.random(rows) < 0.5, time * rng.choice([0, 0.5, 0.9], rows), 0),
        "competing": status == 2,
        "weights": rng.choice([1.0, 3.0, 50.0], rows),
        "covariates": rng.integers(0, 3, (rows, rng.integers(4))),
        "groups": np.arange(rows) % 3,
    }
    options = {name: value for name, value in options.items() if rng.random() < 0.6}
    time = np.maximum(time, 0.1) if "entry" in options else time
    risk = rng.choice([0, 0.1, 0.3, 0.5, 0.9, 1], rows)
    with suppress(UndefinedError):
        found = metrics.validate_risk(time, status == 1, risk, 3, thresholds=[0.2, 0.6], **options)
        assert {*found.measures, *found.undefined} == set(metrics.MEASURE_TITLES)
        assert np.isfinite(found.to_frame()).all(axis=None)
        assert np.isfinite(
            [*found.roc[0], *found.decision.to_frame()["low"], *found.curve.low] if found.curve else 0
        ).all()
