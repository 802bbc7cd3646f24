import numpy as np
import pytest

from cpsval import InputError, SurvivalCurves, UndefinedError, metrics
from tests.metrics.cohorts import Exponential, with_true_risk
from tests.naive import horizon as naive

FORMS = [{}, {"entry": True}, {"competing": True}, {"entry": True, "competing": True}]
each_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: "+".join(form) or "plain")


@each_form
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_values_and_errors_match_the_naive_forms(form, tied, weighted):
    data = with_true_risk(np.random.default_rng(1), 36, tied=tied, **form)
    weights = np.random.default_rng(0).uniform(1, 4, len(data["time"])) ** weighted
    risk, outcomes = data["risk"], {name: value for name, value in data.items() if name != "risk"}
    found = metrics.validate_risk(**data, thresholds=[0.4, 0.2], weights=weights if weighted else None)
    twins = {
        "harrell_c": lambda cohort: cohort.concordance(risk, weighted=False),
        "uno_c": lambda cohort: cohort.concordance(risk, weighted=True),
        "auc": lambda cohort: cohort.auc(risk),
        "brier": lambda cohort: cohort.brier(risk),
        "scaled_brier": lambda cohort: cohort.scaled_brier(risk),
        "sensitivity": lambda cohort: cohort.share(risk > 0.4, cohort.case),
        "specificity": lambda cohort: cohort.share(risk <= 0.4, ~cohort.case),
        "ppv": lambda cohort: cohort.share(cohort.case, risk > 0.4),
        "npv": lambda cohort: cohort.share(~cohort.case, risk <= 0.4),
    }
    intervals = dict(found.measures)
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        intervals[name] = metrics.Interval(*getattr(found.decision, name).to_frame().iloc[0])
    if "entry" not in form:
        twins["benefit"] = lambda cohort: cohort.net_benefit(risk, 0.4)
        benefit, error = (
            found.decision.net_benefit[0],
            (found.decision.high - found.decision.low)[0] / 2 / found._design.radius(np.inf),
        )
        intervals = intervals | {"benefit": metrics.Interval(benefit, 0, 0, error)}
    for name, twin in twins.items():
        assert intervals[name].estimate == pytest.approx(twin(naive.Cohort(**outcomes, count=weights))), name
        error = naive.standard_error(
            lambda count, twin=twin: twin(naive.Cohort(**outcomes, count=count * weights)), len(risk)
        )
        assert intervals[name].standard_error == pytest.approx(error, rel=1e-4), name


@each_form
def test_the_plain_functions_give_the_same_figures_in_any_row_order(form):
    data = with_true_risk(np.random.default_rng(2), 300, tied=True, **form)
    found = metrics.validate_risk(**data, thresholds=[0.3, 0.1, 0.99])
    order = np.random.default_rng(0).permutation(len(data["time"]))
    shuffled = {name: value[order] if np.ndim(value) else value for name, value in data.items()}
    assert np.allclose(metrics.validate_risk(**shuffled).to_frame(), found.to_frame(), rtol=1e-9)
    calibration = metrics.horizon_calibration(**shuffled)
    figures = calibration.to_frame().iloc[0].to_dict() | {
        "uno_c": metrics.uno_c(**shuffled),
        "auc": metrics.time_dependent_auc(**shuffled),
        "scaled_brier": metrics.scaled_brier_score(**shuffled),
    }
    assert figures == pytest.approx({name: found.measures[name].estimate for name in figures})
    assert metrics.net_benefit(**shuffled, thresholds=[0.3, 0.1, 0.99]) == pytest.approx(found.decision.net_benefit)
    assert calibration.curve.at(found.curve.predicted) == pytest.approx(found.curve.observed)


