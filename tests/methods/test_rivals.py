from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpsval import InputError
from cpsval.core.protocols import Sample, Setting
from cpsval.kernels.rivals import weighted_quantiles
from cpsval.methods.baselines import Uncalibrated
from cpsval.methods.rivals.candes import Candes
from cpsval.methods.rivals.cqr import NaiveCQR
from cpsval.methods.rivals.gui import Gui
from cpsval.methods.rivals.ipcw import AIPCW, IPCW
from cpsval.methods.rivals.level_search import LevelSearch
from cpsval.methods.rivals.sesia_svetnik import SesiaSvetnik
from cpsval.methods.rivals.shared import censoring_weights, lowered
from cpsval.scenarios import ScenarioSpec, build_scenario
from tests.naive import rivals as naive

RIVALS = [NaiveCQR, Candes, Gui, SesiaSvetnik, lambda: SesiaSvetnik("candes"), IPCW, AIPCW]
SMOOTH = {"censoring": "covariate", "rate": 0.3, "model": "omits"}
TIED = {"law": "discrete", "censoring": "permutation", "model": "optimistic"}


class Trial:
    def __init__(self, replicates=2, rows=40, **keys):
        self.rng = np.random.default_rng(3)
        self.scenario = scenario = build_scenario(ScenarioSpec(**{"n_train": 100, **keys}), self.rng)
        draw = scenario.draw(replicates, rows, self.rng)
        self.calibration = Sample(draw.X, draw.time, draw.event, draw.censoring_time)
        self.X, self.true_time = scenario.draw_subjects(replicates, 4 if rows < 100 else 100, self.rng)
        self.model, self.censoring = scenario.model.curves, scenario.censoring_model

    def fit(self, method):
        scenario = self.scenario
        method.prepare(Setting(scenario.train, scenario.model, self.censoring, scenario.true_censoring, self.rng))
        return method.fit(scenario.train, self.calibration, rng=self.rng)

    def rows(self, replicate):
        return [
            Sample(*row)
            for row in zip(*(array[replicate] for array in [*vars(self.calibration).values()][:4]), strict=True)
        ]

    def each(self, bound):
        return [[bound(self.rows(replicate), x) for x in subjects] for replicate, subjects in enumerate(self.X)]

    def coverage(self, method):
        bounds = self.fit(method).lower_bound(self.X, 0.9)
        return self.scenario.truth(self.X).evaluate(np.nextafter(bounds, -1).reshape(-1, 1)).mean()


@given(
    rows=st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 4)), min_size=1, max_size=25),
    test_weight=st.integers(1, 4),
    confidence=st.sampled_from([0.1, 0.28, 0.5, 0.9]),
)
def test_weighted_quantiles_match_exact_arithmetic(rows, test_weight, confidence):
    scores, weights = np.array(sorted(rows), float).T.copy()
    ours = weighted_quantiles(scores[None], weights.cumsum()[None], np.full((1, 1), float(test_weight)), confidence)
    assert ours[0, 0] == naive.weighted_quantile(scores, weights, test_weight, confidence)


@pytest.mark.parametrize("keys", [SMOOTH, TIED])
@pytest.mark.parametrize("confidence", [0.6, 0.9, 0.99])
def test_the_two_conformal_rivals_match_their_slow_version(keys, confidence):
    trial = Trial(**keys)
    np.testing.assert_allclose(
        trial.fit(NaiveCQR()).lower_bound(trial.X, confidence),
        trial.each(lambda rows, x: naive.naive_cqr(trial.model, rows, x, confidence)),
        atol=1e-12,
    )
    np.testing.assert_allclose(
        trial.fit(Candes(1.0)).lower_bound(trial.X, confidence),
        trial.each(lambda rows, x: naive.candes(trial.model, trial.censoring, rows, x, confidence, 1.0)),
        atol=1e-12,
    )


def test_gui_stops_where_its_twins_error_crosses():
    trial = Trial(**SMOOTH, rows=60)
    bounds = trial.fit(Gui()).lower_bound(trial.X, 0.8)
    for replicate, subjects in enumerate(trial.X):
        rows, level = trial.rows(replicate), (1 - trial.model(subjects).survival_at_each(bounds[replicate])).max()
        errors = [naive.gui_error(trial.model, trial.censoring, rows, at) for at in (level, level + 0.002)]
        assert errors[0] <= 0.2 < errors[1]
        candidates = [naive.gui_candidate(trial.model, trial.censoring, x, level, 60) for x in subjects]
        np.testing.assert_allclose(bounds[replicate], candidates)


@pytest.mark.parametrize(("shift", "falls_back"), [(0.0, False), (3.0, True)])
def test_sesia_and_svetniks_search_takes_a_grid_level_or_else_a_multiple_of_the_models_bound(shift, falls_back):
    trial = Trial(**SMOOTH | {"model": {"name": "optimistic", "shift": shift}}, replicates=1, rows=60)
    bounds = trial.fit(Gui(search="grid")).lower_bound(trial.X, 0.8)[0]
    rows, levels = trial.rows(0), np.linspace(0.01, 0.99, 200)
    assert (naive.gui_error(trial.model, trial.censoring, rows, 0.01) > 0.2) == falls_back
    if falls_back:
        own = trial.model(trial.calibration.X[0]).quantile(0.2)[:, 0]
        multiple = naive.last_level_before_failing(
            np.linspace(0, 1, 200), lambda share: naive.weighted_error(trial.censoring, rows, share * own) <= 0.2
        )
        expected = multiple * trial.model(trial.X[0]).quantile(0.2)[:, 0]
    else:
        level = naive.last_level_before_failing(
            levels, lambda level: naive.gui_error(trial.model, trial.censoring, rows, level) <= 0.2
        )
        expected = [naive.gui_candidate(trial.model, trial.censoring, x, level, 60) for x in trial.X[0]]
    assert bounds.min() > 0
    np.testing.assert_allclose(bounds, expected)


