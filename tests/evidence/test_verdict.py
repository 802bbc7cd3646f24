import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpsval.evidence.confidence_sequence import SHARES, STAKES, lower_end, merged, upper_end
from cpsval.evidence.verdict import Judgement, Standard


def sums(values):
    powers = [(values**power).sum(axis=0) for power in range(3)]
    return np.array([*powers, values.min(axis=0), values.max(axis=0)], float)


def mean_interval(summary, error_probability):
    return lower_end(summary, error_probability / 2), upper_end(summary, error_probability / 2)


def judge(means, count=100_000, sd=0.03, failures=0, two_sided=False, allowed=0.0, tolerance=0.005):
    means = np.atleast_2d(means)
    counts = np.broadcast_to(np.reshape(count, (-1, 1)), means.shape)
    standard = Standard(np.array([0.1, 0.5]), two_sided, allowed, tolerance, 1e-6, 1e-3)
    totals = np.array([counts, counts * means, counts * (means**2 + sd**2), 0 * means, 0 * means + 1], float)
    return Judgement(totals, int(counts.max()) + failures, failures, standard)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.integers(1, 500))
def test_the_exact_capital_rejects_both_ends_of_the_interval(pattern, repeats):
    values = np.tile(pattern, repeats)
    assert SHARES.sum() < 1
    low, high = mean_interval(sums(values[:, None]), 0.05)
    assert -1e-12 <= low[0] <= values.mean() <= high[0] <= 1 + 1e-12
    for observed, end in ((values, low[0]), (1 - values, 1 - high[0])):
        if end > 1e-6:
            log_capital = np.log1p(STAKES[:, None] * (observed / end - 1)).sum(axis=1)
            assert (log_capital + np.log(SHARES)).max() >= np.log(2 / 0.05) - 1e-6


def test_a_large_excess_shows_almost_as_soon_as_the_exact_capital_would_show_it():
    values = np.random.default_rng(0).beta(5, 16, 100)
    capital = np.log1p(STAKES[0] * (values / 0.1 - 1)).cumsum() + np.log(SHARES[0])
    needed = np.argmax(capital >= np.log(1e6)) + 1
    shown = [lower_end(sums(values[:count, None]), 1e-6)[0] > 0.1 for count in (needed - 1, needed + 2)]
    assert shown == [False, True]


def test_nothing_holds_while_a_level_has_not_been_asked():
    summary = sums(np.full((5000, 1, 2), 0.1))
    summary[:, 0, 1] = 0, 0, 0, 1, 0
    judgement = Judgement(summary, 5000, 0, Standard(np.array([0.1, 0.5]), False, 0.0, 0.005, 1e-6, 1e-3))
    assert (judgement.verdict, judgement.interval[1], judgement.low.shape) == ("inconclusive", 1.0, (1, 1))
    assert judgement.interval_so_far[1] < 0.005


def test_the_interval_is_within_a_few_percent_of_the_gaussian_one_at_the_same_threshold():
    low, high = mean_interval(sums(np.tile([0.4, 0.6], 50_000)[:, None]), 0.001)
    gaussian = 0.1 * np.sqrt(2 * np.log(2 / (SHARES[5] * 0.001)) / 100_000)
    assert 0.5 - low[0] == pytest.approx(gaussian, rel=0.05)
    assert high[0] - 0.5 == pytest.approx(0.5 - low[0])


@pytest.mark.parametrize("mean", [0.01, 0.5])
def test_the_interval_holds_at_every_look_at_once(mean):
    values = np.random.default_rng(0).random((500, 200)) < mean
    total = values.cumsum(axis=0).astype(float)
    extremes = np.minimum.accumulate(values), np.maximum.accumulate(values)
    low, high = mean_interval(np.array([np.ones_like(total).cumsum(axis=0), total, total, *extremes]), 0.1)
    assert ((low > mean) | (high < mean)).any(axis=0).mean() <= 0.1


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({"means": [0.1, 0.5]}, "holds"),
        ({"means": [0.0, 0.3], "sd": 0}, "holds"),
        ({"means": [0.1, 0.3], "two_sided": True}, "violated"),
        ({"means": [0.1, 0.52], "two_sided": True}, "violated"),
        ({"means": [0.1, 0.502]}, "violated"),
        ({"means": [0.1, 0.5], "count": 500}, "inconclusive"),
        ({"means": [0.1, 0.49], "count": 500, "two_sided": True}, "inconclusive"),
        ({"means": [0.1, 0.51], "allowed": 0.02, "tolerance": 0.02}, "holds"),
        ({"means": [0.1, 0.52], "allowed": 0.02, "tolerance": 0.02}, "inconclusive"),
        ({"means": [0.1, 0.53], "allowed": 0.02, "tolerance": 0.02}, "violated"),
        ({"means": [0.1, 0.5], "failures": 1}, "inconclusive"),
        ({"means": [0.2, 0.5], "failures": 1}, "violated"),
    ],
)
def test_verdicts(options, verdict):
    assert judge(**options).verdict == verdict


