"""Kaplan–Meier's and Aalen–Johansen's intervals, and sampling weights, against lifelines and R."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from lifelines import AalenJohansenFitter, KaplanMeierFitter
from numpy.testing import assert_allclose

import cpsval

R_SCRIPT = """
suppressMessages({library(survival); library(survey)})
d <- read.csv(file("stdin"))
for (form in c(Surv(time, event) ~ 1, Surv(entry, time, event) ~ 1)) {
  fit <- summary(survfit(form, d, weights = w, id = X, robust = TRUE, conf.type = "log-log"), times = 1:4)
  cat(format(c(fit$surv, fit$lower, fit$upper), digits = 12), "")
}
design <- svykm(Surv(time, event) ~ 1, svydesign(~1, weights = ~w, data = d), se = TRUE)
cat(format(design$varlog[findInterval(1:4, design$time)], digits = 12))
"""


def cohort(*, ties, n=200):
    rng = np.random.default_rng(0)
    time = rng.exponential(4, n)
    time = np.ceil(4 * time) / 4 if ties else time
    return time * rng.random(n) * (rng.random(n) < 0.5), time, rng.integers(0, 3, n)


@pytest.mark.parametrize("late", [False, True])
def test_kaplan_meiers_interval_is_lifelines(late):
    entry, time, status = cohort(ties=True)
    entry = entry if late else None
    theirs = KaplanMeierFitter(alpha=0.1).fit(time, status > 0, entry=entry).confidence_interval_
    ours = cpsval.kaplan_meier(time, status > 0, entry).confidence_interval(theirs.index, 0.9)
    assert_allclose(np.transpose(ours), theirs, atol=1e-12)


def test_aalen_johansens_interval_is_lifelines():
    _, time, status = cohort(ties=False, n=60)
    theirs = AalenJohansenFitter().fit(time, status, 1).confidence_interval_.dropna()
    ours = cpsval.aalen_johansen(time, status == 1, status == 2).confidence_interval(theirs.index)
    assert len(theirs) > 50
    assert_allclose(np.transpose(ours), np.sort(theirs), atol=1e-10)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_sampling_weights_agree_with_survival_and_survey():
    entry, time, status = cohort(ties=True)
    weights = np.where(status > 0, 1.0, 5.0)
    text = pd.DataFrame({"entry": entry, "time": time, "event": 1 * (status > 0), "w": weights}).to_csv()
    printed = subprocess.run(["Rscript", "-e", R_SCRIPT], input=text, text=True, capture_output=True, check=True).stdout
    expected = np.array(printed.split(), float).reshape(-1, 4)
    times = [1, 2, 3, 4]
    plain, late = (cpsval.kaplan_meier(time, status > 0, own, weights=weights) for own in (None, entry))
    for curve, theirs in ((plain, expected[:3]), (late, expected[3:6])):
        assert_allclose([curve.survival_at(times), *curve.confidence_interval(times)], theirs, rtol=1e-9)
    # survey's curve is exp(−cumulative hazard), so its variance agrees only to first order.
    survival, low = plain.survival_at(times), plain.confidence_interval(times)[0]
    error_of_log = np.log(np.log(low) / np.log(survival)) * -np.log(survival) / 1.96
    assert_allclose(error_of_log, np.sqrt(expected[6]), rtol=0.05)


def test_equal_weights_change_nothing():
    _, time, status = cohort(ties=True)
    event = (status > 0) | (time == time.max())
    plain, weighted = (cpsval.kaplan_meier(time, event, weights=own) for own in (None, np.full(200, 0.3)))
    times = np.append(0, plain.times)
    assert_allclose(weighted.confidence_interval(times), plain.confidence_interval(times), atol=1e-9)
    assert_allclose(weighted.to_frame(), plain.to_frame())
    assert weighted.restricted_mean(5) == pytest.approx(plain.restricted_mean(5))
    assert weighted.curves().given(2).quantile(0.3) == plain.curves().given(2).quantile(0.3)


def test_the_plus_one_curve_refuses_weights_and_intervals():
    with pytest.raises(cpsval.InputError, match="no weights"):
        cpsval.kaplan_meier([1, 2], [1, 1], weights=[1, 2], conformal=True)
    with pytest.raises(cpsval.InputError, match="no confidence interval"):
        cpsval.kaplan_meier([1, 2], [1, 1], conformal=True).confidence_interval([1])
