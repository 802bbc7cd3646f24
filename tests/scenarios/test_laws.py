import numpy as np
import pytest
from scipy import stats

from cpsval.scenarios import LAWS

# The share censored and the mean oracle bound, from 400,000 draws of an independent implementation.
PUBLISHED = {
    "candes_1": (0.87, 1.78),
    "candes_2": (0.88, 2.02),
    "gui_1": (0.42, 0.352),
    "gui_2": (0.56, 6.13),
    "gui_3": (0.74, 2.79),
    "gui_4": (0.63, 6.97),
    "gui_5": (0.60, 1.24),
    "gui_6": (0.60, 1.32),
    "sesia_1": (0.84, 7.28),
    "sesia_2": (0.81, 1.98),
}


def largest_gap(curves, time, levels=(0.1, 0.3, 0.5, 0.7)):
    """In standard errors, between how often times pass the curves' quantiles and how often the curves say."""
    quantiles = curves.quantile(levels)
    gaps = (time.reshape(-1, 1) > quantiles) - curves.evaluate(quantiles) * np.isfinite(quantiles)
    return np.abs(gaps.mean(axis=0)).max() / (0.5 / np.sqrt(len(gaps)))


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_settings_match_their_table(build, rng, name):
    scenario = build(law=name)
    draw, (censored, bound) = scenario.draw(2, 20_000, rng), PUBLISHED[name]
    bounds = scenario.truth(draw.X).lower_bound(0.9)
    # Half the table's last digit, and four standard errors.
    assert 1 - draw.event.mean() == pytest.approx(censored, abs=0.005 + 4 * draw.event.std() / 200)
    assert bounds.mean() == pytest.approx(bound, abs=(0.005 if bound > 1 else 0.0005) + 4 * bounds.std() / 200)
    assert largest_gap(scenario.true_censoring(draw.X), draw.censoring_time) < 4


@pytest.mark.parametrize("name", sorted(LAWS.keys() - {"cohort"}))
def test_times_follow_the_stated_truth_and_not_a_wrong_model(build, rng, twin, name):
    scenario = build(law=twin[0] if name == "twin" else name, censoring="exponential", model="optimistic")
    X, time = scenario.draw_subjects(2, 2000, rng)
    assert X.flags.c_contiguous
    assert largest_gap(scenario.truth(X), time) < 4 < largest_gap(scenario.model.curves(X), time)


def test_the_lognormal_law_and_its_wrong_models_have_the_stated_numbers(build):
    X, mean = np.array([[1.0, 2.0]]), 0.8 + 2 * 0.5
    laws = {
        "true": (mean, 0.7),
        "optimistic": (mean + 0.5, 0.7),
        "pessimistic": (mean - 0.5, 0.7),
        "overconfident": (mean, 0.35),
        "omits": (0.8 + 0.3, 0.7),
        "exaggerated": (1.6 * mean, 0.7),
    }
    for name, (location, scale) in laws.items():
        model = build(law="lognormal", model=name).model
        assert model.score(X) == pytest.approx([location])
        assert model.curves(X).survival_at(3.0)[0, 0] == pytest.approx(stats.norm.sf(np.log(3), location, scale))


def test_crossing_curves_cross(build):
    early, late = build(law="crossing").truth(np.array([[0, -0.01], [0, 0.01]])).survival_at([0.3, 3]).T
    assert early[0] > early[1]
    assert late[0] < late[1]


def test_the_cohort_has_real_ties_and_no_truth(build, rng):
    from lifelines.datasets import load_dd

    scenario = build(law="cohort", censoring="permutation", model="cox")
    draw, real = scenario.draw(1, 20_000, rng), load_dd().query("observed == 1").duration
    assert {*draw.true_time[0], *draw.censoring_time[0]} == set(real)
    assert draw.true_time.mean() == pytest.approx(real.mean(), abs=4 * real.std() / 140)
    assert draw.event[draw.true_time == draw.censoring_time].all()
    assert scenario.truth(draw.X) is None
    assert scenario.subgroup_names[-2:] == ["low democracy", "high democracy"]


def test_subgroups_are_fixed_terciles(build, rng):
    scenario = build()
    X, time = scenario.draw_subjects(3, 4000, rng)
    groups = scenario.subgroups(X)
    assert (groups.shape, groups.dtype) == ((3, 3, 4000), np.int64)
    np.testing.assert_allclose(np.bincount(groups.ravel()) / time.size, [1 / 3] * 9, atol=0.02)
    low, high = (scenario.subgroup_names.index(f"{level} risk") for level in ("low", "high"))
    assert np.median(time[groups[0] == low]) > 3 * np.median(time[groups[0] == high])
    np.testing.assert_array_equal(build(seed=1).subgroups(X[:1, :5]), groups[:, :1, :5])


def test_a_constant_risk_is_one_subgroup(build):
    scenario = build(law={"name": "weibull", "coefficients": [0]}, censoring="score")
    assert scenario.subgroup_names == ["any risk", "low x1", "middle x1", "high x1"]
    assert scenario.subgroups(np.full((1, 1, 1), 5.0)).ravel().tolist() == [0, 3]
    assert "independent_censoring" in scenario.facts


def test_a_twin_resamples_its_rows_and_ends_its_follow_up(build, rng, twin):
    law, censoring = twin
    scenario = build(law=law | {"names": ["age", "dose"], "interpolation": "step"}, censoring=censoring)
    draw = scenario.draw(1, 4000, rng)
    assert np.unique(draw.X[0], axis=0).tolist() == law["rows"]
    assert set(draw.true_time[0]) == {1, 2, 4, np.inf}
    assert draw.censoring_time.max() == 4
    assert largest_gap(scenario.true_censoring(draw.X), draw.censoring_time) < 4
    assert {"tied_times", "ignorable_censoring", "true_model"} <= scenario.facts
    assert "low age" in scenario.subgroup_names
