import numpy as np
import pytest
from scipy.optimize import approx_fprime

from cpsval import SurvivalCurves
from cpsval.kernels import score_likelihood, score_map, selection
from cpsval.methods.self_consistent.links import HAZARDS, NORMAL, ODDS, Link, own_link
from cpsval.methods.self_consistent.score_map import LEAST_SCORE, TOP_SCORE
from tests.naive import self_consistent as naive

EACH_LINK = pytest.mark.parametrize("link", [HAZARDS, ODDS, Link(0.15, 0.15), Link(3.0, 0.4), NORMAL], ids=str)
KNOTS = np.array([-2.0, -1.0, 0.0, 1.0])


@EACH_LINK
def test_a_links_table_agrees_with_its_functions(link):
    log_hazards = np.linspace(np.log(LEAST_SCORE), np.log(TOP_SCORE), 200)
    eta = score_likelihood.linked(link.table, log_hazards)
    np.testing.assert_allclose(eta, link.of_hazard(np.exp(log_hazards)), atol=1e-3)
    np.testing.assert_allclose(np.log(link.hazard(link.of_hazard(np.exp(log_hazards)))), log_hazards, atol=1e-9)
    assert np.isfinite(link.table).all()
    np.testing.assert_allclose(np.exp(-link.hazard(eta)), naive.link_survival(link, eta), atol=1e-3)


@pytest.mark.parametrize("link", [HAZARDS, ODDS, NORMAL], ids=str)
def test_a_models_own_link_is_that_of_its_law(link):
    grid = np.geomspace(1e-4, 1e3, 400)
    stretches = np.array([0.3, 1.0, 2.0])
    curves = SurvivalCurves(grid, naive.link_survival(link, 1.5 * np.log(grid / stretches[:, None])))
    assert own_link(curves, -stretches) == link


@EACH_LINK
def test_the_likelihood_and_its_gradient_equal_their_slow_version(link):
    rng = np.random.default_rng(0)
    z, terms, weights = rng.uniform(-2.3, 1.5, 24), rng.normal(size=(2, 24)), np.append(np.ones(20), [-1, -1, 0.3, 2])
    before = np.append(z[8:13] - 0.4, -np.inf)
    parameters = np.array([-2.2, -0.7, 0.1, 0.8, 0.2, -0.1, 0.05, 0.1])
    places = score_likelihood.locate(KNOTS, z), score_likelihood.locate(KNOTS, before)
    value, gradient = score_likelihood.expand(parameters, link.table, terms, weights, *places, 8)[:2]
    slow = link, KNOTS, terms, weights, z, before, 8
    assert value == pytest.approx(naive.log_likelihood(parameters, *slow), abs=0.01)
    np.testing.assert_allclose(gradient, approx_fprime(parameters, naive.log_likelihood, 1e-4, *slow), atol=0.1)


def test_the_small_solver_and_the_basis_agree_with_numpy():
    rng = np.random.default_rng(1)
    root, pull, variances = rng.normal(size=(9, 6)), rng.normal(size=6), np.array([1, 0, 2, 0.1, 0, 3])
    mean, evidence = score_map._solve(root.T @ root, variances, pull)
    curvature = np.eye(6) + variances[:, None] * (root.T @ root)
    np.testing.assert_allclose(mean, np.linalg.solve(curvature, variances * pull), atol=1e-12)
    assert evidence == pytest.approx((mean @ pull - np.linalg.slogdet(curvature)[1]) / 2)
    basis, inverse = score_map._basis(np.array([-3.0, -1, 0.5, 1, 4]), 7)
    np.testing.assert_allclose(inverse @ basis.T, np.eye(7), atol=1e-12)


def test_forward_selection_equals_its_slow_version():
    rng = np.random.default_rng(2)
    raw = rng.normal(size=(5, 300)) + rng.normal(size=300)
    features, variance = selection.standardised(raw, selection.moments(raw)), rng.uniform(0.5, 1.5, 300)
    np.testing.assert_allclose(features.T, (raw.T - raw.mean(axis=1)) / raw.std(axis=1), atol=1e-12)
    residual = 0.8 * features[1] - 0.6 * features[3] + np.abs(features[0]) + rng.normal(size=300)
    weights = selection.select_terms(features, residual, variance, True)
    expected = naive.selected_terms(np.vstack([features, np.abs(features)]), residual, variance, 2 * np.log(10) + 4)
    assert set(expected) == set(np.flatnonzero(weights)) == {1, 3, 5}
    np.testing.assert_allclose(weights[list(expected)], list(expected.values()))
