"""What `audit_cohort` returns, with each subject's predictions in the order of the user's data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cpsval.audit.crossfit import Predicted
from cpsval.audit.examination import Examination
from cpsval.audit.new_subjects import FinalModel
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import AS_GIVEN, FINDINGS, TITLES, AuditResults
from cpsval.audit.sentences import summary_lines
from cpsval.audit.tables import GROUP_COLUMNS, group_rows, measure_rows
from cpsval.audit.times import round_times
from cpsval.core.arrays import index_of
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats, Ints

_LOWER, _UPPER = (f"{side}_bound_{100 * CONFIDENCE:.0f}" for side in ("lower", "upper"))


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """An audit's findings, and each subject's predictions by the method `results.written`.

    The pandas objects have a row per subject. Their index is that of the data if it was a pandas frame, and otherwise
    `subjects`. Rows that `drop_missing` left out are not among them.

    Attributes
    ----------
    results : AuditResults
        All that the report shows.
    risks : Series
        The risk of the event by the horizon.
    curves : DataFrame
        Survival, with a column per time.
    bounds : DataFrame or None
        The 90% bounds and the median, and whether follow-up capped each bound. A risk at one time gives none.
    subjects : Index
        The ids, or else the row numbers.
    twin_study : dict or None
        If asked for, a study of a simulated cohort like this one. `cpsval.study.load_study` takes it.

    Examples
    --------
    >>> from lifelines.datasets import load_rossi
    >>> from cpsval import audit_cohort
    >>> audit = audit_cohort(load_rossi(), time="week", event="arrest", score="prio", horizon=26)
    >>> audit.to_frame()["measure"].tolist()
    ['slope', 'harrell_c', 'uno_c', 'auc']
    """

    results: AuditResults
    risks: Any
    curves: Any
    bounds: Any
    subjects: Any
    twin_study: dict[str, Any] | None
    _final: FinalModel

    def summary(self) -> str:
        """The finding, the measures and the recommendation, as `cpsval audit` prints them."""
        return "\n".join(summary_lines(self.results))

    def to_frame(self) -> Any:
        """A pandas frame with a row for each model and measure, and for each paired difference, with 95% intervals.

        A measure at a cut-off is named like `sensitivity@0.2`.
        """
        return pd.DataFrame(measure_rows(self.results))

    @property
    def by(self) -> Any:
        """The measures within the groups of `by`, as a frame: column, group, model, measure, estimate, low, high.

        Every group has the measures `rows` and `events`, even if it has too few events for others. The random-effects
        summary follows as the groups `(pooled)`, `(new group)` for its prediction interval, and `(spread)` for τ.
        """
        return pd.DataFrame(group_rows(self.results), columns=GROUP_COLUMNS)

    def apply(self, new: Any, *, curves: Any = None) -> Any:
        """Risks by the horizon for new subjects, by the method `results.written` fitted on the whole cohort.

        Parameters
        ----------
        new : path or frame
            A row per subject, with the audited risk or score and any covariate that the method takes.
        curves : path, frame or Curves, optional
            The new subjects' predicted survival, if the audit was of curves.

        Returns
        -------
        Series
            Its index is that of `new` if that is a pandas frame, and otherwise the ids or the row numbers.

        Examples
        --------
        >>> from lifelines.datasets import load_rossi
        >>> from cpsval import audit_cohort
        >>> audit = audit_cohort(load_rossi()[["week", "arrest", "prio"]], time="week", event="arrest", score="prio")
        >>> audit.apply(load_rossi()[:3]).round(2).tolist()
        [0.26, 0.39, 0.56]
        """
        return self._final.risks(new, curves)

    def __repr__(self) -> str:
        results = self.results
        finding = "A score has no calibration" if results.is_of_score else FINDINGS[results.audited.finding]
        return f"<Audit of {results.data.rows:,} rows. {finding}. Recommended: {TITLES[results.recommendation.method]}>"


def subject_names(cohort: Cohort) -> Any:
    """The ids as text, or else the row numbers."""
    if cohort.ids is None:
        return pd.Index(np.sort(cohort.rows) + 1, name="row")
    return pd.Index(cohort.ids.iloc[np.argsort(cohort.rows)], name=cohort.names["id"])


def subject_tables(predicted: Predicted, method: str, exam: Examination, data: Any) -> tuple[Any, Any, Any]:
    """The risks, the curves and the bounds."""
    cohort = exam.cohort
    model = exam.predictors[0]
    order = np.argsort(cohort.rows)
    index = subject_names(cohort) if index_of(data) is None else data.index[cohort.rows[order]]

    def table(values: Floats, columns: Any) -> Any:
        return pd.DataFrame(values[order], index, columns, copy=False)

    if model.kind == "risk" and method == AS_GIVEN:
        risks = np.asarray(model.column)[:, None]
    else:
        risks = predicted.risks(np.array([exam.horizon]), exam.landmark.start)
    if model.kind == "risk":
        return table(risks, ["risk"])["risk"], table(1.0 - risks, [exam.horizon]), None
    times = model.predicted
    if times is None:
        given = model.kind == "curves" and np.isfinite(predicted.end)
        times = model.curves.grid if given else round_times(min(predicted.end, cohort.outcomes.time.max()))
    names = [_LOWER, "median", _UPPER, "supported_until", "lower_capped", "upper_capped"]
    bounds = table(_bounds(predicted, cohort), names).astype(dict.fromkeys(names[-2:], bool))
    return table(risks, ["risk"])["risk"], table(predicted.survival(times), times), bounds


def _bounds(predicted: Predicted, cohort: Cohort) -> Floats:
    """No bound or median passes the time to which subjects like this one are followed.

    With late entry, and no competing events, bounds are given survival to each subject's entry.
    """
    survived = cohort.outcomes.entry if cohort.outcomes.competing is None else None

    def read(rows: Ints, guarded: Any) -> Floats:
        own = guarded if survived is None else guarded.given(survived[rows])
        lower = own.lower_bound(CONFIDENCE)
        upper = own.upper_bound(CONFIDENCE)
        until = own.supported_until
        return np.column_stack([lower, own.medians(), upper, until, lower >= until, upper > until])

    return predicted.gather(read)
