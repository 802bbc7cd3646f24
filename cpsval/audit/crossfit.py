"""Cross-fitting: each subject's recalibrated curve comes from a fit that did not see that subject."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from cpsval.audit.fitting import OneTermCox, log_hazard, thin
from cpsval.audit.predictors import Predictor
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import AS_GIVEN, REFITTED
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Predictions
from cpsval.methods.registry import CALIBRATORS, calibrator_class
from cpsval.wrapping.cross_fitting import each_fold
from cpsval.wrapping.guarded import GuardedCalibrator, GuardedCurves
from cpsval.wrapping.support import Support

MAX_CALIBRATION_ROWS = 50_000
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Predicted:
    """Everyone's curves by one method, in parts."""

    parts: list[tuple[Ints, Curves]]
    end: float  # of the base model's curves; nothing is known past it
    added: list[str] = field(default_factory=list)  # the covariates that any part took as predictors

    @classmethod
    def whole(cls, curves: Curves) -> Self:
        return cls([(np.arange(len(curves)), curves)], curves.follow_up)

    def gather(self, compute: Callable[[Ints, Curves], Floats]) -> Floats:
        """What `compute` gives for each part, in the order of the rows. Long parts are cut, to spare memory."""
        gathered: Any = None
        for rows, curves in self.parts:
            for first in range(0, len(rows), _ROWS_AT_ONCE):
                piece = slice(first, first + _ROWS_AT_ONCE)
                values = compute(rows[piece], curves.take(piece))
                if gathered is None:
                    gathered = np.empty((sum(len(part) for part, _ in self.parts), *values.shape[1:]))
                gathered[rows[piece]] = values
        return gathered

    def survival(self, times: Floats) -> Floats:
        return self.gather(lambda rows, curves: curves.evaluate(times[None]))

    def risks(self, times: Floats, start: float) -> Floats:
        """As (rows, times), given survival to `start`."""
        survival = self.survival(times)
        if start:
            survival /= np.maximum(self.survival(np.array([start])), 1e-300)
        return np.subtract(1.0, survival, out=survival).clip(0.0, 1.0, out=survival)


@dataclass(frozen=True)
class Recalibration:
    """One method, fitted on some rows."""

    curves: Callable[[Predictions], Curves]
    added: list[str] = field(default_factory=list)  # the covariates that it took as predictors
    cox: OneTermCox | None = None  # for the new baseline and slope


@dataclass(frozen=True)
class CrossFit:
    """Recalibrations of one model. `times` are those at which it is judged."""

    model: Predictor
    cohort: Cohort
    fold: Ints
    times: Floats
    horizon: float

    def predict(self, method: str) -> Predicted:
        if method == AS_GIVEN:
            return Predicted.whole(self._guarded(self.model.curves, self._own(slice(None))))
        parts = []
        added: set[str] = set()
        for others, rows in each_fold(self.fold):
            fitted = self.fit(method, others)
            parts.append((rows, fitted.curves(self._own(rows))))
            added.update(fitted.added)
        return Predicted(parts, self.model.curves.follow_up, sorted(added))

    def fit(self, method: str, rows: Ints) -> Recalibration:
        seen = thin(rows, MAX_CALIBRATION_ROWS)
        outcomes = self.cohort.outcomes[seen]
        if method == REFITTED:
            cox = OneTermCox.of(self._log_hazard[seen], outcomes.cut_at(self.model.curves.follow_up))
            return Recalibration(partial(self._refitted, cox), cox=cox)
        calibrator = calibrator_class(method)()
        curves: Callable[[Predictions], Curves]
        if self.model.kind == "risk":
            curves = calibrator.calibrate(self._own(seen), outcomes).recalibrate
        else:
            curves = (
                GuardedCalibrator(calibrator).calibrate(self._own(seen), outcomes, support=self._support).recalibrate
            )
        columns = {*getattr(calibrator, "used_columns_", ())}
        spans = zip(self.cohort.covariates.used, self.cohort.covariates.spans, strict=True)
        return Recalibration(curves, [one.name for one, span in spans if columns & {*range(span.start, span.stop)}])

    def takes_outcomes(self, method: str) -> bool:
        return method not in CALIBRATORS or {*self.cohort.outcomes.extras} <= {*calibrator_class(method).takes}

    def predictions_of(self, curves: Curves, X: Floats) -> Predictions:
        """For new subjects."""
        return Predictions(lambda: self._thinned(curves), lambda: self._score_of(curves), lambda: X)

    def _refitted(self, cox: OneTermCox, predictions: Predictions) -> Curves:
        return self._guarded(cox.curves(log_hazard(predictions.curves(), self.horizon)), predictions)

    def _guarded(self, curves: Curves, predictions: Predictions) -> Curves:
        """Bounds are those of the wrapper. A risk at one time gives none, so it needs no guard."""
        return curves if self.model.kind == "risk" else GuardedCurves(curves, self._support, predictions)

    @cached_property
    def _support(self) -> Support:
        """Learnt once from all rows, as in the wrapper."""
        return Support.fit(self._own(slice(None)), self.cohort.outcomes)

    def _own(self, rows: Ints | slice) -> Predictions:
        X = self.cohort.covariates.X
        return Predictions(lambda: self._base.take(rows), lambda: self._score[rows], lambda: X[rows])

    def _thinned(self, curves: Curves) -> Curves:
        """A long grid is thinned, most where there are fewest events, since every fold copies it."""
        if not isinstance(curves, SurvivalCurves) or len(curves.grid) <= MAX_TIMES:
            return curves
        outcomes = self.cohort.outcomes
        levels = np.linspace(0, 1, MAX_TIMES // 5)
        wanted = np.append(np.quantile(outcomes.time[outcomes.event], levels), np.quantile(curves.grid, levels))
        grid = np.union1d(curves.grid.take(np.searchsorted(curves.grid, wanted), mode="clip"), self.horizon)
        return SurvivalCurves.trusted(grid, curves.evaluate(grid[None]), "linear")

    def _score_of(self, curves: Curves) -> Floats:
        return curves.evaluate(self.times[None]).mean(axis=1)

    @cached_property
    def _base(self) -> Curves:
        return self._thinned(self.model.curves)

    @cached_property
    def _score(self) -> Floats:
        return self._score_of(self.model.curves)

    @cached_property
    def _log_hazard(self) -> Floats:
        return log_hazard(self.model.curves, self.horizon)
