"""The measures at a horizon against scikit-survival and R's survival package."""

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


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize("form", [{}, {"entry": True}, {"competing": True}], ids=str)
@pytest.mark.parametrize("tied", [False, True])
def test_calibration_and_concordance_agree_with_r(form, tied):
    data = with_true_risk(np.random.default_rng(1), 300, tied=tied, **form)
    frame = pd.DataFrame({"entry": 0, "competing": False} | data).astype(float)
    printed = subprocess.run(
        ["Rscript", "-e", R_SCRIPT], input=frame.to_csv(), text=True, capture_output=True, check=True
    ).stdout
    expected = np.array(printed.split(), float)
    found = metrics.validate_risk(**data)
    slope, harrell = found.measures["slope"], found.measures["harrell_c"]
    figures = [found.observed.estimate, slope.estimate, *found.curve.at([0.2, 0.6])]
    if "competing" not in form:
        figures += [slope.standard_error, harrell.estimate, harrell.standard_error]
    # R's Cox model takes ties by Efron's rule. tests/core/test_cox.py checks ours against the binomial model.
    compared = [at for at in range(len(figures)) if not (tied and 1 <= at <= 4)]
    assert np.array(figures)[compared] == pytest.approx(expected[compared], rel=1e-6)
