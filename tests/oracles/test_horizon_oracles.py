"""The measures at a horizon against scikit-survival and R's survival, survey and riskRegression."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from cpsval import metrics
from tests.metrics.cohorts import with_true_risk

R_SCRIPT = """
library(survival)
d <- read.csv(file("stdin"))
d$z <- log(-log(1 - d$risk))
d$status <- factor(ifelse(d$time > 3, 0, d$event + 2 * d$competing), 0:2)
d$time <- pmin(d$time, 3.25)
d$id <- seq_len(nrow(d))
late <- any(d$entry > 0)
observed <- survfit(Surv(entry, time, status) ~ 1, d, id = id)
figures <- summary(observed, times = 3)$pstate[2]
rows <- transform(d, fgstart = entry, fgstop = time, fgstatus = status == 1, fgwt = 1)
if (any(d$competing)) rows <- finegray(Surv(time, status) ~ z, d)
line <- coxph(Surv(fgstart, fgstop, fgstatus) ~ z, rows, weights = fgwt)
knots <- quantile(d$z, c(0.1, 0.5, 0.9))
bent <- coxph(Surv(fgstart, fgstop, fgstatus) ~ splines::ns(z, knots = knots[2], Boundary.knots = knots[-2]),
              rows, weights = fgwt)
curve <- 1 - summary(survfit(bent, data.frame(z = log(-log(1 - c(0.2, 0.6))))), times = 3)$surv
figures <- c(figures, coef(line), curve)
if (!any(d$competing)) {
  harrell <- concordance(Surv(entry, time, status == 1) ~ z, d, reverse = TRUE)
  figures <- c(figures, sqrt(line$var), harrell$concordance, sqrt(harrell$var))
}
cat(format(figures, digits = 12))
"""


def test_uno_c_and_the_auc_agree_with_scikit_survival():
    peer, surv = pytest.importorskip("sksurv.metrics"), pytest.importorskip("sksurv.util").Surv
    data = with_true_risk(np.random.default_rng(0), 500)
    data["risk"] = data["risk"].round(2)
    outcomes = surv.from_arrays(data["event"], data["time"])
    uno = peer.concordance_index_ipcw(outcomes, outcomes, data["risk"], tau=3.0)[0]
    early = outcomes.copy()
    early["event"] &= early["time"] <= 3.0
    assert metrics.uno_c(**data) == pytest.approx(uno, abs=1e-12)
    auc = peer.cumulative_dynamic_auc(outcomes, early, data["risk"], [3.0])[0][0]
    assert metrics.time_dependent_auc(**data) == pytest.approx(auc, abs=1e-12)


@pytest.mark.parametrize("form", [{}, {"entry": True}, {"competing": True}], ids=str)
@pytest.mark.parametrize("tied", [False, True])
def test_calibration_and_concordance_agree_with_r(form, tied):
    data = with_true_risk(np.random.default_rng(1), 300, tied=tied, **form)
    expected = from_r(R_SCRIPT, {"entry": 0, "competing": False} | data)
    found = metrics.validate_risk(**data)
    slope, harrell = found.measures["slope"], found.measures["harrell_c"]
    figures = [found.observed.estimate, slope.estimate, *found.curve.at([0.2, 0.6])]
    if "competing" not in form:
        figures += [slope.standard_error, harrell.estimate, harrell.standard_error]
    # R's Cox model takes ties by Efron's rule. tests/core/test_cox.py checks ours against the binomial model.
    compared = [at for at in range(len(figures)) if not (tied and 1 <= at <= 4)]
    assert np.array(figures)[compared] == pytest.approx(expected[compared], rel=1e-6)


SAMPLED_SCRIPT = """
suppressMessages({library(survival); library(survey)})
d <- read.csv(file("stdin"))
d$z <- log(-log(1 - d$risk))
d$case <- d$event * (d$time <= 3)
d$time <- pmin(d$time, 3.25)
d$id <- seq_len(nrow(d))
shrink <- sqrt(1 - 1 / nrow(d))  # survey's variance has the factor n / (n - 1)
observed <- summary(survfit(Surv(time, case) ~ 1, d, weights = w, id = id, robust = TRUE), times = 3)
line <- svycoxph(Surv(time, case) ~ z, svydesign(~1, weights = ~w, data = d))
harrell <- concordance(Surv(time, case) ~ z, d, weights = w, reverse = TRUE)
sites <- svydesign(~site, weights = ~w, data = d)
brier <- svymean(~I((case - risk)^2), sites)
caught <- svyratio(~I(case * (risk > 0.3)), ~case, sites)
cat(format(digits = 12, c(1 - observed$surv, observed$std.err, coef(line), SE(line) * shrink, harrell$concordance,
  sqrt(harrell$var), coef(brier), SE(brier), coef(caught), SE(caught))))
