"""The observed risk at a horizon as a smooth function of the prediction."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector
from cpsval.core.cox import CoxModel, Regression
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.errors import UndefinedError
from cpsval.kernels.types import Bools, Floats
from cpsval.metrics.common.adjusted import AdjustedFollowUp
from cpsval.metrics.common.estimate import Design, Estimate, Interval
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.inputs import log_hazard_of, risk_limits

GAPS = ("ici", "e50", "e90", "emax")
_CURVE_LEVELS = np.linspace(0.005, 0.995, 100)
_GAP_LEVELS = (np.arange(400) + 0.5) / 400


@dataclass(frozen=True, eq=False)
class Spline:
    """A restricted cubic spline of a score, or of log(−log(1 − risk)). With too few distinct values it is a line."""

    limits: tuple[float, float] | None  # what risks of 0 and 1 are taken to be; None for a score
    centre: float
    scale: float
    knots: Floats  # standardised; three or none

    @classmethod
    def through(cls, ordered: Floats, of_risk: bool) -> Self:
        limits = risk_limits(ordered) if of_risk else None
        linked = _link(ordered, limits)
        if linked[0] == linked[-1]:
            raise UndefinedError("The prediction is the same for everyone, so it has no slope or calibration curve.")
        knots = _quantiles(linked, np.array([0.1, 0.5, 0.9]))
        scale = float(knots[2] - knots[0] or linked[-1] - linked[0])
        bends = knots[0] < knots[1] < knots[2] and ((linked > linked[0]) & (linked < linked[-1])).any()
        return cls(limits, float(knots[1]), scale, (knots - knots[1])[: 3 * bool(bends)] / scale)

    def terms(self, values: Floats) -> Floats:
        line = (_link(values, self.limits) - self.centre) / self.scale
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


@dataclass(frozen=True, eq=False)
class _OutcomeModel(Regression):
    """A regression of the outcome at the horizon, with the complementary log-log link and an intercept.

    Its residuals sum to 0 along each term. The binomial likelihood would weigh high risks more, and has no maximum
    for outcomes above 1.
    """

    follow_up: FollowUp
    design: Floats  # a row for the intercept and for each term; 0 in the columns of subjects that are left out
    offset: Floats | float
    coefficients: Floats

    @classmethod
    def fit(cls, follow_up: FollowUp, design: Floats, offset: Floats | float, start: Floats) -> Self:
        with np.errstate(all="ignore"):
            return cls(follow_up, design, offset, start).solved(follow_up.observed.value / 100, 1 / len(follow_up))

    def loss(self) -> float:
        return float(self._score @ self._score)

    def derivatives(self) -> tuple[Floats, Floats]:
        return self._score, (self.design * (self.follow_up.shares * self._hazard * (1 - self._risk))) @ self.design.T

    @property
    def parameters(self) -> Floats:
        return self.coefficients

    @cached_property
    def influence(self) -> Floats:
        follow_up = self.follow_up
        scores = [(follow_up.mean(row, 0.0) - follow_up.plain_mean(row * self._risk)).influence for row in self.design]
        return np.linalg.inv(self.derivatives()[1]) @ np.array(scores)

    @cached_property
    def _hazard(self) -> Floats:
        return np.exp(np.minimum(self.offset + self.coefficients @ self.design, 10.0))

    @cached_property
    def _risk(self) -> Floats:
        return -np.expm1(-self._hazard)

    @cached_property
    def _score(self) -> Floats:
        follow_up = self.follow_up
        return self.design @ (follow_up.mass * follow_up.outcome - follow_up.shares * self._risk)


class CalibrationFit:
    """The slope and the curve of one prediction. Each part is worked out when it is first asked for."""

    def __init__(
        self, follow_up: FollowUp, values: Floats, design: Design, *, of_risk: bool, by_outcome: bool = False
    ) -> None:
        """A doubly robust outcome always gets the regression at the horizon, and any other does if `by_outcome`."""
        self._by_outcome = by_outcome or isinstance(follow_up, AdjustedFollowUp)
        self._follow_up = follow_up
        self._values = values
        self._design = design
        self._ordered = np.sort(values)
        self._spline = Spline.through(self._ordered, of_risk)
        self._terms = self._spline.terms(values)
        self._equal_rows = follow_up.first is None and follow_up.outcomes.weights is None
        # A risk of 0 or 1 has no place on the slope's scale. The curve bends, so it can take a guess at that place.
        limits = self._spline.limits
        self._certain = np.zeros(len(values), bool) if limits is None else values != values.clip(*limits)
        start = np.array([self._spline.scale if of_risk else 0.0])
        try:
            self._line = self._fit(self._terms[:1], start, self._certain)
        except UndefinedError:
            if not self._certain.any():
                raise
            raise UndefinedError(
                "Apart from risks of 0 and 1, too few events or distinct risks are left for a slope."
            ) from None
        self.slope = float(self._line.coefficients[-1] / self._spline.scale)

    def intervals(self) -> dict[str, Interval]:
        """Of the slope and, for risks, of the distances from the curve.

        Fine and Gray's model assumes proportional hazards of a kind that true risks seldom have. So its intervals
        stretch to take in those of the regression at the horizon, which does not.
        """
        of_risk = self._spline.limits is not None
        found = {"slope": self._slope_interval()} | (self._gap_intervals() if of_risk else {})
        if isinstance(self._line, CoxModel) and self._line.sets.staying is not None:
            with suppress(UndefinedError):
                other = CalibrationFit(self._follow_up, self._values, self._design, of_risk=of_risk, by_outcome=True)
                for name, free in other.intervals().items():
                    own = found[name]
                    found[name] = replace(own, low=min(own.low, free.low), high=max(own.high, free.high))
        return found

    def slope_estimate(self) -> Estimate:
        return Estimate(self.slope, self._line.influence[1] / self._spline.scale)

    def _slope_interval(self) -> Interval:
        """The interval is the Cox model's own, as is usual, unless rows are grouped or weighted."""
        line = self._line
        plain = isinstance(line, CoxModel) and line.sets.weights is None and line.sets.staying is None
        if not plain or self._design.groups is not None:
            return self._design.interval(self.slope_estimate())
        error = line.derivatives()[1][0, 0] ** -0.5 / self._spline.scale
        return self._design.around(self.slope, error)

    def curve(self) -> CalibrationCurve:
        predicted, parameters = _quantiles(self._ordered, _CURVE_LEVELS), self._bent.parameters
        design = np.vstack([np.ones(len(predicted)), self._spline.terms(predicted)])
        reach = self._design.radius(self._freedom) * np.linalg.norm(self._spread.T @ design, axis=0)
        observed, low, high = (_unlink(parameters @ design + side * reach) for side in (0, -1, 1))
        return CalibrationCurve(predicted, observed, low, high, self._spline, parameters)

    def gaps(self) -> Floats:
        """The mean, median, 90th percentile and largest of the distance between a subject's risk and the curve."""
        gaps = np.abs(_risk(self._bent.parameters, self._terms) - self._values)
        if self._equal_rows:
            return _summaries(gaps, gaps)
        return np.r_[self._follow_up.shares @ gaps, self._population_quantiles(gaps, np.array([0.5, 0.9])), gaps.max()]

    def _gap_intervals(self) -> dict[str, Interval]:
        """The range of each over the curves in a confidence region.

        A distance is not normal near 0, where a bootstrap's interval would always miss a perfect model's 0. Noise
        makes a distance look larger, so the lower limit needs the joint region and the upper only the usual radius.
        """
        if self._equal_rows:
            risks = _quantiles(self._ordered, _GAP_LEVELS)
        else:
            risks = self._population_quantiles(self._values, _GAP_LEVELS)
        risks = np.r_[self._ordered[0], risks, self._ordered[-1]]
        best, terms = self._bent.parameters, self._spline.terms(risks)
        steps = _sphere(len(best)) @ self._spread.T

        def summaries(radius: float) -> Floats:
            gaps = np.abs(_risk(best + radius * steps, terms) - risks)
            return _summaries(gaps[:, 1:-1], gaps)

        radius, usual = self._design.radius(self._freedom, len(best)), self._design.radius(self._freedom, 1)
        least, most = summaries(radius).min(axis=1).tolist(), summaries(usual).max(axis=1).tolist()
        perfect = np.array([self._spline.centre, self._spline.scale, 0.0])[: len(best)]
        could_be_perfect = np.linalg.norm(np.linalg.pinv(self._spread) @ (perfect - best)) <= radius
        intervals = {}
        for name, value, lowest, highest in zip(GAPS, self.gaps().tolist(), least, most, strict=True):
            low, high = 0.0 if could_be_perfect else min(value, lowest), max(value, highest)
            intervals[name] = Interval(value, low, high, (high - value) / usual)
        return intervals

    def _fit(self, terms: Floats, start: Floats, left_out: Bools | None = None) -> CoxModel | _OutcomeModel:
        follow_up = self._follow_up
        kept = True if left_out is None or not left_out.any() else ~left_out
        if not self._by_outcome:
            return CoxModel.fit(_risk_sets(follow_up, kept), terms, start=start)
        level = log_hazard_of(np.array([follow_up.observed.value]))
        design = np.vstack([np.ones(len(follow_up)), terms]) * kept
        return _OutcomeModel.fit(follow_up, design, 0.0, np.append(level, 0 * start))

    @cached_property
    def _bent(self) -> CoxModel | _OutcomeModel:
        start = self._line.coefficients[-1:]
        if len(self._terms) > 1:
            # The events may be too few for a bend, or all on one side of it.
            with suppress(UndefinedError):
                return self._fit(self._terms, np.append(start, 0.0))
            self._spline, self._terms = replace(self._spline, knots=np.empty(0)), self._terms[:1]
        return self._fit(self._terms, start) if self._certain.any() else self._line

    @cached_property
    def _spread(self) -> Floats:
        """A square root of the covariance of the curve's parameters."""
        influence = np.array([self._design.sums(row) for row in self._bent.influence])
        variances, axes = np.linalg.eigh(influence @ influence.T)
        return axes * np.sqrt(variances.clip(0.0)) @ axes.T

    @cached_property
    def _freedom(self) -> float:
        return min(self._design.error(row)[1] for row in self._bent.influence)

    def _population_quantiles(self, values: Floats, levels: Floats) -> Floats:
        return np.quantile(values, levels, weights=self._follow_up.shares, method="inverted_cdf")


