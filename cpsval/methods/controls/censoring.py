"""Controls that mishandle censoring: the quick fixes that the Mondrian paper warns against."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Claims, Sample, Setting, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.mondrian.bins import Bins
from cpsval.methods.mondrian_plugin import MondrianMethod

_HEAVY = [("heavy_censoring",)]


class CensoredAsEvents(MondrianMethod):
    """Mondrian CPS that takes censored rows as events: equation 7 on censored times."""

    breaks: ClassVar[Claims] = dict.fromkeys(["upper_validity", "upper_bound_coverage", "calibration"], _HEAVY)

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        return bins.tabulate(score, Outcomes(calibration.time, np.ones_like(calibration.event)))


class CensoredDropped(MondrianMethod):
    """Mondrian CPS that drops the censored rows."""

    breaks: ClassVar[Claims] = dict.fromkeys(["upper_validity", "uniformity"], _HEAVY)

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        unused = len(score) * bins.per_set
        stratum = np.where(calibration.event, bins.assign(score), unused)
        return ProductLimit.by_stratum(calibration.outcomes, stratum, unused + 1, plus_one=True)


class CensoredImputed(MondrianMethod):
    """Mondrian CPS that replaces each censored time with the base model's median beyond it."""

    breaks: ClassVar[Claims] = {"upper_validity": [("heavy_censoring", "true_model", "large_calibration")]}

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        self.curves = setting.model.curves

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        curves, time = self.curves(calibration.X), calibration.time
        median = curves.invert(curves.evaluate(time.reshape(-1, 1)) / 2).reshape(time.shape)
        imputed = np.where(calibration.event | np.isinf(median), time, median)
        return super().tabulate(bins, score, replace(calibration, time=imputed, event=np.ones_like(calibration.event)))


class _ResidualPredictor:
    def __init__(self, method: "ResidualScores", table: ProductLimit) -> None:
        self.method, self.table = method, table

    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        stratum = np.repeat(np.arange(len(X)), X.shape[1])
        return self.table.p_values(stratum, self.method.residual(X, time), tail)


class ResidualScores:
    """One +1 Kaplan–Meier curve of the residuals, time minus predicted median, instead of the times."""

    batched = True
    breaks: ClassVar[Claims] = {"lower_validity": [("heavy_censoring", "independent_censoring", "large_calibration")]}

    def prepare(self, setting: Setting) -> None:
        self.curves = setting.model.curves

    def residual(self, X: Floats, time: Floats) -> Floats:
        """Mapped, in order, onto the positive numbers, where times live."""
        return np.exp(np.arcsinh(time - self.curves(X).quantile(0.5).reshape(time.shape)))

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> _ResidualPredictor:
        residual = self.residual(calibration.X, calibration.time)
        return _ResidualPredictor(self, ProductLimit.by_row(Outcomes(residual, calibration.event), plus_one=True))


class DependenceIgnored(MondrianMethod):
    """Mondrian CPS that takes censoring to be independent, though leaving changes the hazard."""

    breaks: ClassVar[Claims] = {
        "lower_bound_coverage": [("leavers_fail_sooner", "heavy_censoring", "large_calibration")],
        "upper_bound_coverage": [("leavers_fail_later", "heavy_censoring", "large_calibration")],
    }


class FoundAsEventTime(MondrianMethod):
    """Mondrian CPS that takes the inspection at which an event was found for the time of that event."""

    breaks: ClassVar[Claims] = {"lower_bound_coverage": [("inspections", "large_calibration")]}


class LastOkWithUsualTies(MondrianMethod):
    """Mondrian CPS on `last_ok`, with rows that were last seen at an inspection still at risk of the events there."""

    needs = ("last_ok",)
    breaks: ClassVar[Claims] = {
        "lower_bound_coverage": [("inspections", "shared_inspections", "heavy_censoring", "large_calibration")]
    }

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        time = calibration.time if calibration.last_ok is None else calibration.last_ok
        return bins.tabulate(score, Outcomes(time, calibration.event))