@each_form
@pytest.mark.compiled
def test_measures_recover_their_values_in_the_uncensored_population(form):
    rng = np.random.default_rng(3)
    data = with_true_risk(rng, 40_000, **form)
    risk = with_true_risk(rng, 200_000, competing="competing" in form)["risk"]
    ordered = np.sort(risk)
    truth = {
        "observed_expected": 1.0,
        "brier": np.mean(risk * (1 - risk)),
        "auc": ordered @ np.cumsum(1 - ordered) / (ordered.sum() * (1 - ordered).sum()),
    }
    found = metrics.validate_risk(**data, thresholds=[0.3], confidence=0.999)
    for name, value in truth.items():
        assert found.measures[name].low < value < found.measures[name].high, name
    assert found.decision.low[0] < np.mean((risk - 0.3).clip(0)) / 0.7 < found.decision.high[0]
    assert found.measures["ici"].estimate < 0.01
    extras = {name: data[name] for name in form}
    curves = SurvivalCurves([3.0], 1 - data["risk"][:, None])
    brier = metrics.brier_score(data["time"], data["event"], curves, [3.0], **extras)
    assert brier == pytest.approx([found.measures["brier"].estimate])
    if form:
        ignored = metrics.validate_risk(data["time"], data["event"], data["risk"], 3.0).measures["observed_expected"]
        assert not ignored.low < 1 < ignored.high


@pytest.mark.compiled
def test_a_censoring_model_restores_the_true_model_to_first_place():
    rng = np.random.default_rng(4)
    high = rng.random(40_000) < 0.5
    rate, censoring_rate = np.where(high, 0.6, 0.3), np.where(high, 0.02, 1.0)
    true_time, censored_at = rng.exponential(1 / rate), rng.exponential(1 / censoring_rate)
    time, event = np.minimum(true_time, censored_at), true_time <= censored_at
    true, wrong, censoring = Exponential(rate), Exponential(np.where(high, 0.45, 0.7)), Exponential(censoring_rate)
    assert metrics.brier_score(time, event, wrong, [2]) < metrics.brier_score(time, event, true, [2])
    for curves in (true, wrong):
        survival = curves.survival_at([2])[:, 0]
        uncensored = np.mean(((true_time > 2) - survival) ** 2)
        assert metrics.brier_score(time, event, curves, [2], censoring=censoring) == pytest.approx([uncensored], 0.03)
        found = metrics.validate_risk(time, event, 1 - survival, 2, censoring=censoring, confidence=0.999)
        assert found.measures["brier"].low < uncensored < found.measures["brier"].high
        assert found.observed.low < np.mean(true_time <= 2) < found.observed.high


def test_copies_of_a_row_in_one_group_add_no_certainty():
    data = with_true_risk(np.random.default_rng(5), 200)
    tripled = {name: np.tile(value, 3) if np.ndim(value) else value for name, value in data.items()}
    once, grouped = (
        metrics.validate_risk(**data),
        metrics.validate_risk(**tripled, groups=list(map(str, range(200))) * 3),
    )
    for name in ("harrell_c", "uno_c", "auc", "brier", "scaled_brier"):
        assert vars(grouped.measures[name]) == pytest.approx(vars(once.measures[name]), abs=1e-3)
    assert grouped.decision.low == pytest.approx(once.decision.low, abs=1e-3)
    assert grouped.measures["slope"].standard_error == pytest.approx(once.measures["slope"].standard_error, rel=0.2)


def test_paired_differences_are_sharper_than_the_two_intervals():
    rng = np.random.default_rng(6)
    data = with_true_risk(rng, 1500)
    noisy = data["risk"] ** np.exp(0.5 * rng.standard_normal(1500))
    true, blurred = metrics.validate_risk(**data), metrics.validate_risk(**data | {"risk": noisy})
    gain = true.minus(blurred)
    assert gain["auc"].low > 0 > gain["brier"].high
    assert gain["auc"].standard_error < true.measures["auc"].standard_error
    score = metrics.validate_score(data["time"], data["event"], np.log(-np.log1p(-data["risk"])), 3.0)
    assert {name: gap.high for name, gap in true.minus(score).items()} == {"harrell_c": 0, "uno_c": 0, "auc": 0}
    assert score.curve.observed == pytest.approx(true.curve.observed, abs=1e-3)
    assert score.decision is None
    with pytest.raises(InputError, match="same horizon"):
        true.minus(metrics.validate_risk(**data | {"horizon": 2.0}))


def test_follow_up_that_was_cut_at_the_horizon_gives_the_same_figures():
    data = with_true_risk(np.random.default_rng(7), 200)
    cut = data | {"time": np.minimum(data["time"], 3.0), "event": data["event"] & (data["time"] <= 3.0)}
    assert np.allclose(metrics.validate_risk(**cut).to_frame(), metrics.validate_risk(**data).to_frame())


