"""Every recalibration of the first model, judged on held-out rows."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from cpsval.audit.crossfit import Predicted
from cpsval.audit.examination import Examination
from cpsval.audit.folds import thin
from cpsval.audit.results import AS_GIVEN, TITLES, HeldOut
from cpsval.core.errors import InputError

# A larger cohort compares them on a sample with at least this many rows and events.
COMPARED_ROWS, _COMPARED_EVENTS = 50_000, 2_000
_CANNOT_TAKE = "They would misread this cohort's late entry or competing events."


class Candidates:
    """`held_out` starts with the model itself. `skipped` lists the methods that did not run, by their reason."""

    def __init__(self, exam: Examination, required: str | None, on_progress: Callable[[str, float], None]) -> None:
        cohort, self._exam = exam.cohort, exam
        rows = thin(np.arange(len(cohort)), max(COMPARED_ROWS, int(_COMPARED_EVENTS / cohort.outcomes.event.mean())))
        sample = exam if len(rows) == len(cohort) else exam.take(rows)
        judge, crossfit = sample.judge(sample.predictors[0]), sample.crossfit()
        self.sampled = None if sample is exam else len(rows)
        self.held_out: list[HeldOut] = []
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self._predicted: dict[str, Predicted] = {}
        for done, (name, title) in enumerate(TITLES.items()):
            on_progress(f"Judging on held-out rows: {title}", 0.3 + 0.4 * done / len(TITLES))
            try:
                self._predicted[name] = crossfit.predict(name)
            except InputError as error:
                if name in (required, AS_GIVEN):
                    raise
                self.skipped[str(error) if crossfit.takes_outcomes(name) else _CANNOT_TAKE].append(name)
            else:
                self.held_out.append(judge(name, self._predicted[name]))
        if self.sampled:
            # The finding rests on every row. The Brier score stays that from which the gains are counted.
            self.held_out[0] = exam.test(exam.predictors[0]).model_copy(update={"brier": self.held_out[0].brier})

    def predicted(self, method: str) -> Predicted:
        """For every row of the cohort."""
        return self._exam.crossfit().predict(method) if self.sampled else self._predicted[method]
