"""The random-effects summary, against R's metafor and against what is known exactly."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy.stats import t

from cpsval.metrics.pooling import random_effects

R_SCRIPT = """
for (part in split(rows <- read.table("stdin"), rows$V1)) {
  fit <- metafor::rma(part$V2, sei = part$V3, test = "adhoc", control = list(threshold = 1e-12, stepadj = 0.5,
                      maxiter = 10000))
  cat(sprintf("%.12f", c(fit$beta, fit$ci.lb, fit$ci.ub, sqrt(fit$tau2))), "\\n")
}
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_the_mean_its_interval_and_the_spread_are_those_of_metafor():
    rng = np.random.default_rng(0)
    lines, ours = [], []
    for case, (groups, spread) in enumerate([(3, 0.3), (5, 0.0), (10, 0.0), (10, 0.15), (10, 1.0), (60, 0.1)]):
        errors = rng.uniform(0.05, 0.3, groups)
        estimates = rng.normal(0.2, np.hypot(errors, spread))
        lines += [f"{case} {estimate} {error}" for estimate, error in zip(estimates, errors, strict=True)]
        found = random_effects(estimates, errors)
        ours.append([found.mean, *found.interval, found.spread])
    run = subprocess.run(
        ["Rscript", "-e", R_SCRIPT], input="\n".join(lines), text=True, capture_output=True, check=True
    )
    np.testing.assert_allclose(ours, np.loadtxt(run.stdout.splitlines()), atol=1e-6)


@pytest.mark.parametrize("groups", [3, 10])
def test_exact_estimates_get_the_prediction_interval_of_a_normal_sample(groups):
    estimates = np.random.default_rng(0).normal(size=groups)
    reach = t.ppf(0.975, groups - 1) * estimates.std(ddof=1) * np.sqrt(1 + 1 / groups)
    found = random_effects(estimates, np.full(groups, 1e-5))
    assert found.prediction == pytest.approx((estimates.mean() - reach, estimates.mean() + reach), rel=2e-3)
