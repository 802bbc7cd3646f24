"""What all of an audit's judgements share: the models, the folds, the times, and the model of censoring."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from cpsval.audit.crossfit import CrossFit, Predicted
from cpsval.audit.diagnostics.censoring import examine_censoring
from cpsval.audit.diagnostics.held_out import Judge
from cpsval.audit.diagnostics.landmark import Landmark
from cpsval.audit.fitting import assign_folds, in_effective_events
from cpsval.audit.predictors import Predictor, predictors_of
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import AS_GIVEN, HeldOut
from cpsval.audit.times import choose_horizon, judged_times, start_time
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats, Ints


class Examination:
    def __init__(self, cohort: Cohort) -> None:
        self.cohort = cohort = replace(cohort, outcomes=in_effective_events(cohort.outcomes))
        self.fold = assign_folds(cohort)
        self.predictors = predictors_of(cohort, self.fold)
        first = self.predictors[0]
        few = [one.predicted for one in self.predictors if one.predicted is not None]
        self._start = start_time(cohort.outcomes, min(few, key=len, default=None))
        self.horizon = cohort.horizon or choose_horizon(cohort.outcomes, first.predicted, self.times(first))
        _check_horizon(self.horizon, first, self._start)
        hazards = [one.log_hazard(self.horizon) for one in self.predictors]
        # The default model is a mix of the covariates, and so adds nothing to a test of them.
        pairs = zip(self.predictors, hazards, strict=True)
        given = {f"the predictions ({one.name})": column for one, column in pairs if one.kind != "cox"}
        self.censoring_test, adjustment = examine_censoring(cohort, given, hazards, self.horizon)
        self.landmark = Landmark(cohort, self._start, adjustment)

    def take(self, rows: Ints) -> Self:
        """The first model on some of the rows, which must be in order."""
        part = copy(self)
        part.cohort = self.cohort.take(rows)
        part.fold = assign_folds(part.cohort)
        part.predictors = [replace(self.predictors[0], curves=self.predictors[0].curves.take(rows), column=None)]
        part.landmark = Landmark(part.cohort, self._start, self.landmark.adjustment.take(rows))
        vars(part).pop("crossfit", None)
        return part

    @cached_property
    def crossfit(self) -> CrossFit:
        return CrossFit(self.predictors[0], self.cohort, self.fold, self.times(self.predictors[0]), self.horizon)

    def column(self, model: Predictor) -> Floats:
        """The risk by the horizon, or the score, for the rows of the landmark."""
        if model.column is not None:
            return model.column[self.landmark.rows]
        return Predicted.whole(model.curves).risks(np.array([self.horizon]), self._start)[self.landmark.rows, 0]

    def times(self, model: Predictor) -> Floats:
        return judged_times(self.cohort.outcomes, model.predicted, self._start, model.curves.follow_up)

    def judge(self, model: Predictor) -> Judge:
        curves, whole = Predicted.whole(model.curves), model.predicted is None
        return Judge(curves, self.landmark, self.times(model), self.horizon, whole=whole)

    def test(self, model: Predictor) -> HeldOut:
        """The model's predictions as they are."""
        return self.judge(model)(AS_GIVEN, Predicted.whole(model.curves))


def _check_horizon(horizon: float, model: Predictor, start: float) -> None:
    if model.predicted is not None and horizon not in model.predicted:
        times = ", ".join(f"{time:.15g}" for time in model.predicted[np.argsort(abs(model.predicted - horizon))[:5]])
        raise InputError(f"The curves predict nothing at the horizon {horizon:g}. Give one of their times: {times}.")
    if horizon > model.curves.follow_up:
        raise InputError(f"The horizon {horizon:g} is past the curves, which end at {model.curves.follow_up:g}.")
    if start and horizon <= start:
        raise InputError(f"Too few rows have entered before the horizon {horizon:g}. Give one later than {start:g}.")