def test_what_the_data_cannot_give_is_named_and_the_rest_is_given():
    data = with_true_risk(np.random.default_rng(8), 200)
    constant = metrics.validate_risk(**data | {"risk": np.zeros(200)})
    assert set(constant.undefined) == {"observed_expected", "intercept", "slope", "ici", "e50", "e90", "emax"}
    assert [constant.measures[name].estimate for name in ("harrell_c", "uno_c", "auc")] == pytest.approx([0.5] * 3)
    assert "same for everyone" in constant.summary()
    perfect = metrics.validate_score(data["time"], data["event"], -data["time"], 3.0)
    assert "no finite fit" in perfect.undefined["slope"]
    two = metrics.validate_risk(**data | {"risk": np.where(data["risk"] > np.median(data["risk"]), 0.5, 0.2)})
    assert not two.undefined
    for result in (two, two.curve, two.decision, two.observed, metrics.horizon_calibration(**data)):
        assert len(repr(result)) < 140
        assert len(result.to_frame())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"risk": [90, 60, 40, 10]}, "Divide percentages by 100"),
        ({"horizon": 8}, "past follow-up.*last time is 7"),
        ({"horizon": 0.5}, "no event by the horizon"),
        ({"entry": [0, 1.5, 1.5, 1.5]}, "Everyone at risk at time 1 has an event"),
        ({"thresholds": [1.0]}, "below 1"),
        ({"thresholds": np.zeros(10_001)}, "past the limit"),
        ({"groups": [1, 1, 1, 1]}, "single group"),
        ({"groups": ["a", None, "b", "c"]}, "every row a group"),
        ({"censoring": np.ones(4)}, "Give curves of P"),
        ({"censoring": Exponential(np.ones(4)), "entry": np.zeros(4)}, "cannot go with entry"),
        ({"censoring": SurvivalCurves([3], np.zeros((4, 1)))}, "row 2 no chance"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    data = {"time": [1, 2, 6, 7], "event": [1, 1, 0, 0], "risk": [0.9, 0.6, 0.4, 0.1], "horizon": 5}
    with pytest.raises(InputError, match=message):
        metrics.validate_risk(**data | change)


def test_the_reweighted_brier_score_refuses_what_it_cannot_weigh():
    time, event, curves = [1, 2, 6, 7], [1, 0, 0, 0], Exponential(np.ones(4))
    with pytest.raises(InputError, match="train= cannot"):
        metrics.brier_score(time, event, curves, [3], (time, event), competing=[0, 1, 0, 0])
    with pytest.raises(UndefinedError, match=r"undefined at time 0\.1"):
        metrics.brier_score(time, event, curves, [0.1, 3], entry=np.full(4, 0.5))
    with pytest.raises(UndefinedError, match="undefined at time 3"):
        metrics.brier_score(time, event, curves, [3], censoring=SurvivalCurves([2.5], np.zeros((4, 1))))


@pytest.mark.parametrize("test", [metrics.event_count_test, metrics.d_calibration])
def test_calibration_tests_judge_curves_from_each_entry(test):
    data = with_true_risk(np.random.default_rng(10), 3000, entry=True)
    rows, rate = (data["time"], data["event"]), -np.log1p(-data["risk"]) / 3
    true = test(*rows, Exponential(rate), entry=data["entry"])
    assert true.p_value > 0.01 > test(*rows, Exponential(rate)).p_value
    assert test(*rows, Exponential(1.4 * rate), entry=data["entry"]).p_value < 0.01
    assert len(repr(true)) < 100


def test_a_bound_covers_a_row_with_a_competing_event():
    bracket = metrics.coverage_bracket([1, 2, 3, 7], [1, 0, 0, 0], 5, competing=[0, 1, 0, 0])
    assert bracket.to_frame().to_numpy().tolist() == [[0.5, 0.75]]
    assert "50.0% and 75.0%" in bracket.summary()


def test_harrell_c_with_entry_and_competing_events():
    data = with_true_risk(np.random.default_rng(9), 80, entry=True, competing=True, tied=True)
    risk, _ = data.pop("risk"), data.pop("horizon")
    expected = naive.Cohort(**data, horizon=data["time"].max()).concordance(risk, weighted=False)
    assert metrics.harrell_c(**data, risk=risk) == pytest.approx(expected)
