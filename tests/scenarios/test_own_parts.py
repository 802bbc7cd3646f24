import pickle

import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from cpsval import InputError, SurvivalCurves
from cpsval.scenarios import LAWS, ScenarioSpec
from tests.scenarios.test_laws import largest_gap


class Gamma:
    """Gamma times."""

    def __init__(self, shape=2.0):
        self.shape = shape

    def sample(self, n, rng):
        X = np.sort(rng.random((n, 2)), axis=0)
        return X, rng.gamma(self.shape, 1 + X[:, 0])


class KnownGamma(Gamma):
    def curves(self, X):
        return stats.gamma(self.shape, scale=1 + X[:, 0])


class Dropout:
    facts = ("ignorable_censoring",)

    def sample(self, X, time, rng):
        return rng.exponential(3 + X[:, 1])


class KnownDropout(Dropout):
    def curves(self, X):
        return stats.expon(scale=3 + X[:, 1])


class Exponential:
    facts = ("smooth_model",)

    def fit(self, X, time, event, rng):
        self.mean = time.sum() / event.sum()

    def curves(self, X):
        return stats.expon(scale=self.mean)


def part(base=object, **methods):
    return type("Mine", (base,), methods)


def test_one_method_is_enough(build, rng):
    scenario = build(law=Gamma, censoring=Dropout(), rate=0.3)
    draw = scenario.draw(4, 500, rng)
    assert (scenario.spec.model.name, scenario.spec.censoring_model.name) == ("cox", "cox")
    assert scenario.truth(draw.X) is scenario.true_censoring is None
    assert 1 - draw.event.mean() == pytest.approx(0.3, abs=0.04)
    assert np.ptp(draw.X[..., 0].mean(axis=1)) < 0.1  # though the law sorts its rows
    assert scenario.declared_facts == {"ignorable_censoring"}
    assert {"continuous_times", "separate_censoring"} <= scenario.facts
    assert scenario.description.startswith("Gamma: Gamma times. Dropout. 30%")


@pytest.mark.parametrize("keys", [{}, {"time_unit": 1e3, "ties": 0.2, "noise_covariates": 1, "competing": 0.2}])
def test_curves_give_the_truth_and_the_wrong_models(build, rng, keys):
    scenario = build(law={"name": KnownGamma, "shape": 3}, censoring=KnownDropout, model="optimistic", **keys)
    draw = scenario.draw(1, 3000, rng)
    assert largest_gap(scenario.truth(draw.X), draw.true_time) < 4
    assert largest_gap(scenario.model.curves(draw.X), draw.true_time) > 4
    assert largest_gap(scenario.true_censoring(draw.X), draw.censoring_time) < 4
    assert len(scenario.model.curves(draw.X)[:3]) == 3
    assert "shared_model_error" not in scenario.facts


def test_facts_of_times_and_of_other_rows_are_measured(build):
    law = part(sample=lambda self, n, rng: (rng.random((n, 1)), rng.poisson(3, n)))
    facts = build(law=law, censoring=part(sample=lambda self, X, time, rng: np.full(len(X), np.median(time)))).facts
    assert "tied_times" in facts
    assert not facts & {"continuous_times", "separate_censoring", "ignorable_censoring"}


def test_own_models_are_fitted_to_their_own_outcome(build):
    scenario = build(law=Gamma, censoring=Dropout, model=Exponential, censoring_model=part(Exponential, facts=()))
    train = scenario.train
    for curves, seen in ((scenario.model.curves, train.event), (scenario.censoring_model, ~train.event)):
        assert curves(train.X).quantile(0.5)[0, 0] == pytest.approx(np.log(2) * train.time.sum() / seen.sum())
    assert "smooth_model" in scenario.declared_facts
    fixed = part(curves=lambda self, X: SurvivalCurves([9.0], X[:, :1]))
    assert build(law=Gamma, model=fixed).model.score(np.array([[0.1, 0], [0.9, 0]])).argsort().tolist() == [0, 1]


class Later(LAWS["weibull"]):
    def location(self, X):
        return super().location(X) + 5


