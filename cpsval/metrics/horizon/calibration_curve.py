"""The observed risk at a horizon as a smooth function of the prediction."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri, ndtri

from cpsval.core.arrays import as_vector
from cpsval.core.cox import CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.errors import UndefinedError
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.estimate import Estimate, Interval, by_group
from cpsval.metrics.common.follow_up import FollowUp

GAPS = ("ici", "e50", "e90")
_CLOSEST_TO_CERTAIN = 1e-9
_CURVE_LEVELS = np.linspace(0.005, 0.995, 100)
_GAP_LEVELS = (np.arange(400) + 0.5) / 400


@dataclass(frozen=True, eq=False)
class Spline:
    """A restricted cubic spline of a score, or of log(−log(1 − risk)). With too few distinct values it is a line."""

    of_risk: bool
    centre: float
    scale: float
    knots: Floats  # standardised; three or none

    @classmethod
    def through(cls, ordered: Floats, of_risk: bool) -> Self:
        linked = _link(ordered, of_risk)
        if linked[0] == linked[-1]:
            raise UndefinedError("The prediction is the same for everyone, so it has no slope or calibration curve.")
        knots = _quantiles(linked, np.array([0.1, 0.5, 0.9]))
        scale = float(knots[2] - knots[0] or linked[-1] - linked[0])
        bends = knots[0] < knots[1] < knots[2] and ((linked > linked[0]) & (linked < linked[-1])).any()
        return cls(of_risk, float(knots[1]), scale, (knots - knots[1])[: 3 * bool(bends)] / scale)

    def terms(self, values: Floats) -> Floats:
        line = (_link(values, self.of_risk) - self.centre) / self.scale
        if not len(self.knots):
            return line[None]
        low, _, high = self.knots
        inside = line.clip(low, high)
        above_low, above_middle = inside - low, np.maximum(inside, 0.0)
        cubic = above_low * above_low * above_low - above_middle * above_middle * above_middle / high
        return np.array([line, cubic + np.maximum(line - high, 0.0) * -3 * low])


@dataclass(frozen=True, eq=False, repr=False)
class CalibrationCurve:
    """The risk that was observed among subjects with each prediction.

    Attributes
    ----------
    predicted : array
        A hundred quantiles of the predictions, from 0.5% to 99.5%.
    observed, low, high : array
        The estimated risk by the horizon at each, with a pointwise confidence band.

    Examples
    --------
    See `horizon_calibration`, which returns one as `curve`.
    """

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    _spline: Spline
    _parameters: Floats

    def at(self, predicted: ArrayLike) -> Floats:
        """The observed risk at any predictions: that is, their recalibrated values."""
        return _risk(self._parameters, self._spline.terms(as_vector("predicted", predicted)))

    def to_frame(self) -> Any:
        """A pandas frame of the curve and its band."""
        import pandas as pd

        return pd.DataFrame({name: getattr(self, name) for name in ("predicted", "observed", "low", "high")})

    def summary(self) -> str:
        """The range of the curve, in one line."""
        return (
            f"<CalibrationCurve: predicted {self.predicted[0]:.3g} to {self.predicted[-1]:.3g}, "
            f"observed {self.observed[0]:.3g} to {self.observed[-1]:.3g}>"
        )

    __repr__ = summary


class CalibrationFit:
    """The slope and the curve of one prediction. Each part is worked out when it is first asked for."""

    def __init__(self, follow_up: FollowUp, values: Floats, of_risk: bool, groups: Ints | None = None) -> None:
        self._follow_up, self._values, self._groups = follow_up, values, groups
        self._ordered = np.sort(values)
        self._spline = Spline.through(self._ordered, of_risk)
        self._terms = self._spline.terms(values)
        start = np.array([self._spline.scale if of_risk else 0.0])
        self._line = CoxModel.fit(_risk_sets(follow_up), self._terms[:1], start=start)
        self.slope = float(self._line.coefficients[0] / self._spline.scale)

    def slope_estimate(self) -> tuple[Estimate, float]:
        """With its standard error: the model's own, as is usual, unless rows are grouped or weighted."""
        estimate = Estimate(self.slope, self._line.influence[1] / self._spline.scale)
        if self._groups is None and self._follow_up.outcomes.competing is None:
            return estimate, float(self._line.information[0, 0] ** -0.5 / self._spline.scale)
        return estimate, estimate.standard_error(self._groups)

    def curve(self, confidence: float) -> CalibrationCurve:
        predicted, parameters = _quantiles(self._ordered, _CURVE_LEVELS), self._bent.parameters
        design = np.vstack([np.ones(len(predicted)), self._spline.terms(predicted)])
        reach = ndtri((1 + confidence) / 2) * np.linalg.norm(self._spread.T @ design, axis=0)
        observed, low, high = (_unlink(parameters @ design + side * reach) for side in (0, -1, 1))
        return CalibrationCurve(predicted, observed, low, high, self._spline, parameters)

    def gaps(self) -> Floats:
        """The mean, median and 90th percentile of the distance between a subject's risk and the curve."""
        gaps = np.abs(_risk(self._bent.parameters, self._terms) - self._values)
        if self._follow_up.first is None:
            return _summaries(gaps)
        return np.append(self._follow_up.mass @ gaps, self._population_quantiles(gaps, np.array([0.5, 0.9])))

    def gap_intervals(self, confidence: float) -> dict[str, Interval]:
        """The range of each over the curves in a confidence region.

        A distance is not normal near 0, where a bootstrap's interval would always miss a perfect model's 0. Noise
        makes a distance look larger, so the lower limit needs the joint region and the upper only the usual radius.
        """
        late = self._follow_up.first is not None
        risks = (
            self._population_quantiles(self._values, _GAP_LEVELS) if late else _quantiles(self._ordered, _GAP_LEVELS)
        )
        best, terms = self._bent.parameters, self._spline.terms(risks)
        radius, usual = np.sqrt(chdtri([len(best), 1], 1 - confidence)).tolist()
        steps = _sphere(len(best)) @ self._spread.T
        least = _summaries(np.abs(_risk(best + radius * steps, terms) - risks)).min(axis=1).tolist()
        most = _summaries(np.abs(_risk(best + usual * steps, terms) - risks)).max(axis=1).tolist()
        perfect = np.array([self._spline.centre, self._spline.scale, 0.0])[: len(best)]
        could_be_perfect = np.linalg.norm(np.linalg.pinv(self._spread) @ (perfect - best)) <= radius
        intervals = {}
        for name, value, lowest, highest in zip(GAPS, self.gaps().tolist(), least, most, strict=True):
            low, high = 0.0 if could_be_perfect else min(value, lowest), max(value, highest)
            intervals[name] = Interval(value, low, high, (high - value) / usual)
        return intervals

    @cached_property
    def _bent(self) -> CoxModel:
        if len(self._terms) > 1:
            # The events may be too few for a bend, or all on one side of it.
            with suppress(UndefinedError):
                return CoxModel.fit(self._line.sets, self._terms, start=np.append(self._line.coefficients, 0.0))
            self._spline, self._terms = replace(self._spline, knots=np.empty(0)), self._terms[:1]
        return self._line

    @cached_property
    def _spread(self) -> Floats:
        """A square root of the covariance of the curve's parameters."""
        influence = np.array([by_group(row, self._groups) for row in self._bent.influence])
        variances, axes = np.linalg.eigh(influence @ influence.T)
        return axes * np.sqrt(variances.clip(0.0)) @ axes.T

    def _population_quantiles(self, values: Floats, levels: Floats) -> Floats:
        return np.quantile(values, levels, weights=self._follow_up.mass, method="inverted_cdf")


