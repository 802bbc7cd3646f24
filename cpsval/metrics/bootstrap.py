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
from cpsval.kernels.resampled import Counts, count_draws
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.estimate import Interval
from cpsval.metrics.curves.antolini import antolini_c, resampled_antolini_c
from cpsval.metrics.curves.calibration import cal_margin
from cpsval.metrics.curves.slab import SlabCalibration
from cpsval.metrics.curves.time_error import mae_po, resampled_mae_po

MAX_RESAMPLES = 1_000_000
_NOT_PER_SUBJECT = ("times", "train", "thresholds")
_BY_COUNTS: dict[Any, Callable[..., Any]] = {antolini_c: resampled_antolini_c, mae_po: resampled_mae_po}
_MOST_RESAMPLES_AT_ONCE, _MOST_COUNTS = 1024, 1 << 27
_TOO_FEW = "There are too few rows or events to bootstrap. Resample"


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
    """A percentile interval for any metric, from resampling the subjects.

    For a test it is the interval of the statistic. For Cal_ws the slab stays fixed, since a resampled row could be
    both searched and held out. `validate_risk` has quicker intervals for the measures at a horizon.
    Resampling biases squared errors upwards: judge calibration by the p-values, not by whether an interval reaches 0.

    Parameters
    ----------
    metric : callable
        Called as `metric(time, event, *arguments, **options)`.
    time, event, *arguments, **options
        Every array or collection of curves is resampled, except `times`, `train` and `thresholds`.
    confidence : float, default 0.95
    n_resamples : int, default 1000
    random_state : int or numpy.random.Generator, default 0

    Returns
    -------
    Interval

    Examples
    --------
    >>> from cpsval.metrics import harrell_c
    >>> rng = np.random.default_rng(0)
    >>> risk = rng.normal(size=300)
    >>> found = bootstrap(harrell_c, rng.exponential(np.exp(-risk)), np.ones(300, bool), risk)
    >>> 0.65 < found.low < found.estimate < found.high < 0.8
    True
    """
    tail = (1.0 - check_confidence(confidence)) / 2
    check_count("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    result = metric(time, event, *arguments, **options)
    rng = np.random.default_rng(random_state)
    if metric in _BY_COUNTS:
        order, measure = _BY_COUNTS[metric](time, event, *arguments, **options)
        values = _by_counts(order, measure, n_resamples, rng)
    else:
        values = _one_by_one(metric, [time, event, *arguments], options, result, n_resamples, rng)
    low, high = np.quantile(values, [tail, 1.0 - tail], axis=0)
    parts = np.asarray(result, dtype=np.float64), low, high, np.std(values, axis=0, ddof=1)
    return Interval(*(part if part.ndim else float(part) for part in parts))


def _by_counts(order: Ints, measure: Callable[[Counts], Floats], n_resamples: int, rng: np.random.Generator) -> Floats:
    """`measure` takes how often each row of `order` was drawn in each of several resamples."""
    rows, values = len(order), []
    at_once = max(1, min(_MOST_RESAMPLES_AT_ONCE, _MOST_COUNTS // rows))
    for start in range(0, n_resamples, at_once):
        counts = np.zeros((min(at_once, n_resamples - start), rows), np.uint8)
        for own in counts:
            count_draws(rng.integers(rows, size=rows), own)
        values.append(measure(np.ascontiguousarray(counts.T[order])))
    found = np.concatenate(values)
    if not np.isfinite(found).all():
        raise UndefinedError(f"{_TOO_FEW} {np.isfinite(found).argmin()} has no event, or none that is outlived.")
    return found


def _one_by_one(
    metric: Callable[..., Any],
    positional: list[Any],
    options: dict[str, Any],
    result: Any,
    n_resamples: int,
    rng: np.random.Generator,
) -> Floats:
    time, values = positional[0], []
    rows = np.arange(np.size(time))
    if isinstance(result, SlabCalibration):
        positional = list(signature(metric).bind(*positional, **options).args[:3])
        metric, options, rows = cal_margin, {}, result.rows
    names = chain(signature(metric).parameters, repeat(""))
    takers = [_taker(name, value, time) for value, name in zip(positional, names, strict=False)]
    named_takers = {name: _taker(name, value, time) for name, value in options.items()}
    for resample in range(n_resamples):
        drawn = rows[rng.integers(len(rows), size=len(rows))]
        try:
            value = metric(*(take(drawn) for take in takers), **{n: take(drawn) for n, take in named_takers.items()})
            values.append(np.asarray(value, dtype=np.float64))
        except UndefinedError as error:
            # Leaving such resamples out would narrow the interval without a word.
            raise UndefinedError(f"{_TOO_FEW} {resample}: {error}") from None
    return np.array(values)


def _taker(name: str, value: Any, time: ArrayLike) -> Callable[[Ints], Any]:
    """What an argument becomes in a resample, given the positions drawn."""
    if name in _NOT_PER_SUBJECT or not (isinstance(value, Curves) or np.ndim(value)):
        return lambda drawn: value
    check_aligned(**{"time": time, name: value})
    return value.take if isinstance(value, Curves) else np.asarray(value).__getitem__
