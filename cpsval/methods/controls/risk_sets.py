"""Controls that ask for entry times, competing events and ages, and mishandle one of them."""

from dataclasses import replace
from typing import ClassVar

from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Claims, Sample, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.mondrian.bins import Bins
from cpsval.methods.mondrian_plugin import RestartingMondrian, RestartingPredictor

_LATE = [("independent_entry", "independent_censoring")]
_COMPETING = [("competing_events", "independent_censoring")]
_AGEING = [("independent_censoring", "large_calibration", "continuous_times")]


class IgnoresEntry(RestartingMondrian):
    """Mondrian CPS that counts every row as at risk from time 0, though it could only be seen by lasting longer."""

    breaks: ClassVar[Claims] = dict.fromkeys(
        [
            "lower_validity",
            "lower_bound_coverage",
            "survivor_lower_validity",
            "km_plus_one_agreement",
            "exact_survivor_validity",
        ],
        _LATE,
    )

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        return super().tabulate(bins, score, replace(calibration, entry=None))


class CompetingAsCensored(RestartingMondrian):
    """Mondrian CPS that takes competing events as censorings, as if those subjects could still have the event."""

    breaks: ClassVar[Claims] = dict.fromkeys(
        [
            "upper_bound_coverage",
            "survivor_upper_bound_coverage",
            "survivor_upper_validity",
            "km_plus_one_agreement",
            "exact_validity",
        ],
        _COMPETING,
    )

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        return super().tabulate(bins, score, replace(calibration, competing=None))


class _AsGoodAsNew(RestartingPredictor):
    def lower_bound(
        self, X: Floats, confidence: float | Floats, survived: Floats | None = None, dependence: float = 1.0
    ) -> Floats:
        return super().lower_bound(X, confidence, dependence=dependence) + (
            0.0 if survived is None else survived[..., None]
        )

    def p_value(
        self, X: Floats, time: Floats, tail: Tail, survived: Floats | None = None, dependence: float = 1.0
    ) -> Floats:
        return super().p_value(X, time if survived is None else time - survived, tail, dependence=dependence)

    def smoothed_p_value(self, X: Floats, time: Floats, survived: Floats | None = None) -> Floats:
        return super().smoothed_p_value(X, time if survived is None else time - survived)


class ShiftedByAge(RestartingMondrian):
    """Mondrian CPS that adds a subject's age to the bound for a new one, which is too late if subjects wear out."""

    predictor = _AsGoodAsNew
    breaks: ClassVar[Claims] = dict.fromkeys(
        ["survivor_lower_bound_coverage", "survivor_lower_validity", "survivor_uniformity"], _AGEING
    )
