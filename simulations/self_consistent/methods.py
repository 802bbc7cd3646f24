"""The methods compared. Each takes a `Trial` and gives the population's recalibrated curves."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import stats

import cpsval
from cpsval import Curves
from simulations.self_consistent.grids import Floats, Law

STRATA = 8
Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Trial:
    """A population's covariates, predicted curves and censoring law, and a calibration set drawn from its `rows`."""

    X: Floats
    curves: Curves
    censoring: Law
    rows: Rows
    time: Floats
    event: NDArray[np.bool_]

    @property
    def calibration(self) -> tuple[Curves, Floats, NDArray[np.bool_]]:
        return self.curves.take(self.rows), self.time, self.event


@dataclass(repr=False, eq=False)
class Retargeted(Curves):
    """`base`, but each level is reached at the time that `times` gives. It hides the type of `base` as well."""

    base: Curves
    times: Callable[[Curves, Floats], Floats] = lambda base, targets: base.invert(targets)

    @property
    def follow_up(self) -> float:
        return self.base.follow_up

    def __len__(self) -> int:
        return len(self.base)

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times)

    def invert(self, targets: Floats) -> Floats:
        return self.times(self.base, targets)

    def take(self, rows: Rows | slice) -> "Retargeted":
        return replace(self, base=self.base.take(rows))


def default(trial: Trial) -> Curves:
    return cpsval.SelfConsistentIPOT().fit(*trial.calibration, trial.X[trial.rows]).transform(trial.curves, trial.X)


def stratified(trial: Trial, position: Floats, calibration_position: Floats | None = None) -> Curves:
    """Fixed strata along `position`. Below a stratum's last step the model's tail is scaled to fit."""
    cuts = np.quantile(position, np.arange(1, STRATA) / STRATA)
    own = position[trial.rows] if calibration_position is None else calibration_position
    fitted = cpsval.SelfConsistentIPOT().fit(*trial.calibration, strata=np.searchsorted(cuts, own))

    def with_tail(curves: Curves, targets: Floats) -> Floats:
        plateau = curves.survival_at([np.inf])
        reached = trial.curves.evaluate(curves.invert(plateau))
        tail = trial.curves.invert(reached * np.minimum(1.0, targets / plateau))
        return np.where(targets < plateau, tail, curves.invert(targets))

    return Retargeted(fitted.transform(trial.curves, strata=np.searchsorted(cuts, position)), with_tail)


def pooled(trial: Trial) -> Curves:
    return stratified(trial, np.zeros(len(trial.X)))


def exponential_slopes(X: Floats, hazard: Floats, event: NDArray[np.bool_]) -> tuple[Floats, float]:
    """An exponential regression of the censored `hazard` on X: its slopes and their Wald p-value."""
    design = np.column_stack([np.ones(len(X)), X])
    slopes = np.zeros(design.shape[1])
    for _ in range(8):
        expected = hazard * np.exp(design @ slopes)
        information = design.T * expected @ design
        step = np.linalg.solve(information, design.T @ (event - expected))
        slopes += step / max(1.0, np.abs(step).max())
    wald = slopes[1:] @ np.linalg.solve(np.linalg.inv(information)[1:, 1:], slopes[1:])
    return slopes[1:], stats.chi2.sf(wald, X.shape[1])


def two_stages(trial: Trial, *, cross_fit: bool = False) -> Curves:
    first, X = pooled(trial), trial.X[trial.rows]
    hazard = -np.log(first.take(trial.rows).survival_at_each(trial.time))
    slopes, p_value = exponential_slopes(X, hazard, trial.event)
    if p_value > 0.01:
        return first
    position = X @ slopes
    if cross_fit:
        for half in (np.arange(len(X)) % 2 == side for side in (0, 1)):
            position[half] = X[half] @ exponential_slopes(X[~half], hazard[~half], trial.event[~half])[0]
    return stratified(trial, trial.X @ slopes, position)


def censoring_weights(trial: Trial) -> Curves:
    """Quantiles of the events' scores, each weighted by the inverse of its true chance of being seen."""
    curves, time, event = trial.calibration
    chance = trial.censoring.take(trial.rows[event]).survival_at_each(time[event])
    score = curves.survival_at_each(time)[event]
    quantiles = partial(np.quantile, score, weights=1 / chance, method="inverted_cdf")
    return Retargeted(trial.curves, lambda base, levels: base.invert(quantiles(levels)))


def without_background(trial: Trial, interpolation: Literal["linear", "step"]) -> Curves:
    steps = cpsval.SurvivalCurves(trial.curves.grid, trial.curves.survival, interpolation)
    return default(replace(trial, curves=Retargeted(steps)))


Method = Callable[[Trial], Curves]
OURS, RIVAL = "self-consistent iPOT", "CSD-iPOT"
MAIN: dict[str, Method] = {
    RIVAL: lambda trial: cpsval.CSDiPOT().fit(*trial.calibration).transform(trial.curves),
    OURS: default,
}
ABLATIONS: dict[str, Method] = {
    "uncalibrated": lambda trial: trial.curves,
    "default without X": lambda trial: default(replace(trial, X=trial.X[:, :0])),
    "one pooled Kaplan–Meier curve": pooled,
    "fixed strata of risk": lambda trial: stratified(trial, trial.curves.quantile(0.5)[:, 0]),
    "fixed strata of the true censoring score": lambda trial: stratified(trial, trial.censoring.location),
    "true censoring weights": censoring_weights,
    "two stages, unsmoothed": two_stages,
    "two stages, cross-fitted": lambda trial: two_stages(trial, cross_fit=True),
}
STEP_ABLATIONS: dict[str, Method] = {
    "uncalibrated": ABLATIONS["uncalibrated"],
    "default on raw steps": lambda trial: without_background(trial, "step"),
    "default on lines, without the background": lambda trial: without_background(trial, "linear"),
}
