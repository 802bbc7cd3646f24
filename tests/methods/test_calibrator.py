import numpy as np
import pytest
from lifelines import CoxPHFitter
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

import cpsval
from cpsval import ConformalSurvival, InputError, audit_cohort, kaplan_meier
from cpsval.audit.results import TITLES
from cpsval.core.curves.parametric import WeibullCurves
from cpsval.core.outcomes import Outcomes
from cpsval.methods import calibrator, registry
from cpsval.study import load_study, run_study
from simulations.audit_rates.cohorts import simulate

RNG = np.random.default_rng(0)
PREDICTIONS = calibrator.Predictions.of_curves(WeibullCurves(RNG.normal(size=60), 1.0))
OUTCOMES = Outcomes(RNG.exponential(size=60), RNG.random(60) < 0.7)


@pytest.mark.parametrize("name", registry.CALIBRATORS)
def test_calibrators_follow_scikit_learn(name):
    fitted = registry.calibrator_class(name)().calibrate(PREDICTIONS, OUTCOMES)
    check_is_fitted(fitted)
    copy = clone(fitted)
    assert copy.get_params() == fitted.get_params()
    assert repr(eval(repr(copy), {type(copy).__name__: type(copy)})) == repr(fitted)
    with pytest.raises(NotFittedError, match="not fitted") as caught:
        copy.recalibrate(PREDICTIONS)
    assert isinstance(caught.value, InputError)
    with pytest.raises(InputError, match="Unknown parameter 'nothing'"):
        copy.set_params(nothing=1)


def test_set_params_checks_and_takes_effect():
    method = registry.calibrator_class("csd_ipot")().set_params(n_levels=3)
    assert method.calibrate(PREDICTIONS, OUTCOMES).knots_.shape == (1, 5)
    with pytest.raises(InputError, match="n_levels"):
        method.set_params(n_levels=0)


class Pooled(calibrator.CurveCalibrator):
    """One curve for everyone."""

    def _learn(self, predictions, outcomes, train):
        self.curve_ = kaplan_meier(outcomes.time, outcomes.event)

    def transform(self, curves):
        return self.curve_.curves(len(curves))


@pytest.mark.compiled
def test_one_registration_reaches_the_wrapper_the_audit_and_studies(monkeypatch):
    monkeypatch.setattr(calibrator, "Pooled", Pooled, raising=False)
    monkeypatch.setitem(
        registry.CALIBRATORS, "pooled", registry.Method("pooled", "Pooled", "methods.calibrator:Pooled")
    )
    monkeypatch.setitem(TITLES, "pooled", "Pooled")  # made from the registry at import
    frame = simulate(300)[0]
    X = frame[["age", "marker"]]
    wrapped = ConformalSurvival(CoxPHFitter(), "pooled").fit(X, frame["time"], frame["event"])
    assert np.ptp(wrapped.predict_curves(X).survival_at([frame["time"].median()])) == 0
    assert audit_cohort(frame, method="pooled").curves.iloc[:, 5].nunique() <= 50
    study = {"methods": ["pooled"], "claims": ["monotone_curves"], "max_replicates": 8, "scenarios": [{"name": "one"}]}
    assert [check.verdict for check in run_study(load_study(study)).checks] == ["holds"]


@pytest.mark.parametrize("kind", [cpsval.SelfConsistentIPOT, cpsval.CSDiPOT, cpsval.CSD, cpsval.KSP])
def test_no_bound_passes_the_follow_up_of_the_calibration_rows(kind):
    rng = np.random.default_rng(0)
    time = np.minimum(rng.exponential(25, 1000), 2.0)  # worn out at two, and watched for about one
    end = rng.uniform(0.8, 1.1, 1000)
    grid = np.geomspace(0.01, 300, 60)
    curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-grid / 25), (1000, 1)))
    fitted = kind().fit(curves, np.minimum(time, end), time <= end)
    calibrated = fitted.transform(curves[:2])
    assert calibrated.quantile(0.15).min() > 2
    assert 1.05 < calibrated.lower_bound(0.85)[0] == calibrated[1:].lower_bound(0.85)[0] == fitted.followed_until_ < 1.1
    assert np.isinf(calibrated.upper_bound(0.5)).all()


@pytest.mark.parametrize("kind", [cpsval.CSDiPOT, cpsval.CSD])
@pytest.mark.parametrize("power", [0.4, 2.5])
def test_uncensored_bounds_are_the_conformal_order_statistics_at_any_confidence(kind, power):
    time = np.sort(np.random.default_rng(0).uniform(0.1, 2, 999))
    grid = np.geomspace(1e-4, 20, 100)
    curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-(grid**power)), (999, 1)))
    calibrated = kind().fit(curves, time, np.ones(999)).transform(curves[:1])
    lower = [calibrated.lower_bound(confidence)[0] for confidence in (0.5, 0.913, 0.99, 0.9995)]
    upper = [calibrated.upper_bound(confidence)[0] for confidence in (0.5, 0.913, 0.98, 0.9995)]
    np.testing.assert_allclose(lower, [time[499], time[86], time[9], 0])
    np.testing.assert_allclose(upper, [time[499], time[912], time[979], np.inf])
