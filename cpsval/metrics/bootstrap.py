"""Percentile bootstrap intervals for any metric."""

from collections.abc import Callable
from inspect import signature
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import check_aligned, check_confidence, check_count
from cpsval.core.curves.base import Curves
from cpsval.core.errors import UndefinedError
from cpsval.kernels.types import Ints
from cpsval.metrics.calibration import cal_margin
from cpsval.metrics.estimate import Interval
from cpsval.metrics.slab import SlabCalibration

MAX_RESAMPLES = 1_000_000
_NOT_PER_SUBJECT = ("times", "train", "thresholds")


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
    positional, rows = [time, event, *arguments], np.arange(np.size(time))
    if isinstance(result, SlabCalibration):
        positional = list(signature(metric).bind(*positional, **options).args[:3])
        metric, options, rows = cal_margin, {}, result.rows
    names = chain(signature(metric).parameters, repeat(""))
    takers = [_taker(name, value, time) for value, name in zip(positional, names, strict=False)]
    named_takers = {name: _taker(name, value, time) for name, value in options.items()}
    rng, values = np.random.default_rng(random_state), []
    for resample in range(n_resamples):
        drawn = rows[rng.integers(len(rows), size=len(rows))]
        try:
            value = metric(*(take(drawn) for take in takers), **{n: take(drawn) for n, take in named_takers.items()})
            values.append(np.asarray(value, dtype=np.float64))
        except UndefinedError as error:
            # Leaving such resamples out would narrow the interval without a word.
            raise UndefinedError(
                f"There are too few rows or events to bootstrap. Resample {resample}: {error}"
            ) from None
    low, high = np.quantile(values, [tail, 1.0 - tail], axis=0)
    parts = np.asarray(result, dtype=np.float64), low, high, np.std(values, axis=0, ddof=1)
    return Interval(*(part if part.ndim else float(part) for part in parts))


def _taker(name: str, value: Any, time: ArrayLike) -> Callable[[Ints], Any]:
    """What an argument becomes in a resample, given the positions drawn."""
    if name in _NOT_PER_SUBJECT or not (isinstance(value, Curves) or np.ndim(value)):
        return lambda drawn: value
    check_aligned(**{"time": time, name: value})
    return value.take if isinstance(value, Curves) else np.asarray(value).__getitem__
