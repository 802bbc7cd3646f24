"""What `audit_cohort` returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from cpsval.audit.results import FINDINGS, TITLES, AuditResults
from cpsval.audit.sentences import measure_rows, summary_lines


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """An audit's findings, and each subject's predictions by the method `results.written`.

    The pandas objects have a row per subject. Their index is that of the data if it was a pandas frame, and otherwise
    `subjects`.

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
    twin_study: dict[str, Any] | None = None

    def summary(self) -> str:
        """The finding, the measures and the recommendation, as `cpsval audit` prints them."""
        return "\n".join(summary_lines(self.results))

    def to_frame(self) -> Any:
        """A pandas frame with a row for each model and measure, and for each paired difference, with 95% intervals."""
        return pd.DataFrame(measure_rows(self.results))

    def __repr__(self) -> str:
        results = self.results
        finding = "A score has no calibration" if results.is_of_score else FINDINGS[results.audited.finding]
        return f"<Audit of {results.data.rows:,} rows. {finding}. Recommended: {TITLES[results.recommendation.method]}>"
