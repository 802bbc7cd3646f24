import numpy as np
import pytest
from lifelines import AalenJohansenFitter, KaplanMeierFitter
from numpy.testing import assert_allclose

import cpsval


def cohort(rows, *, ties):
    rng = np.random.default_rng(rows)
    entry = rng.uniform(-2, 6, rows).clip(0)
    time = entry + rng.exponential(4, rows)
    return (
        (np.floor(entry), np.ceil(time), rng.integers(3, size=rows))
        if ties
        else (entry, time, rng.integers(3, size=rows))
    )


@pytest.mark.parametrize("ties", [False, True])
def test_kaplan_meier_with_entry(ties):
    entry, time, status = cohort(3000, ties=ties)
    theirs = KaplanMeierFitter().fit(time, status > 0, entry=entry).survival_function_at_times(time)
    assert_allclose(cpsval.kaplan_meier(time, status > 0, entry).survival_at(time), theirs, rtol=0, atol=1e-12)


@pytest.mark.parametrize("late", [False, True])
def test_aalen_johansen(late):
    entry, time, status = cohort(500, ties=False)  # lifelines moves tied times at random
    entry = entry if late else None
    theirs = AalenJohansenFitter(calculate_variance=False).fit(time, status, 1, entry=entry).cumulative_density_
    ours = cpsval.aalen_johansen(time, status == 1, status == 2, entry)
    assert_allclose(ours.incidence_at(theirs.index), theirs.iloc[:, 0], rtol=0, atol=1e-12)


def test_aalen_johansen_with_long_ties():
    entry, time, status = cohort(3000, ties=True)
    table = KaplanMeierFitter().fit(time, status == 1, entry=entry).event_table.iloc[1:]
    free = KaplanMeierFitter().fit(time, status > 0, entry=entry).survival_function_.iloc[:-1, 0].to_numpy()
    theirs = np.cumsum(free * table["observed"] / (table["at_risk"] - table["entrance"]))
    ours = cpsval.aalen_johansen(time, status == 1, status == 2, entry)
    assert_allclose(ours.incidence_at(table.index), theirs, rtol=0, atol=1e-12)


def test_a_restarted_mondrian_curve_is_that_of_the_survivors_and_one_more_row():
    entry, time, status = cohort(300, ties=True)
    alive = time > 3
    rows = np.append(time[alive], 999), np.append(status[alive] > 0, False)
    theirs = KaplanMeierFitter().fit(*rows, entry=np.append(entry[alive].clip(3), 3)).predict(time[alive])
    ours = cpsval.MondrianCPS(1).fit(np.zeros(300), time, status > 0, entry).predict(0, survived=3)
    assert_allclose(ours.survival_at(time[alive])[0], theirs, rtol=0, atol=1e-12)