@pytest.mark.parametrize("keys", [SMOOTH, TIED])
def test_ipcw_matches_its_twin_on_a_grid(keys):
    trial, grid = Trial(**keys), [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4]

    def bound(rows, x):
        level = naive.last_level_before_failing(
            grid, lambda level: naive.ipcw_balance(trial.model, trial.censoring, rows, level, 0.8) >= 0
        )
        return naive.quantile(trial.model(x), level)

    np.testing.assert_allclose(trial.fit(IPCW(grid)).lower_bound(trial.X, 0.8), trial.each(bound))


@pytest.mark.parametrize("keys", [SMOOTH, {**SMOOTH, "law": "discrete"}])
@pytest.mark.parametrize("level", [0.03, 0.2, 0.5])
def test_aipcw_matches_the_integral_over_time(keys, level):
    trial = Trial(**keys, replicates=1)
    X, time, event, *_ = vars(trial.calibration).values()
    weights = censoring_weights(trial.censoring(X), time) * event
    error = AIPCW().error(trial.model(X), trial.censoring(X), time, weights)(1 - level)[0]
    arguments = trial.model, trial.censoring, trial.rows(0), level, 0.9
    assert 0.1 - error == pytest.approx(naive.ipcw_balance(*arguments) + naive.augmentation(*arguments), abs=2e-3)


def test_the_search_stops_at_the_first_crossing():
    def error(survival):
        level = 1 - np.broadcast_to(survival, 3)
        return np.array([level[0] if level[0] < 0.3 else 0, 1, 0])

    first, never, always = LevelSearch(error, 3).survival_at(0.9)
    assert 0.9 <= first < 0.901
    assert (never, round(always, 2)) == (1, 0.01)
    assert LevelSearch(error, 3, np.array([0.95, 0.9, 0.8, 0.5])).survival_at(0.9).tolist() == [0.9, 0.95, 0.5]


def test_rounding_never_lifts_a_bound_past_a_tied_time():
    quantile, time = np.random.default_rng(0).lognormal(0, 3, (2, 10_000))
    assert (quantile - (quantile - time) > time).any()
    assert (lowered(quantile, quantile - time) <= time).all()


@pytest.mark.parametrize("rival", RIVALS)
def test_every_rival_mends_a_very_optimistic_model(rival):
    trial = Trial(30, 500, censoring="covariate", rate=0.2, model={"name": "optimistic", "shift": 2})
    assert trial.coverage(Uncalibrated()) < 0.3
    # Ignoring censoring, or stopping every bound at one cutoff, is conservative by design.
    assert 0.885 < trial.coverage(rival()) < (0.96 if rival in (NaiveCQR, Candes) else 0.925)


def test_only_the_doubly_robust_survive_a_wrong_censoring_model():
    trial = Trial(30, 500, censoring="covariate", censoring_model="pessimistic")
    assert trial.coverage(IPCW()) < 0.85
    assert min(trial.coverage(method) for method in (AIPCW(), SesiaSvetnik(), IPCW(true_censoring=True))) > 0.88


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("keys", [{}, {"censoring": "administrative", "model": "forest", "rate": 0.9}])
def test_bounds_are_finite_on_tiny_or_eventless_sets(rival, keys):
    trial = Trial(rows=1, **keys)
    bounds = trial.fit(rival()).lower_bound(trial.X, np.array([0.5, 0.9]))
    assert bounds.shape == (2, 4, 2)
    assert ((bounds >= 0) & (bounds < np.inf)).all()


def test_imputed_censoring_times_have_the_true_law():
    trial, method = Trial(1, 4000, **TIED), SesiaSvetnik()
    trial.fit(method)
    sample = trial.calibration
    imputed = method.impute(replace(sample, censoring_time=None), trial.rng).censoring_time
    np.testing.assert_array_equal(imputed[~sample.event], sample.time[~sample.event])
    assert (imputed == sample.time).mean() == pytest.approx((sample.censoring_time == sample.time).mean(), abs=0.02)
    assert (imputed > 2).mean() == pytest.approx((sample.censoring_time > 2).mean(), abs=0.02)


def test_effective_sample_size_falls_with_censoring():
    assert Trial().fit(IPCW()).effective_sample_size.tolist() == [40, 40]
    trial = Trial(**SMOOTH)
    assert (trial.fit(IPCW()).effective_sample_size < trial.calibration.event.sum(axis=1)).all()


def test_needs_are_declared():
    assert (Candes().needs, SesiaSvetnik().needs) == (("censoring_times",), ())
    assert Candes(true_censoring=True).needs == ("censoring_times", "true_censoring")
    assert Candes(true_censoring=True).claims == {"lower_bound_coverage": [("ignorable_censoring",)]}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Candes(float("nan")), "cutoff"),
        (lambda: Candes("3"), "cutoff"),
        (lambda: Gui("yes"), "true_censoring"),
        (lambda: SesiaSvetnik("guy"), "Did you mean 'gui'"),
        (lambda: SesiaSvetnik(cutoff=3), "only base"),
        (lambda: IPCW([0.0, 0.1]), "strictly between"),
        (lambda: IPCW([]), "1 to 1,000"),
    ],
)
def test_bad_options_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.compiled
def test_a_true_model_does_not_save_gui_from_wrong_weights():
    trial = Trial(30, 1000, censoring="staggered", censoring_model="pessimistic")
    assert trial.coverage(Gui()) < 0.88 < trial.coverage(Gui(true_censoring=True))
