"""Percentile bootstrap intervals for any metric."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import check_aligned, check_confidence, check_count
from cpsval.core.curves import Curves
from cpsval.core.errors import UndefinedError
from cpsval.metrics.calibration import cal_margin
from cpsval.metrics.slab import SlabCalibration

MAX_RESAMPLES = 1_000_000
_NOT_PER_SUBJECT = ("times", "train")


@dataclass(frozen=True, eq=False)
class Interval:
    """Floats, or arrays where the metric gives several values."""

    estimate: Any
    low: Any
    high: Any
    standard_error: Any


def bootstrap(
    metric: Callable[..., Any],
    time: ArrayLike,
    event: ArrayLike,
    *arguments: Any,
    confidence: float = 0.95,
    n_resamples: int = 1000,
    random_state: Any = 0,
    **options: Any,
) -> Interval:
    """An interval for `metric(time, event, *arguments, **options)`, from resampling the subjects.

    Every array or collection of curves is resampled, except `times` and `train`. For a test it is the interval of the
    statistic. For Cal_ws the slab stays fixed, since a resampled row could be both searched and held out.
    """
    tail = (1.0 - check_confidence(confidence)) / 2
    check_count("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    result = metric(time, event, *arguments, **options)
    call, rows = signature(metric).bind(time, event, *arguments, **options), np.arange(np.size(time))
    if isinstance(result, SlabCalibration):
        metric, call, rows = cal_margin, signature(cal_margin).bind(*call.args[:3]), result.rows
    per_subject = {
        name: value if isinstance(value, Curves) else np.asarray(value)
        for name, value in call.arguments.items()
        if name not in _NOT_PER_SUBJECT and (isinstance(value, Curves) or np.ndim(value))
    }
    check_aligned(**per_subject)
    rng, values = np.random.default_rng(random_state), []
    for resample in range(n_resamples):
        drawn = rows[rng.integers(len(rows), size=len(rows))]
        call.arguments.update({name: value[drawn] for name, value in per_subject.items()})
        try:
            values.append(np.asarray(metric(*call.args, **call.kwargs), dtype=np.float64))
        except UndefinedError as error:
            # Leaving such resamples out would narrow the interval without a word.
            raise UndefinedError(
                f"There are too few rows or events to bootstrap. Resample {resample}: {error}"
            ) from None
    low, high = np.quantile(values, [tail, 1.0 - tail], axis=0)
    parts = np.asarray(result, dtype=np.float64), low, high, np.std(values, axis=0, ddof=1)
    return Interval(*(part if part.ndim else float(part) for part in parts))
