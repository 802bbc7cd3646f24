"""A method fitted on the whole cohort: its equation, and the risks that it gives new subjects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cpsval.audit.crossfit import CrossFit, Predicted, Recalibration
from cpsval.audit.fitting import OneTermCox, thin
from cpsval.audit.predictors import FilledCurves, unrounded
from cpsval.audit.reading import read_new
from cpsval.audit.results import AS_GIVEN, REFITTED
from cpsval.core.cox import MAX_FIT_ROWS
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Ints
from cpsval.study.numbers import brief
from cpsval.wrapping.working_models import CauseSpecificCox


@dataclass(frozen=True)
class FinalModel:
    """Nothing is fitted until it is needed. Risks are given survival to `start`."""

    crossfit: CrossFit
    method: str
    start: float
    decimal: str | None = None

    def equation(self) -> str | None:
        model = self.crossfit.model
        if self.method == AS_GIVEN and model.kind == "score":
            cox, term = self._on_score, model.name
        elif self.method == REFITTED and model.kind in ("risk", "curves"):
            assert self._recalibration.cox is not None
            cox = self._recalibration.cox
            term = (
                f"ln(−ln(1 − {model.name}))" if model.kind == "risk" else f"ln(−ln S({brief(self.crossfit.horizon)}))"
            )
        else:
            return None
        if (line := cox.line(self.start, self.crossfit.horizon)) is None:
            return None
        intercept, slope = (brief(float(f"{abs(value):.6g}")).replace(",", "") for value in line)
        sum_ = f"{'−' * (line[0] < 0)}{intercept} {'−' if line[1] < 0 else '+'} {slope} × {term}"
        return f"1 − exp(−exp({sum_}))"

    def risks(self, source: Any, curves: Any) -> Any:
        crossfit = self.crossfit
        model = crossfit.model
        if (model.kind == "curves") != (curves is not None):
            raise InputError(
                "The audit was of curves, so the new subjects need theirs. Give --apply-curves, or curves= in Python."
                if curves is None
                else "The audit was not of curves, so it cannot use the new subjects'. Leave them out."
            )
        added = [] if self.method == AS_GIVEN else self._recalibration.added
        own = {"curves": [], "cox": [one.name for one in crossfit.cohort.covariates.used]}.get(model.kind, [model.name])
        new = read_new(source, crossfit.cohort, [*dict.fromkeys(own + added)], curves=curves, decimal=self.decimal)
        index = new.index
        if index is None and new.ids is not None:
            index = pd.Index(new.ids, name=crossfit.cohort.names["id"])
        elif index is None:
            index = pd.RangeIndex(1, len(new) + 1, name="row")
        if self.method == AS_GIVEN and model.kind == "risk":
            return pd.Series(new.risks[model.name], index, name="risk")
        predicted = self._curves_of(new)
        if self.method != AS_GIVEN:
            predicted = self._recalibration.curves(crossfit.predictions_of(predicted, new.X))
        risks = Predicted.whole(predicted).risks(np.array([crossfit.horizon]), self.start)
        return pd.Series(risks[:, 0], index, name="risk")

    def _curves_of(self, new: Any) -> Curves:
        model = self.crossfit.model
        if model.kind == "cox":
            return self._on_covariates.curves(new.X)
        if model.kind == "score":
            return self._on_score.curves(new.scores[model.name])
        if model.kind == "curves" and new.curves.follow_up < self.crossfit.horizon:
            raise InputError(f"The new curves end before the horizon {self.crossfit.horizon:g}. Give longer ones.")
        if not isinstance(model.curves, FilledCurves):
            return new.curves
        if model.column is not None:
            return model.curves.for_others(1.0 - unrounded(new.risks[model.name], model.column)[:, None])
        times = model.curves.hazards.grid
        if np.isfinite(new.curves.follow_up) and not np.isin(times, new.curves.grid).all():
            listed = ", ".join(f"{time:.15g}" for time in times)
            raise InputError(f"The new curves lack some of the audited times. Give survival at {listed}.")
        return model.curves.for_others(new.curves.evaluate(times[None]))

    @cached_property
    def _rows(self) -> Ints:
        return thin(np.arange(len(self.crossfit.cohort)), MAX_FIT_ROWS)

    @cached_property
    def _recalibration(self) -> Recalibration:
        return self.crossfit.fit(self.method, self._rows)

    @cached_property
    def _on_score(self) -> OneTermCox:
        assert self.crossfit.model.column is not None
        return OneTermCox.of(self.crossfit.model.column[self._rows], self.crossfit.cohort.outcomes[self._rows])

    @cached_property
    def _on_covariates(self) -> CauseSpecificCox:
        cohort = self.crossfit.cohort
        return CauseSpecificCox.fit(cohort.covariates.X[self._rows], cohort.outcomes[self._rows])
