"""The one path from a model's predictions to bounds, which the wrapper, the audit and studies all take."""

from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_time_of_each
from cpsval.core.cautious_ranks import check_dependence
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Calibrator, Predictions
from cpsval.methods.mapped_curves import RecalibratedCurves
from cpsval.methods.mondrian.calibrator import MondrianCurves
from cpsval.methods.self_consistent.calibrator import SelfConsistentIPOT
from cpsval.wrapping.ranks import RankRule
from cpsval.wrapping.shrinkage import ShrunkCurves
from cpsval.wrapping.support import FollowUp, Support
from cpsval.wrapping.working_models import CauseSpecificCox, CompetingCurves, CurvesOfScore

DEFAULT_METHOD = "self_consistent_ipot"


class GuardedCalibrator:
    """A calibrator whose bounds stop where the data do. The default method's bounds also pass the rank rule."""

    def __init__(self, method: Calibrator, *, gives_curves: bool = True) -> None:
        """For a model that only gives a score, `gives_curves` is False."""
        self._makes_curves = method.needs_curves and not gives_curves
        self.method = method
        self._default = isinstance(method, SelfConsistentIPOT)

    def check_takes(self, outcomes: Outcomes) -> None:
        self.method.check_takes(self._as_taken(outcomes))

    def calibrate(
        self,
        predictions: Predictions,
        outcomes: Outcomes,
        train: Outcomes | None = None,
        support: Support | None = None,
    ) -> Self:
        """As `Calibrator.calibrate`. Several calibrators of one cohort may share a `support`."""
        self.check_takes(outcomes)
        self._of_score = CurvesOfScore.fit(predictions.score(), outcomes.at_midpoints()) if self._makes_curves else None
        predictions = self._with_curves(predictions)
        self.method.calibrate(predictions, self._as_taken(outcomes), train)
        self.support = support or Support.fit(predictions, outcomes, by_curves=self.method.needs_curves)
        self._rows = len(outcomes)
        competing = self._default and outcomes.competing is not None
        self._causes = CauseSpecificCox.fit(predictions.covariates(), outcomes) if competing else None
        self._ranks = None
        if self._default:
            follow_up = self.support.follow_up(predictions)
            ranked = self.support.without_competing(outcomes, follow_up)
            self._ranks = RankRule.fit(self._curves(predictions), ranked, follow_up)
        return self

    def recalibrate(self, predictions: Predictions) -> "GuardedCurves":
        predictions = self._with_curves(predictions)
        return GuardedCurves(self._curves(predictions), self.support, predictions, self._ranks)

    def _as_taken(self, outcomes: Outcomes) -> Outcomes:
        """With inspections the default's curves are those of the midpoints, and the rank rule makes the bounds safe."""
        return outcomes.at_midpoints() if self._default else outcomes

    def _with_curves(self, predictions: Predictions) -> Predictions:
        if self._of_score is None:
            return predictions
        curves = self._of_score(predictions.score())
        return replace(predictions, curves=lambda: curves)

    def _curves(self, predictions: Predictions) -> Curves:
        curves = self.method.recalibrate(predictions)
        if self._default:
            curves = ShrunkCurves(curves, predictions.curves(), self._rows)
        return curves if self._causes is None else CompetingCurves(curves, self._causes, predictions.covariates())


class GuardedCurves(RecalibratedCurves):
    """The curves of `base`. Lower bounds stop at `supported_until`, and upper bounds past it are ∞."""

    supported_until: Floats

    def __init__(self, base: Curves, support: Support, predictions: Predictions, ranks: RankRule | None = None) -> None:
        super().__init__(base)
        self._support = support
        self._ranks = ranks
        self._dependence = 1.0
        self._censoring = support.follow_up(predictions)
        self.survived = np.zeros(len(base))
        self.supported_until = support.until(self._censoring, self.survived)

    @property
    def in_same_order(self) -> Curves:
        return self.base.in_same_order

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times)

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(targets)

    def restricted_mean(self, horizon: float) -> Floats:
        return self.base.restricted_mean(horizon)

    def take(self, rows: Ints | slice) -> Self:
        return self._with(self.base.take(rows), self._censoring[rows], self.survived[rows])

    def restart(self, survived: Floats) -> Self:
        reached = np.maximum(survived, self.survived)
        return self._with(self.base.restart(reached), self._censoring, reached)

    def given(self, survived: ArrayLike, *, event_free: ArrayLike | None = None) -> Self:
        reached = np.maximum(as_time_of_each(survived, "survived", finite=True, curves=self), self.survived)
        curves = self._with(self.base.given(reached, event_free=event_free), self._censoring, reached)
        curves.index = self.index
        return curves

    def under(self, dependence: float) -> Self:
        """The same curves, with bounds that hold if leaving changes a subject's hazard by at most this factor."""
        twin = copy(self)
        twin._dependence = check_dependence(dependence)
        if self._ranks is not None:
            self._ranks.check(dependence, self.survived)
        elif isinstance(self.base, MondrianCurves):
            twin.base = self.base.under(dependence)
        elif dependence > 1:
            raise InputError(
                f"dependence above 1 needs the method {DEFAULT_METHOD!r} or 'mondrian_cps', and no survived."
            )
        return twin

    def refuse_unknown(self, times: Floats) -> None:
        self.base.refuse_unknown(times)

    def lower_bounds(self, confidences: Floats) -> Floats:
        if self._ranks is None:
            bounds = self.base.lower_bounds(confidences)
        else:
            bounds = self._ranks.lower_bounds(self.base, self._censoring, confidences, self._dependence)
        return np.minimum(bounds, self.supported_until[:, None])

    def upper_bounds(self, confidences: Floats) -> Floats:
        if self._ranks is None:
            return self._if_supported(self.base.upper_bounds(confidences))
        return self._if_supported(self._ranks.upper_bounds(self.base, self._censoring, confidences, self._dependence))

    def medians(self) -> Floats:
        """∞ where the median is not reached within the supported time."""
        return self._if_supported(self.base.quantile(0.5))[:, 0]

    def _if_supported(self, times: Floats) -> Floats:
        supported = np.where(self.supported_until > self.survived, self.supported_until, -np.inf)
        return np.where(times > supported[:, None], np.inf, times)

    def _with(self, base: Curves, censoring: FollowUp, survived: Floats) -> Self:
        if self._ranks is not None:
            self._ranks.check(self._dependence, survived)
        twin = copy(self)
        twin.base = base
        twin.index = None
        twin._censoring = censoring
        twin.survived = survived
        twin.supported_until = self._support.until(censoring, survived)
        return twin