def _risk_sets(follow_up: FollowUp) -> CoxRiskSets:
    """Up to the horizon. With competing events they are Fine and Gray's."""
    others = np.flatnonzero(follow_up.ended & ~follow_up.case)
    staying = (others, 1 / follow_up.slot_mass) if len(others) else None
    slots = len(follow_up.ending)
    return CoxRiskSets(slots, follow_up.first, follow_up.stop, follow_up.case, follow_up.outcomes.weights, staying)


def _link(values: Floats, of_risk: bool) -> Floats:
    return np.log(-np.log1p(-values.clip(_CLOSEST_TO_CERTAIN, 1 - _CLOSEST_TO_CERTAIN))) if of_risk else values


def _unlink(log_hazard: Floats) -> Floats:
    return -np.expm1(-np.exp(np.minimum(log_hazard, 10.0)))


def _risk(parameters: Floats, terms: Floats) -> Floats:
    return _unlink(parameters[..., :1] + parameters[..., 1:] @ terms)


def _quantiles(ordered: Floats, levels: Floats) -> Floats:
    """As `np.quantile`, along the last axis, of values that are sorted already."""
    places = levels * (ordered.shape[-1] - 1)
    below, above = ordered[..., np.floor(places).astype(int)], ordered[..., np.ceil(places).astype(int)]
    return below + places % 1 * (above - below)


def _summaries(gaps: Floats) -> Floats:
    return np.array([gaps.mean(axis=-1), *_quantiles(np.sort(gaps), np.array([0.5, 0.9])).T])


def _sphere(dimensions: int) -> Floats:
    """Unit vectors in all directions."""
    cube = np.stack(np.meshgrid(*[np.arange(-3.0, 4.0)] * dimensions), axis=-1).reshape(-1, dimensions)
    faces = cube[np.abs(cube).max(axis=1) == 3]
    return faces / np.linalg.norm(faces, axis=1, keepdims=True)