def test_a_subclass_is_never_replaced_by_its_parent(build):
    for given in (Later(sigma=0.3), {"name": Later, "sigma": 0.3}):
        spec = ScenarioSpec(law=given)
        for again in (ScenarioSpec(**spec.model_dump()), ScenarioSpec(**dict(spec)), pickle.loads(pickle.dumps(spec))):
            assert (type(again.law), again.law.sigma) == (Later, 0.3)
        assert np.median(build(law=given).train.time) > 50
    resampled = part(LAWS["weibull"], sample=lambda self, n, rng: (rng.random((n, 1)), 100 + rng.random(n)))
    assert build(law=resampled).train.time.min() > 100


def test_an_object_that_cannot_be_stored_says_so():
    law = Gamma()
    law.table = np.ones(3)
    with pytest.raises(ValidationError, match="'Gamma' was a Python object"):
        ScenarioSpec(**ScenarioSpec(law=law).model_dump())
    with pytest.raises(ValidationError, match="Options need its class"):
        ScenarioSpec(law={"name": law, "shape": 1})


def sampling(make):
    return part(sample=lambda self, n, rng: make(rng.random((n, 2)), rng.random(n)))


def censoring(make, **others):
    return part(sample=lambda self, X, time, rng: make(rng.random(len(X))), **others)


def halved(self, X, rng):
    return LAWS["weibull"].draw_times(self, X, rng) / 2


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"law": part()}, "has no method sample"),
        ({"law": sampling(lambda X, time: time)}, "Return the pair"),
        ({"law": sampling(lambda X, time: (X.T, time))}, "X of shape"),
        ({"law": sampling(lambda X, time: (X, time[:, None]))}, "times of shape"),
        ({"law": sampling(lambda X, time: (X, np.log(time)))}, "not logarithms"),
        ({"law": sampling(lambda X, time: (X * np.nan, time))}, "NaN among its covariates"),
        ({"law": sampling(lambda X, time: (X + np.inf, time))}, "∞ among"),
        ({"law": sampling(lambda X, time: (X, time * 0))}, "no time that is finite"),
        ({"law": sampling(lambda X, time: ("X", time))}, "not numbers"),
        ({"law": sampling(lambda X, time: 1 / 0)}, r"ZeroDivisionError.*test_own_parts\.py, line"),
        ({"law": sampling(lambda X, time: (X, np.random.default_rng().random(len(X))))}, "same seed"),
        ({"law": part(Gamma, curves=lambda self, X: stats.gamma(2, scale=1.5))}, "do not follow its curves"),
        ({"law": part(Gamma, curves=lambda self, X: X)}, "frozen SciPy distribution"),
        ({"law": part(LAWS["weibull"], draw_times=halved)}, "do not follow its curves"),
        ({"law": part(LAWS["weibull"], draw_times=lambda self, X, rng: X[..., 0] * 0 + 1)}, "times tie"),
        ({"law": {"name": part(Gamma), "shap": 1}}, "cannot be loaded.*shap"),
        ({"censoring": censoring(lambda end: end[1:])}, "censoring times of shape"),
        ({"censoring": censoring(lambda end: end, facts=["ignorable"])}, "Did you mean 'ignorable_censoring'"),
        ({"censoring": censoring(lambda end: end, facts="ignorable_censoring")}, "Give a list"),
        ({"censoring": censoring(lambda end: end, curves=lambda self, X: stats.expon())}, "do not follow"),
        ({"censoring": censoring(lambda end: end), "censoring_model": "true"}, "a method curves"),
        ({"censoring": censoring(lambda end: end + np.inf), "cured": 0.1}, "never has the event"),
        ({"model": part(curves=lambda self, X: SurvivalCurves([1.0], [[0.5]]))}, "1 curves for"),
        ({"model": part(Exponential, score=lambda self, X: X)}, "scores of shape"),
        ({"model": part(Exponential, fit=lambda self, X: None)}, "failed in fit"),
        ({"censoring_model": part(curves=lambda self, X: stats.expon(scale=-1))}, "NaN"),
    ],
)
def test_a_bad_part_is_named(build, keys, message):
    with pytest.raises((InputError, ValidationError), match=message) as caught:
        build(**keys)
    assert "'Mine'" in str(caught.value)
