"""Discrimination, accuracy and calibration of one prediction a subject, at one horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector
from cpsval.core.curves.base import Curves
from cpsval.core.errors import UndefinedError
from cpsval.kernels.concordance import keys_of_floats
from cpsval.kernels.horizon import area_under_roc, roc_points
from cpsval.kernels.types import Floats
from cpsval.metrics.common.adjusted import AdjustedFollowUp, checked_follow_up
from cpsval.metrics.common.estimate import Design, Estimate, Figures
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.inputs import as_risks
from cpsval.metrics.common.pairs import Pairs
from cpsval.metrics.common.ranks import mass_below, rank, sort_keys
from cpsval.metrics.horizon.calibration_curve import CalibrationCurve, CalibrationFit, intercept_estimate


def uno_c(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    horizon: float,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> float:
    """The chance that, of two subjects, the first to have the event by `horizon` has the higher risk.

    Unlike `harrell_c`, it does not depend on how long people were followed: a pair weighs 1/G(Y−)², where G is the
    Kaplan–Meier curve of censoring.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        The predicted probability of the event by `horizon`, or any score that rises with it. Ties count ½.
    horizon : float
        In the unit of `time`. Events exactly at it count.
    entry, competing, weights, covariates, censoring : optional
        As in `validate_risk`, which also gives an interval.

    Returns
    -------
    float
        ½ is chance and 1 is perfect.

    References
    ----------
    Uno, Cai, Pencina, D'Agostino and Wei (2011). On the C-statistics for evaluating overall adequacy of risk
    prediction procedures with censored survival data. Statistics in Medicine 30, 1105–1117.

    Examples
    --------
    >>> round(uno_c([1, 2, 3, 6, 7], [1, 0, 1, 0, 1], [0.9, 0.2, 0.3, 0.4, 0.1], 5), 3)
    0.765
    """
    scores = as_vector("risk", risk)
    follow_up = checked_follow_up(
        time, event, horizon, scores, entry, competing, weights, covariates, censoring, risk=risk
    )
    pairs = Pairs(follow_up, scores)
    return pairs.uno().value if isinstance(follow_up, AdjustedFollowUp) else pairs.share(follow_up.slot_mass)


def time_dependent_auc(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    horizon: float,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> float:
    """The chance that a subject with the event by `horizon` has a higher risk than one without it.

    This is the cumulative/dynamic area under the ROC curve. An event weighs 1/G(Y−).

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        The predicted probability of the event by `horizon`, or any score that rises with it. Ties count ½.
    horizon : float
        In the unit of `time`. A subject censored exactly at it has passed it.
    entry, competing, weights, covariates, censoring : optional
        As in `validate_risk`, which also gives an interval.

    Returns
    -------
    float
        ½ is chance and 1 is perfect.

    References
    ----------
    McLernon and others (2023). Annals of Internal Medicine.

    Examples
    --------
    >>> round(time_dependent_auc([1, 2, 3, 6, 7], [1, 0, 1, 0, 1], [0.9, 0.2, 0.3, 0.4, 0.1], 5), 3)
    0.714
    """
    scores = as_vector("risk", risk)
    follow_up = checked_follow_up(
        time, event, horizon, scores, entry, competing, weights, covariates, censoring, risk=risk
    )
    return area_under_roc(*sort_keys(keys_of_floats(scores)), follow_up.mass, follow_up.outcome)


def scaled_brier_score(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    horizon: float,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> float:
    """The share of the squared error that the risks remove, against giving everyone the observed risk.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        The predicted probability of the event by `horizon`.
    horizon : float
        In the unit of `time`.
    entry, competing, weights, covariates, censoring : optional
        As in `validate_risk`, which also gives an interval, and the Brier score itself.

    Returns
    -------
    float
        1 is perfect, 0 is no better than one risk for all, and below 0 is worse.

    References
    ----------
    McLernon and others (2023). Annals of Internal Medicine.

    Examples
    --------
    >>> round(scaled_brier_score([1, 2, 6, 7], [1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1], 5), 2)
    0.66
    """
    risks = as_risks(risk)
    follow_up = checked_follow_up(
        time, event, horizon, risks, entry, competing, weights, covariates, censoring, risk=risk
    )
    cases = follow_up.mass * follow_up.outcome
    observed = cases.sum()
    brier = observed - 2 * cases @ risks + (follow_up.mass * risks) @ risks
    return float(1 - brier / (observed * (1 - observed)))


@dataclass(frozen=True, eq=False, repr=False)
class HorizonCalibration(Figures):
    """What `horizon_calibration` returns.

    Attributes
    ----------
    observed_expected : float
        The observed risk over the mean predicted one. Above 1, the predictions are too low.
    slope : float
        Below 1, the predictions are too extreme; above 1, too timid.
    ici, e50, e90, emax : float
        The mean, median, 90th percentile and largest of the distance between a subject's risk and the curve.
    curve : CalibrationCurve
        The observed risk against the predicted one, with a 95% band.
    intercept : float
        What must be added to each log(−log(1 − risk)) to make the mean risk the observed one.

    Examples
    --------
    See `horizon_calibration`.
    """

    observed_expected: float
    slope: float
    ici: float
    e50: float
    e90: float
    emax: float
    curve: CalibrationCurve
    _follow_up: FollowUp
    _risk: Floats

    @cached_property
    def intercept(self) -> float:
        return intercept_estimate(self._follow_up, self._risk).value

    @property
    def _figures(self) -> dict[str, float]:
        return super()._figures | {"intercept": self.intercept}


def horizon_calibration(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    horizon: float,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> HorizonCalibration:
    """How well predicted risks match the observed ones: on average, in their spread, and along a smooth curve.

    The slope is the coefficient of z = log(−log(1 − risk)) in a Cox model, with follow-up cut at `horizon`. The curve
    comes from a Cox model on a spline of z. Both assume proportional hazards up to the horizon. With `covariates` or
    `censoring`, they come from a regression of the doubly robust outcome at the horizon on the same scale.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        The predicted probability of the event by `horizon`.
    horizon : float
        In the unit of `time`.
    entry, competing, weights, covariates, censoring : optional
        As in `validate_risk`, which also gives intervals.

    Returns
    -------
    HorizonCalibration

    References
    ----------
    McLernon and others (2023). Annals of Internal Medicine.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> rate = np.exp(rng.normal(-2, 0.7, 5000))
    >>> time, event = rng.exponential(1 / rate), np.ones(5000, bool)
    >>> too_high = horizon_calibration(time, event, 1 - np.exp(-5 * 2 * rate), 5)
    >>> round(too_high.observed_expected, 1), round(too_high.slope, 1)
    (0.7, 1.0)
    """
    risks = as_risks(risk)
    follow_up = checked_follow_up(
        time, event, horizon, risks, entry, competing, weights, covariates, censoring, risk=risk
    )
    fit = CalibrationFit(follow_up, risks, Design(None), of_risk=True)
    ratio = float(follow_up.mass @ follow_up.outcome) / expected_risk(follow_up, risks).value
    ici, e50, e90, emax = fit.gaps().tolist()
    return HorizonCalibration(ratio, fit.slope, ici, e50, e90, emax, fit.curve(), follow_up, risks)


def expected_risk(follow_up: FollowUp, risk: Floats) -> Estimate:
    expected = follow_up.plain_mean(risk)
    if expected.value == 0:
        raise UndefinedError("Every predicted risk is 0, so observed/expected is infinite.")
    return expected


def auc_estimate(follow_up: FollowUp, score: Floats) -> Estimate:
    ranks, _ = rank(score)
    cases = follow_up.mass * follow_up.outcome
    controls = follow_up.mass - cases
    beaten = mass_below(ranks, controls) / controls.sum()
    value = float(cases @ beaten / cases.sum())
    as_control = 1 - mass_below(ranks, cases) / cases.sum() - value
    return Estimate(value, follow_up.mean((beaten - value) / cases.sum(), as_control / controls.sum()).influence)


def roc_curve(follow_up: FollowUp, score: Floats, points: int = 200) -> tuple[Floats, Floats]:
    """The false and true positive rates as the cut-off falls, at points evenly spaced along the curve."""
    observed = float(follow_up.mass @ follow_up.outcome)
    rates = roc_points(*sort_keys(keys_of_floats(score)), follow_up.mass, follow_up.outcome, observed, points)
    false, true = np.maximum.accumulate(rates, axis=1).clip(0.0, 1.0)  # a doubly robust outcome can step back
    return false, true
