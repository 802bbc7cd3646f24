"""The estimators with late entry and competing events, beside statsmodels."""

import numpy as np
import pytest

import cpsval
from tests.benchmarks.data import Cohort

sizes = pytest.mark.parametrize("rows", [10_000, 100_000, 1_000_000])
with_and_without_ties = pytest.mark.parametrize("ties", [False, True], ids=["distinct", "ties"])


def entry_of(data):
    """A third are seen from the start. No entry ties with an exit, where statsmodels counts the newcomer at risk."""
    entry = data.time * np.random.default_rng(1).uniform(-0.5, 1, data.rows).clip(0)
    return np.maximum(np.floor(entry * 32) - 0.5, 0) / 32 if data.ties else entry


@with_and_without_ties
@sizes
def test_kaplan_meier_with_entry(race, rows, ties):
    peer, data = pytest.importorskip("statsmodels.duration.survfunc"), Cohort(rows, ties)
    entry = entry_of(data)

    def ours():
        curve = cpsval.kaplan_meier(data.time, data.event, entry)
        return curve.times, curve.survival

    def theirs():
        curve = peer.SurvfuncRight(data.time, data.event, entry)
        return curve.surv_times, curve.surv_prob

    race("Kaplan–Meier with late entry", data.size, ours, "statsmodels", theirs, 3)


@with_and_without_ties
@sizes
def test_aalen_johansen(race, rows, ties):
    peer, data = pytest.importorskip("statsmodels.duration.survfunc"), Cohort(rows, ties)
    status = data.event * np.where(data.X[:, 1] > 0.5, 2, 1)

    def ours():
        return cpsval.aalen_johansen(data.time, status == 1, status == 2).incidence[-1]

    def theirs():
        return peer.CumIncidenceRight(data.time, status).cinc[0][-1]

    note = "The peer also gives the other cause, and standard errors."
    race("Aalen–Johansen", data.size, ours, "statsmodels", theirs, 3, note=note)


def test_mondrian_given_survival(time_alone):
    data, new = Cohort(100_000), Cohort(100_000, seed=1)
    entry, competing = entry_of(data), ~data.event & (data.X[:, 1] > 0.5)

    def bounds():
        cps = cpsval.MondrianCPS().fit(data.risk, data.time, data.event, entry, competing)
        return cps.lower_bound(new.risk, survived=new.time)

    time_alone("Mondrian CPS with entry and competing events: fit, and bounds given survival", data.size, bounds)
