"""One split of one cohort: added censoring, fitted models, and each method's errors on the true outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from lifelines import WeibullAFTFitter
from numpy.typing import NDArray
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

import cpsval
from cpsval.core.protocols import Sample, Setting
from cpsval.methods.calibrator_plugin import method_class
from simulations.papers.datasets import load

Floats = NDArray[np.float64]

COHORTS = ("LeukSurv", "TRACE", "colon", "rott2", "flchain", "support2", "prostate", "rdata", "uis", "cost")
CENSORINGS = ("independent", "by a covariate")
MOST_ROWS, LOST_SHARE = 3000, 0.01
OURS = "self-consistent iPOT"


@dataclass(frozen=True)
class Known:
    """`time` is ∞ for those who reach the horizon."""

    X: Floats
    time: Floats
    horizon: float


def known_outcomes(name: str) -> Known:
    """The horizon is the time by which 1% of rows are lost. Those rows are left out."""
    cohort = load(name)
    lost, allowed = np.sort(cohort.time[~cohort.event]), int(LOST_SHARE * len(cohort.time))
    horizon = lost[allowed] if len(lost) > allowed else cohort.time.max()
    kept = cohort.event | (cohort.time >= horizon)
    X = cohort.X[kept].fillna(cohort.X.median())
    X = ((X - X.mean()) / X.std()).dropna(axis=1)
    return Known(X.to_numpy(), np.where(cohort.time < horizon, cohort.time, np.inf)[kept], float(horizon))


@dataclass(frozen=True)
class _Model:
    fitted: Any

    def curves(self, X: Floats) -> cpsval.Curves:
        rows = X.reshape(-1, X.shape[-1])
        named = isinstance(self.fitted, WeibullAFTFitter)
        return cpsval.predict_curves(self.fitted, pd.DataFrame(rows).add_prefix("x") if named else rows)

    def score(self, X: Floats) -> Floats:
        return self.curves(X).survival.mean(axis=1)


def _models(train: Sample, seed: int) -> dict[str, _Model]:
    outcomes, time = Surv.from_arrays(train.event, train.time), np.maximum(train.time, train.time.max() / 2000)
    frame = pd.DataFrame(train.X).add_prefix("x").loc[:, np.ptp(train.X, axis=0) > 0]
    return {
        "Cox": _Model(CoxPHSurvivalAnalysis(alpha=1.0).fit(train.X, outcomes)),
        "Weibull": _Model(WeibullAFTFitter(penalizer=0.01).fit(frame.assign(t=time, e=train.event), "t", "e")),
        "forest": _Model(RandomSurvivalForest(20, min_samples_leaf=10, random_state=seed).fit(train.X, outcomes)),
    }


def _calibrated(model: _Model, train: Sample, seen: Sample, X: Floats) -> dict[str, cpsval.Curves]:
    old, new, outcomes = model.curves(seen.X), model.curves(X), (seen.time, seen.event)
    return {
        "uncalibrated": new,
        "Mondrian CPS": cpsval.MondrianCPS().fit(model.score(seen.X), *outcomes).predict(model.score(X)),
        "CSD": cpsval.CSD().fit(old, *outcomes, train=(train.time, train.event)).transform(new),
        "CSD-iPOT": cpsval.CSDiPOT().fit(old, *outcomes).transform(new),
        "KSP": cpsval.KSP().fit(old, *outcomes).transform(new),
        OURS: cpsval.SelfConsistentIPOT().fit(old, *outcomes, seen.X).transform(new, X),
    }


def _davidov(model: _Model, train: Sample, seen: Sample, X: Floats, rng: np.random.Generator) -> dict[str, Floats]:
    bounds, batch = {}, Sample(seen.X[None], seen.time[None], seen.event[None])
    for form in ("focused", "fused"):
        method = method_class(f"davidov_{form}")()
        method.prepare(Setting(train, model, model.curves, None, rng))
        bounds[f"Davidov, {form}"] = method.fit(train, batch, rng=rng).lower_bound(X[None], 0.9)[0]
    return bounds


def squared_gap(residuals: Floats) -> float:
    """The squared mean of each column without the noise of its own rows, averaged over the columns."""
    rows = len(residuals)
    return float(np.mean(residuals.sum(axis=0) ** 2 - (residuals**2).sum(axis=0)) / (rows * (rows - 1)))


def trial(data: Known, censoring: str, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """A third of the rows each trains, calibrates and judges. Only the last are seen without the added censoring."""
    parts = np.array_split(rng.permutation(len(data.time))[:MOST_ROWS], 3)
    # About half of the events before the horizon are hidden.
    end = rng.exponential(1.5 * np.median(data.time[np.isfinite(data.time)]), len(data.time))
    if censoring != CENSORINGS[0]:
        driver = np.abs(data.X.T @ np.isfinite(data.time)).argmax()
        end *= np.exp(rng.choice([-0.8, 0.8]) * data.X[:, driver].clip(-2, 2))
    end = np.minimum(end, data.horizon)
    train, seen = (Sample(data.X[at], np.minimum(data.time, end)[at], (data.time <= end)[at]) for at in parts[:2])
    X, truth = data.X[parts[2]], data.time[parts[2]]
    times = np.quantile(data.time[np.isfinite(data.time)], np.arange(1, 10) / 10, method="inverted_cdf")
    for name, model in _models(train, int(rng.integers(2**31))).items():
        curves, rows = _calibrated(model, train, seen, X), {}
        terciles = np.array_split(np.argsort(model.score(X), kind="stable"), 3)
        for method, own in curves.items():
            residuals = own.survival_at(times) - (truth[:, None] > times)
            by_risk = np.mean([squared_gap(residuals[tercile]) for tercile in terciles])
            rows[method] = {"everyone": squared_gap(residuals), "by risk": by_risk, "IBS": np.mean(residuals**2)}
        bounds = {method: own.lower_bound(0.9) for method, own in curves.items()} | _davidov(model, train, seen, X, rng)
        for method, bound in bounds.items():
            known = np.minimum(bound, data.horizon)
            figures = {"coverage": np.mean(truth >= known), "bound": known.mean() / data.horizon}
            yield {"model": name, "method": method, **rows.get(method, {}), **figures}
