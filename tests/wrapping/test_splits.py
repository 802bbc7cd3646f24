import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge

from cpsval import ConformalSurvival, InputError
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping import cross_fitting
from cpsval.wrapping.splits import repeated_subjects

RNG = np.random.default_rng(0)
X, TIME = RNG.normal(size=(120, 2)), RNG.exponential(size=120)
EVENT = np.ones(120, bool)


class Spy:
    """Keeps the first column of the rows that each copy is fitted on, and of those that it then predicts."""

    copies = []  # noqa: RUF012

    def __init__(self, fails_without=()):
        self.fails_without = fails_without

    def fit(self, X, time, event):
        if not np.isin(self.fails_without, X[:, 0]).all():
            raise ValueError("A column is constant.")
        self.seen, self.asked = set(X[:, 0]), set()
        Spy.copies.append(self)
        return self

    def predict_curves(self, X):
        self.asked |= set(X[:, 0])
        times = np.geomspace(0.001, 10, 20)
        return times, np.tile(np.exp(-times), (len(X), 1))


@pytest.mark.parametrize(("size", "calibrating"), [(3, 40), (24, 120)], ids=["subjects", "hospitals"])
def test_no_copy_predicts_a_group_that_it_saw(size, calibrating):
    Spy.copies.clear()
    group = np.arange(120) // size
    model = ConformalSurvival(Spy(), "csd_ipot").fit(np.column_stack([group, X]), TIME, EVENT, groups=group.astype(str))
    whole, *others = Spy.copies
    assert whole.seen == set(group) == set().union(*(copy.asked for copy in others))
    assert [copy.seen & copy.asked for copy in others] == [set()] * 5
    assert len(model.calibration_rows_) == calibrating


def test_a_split_keeps_groups_whole_and_counts_each_once():
    Spy.copies.clear()
    group = np.arange(120) % 40
    model = ConformalSurvival(Spy(), "mondrian_cps").fit(np.column_stack([group, X]), TIME, EVENT, groups=group)
    assert sorted(group[model.calibration_rows_]) == sorted(set(group) - Spy.copies[0].seen)
    assert len(model.calibration_rows_) == 12


def test_a_large_cohort_fits_only_the_folds_that_it_needs(monkeypatch):
    Spy.copies.clear()
    monkeypatch.setattr(cross_fitting, "ENOUGH_ROWS", 30)
    assert len(ConformalSurvival(Spy(), "csd_ipot").fit(X, TIME, EVENT).calibration_rows_) == 30
    assert len(Spy.copies) == 3


def test_a_fold_that_cannot_be_fitted_is_left_out_unless_most_fail():
    with pytest.warns(UserWarning, match="failed on 1 of the folds.*constant.*other 96 rows"):
        assert 0 not in ConformalSurvival(Spy(X[:1, 0]), "csd_ipot").fit(X, TIME, EVENT).calibration_rows_
    with pytest.raises(InputError, match=r"failed on 5 of the folds.*Merge rare categories"):
        ConformalSurvival(Spy(X[:, 0]), "csd_ipot").fit(X, TIME, EVENT)


@pytest.mark.parametrize(
    ("groups", "message"),
    [([1, 2], "Lengths differ"), ([None] + [1] * 119, "label of its subject"), ([1] * 120, "only one subject")],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        ConformalSurvival(Ridge()).fit(X, TIME, EVENT, groups=groups)


def test_repeated_rows_are_found_without_groups_also_when_censored_on_one_day():
    subject = np.repeat(np.arange(120), 4)
    rows = np.column_stack([X, X[::-1]])[subject] + 0.01 * np.random.default_rng(1).normal(size=(480, 4))
    found = repeated_subjects(rows, Outcomes(TIME, EVENT).cut_at(1.0)[subject])
    assert np.array_equal(pd.factorize(found)[0], subject)


def test_batches_that_are_censored_together_keep_their_share_of_the_calibration_rows():
    rows = np.append(np.arange(60), np.repeat(np.arange(60, 120), 9))
    model = ConformalSurvival(Spy(), "csd_ipot").fit(X[rows], TIME[rows], rows < 60)
    assert len(model.calibration_rows_) < 150
    assert np.mean(rows[model.calibration_rows_] < 60) == pytest.approx(0.1, abs=0.06)


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("discrete", [False, True])
def test_ties_between_different_subjects_are_not_taken_for_repeats(columns, discrete):
    rng = np.random.default_rng(2)
    rows = rng.normal(size=(2000, columns))
    rows = np.sign(rows) if discrete else rows
    for unit in (1, 300):
        time = np.ceil(unit * np.exp(rows[:, 0]) * rng.weibull(3, 2000))
        assert repeated_subjects(rows, Outcomes(time, time > 0).cut_at(2.0 * unit)).max() == 1999


@pytest.mark.compiled
@pytest.mark.parametrize("told", [False, True])
def test_five_near_equal_rows_of_each_patient_do_not_fool_a_flexible_model(told):
    rng, patient, covered = np.random.default_rng(3), np.repeat(np.arange(300), 5), []
    for _ in range(8):
        people = rng.normal(size=(1300, 3))
        time = np.exp(people[:, 0]) * rng.exponential(8, 1300)
        rows = people[patient] + 0.01 * rng.normal(size=(1500, 3))
        outcomes = np.minimum(time, 20)[patient], time[patient] <= 20
        model = ConformalSurvival(ExtraTreesRegressor(5)).fit(rows, *outcomes, groups=patient if told else None)
        covered.append(np.mean(time[300:] >= model.lower_bound(people[300:])))
    assert np.mean(covered) >= 0.88