"""
CUT_OFF_SCRIPT = """
if (!requireNamespace("riskRegression", quietly = TRUE)) quit()
suppressMessages({library(survival); library(riskRegression); library(prodlim)})
d <- read.csv(file("stdin"))
d$status <- d$event + 2 * d$competing
# The Brier score of 2p for the treated and 0 for the rest falls by 4p(1 - p) for each unit of net benefit at p.
models <- list(true = d$risk, first = 0.6 * (d$risk > 0.3), second = 0.6 * (d$other > 0.3))
found <- Score(models, Hist(time, status) ~ 1, d, times = 3, cause = 1, plots = "ROC", null.model = FALSE)
roc <- subset(found$ROC$plotframe, model == "true")
at <- roc[which.min(abs(roc$risk - 0.3)), ]
gain <- subset(found$Brier$contrasts, model == "second" & reference == "first")
cat(format(digits = 12, c(found$AUC$score$AUC[1], found$AUC$score$se[1], found$Brier$score$Brier[1],
  found$Brier$score$se[1], at$risk, at$TPR, at$FPR, gain$delta.Brier / 0.84, gain$se / 0.84)))
"""


def from_r(script, columns):
    if not shutil.which("Rscript"):
        pytest.skip("needs R")
    frame = pd.DataFrame(columns).astype(float)
    done = subprocess.run(["Rscript", "-e", script], input=frame.to_csv(), text=True, capture_output=True, check=True)
    return np.array(done.stdout.split(), float)


def with_errors(*intervals):
    return np.hstack([(one.estimate, one.standard_error) for one in intervals]).ravel()


def test_sampling_weights_agree_with_survival_and_survey():
    data = with_true_risk(np.random.default_rng(2), 300)
    site = np.arange(300) % 10
    weights = np.where(data["event"], 1.0, 4.0)
    weights /= np.bincount(site, weights)[site]  # for groups of equal weight, our correction is survey's
    expected = from_r(SAMPLED_SCRIPT, data | {"w": weights, "site": site})
    found = metrics.validate_risk(**data, weights=weights)
    ours = with_errors(found.observed, found.measures["slope"], found.measures["harrell_c"])
    assert ours == pytest.approx(expected[:6], rel=1e-5)
    case = data["event"] & (data["time"] <= 3)
    whole = metrics.validate_risk(4 - 3 * case, case, data["risk"], 3, weights=weights, groups=site, thresholds=[0.3])
    assert with_errors(whole.measures["brier"]) == pytest.approx(expected[6:8])
    assert with_errors(whole.decision.sensitivity) == pytest.approx(expected[8:])


def test_cut_offs_agree_with_risk_regression():
    rng = np.random.default_rng(3)
    data = with_true_risk(rng, 2000, competing=True)
    other = data["risk"] ** np.exp(rng.standard_normal(2000))
    expected = from_r(CUT_OFF_SCRIPT, data | {"other": other})
    if not len(expected):
        pytest.skip("needs riskRegression")
    found = metrics.validate_risk(**data)
    assert with_errors(found.measures["auc"], found.measures["brier"]) == pytest.approx(expected[:4], rel=2e-3)
    at = found.at_cutoffs([expected[4] - 1e-9])  # it treats those at its cut-off too
    assert [at.sensitivity.estimate[0], 1 - at.specificity.estimate[0]] == pytest.approx(expected[5:7], rel=1e-9)
    # Our net benefit takes the Aalen–Johansen risk of the treated, where it has one censoring curve for all.
    gain = found.net_benefit_minus(metrics.validate_risk(**data | {"risk": other}), [0.3])
    assert gain.estimate[0] == pytest.approx(expected[7], abs=expected[8])
    assert gain.standard_error[0] == pytest.approx(expected[8], rel=0.15)