def intercept_estimate(follow_up: FollowUp, risk: Floats) -> Estimate:
    """The shift of all log hazards that makes the mean risk the observed one."""
    if not risk.any() or risk.min() == 1:
        raise UndefinedError("Every predicted risk is 0, or every one is 1, so no shift can mend them.")
    start = np.diff(log_hazard_of(np.array([follow_up.shares @ risk, follow_up.observed.value])))
    model = _OutcomeModel.fit(follow_up, np.ones((1, len(risk))), log_hazard_of(risk), start)
    return Estimate(float(model.coefficients[0]), model.influence[0])


def _risk_sets(follow_up: FollowUp, kept: Bools | bool) -> CoxRiskSets:
    """Of the rows that are kept, up to the horizon. With competing events they are Fine and Gray's."""
    sets = follow_up.sets
    if kept is not True:
        first = None if sets.first is None else sets.first * kept
        sets = replace(sets, first=first, stop=sets.stop * kept, case=sets.case & kept)
    others = np.flatnonzero(follow_up.ended & ~follow_up.case & kept)
    return replace(sets, staying=(others, 1 / follow_up.slot_mass)) if len(others) else sets


def _link(values: Floats, limits: tuple[float, float] | None) -> Floats:
    return values if limits is None else log_hazard_of(values, limits)


def _unlink(log_hazard: Floats) -> Floats:
    return -np.expm1(-np.exp(np.minimum(log_hazard, 10.0)))


def _risk(parameters: Floats, terms: Floats) -> Floats:
    return _unlink(parameters[..., :1] + parameters[..., 1:] @ terms)


def _quantiles(ordered: Floats, levels: Floats) -> Floats:
    """As `np.quantile`, along the last axis, of values that are sorted already."""
    places = levels * (ordered.shape[-1] - 1)
    below, above = ordered[..., np.floor(places).astype(int)], ordered[..., np.ceil(places).astype(int)]
    return below + places % 1 * (above - below)


def _summaries(gaps: Floats, with_ends: Floats) -> Floats:
    return np.array([gaps.mean(axis=-1), *_quantiles(np.sort(gaps), np.array([0.5, 0.9])).T, with_ends.max(axis=-1)])


def _sphere(dimensions: int) -> Floats:
    """Unit vectors in all directions."""
    cube = np.stack(np.meshgrid(*[np.arange(-3.0, 4.0)] * dimensions), axis=-1).reshape(-1, dimensions)
    faces = cube[np.abs(cube).max(axis=1) == 3]
    return faces / np.linalg.norm(faces, axis=1, keepdims=True)
