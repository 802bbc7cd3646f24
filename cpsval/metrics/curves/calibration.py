"""Marginal calibration, judged by each subject's predicted survival at the observed time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from cpsval.core.arrays import check_count
from cpsval.core.curves.base import Curves
from cpsval.core.errors import UndefinedError
from cpsval.kernels.calibration import DECILES, pooled_shares
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints
from cpsval.metrics.common.estimate import Figures
from cpsval.metrics.common.inputs import scores_of

MAX_BINS = 10_000
DECILE_LEVELS = np.arange(1, DECILES + 1) / (DECILES + 1)


@dataclass(frozen=True, eq=False, repr=False)
class ChiSquareTest(Figures):
    statistic: float
    p_value: float

    def __float__(self) -> float:
        return self.statistic


@dataclass(frozen=True, eq=False, repr=False)
class DCalibration(ChiSquareTest):
    """What `d_calibration` returns.

    Attributes
    ----------
    statistic, p_value : float
    histogram : array
        The rows in each bin of predicted survival, from the lowest bin up. It is flat if the curves are right.
    """

    histogram: Floats


@dataclass(frozen=True, eq=False, repr=False)
class EventCountTest(ChiSquareTest):
    """What `event_count_test` returns.

    Attributes
    ----------
    statistic, p_value : float
    observed : array
        The events in each cell, from the lowest cumulative hazard up.
    expected : float
        The events that the curves expect, which is the same in every cell.
    """

    observed: Ints
    expected: float


def d_calibration(
    time: ArrayLike, event: ArrayLike, curves: Curves, n_bins: int = 10, *, entry: ArrayLike | None = None
) -> DCalibration:
    """Pearson's test that Ŝ(Y|X) is uniform, with a censored row spread evenly below its own value.

    Bins are [low, high), the top one closed. The test loses its power under censoring: see `event_count_test`.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    curves : Curves
        One predicted survival curve a subject, from a model that has not seen these rows.
    n_bins : int, default 10
    entry : array of shape (n,), optional
        When each subject came under observation. Curves are then judged given survival to that time.

    Returns
    -------
    DCalibration

    References
    ----------
    Haider, Hoehn, Davis and Greiner (2020). Journal of Machine Learning Research 21.

    Examples
    --------
    >>> import cpsval
    >>> time, grid = np.random.default_rng(0).exponential(size=500), np.linspace(0.01, 20, 2000)
    >>> right, wrong = (cpsval.SurvivalCurves(grid, np.tile(np.exp(-rate * grid), (500, 1))) for rate in (1, 2))
    >>> [d_calibration(time, np.ones(500), curves).p_value < 0.01 for curves in (right, wrong)]
    [False, True]
    """
    bins = check_count("n_bins", n_bins, 2, MAX_BINS)
    scores, events = scores_of(time, event, curves, entry)
    just_below_edges = np.arange(1, bins) / bins - 2 * ROUNDING
    histogram = len(scores) * np.diff(pooled_shares(scores, events, just_below_edges), prepend=0.0, append=1.0)
    return DCalibration(*_pearson(histogram, len(scores) / bins, bins - 1), histogram)


def cal_margin(time: ArrayLike, event: ArrayLike, curves: Curves, *, entry: ArrayLike | None = None) -> float:
    """The mean squared gap, over the nine inner deciles, between the distribution of Ŝ(Y|X) and the uniform.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    curves : Curves
        One predicted survival curve a subject, from a model that has not seen these rows.
    entry : array of shape (n,), optional
        When each subject came under observation. Curves are then judged given survival to that time.

    Returns
    -------
    float
        Near 0 if the curves are right.

    References
    ----------
    Qi, Yu and Greiner (NeurIPS 2024), the paper of CSD-iPOT.

    Examples
    --------
    >>> import cpsval
    >>> time, grid = np.random.default_rng(0).exponential(size=500), np.linspace(0.01, 20, 2000)
    >>> right, wrong = (cpsval.SurvivalCurves(grid, np.tile(np.exp(-rate * grid), (500, 1))) for rate in (1, 2))
    >>> [round(cal_margin(time, np.ones(500), curves), 2) for curves in (right, wrong)]
    [0.0, 0.05]
    """
    return margin_of_scores(*scores_of(time, event, curves, entry))


def margin_of_scores(scores: Floats, event: Bools) -> float:
    return float(np.mean((pooled_shares(scores, event, DECILE_LEVELS) - DECILE_LEVELS) ** 2))


def event_count_test(
    time: ArrayLike, event: ArrayLike, curves: Curves, n_bins: int = 10, *, entry: ArrayLike | None = None
) -> EventCountTest:
    """A χ² test of observed against expected events, after Akritas, which keeps its size under censoring.

    The axis of cumulative hazard −log Ŝ(Y|X) is cut into `n_bins` cells of equal total exposure.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    curves : Curves
        One predicted survival curve a subject, from a model that has not seen these rows.
    n_bins : int, default 10
        With 1, it compares the total of events with the expected total.
    entry : array of shape (n,), optional
        When each subject came under observation. Curves are then judged given survival to that time.

    Returns
    -------
    EventCountTest

    Examples
    --------
    >>> import cpsval
    >>> time, grid = np.random.default_rng(0).exponential(size=500), np.linspace(0.01, 20, 2000)
    >>> right, wrong = (cpsval.SurvivalCurves(grid, np.tile(np.exp(-rate * grid), (500, 1))) for rate in (1, 2))
    >>> [event_count_test(time, np.ones(500), curves).p_value < 0.01 for curves in (right, wrong)]
    [False, True]
    """
    bins = check_count("n_bins", n_bins, 1, MAX_BINS)
    scores, events = scores_of(time, event, curves, entry)
    if not scores.all():
        raise UndefinedError(
            f"The event-count test is undefined: curve {scores.argmin()} is 0 at its subject's time, so its "
            "cumulative hazard is infinite. Use d_calibration for curves that reach 0."
        )
    hazards = -np.log(scores)
    ordered = np.sort(hazards)
    exposure = np.cumsum(np.diff(ordered, prepend=0.0) * np.arange(len(ordered), 0, -1))
    if exposure[-1] == 0:
        raise UndefinedError("The event-count test is undefined: every curve is 1 at its subject's time.")
    expected = float(exposure[-1] / bins)
    edges = np.interp(expected * np.arange(1, bins), np.append(0.0, exposure), np.append(0.0, ordered))
    observed = np.bincount(np.searchsorted(edges * (1 + ROUNDING), hazards[events]), minlength=bins)
    return EventCountTest(*_pearson(observed, expected, bins), observed, expected)


def _pearson(observed: Floats | Ints, expected: float, freedom: int) -> tuple[float, float]:
    statistic = float(np.sum((observed - expected) ** 2) / expected)
    return statistic, float(chdtrc(freedom, statistic))
