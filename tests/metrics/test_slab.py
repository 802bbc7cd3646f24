import numpy as np
import pytest
from scipy.stats import binomtest

from cpsval import InputError, UndefinedError
from cpsval.metrics import Slab, cal_margin, cal_ws
from cpsval.metrics.curves import slab
from tests.metrics.cohorts import Exponential, cohort, with_scores
from tests.naive import metrics as naive


@pytest.mark.compiled
def test_a_planted_subgroup_is_found():
    X, time, event, rate = cohort(np.random.default_rng(0), 4000)
    planted = X[:, 0] > 0.4
    curves = Exponential(np.where(planted, 2.5, 0.7) * rate)  # the errors nearly cancel overall
    result = cal_ws(time, event, curves, X)
    assert result.p_value < 1e-9
    assert result.score > max(20 * result.null_level, 10 * cal_margin(time, event, curves))
    assert np.mean(result.slab.contains(X) == planted) > 0.9


@pytest.mark.compiled
@pytest.mark.parametrize("censoring_rate", [0.01, 3])
def test_the_true_model_stays_at_the_null_level(censoring_rate):
    rng, results = np.random.default_rng(1), []
    for _ in range(500):
        X, time, event, rate = cohort(rng, 600, censoring_rate)
        results.append(cal_ws(time, event, Exponential(rate), X, n_directions=20, random_state=rng))
    excess = np.array([result.score - result.null_level for result in results])
    assert abs(excess.mean()) < 3.3 * excess.std() / np.sqrt(len(excess))
    assert binomtest(sum(result.p_value <= 0.05 for result in results), len(results), 0.05).pvalue > 0.001


def test_the_score_is_that_of_the_held_out_rows():
    X, time, event, rate = cohort(np.random.default_rng(4), 200)
    expected = naive.cal_ws(X, np.exp(-rate * time), event, np.random.default_rng(5), n_directions=4)
    assert cal_ws(time, event, Exponential(rate), X, n_directions=4, random_state=5).score == pytest.approx(expected)


def test_units_and_constant_columns_change_nothing():
    X, time, event, rate = cohort(np.random.default_rng(2), 200)
    X[:, 2] = 0.1
    first, second = (
        cal_ws(time, event, Exponential(rate), columns, n_directions=8)
        for columns in (X, X * [1e6, 1e-6, 3] + [1e9, 0, 7])
    )
    assert first.rows.tolist() == second.rows.tolist()
    assert (float(first), first.p_value) == (second.score, second.p_value)
    assert first.slab.direction[2] == 0
    assert first.slab.contains(X)[first.rows].all()


@pytest.mark.compiled
@pytest.mark.parametrize("hazard_error", [1, 3])
def test_pruning_loses_no_slab_across_chunks_of_directions(hazard_error, monkeypatch):
    monkeypatch.setattr(slab, "CELLS_PER_CHUNK", 3000)
    rng = np.random.default_rng(3)
    X, time, event, rate = cohort(rng, 700)
    scores, directions = Exponential(hazard_error * rate).survival_at_each(time), rng.standard_normal((12, 3))
    inside = slab.worst_slab(X, scores, event, directions).contains(X)
    expected = naive.worst_slab(X, scores, event, directions)[0]
    assert naive.cal_margin(scores[inside], event[inside]) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(("event", "p_value"), [(0, 1.0), (1, 0.0)])
def test_only_an_event_refutes_curves_that_stay_at_one(event, p_value):
    time, curves = with_scores(np.ones(20))
    assert cal_ws(time, np.full(20, event), curves, np.zeros(20), n_directions=2).p_value == p_value


def test_membership_includes_the_edges_and_checks_the_columns():
    assert Slab(np.array([2.0]), 2, 4).contains([0, 1, 2, 3]).tolist() == [False, True, True, False]
    with pytest.raises(InputError, match="the 2 columns"):
        Slab(np.ones(2), 0, 1).contains(np.ones((4, 3)))
    with pytest.raises(InputError, match="X is nan at row 1"):
        Slab(np.ones(1), 0, 1).contains([0, np.nan])


def test_one_row_cannot_be_both_searched_and_held_out():
    with pytest.raises(UndefinedError, match="no held-out row"):
        cal_ws([1], [1], Exponential([1]), [0], n_directions=1)


@pytest.mark.parametrize("options", [{"min_share": 33}, {"search_share": "half"}, {"n_directions": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        cal_ws([1, 2], [1, 1], Exponential([1, 1]), [0, 1], **options)
