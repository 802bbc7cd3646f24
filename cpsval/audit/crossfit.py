"""Cross-fitting: each subject's recalibrated curve comes from a fit that did not see that subject."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from cpsval.audit.cox_model import cox_curves
from cpsval.audit.folds import thin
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


@dataclass(frozen=True)
class CrossFit:
    """Recalibrations of one model. `times` are those at which it is judged."""

    model: Predictor
    cohort: Cohort
    fold: Ints
    times: Floats

    def predict(self, method: str) -> Predicted:
        """Every method's curves carry the guard, so their bounds are those of the wrapper."""
        if method == AS_GIVEN:
            return Predicted.whole(GuardedCurves(self.model.curves, self.support, self._predictions(slice(None))))
        parts: list[tuple[Ints, Curves]] = []
        columns: set[int] = set()
        outcomes = self.cohort.outcomes
        end = self.model.curves.follow_up
        for others, rows in each_fold(self.fold):
            seen = thin(others, MAX_CALIBRATION_ROWS)
            if method == REFITTED:
                curves = cox_curves(self._log_hazard[seen], outcomes[seen].cut_at(end), self._log_hazard[rows])
                parts.append((rows, GuardedCurves(curves, self.support, self._predictions(rows))))
            else:
                guarded = self.calibrate(method, seen)
                parts.append((rows, guarded.recalibrate(self._predictions(rows))))
                columns.update(getattr(guarded.method, "used_columns_", ()))
        covariates = self.cohort.covariates
        spans = zip(covariates.used, covariates.spans, strict=True)
        return Predicted(parts, end, [one.name for one, span in spans if columns & {*range(span.start, span.stop)}])

    def calibrate(self, method: str, rows: Ints) -> GuardedCalibrator:
        guarded = GuardedCalibrator(calibrator_class(method)())
        return guarded.calibrate(self._predictions(rows), self.cohort.outcomes[rows], support=self.support)

    @cached_property
    def support(self) -> Support:
        """Learnt once from all rows, as in the wrapper."""
        return Support.fit(self._predictions(slice(None)), self.cohort.outcomes)

    def takes_outcomes(self, method: str) -> bool:
        return method not in CALIBRATORS or {*self.cohort.outcomes.extras} <= {*calibrator_class(method).takes}

    def _predictions(self, rows: Ints | slice) -> Predictions:
        X = self.cohort.covariates.X
        return Predictions(lambda: self._base.take(rows), lambda: self._score[rows], lambda: X[rows])

    @cached_property
    def _base(self) -> Curves:
        """A long grid is thinned, most where there are fewest events, since every fold copies it."""
        curves, outcomes = self.model.curves, self.cohort.outcomes
        if not isinstance(curves, SurvivalCurves) or len(curves.grid) <= MAX_TIMES:
            return curves
        levels = np.linspace(0, 1, MAX_TIMES // 5)
        wanted = np.append(np.quantile(outcomes.time[outcomes.event], levels), np.quantile(curves.grid, levels))
        grid = np.unique(curves.grid.take(np.searchsorted(curves.grid, wanted), mode="clip"))
        return SurvivalCurves.trusted(grid, curves.evaluate(grid[None]), "linear")

    @cached_property
    def _score(self) -> Floats:
        return self.model.curves.evaluate(self.times[None]).mean(axis=1)

    @cached_property
    def _log_hazard(self) -> Floats:
        return self.model.log_hazard(self.times[len(self.times) // 2])