def test_failed_replicates_count_as_the_worst_case_on_both_sides():
    judgement = judge([0.1, 0.5], failures=100_000)
    assert judgement.low[0, 1] == pytest.approx(-0.25, abs=0.01)
    assert judgement.high[0, 1] == pytest.approx(0.25, abs=0.01)


def test_the_error_probability_is_shared_by_all_groups_and_levels():
    judgement = judge([[0.1, 0.5]] * 3)
    low, _ = mean_interval(np.array([[1e5], [5e4], [1e5 * (0.25 + 0.03**2)], [0], [1]]), 1e-6 / 6)
    assert judgement.low[0, 1] == pytest.approx(low[0] - 0.5)


def test_the_worst_group_decides_but_a_rare_one_is_not_judged():
    judgement = judge([[0.9, 0.9], [0.1, 0.5], [0.1, 0.6]], count=[50, 100_000, 50_000])
    assert (judgement.groups.tolist(), judgement.worst) == ([1, 2], (1, 1))
    assert judgement.interval[0] < judgement.estimate == pytest.approx(0.1)


@pytest.mark.parametrize("means", [[0.1, 0.5], [0.1, 0.51]])
def test_the_forecast_of_replicates_is_about_right(means):
    needed = judge(means, count=100).replicates_to_decide()
    assert judge(means, count=int(needed / 2)).verdict == "inconclusive"
    assert judge(means, count=int(needed * 1.3)).verdict != "inconclusive"


def test_a_group_that_is_not_judged_still_takes_its_share_of_the_error_probability():
    rare, common = (judge([[0.1, 0.5]] * 2, count=[count, 100_000]) for count in (50, 100_000))
    assert rare.low.tolist() == common.low[1:].tolist()


def test_a_two_sided_claim_holds_only_if_no_level_can_be_too_low():
    judgement = judge([0.1, 0.48], two_sided=True, allowed=0.02, tolerance=0.02)
    assert judgement.interval[0] < 0.02 < judgement.interval[1]
    assert judgement.verdict == "inconclusive"


def test_a_noisy_group_rules_out_holds_although_its_estimate_is_not_the_worst():
    judgement = judge([[0.1, 0.5], [0.09, 0.499]], count=[100_000, 20_000], sd=np.array([[0.03], [0.25]]))
    assert (judgement.worst[0], judgement.verdict) == (0, "inconclusive")


@pytest.mark.parametrize("two_sided", [False, True])
def test_more_cells_raise_the_bar_for_violated_but_not_for_holds(two_sided):
    few, many = (judge([[0.1, 0.51]] * groups, two_sided=two_sided).interval for groups in (1, 30))
    assert many[0] < few[0]
    assert many[1] == few[1]


def test_a_check_on_the_tolerance_is_rarely_cleared_at_any_look():
    """The hardest case: a rate that looks right until a rare replicate misses everything."""
    rates = np.where(np.random.default_rng(0).random((300, 150)) < 0.05 / 0.9, 1.0, 0.1)
    standard = Standard(np.array([0.1]), False, 0.0, 0.05, 0.1, 0.1)
    looks = (40, 50, 60, 80, 120, 300)
    cleared = [
        any(Judgement(sums(run[:look, None, None]), look, 0, standard).verdict == "holds" for look in looks)
        for run in rates.T
    ]
    assert 0 < np.mean(cleared) <= 0.1


def test_summaries_merge():
    values = np.random.default_rng(0).random((9, 2))
    assert merged(sums(values[:4]), sums(values[4:])) == pytest.approx(sums(values))
