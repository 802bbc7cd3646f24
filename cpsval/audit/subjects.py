"""Each subject's risk, curve and bounds as tables, in the order of the user's data."""

from typing import Any

import numpy as np
import pandas as pd

from cpsval.audit.crossfit import Predicted
from cpsval.audit.reading.cohort import Cohort
from cpsval.core.curves.base import Curves
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats, Ints
from cpsval.wrapping.support import Support, cap_lower, cap_upper

_LOWER, _UPPER = (f"{side}_bound_{100 * CONFIDENCE:.0f}" for side in ("lower", "upper"))


def subject_names(cohort: Cohort) -> Any:
    """The ids as text, or else the row numbers."""
    if cohort.ids is None:
        return pd.RangeIndex(1, len(cohort) + 1, name="row")
    return pd.Index(cohort.ids.iloc[np.argsort(cohort.rows)], name=cohort.names["id"])


def subject_table(values: Floats, cohort: Cohort, index: Any, columns: Any) -> Any:
    return pd.DataFrame(values[np.argsort(cohort.rows)], index, columns, copy=False)


def bounds_table(predicted: Predicted, cohort: Cohort, log_hazard: Floats, index: Any) -> Any:
    """No bound passes the time to which subjects like this one are followed. The prediction helps to tell their like.

    With late entry, and no competing events, bounds are given survival to each subject's entry.
    """
    outcomes, X = cohort.outcomes, np.hstack([cohort.covariates.X, log_hazard])
    survived = outcomes.entry if outcomes.competing is None else None

    def read(rows: Ints, curves: Curves) -> Floats:
        own = curves if survived is None else curves.given(np.minimum(survived[rows], predicted.end))
        return np.column_stack([own.lower_bound(CONFIDENCE), own.quantile(0.5)[:, 0], own.upper_bound(CONFIDENCE)])

    lower, median, upper = predicted.gather(read).T
    reached = 0.0 if survived is None else survived
    until = np.maximum(np.minimum(Support.fit(X, outcomes).until(X, reached), predicted.end), reached)
    values = [cap_lower(np.maximum(lower, reached), until), cap_upper(median, np.array(predicted.end))]
    values += [cap_upper(upper, until), until, lower >= until, upper > until]
    names = [_LOWER, "median", _UPPER, "supported_until", "lower_capped", "upper_capped"]
    return subject_table(np.column_stack(values), cohort, index, names).astype(dict.fromkeys(names[-2:], bool))
