import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, SurvivalCurves, UndefinedError
from cpsval.core.curves.parametric import WeibullCurves
from cpsval.core.outcomes import Outcomes
from cpsval.metrics import antolini_c, harrell_c
from cpsval.metrics.curves import antolini
from tests.metrics.cohorts import Exponential, Subclassed, cohort


def test_tied_events_are_no_pair_but_an_event_tied_with_a_censoring_is():
    time, event, risk = [3, 3, 3, 6, 8], [1, 1, 0, 1, 0], np.array([4, 2, 3, 2, 0])
    assert harrell_c(time, event, risk) == 0.7857142857142857
    assert harrell_c(time, event, -risk) == 0.21428571428571427


@pytest.mark.parametrize("event", [[0, 0, 1], [0, 0, 0]])
def test_no_pairs_is_a_named_error(event):
    with pytest.raises(UndefinedError, match="no comparable pairs"):
        harrell_c([2, 5, 9], event, [3, 2, 1])
    with pytest.raises(UndefinedError, match="no comparable pairs"):
        antolini_c([2, 5, 9], event, Exponential([3, 2, 1]))


def test_values_that_differ_only_in_their_last_bits_keep_their_order():
    steps = np.random.default_rng(0).permutation(500)
    assert harrell_c(1 + steps * 2.0**-52, np.ones(500), -1 - steps * 2.0**-52) == 1


def test_antolini_is_harrell_under_proportional_hazards_over_many_chunks():
    _, time, event, rate = cohort(np.random.default_rng(1), 1200)
    time = time.round(1) + 0.1
    assert antolini_c(time, event, Exponential(rate)) == harrell_c(time, event, rate)


@pytest.mark.parametrize("interpolation", ["linear", "step"])
@pytest.mark.compiled
def test_pairs_settled_by_bounds_agree_with_counting_them_all(interpolation):
    rng = np.random.default_rng(2)
    _, time, event, _ = cohort(rng, 3000)
    table = np.linspace(0.2, 3, 8), -np.sort(-rng.random((3000, 8)).round(1)), interpolation
    for times in (time, time.round(1)):
        assert antolini_c(times, event, Subclassed(*table)) == antolini_c(times, event, SurvivalCurves(*table))


def test_antolini_compares_crossing_curves_at_the_event():
    curves = SurvivalCurves([1, 2], [[0.5, 0.4], [0.9, 0.1]])
    assert antolini_c([1, 3], [1, 0], curves) == 1
    assert antolini_c([2, 3], [1, 0], curves) == 0


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(antolini, "MAX_PAIRS", 2)
    with pytest.raises(InputError, match="3 pairs, past the limit"):
        antolini_c([1, 2, 3], [1, 1, 1], Exponential([3, 2, 1]))


@pytest.mark.parametrize(
    ("risk", "message"),
    [([1, np.nan], "risk is nan at row 1"), ([1], "Lengths differ"), (pd.Series([1, 2], [1, 0]), "pandas indexes")],
)
def test_bad_risks_are_refused(risk, message):
    with pytest.raises(InputError, match=message):
        harrell_c(pd.Series([1, 2]), [1, 1], risk)


def crossing(rows):
    X, time, event, rate = cohort(np.random.default_rng(1), rows)
    return time, event, WeibullCurves(-np.log(rate), np.exp(0.1 * X[:, 0]))


@pytest.mark.compiled
@pytest.mark.parametrize("interpolation", ["linear", "step"])
@pytest.mark.parametrize("decimals", [2, 15])
def test_many_events_between_two_grid_times(interpolation, decimals):
    time, event, curves = crossing(3000)
    table = [0.3, 1.0, 1.5], curves.survival_at([0.3, 1.0, 1.5]).round(decimals), interpolation
    expected = antolini_c(time, event, Subclassed(*table))
    assert antolini_c(time, event, SurvivalCurves(*table)) == expected


@pytest.mark.compiled
def test_a_table_stands_in_for_smooth_curves_and_not_for_rough_ones(monkeypatch):
    monkeypatch.setattr(antolini, "_ALWAYS_EXACT", 0)
    time, event, smooth = crossing(2000)
    falls = np.random.default_rng(2).exponential(1e-3, (2000, 1500))
    rough = Subclassed(np.linspace(0, 2, 1500), np.exp(-falls.cumsum(axis=1)), "step")
    for curves, tabulated in ((smooth, True), (rough, False)):
        used = antolini.EventsInOrder.of(Outcomes(time, event), curves, exact=False).curves
        assert (used is not curves) == tabulated
        exact = antolini_c(time, event, curves, exact=True)
        assert antolini_c(time, event, curves) == pytest.approx(exact, abs=2e-5 * tabulated)
