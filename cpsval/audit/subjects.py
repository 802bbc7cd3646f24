"""Each subject's curve and bounds as tables."""

from typing import Any

import numpy as np
import pandas as pd

from cpsval.audit.crossfit import Prediction
from cpsval.audit.reading.cohort import Cohort
from cpsval.core.curves.base import Curves
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats

_TIMES = 20


def subject_tables(predictions: list[Prediction], cohort: Cohort, given: Curves | None, index: Any) -> tuple[Any, Any]:
    """Frames of the bounds and of the curves, in the order of the data."""
    end = min(prediction.end for prediction in predictions)
    times = _round_times(end) if given is None else given.grid
    bounds, survival = np.empty((len(cohort), 3)), np.empty((len(cohort), len(times)))
    for prediction in predictions:
        later = prediction.curves.quantile([0.5, CONFIDENCE])
        # A time past the end of the curves would be a guess.
        later[later > prediction.end] = np.inf
        bounds[prediction.rows] = np.column_stack([prediction.lower_bound(), later])
        survival[prediction.rows] = prediction.curves.evaluate(times[None])
    names = [f"lower_bound_{100 * CONFIDENCE:.0f}", "median", f"upper_bound_{100 * CONFIDENCE:.0f}"]
    return pd.DataFrame(bounds, index, names, copy=False), pd.DataFrame(survival, index, times, copy=False)


def subject_names(cohort: Cohort) -> Any:
    """The ids as text, or else the row numbers."""
    numbered = cohort.ids is None
    return pd.RangeIndex(1, len(cohort) + 1, name="row") if numbered else pd.Index(cohort.ids, name=cohort.names["id"])


def _round_times(end: float) -> Floats:
    """About `_TIMES` multiples of 1, 2 or 5 times a power of ten."""
    if not end:
        return np.zeros(1)
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(end / _TIMES))
    step = steps[np.abs(np.log(steps * _TIMES / end)).argmin()]
    return np.array([float(f"{step * count:.12g}") for count in range(1, int(end / step + 1e-9) + 1)])
