"""Each subject's risk, curve and bounds as tables, in the order of the user's data."""

from typing import Any

import numpy as np
import pandas as pd

from cpsval.audit.crossfit import Predicted
from cpsval.audit.reading.cohort import Cohort
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats, Ints

_LOWER, _UPPER = (f"{side}_bound_{100 * CONFIDENCE:.0f}" for side in ("lower", "upper"))


def subject_names(cohort: Cohort) -> Any:
    """The ids as text, or else the row numbers."""
    if cohort.ids is None:
        return pd.RangeIndex(1, len(cohort) + 1, name="row")
    return pd.Index(cohort.ids.iloc[np.argsort(cohort.rows)], name=cohort.names["id"])


def subject_table(values: Floats, cohort: Cohort, index: Any, columns: Any) -> Any:
    return pd.DataFrame(values[np.argsort(cohort.rows)], index, columns, copy=False)


def bounds_table(predicted: Predicted, cohort: Cohort, index: Any) -> Any:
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

    names = [_LOWER, "median", _UPPER, "supported_until", "lower_capped", "upper_capped"]
    return subject_table(predicted.gather(read), cohort, index, names).astype(dict.fromkeys(names[-2:], bool))
