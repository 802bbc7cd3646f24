"""Every measure at one horizon, with intervals and paired differences from influence functions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector, check_confidence, one_dimensional, refuse_rows
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.kernels.types import ROUNDING, Floats, Ints
from cpsval.metrics.common.adjusted import checked_follow_up
from cpsval.metrics.common.estimate import Design, Estimate, Interval, stacked
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.inputs import as_risks
from cpsval.metrics.common.pairs import Pairs
from cpsval.metrics.horizon.calibration_curve import GAPS, CalibrationCurve, CalibrationFit, intercept_estimate
from cpsval.metrics.horizon.decision import THRESHOLDS, DecisionCurve, as_thresholds, benefit_estimates, decision_curve
from cpsval.metrics.horizon.measures import auc_estimate, expected_risk, roc_curve

MEASURE_TITLES = {
    "observed_expected": "Observed/expected",
    "intercept": "Calibration intercept",
    "slope": "Calibration slope",
    "ici": "ICI",
    "e50": "E50",
    "e90": "E90",
    "emax": "Emax",
    "harrell_c": "Harrell's C",
    "uno_c": "Uno's C",
    "auc": "AUC",
    "brier": "Brier score",
    "scaled_brier": "Scaled Brier score",
}


class HorizonValidation:
    """What `validate_risk` and `validate_score` return.

    Attributes
    ----------
    measures : dict of Interval
        By the names in `MEASURE_TITLES`.
    estimates : dict
        For most measures, the `value` and each row's `influence` on it, from which the interval came.
    undefined : dict of str
        For each measure that these data cannot give, the reason.
    observed : Interval
        The risk of the event by the horizon.
    expected : float or None
        The mean predicted risk.
    events : int
        By the horizon.
    curve : CalibrationCurve or None
    decision : DecisionCurve or None
        Net benefit, sensitivity, specificity and the predictive values at each threshold.
    roc : (array, array)
        The false and the true positive rates, at up to 200 cut-offs.
    unreachable : float
        With `covariates` or `censoring`, the share of subjects whose chance of being seen at the horizon is under a
        fifth of the usual one. What happened to them after they left rests on the working model.

    Examples
    --------
    See `validate_risk`.
    """

    def __init__(
        self, follow_up: FollowUp, values: Floats, thresholds: Floats | None, groups: Ints | None, confidence: float
    ) -> None:
        """`values` are risks if there are `thresholds`, and else scores."""
        self._follow_up = follow_up
        self._values = values
        self._thresholds = thresholds
        of_risk = thresholds is not None
        widening = _unseen_events(follow_up, values if of_risk else np.ones(len(values)))
        self._design = design = Design(groups, follow_up.outcomes.weights, confidence, widening)
        self.estimates: dict[str, Estimate] = {}
        self.horizon = follow_up.horizon
        self.confidence = confidence
        self.events = int(follow_up.case.sum())
        self.unreachable = follow_up.unreachable
        self.measures: dict[str, Interval] = {}
        self.undefined: dict[str, str] = {}
        self.expected: float | None = None
        self.curve: CalibrationCurve | None = None
        observed = follow_up.observed
        self.observed = design.share(observed)
        if of_risk:
            self.expected = 0.0
            with self._unless_undefined("observed_expected"):
                self._add_ratio(observed, expected_risk(follow_up, values))
            with self._unless_undefined("intercept"):
                self._add("intercept", intercept_estimate(follow_up, values))
        with self._unless_undefined("slope", *(GAPS if of_risk else ())):
            fit = CalibrationFit(follow_up, values, design, of_risk=of_risk)
            self.curve = fit.curve()
            self.estimates["slope"] = fit.slope_estimate()
            self.measures |= fit.intervals()
        with self._unless_undefined("harrell_c", "uno_c"):
            pairs = Pairs(follow_up, values)
            self._add_share("harrell_c", pairs.harrell())
            self._add_share("uno_c", pairs.uno())
        self._add_share("auc", auc_estimate(follow_up, values))
        if of_risk:
            brier = follow_up.mean((1 - values) ** 2, values**2)
            risk = observed.value
            unexplained = brier.over(Estimate(risk * (1 - risk), (1 - 2 * risk) * observed.influence))
            self._add_share("brier", brier)
            self._add("scaled_brier", Estimate(1 - unexplained.value, -unexplained.influence), most=1.0)

    @cached_property
    def decision(self) -> DecisionCurve | None:
        return None if self._thresholds is None else self.at_cutoffs(self._thresholds)

    @cached_property
    def roc(self) -> tuple[Floats, Floats]:
        return roc_curve(self._follow_up, self._values)

    def at_cutoffs(self, cutoffs: ArrayLike) -> DecisionCurve:
        """As `decision`, at other thresholds. Those whose risk is above a cut-off are treated."""
        return decision_curve(self._follow_up, self._risks(), as_thresholds(cutoffs), self._design)

    def net_benefit_minus(self, other: "HorizonValidation", thresholds: ArrayLike) -> Interval:
        """This model's net benefit minus that of another on the same rows, with a paired interval at each threshold."""
        self._check_paired(other)
        levels = as_thresholds(thresholds)
        both = [benefit_estimates(one._follow_up, one._risks(), levels) for one in (self, other)]
        found = {place: self._design.interval(mine - theirs) for (place, mine), (_, theirs) in zip(*both, strict=True)}
        return stacked([found[place] for place in range(len(levels))])

    def minus(self, other: "HorizonValidation") -> dict[str, Interval]:
        """This model's measures minus those of another on the same rows, with paired intervals.

        ICI, E50, E90 and Emax are left out: a difference of distances is far from normal when either model is good.
        """
        self._check_paired(other)
        shared = [name for name in self.estimates if name in other.estimates]
        if (self._thresholds is None) != (other._thresholds is None):
            shared = [name for name in shared if name != "slope"]
        return {name: self._design.interval(self.estimates[name] - other.estimates[name]) for name in shared}

    def to_frame(self) -> Any:
        """A pandas frame with a row per measure."""
        import pandas as pd

        return pd.DataFrame.from_dict({name: vars(found) for name, found in self.measures.items()}, orient="index")

    def summary(self) -> str:
        """The measures as a table of text."""
        lines = [f"At time {self.horizon:g}: {self.events:,} events. {100 * self.confidence:g}% intervals."]
        for name, found in self.measures.items():
            lines.append(f"{MEASURE_TITLES[name]:<22}{found.estimate:6.3f} ({found.low:.3f} to {found.high:.3f})")
        if self.unreachable:
            lines.append(f"{self.unreachable:.0%} of the subjects had almost no chance of being seen at the horizon.")
        return "\n".join(lines + list(dict.fromkeys(self.undefined.values())))

    def __repr__(self) -> str:
        return (
            f"<HorizonValidation at time {self.horizon:g}: {len(self._values):,} rows, {self.events:,} events, "
            f"AUC {self.measures['auc'].estimate:.3f}>"
        )

    def _risks(self) -> Floats:
        if self._thresholds is None:
            raise InputError("A threshold is a risk, and these are scores. Validate `curve.at(score)` as risks.")
        return self._values

    def _check_paired(self, other: "HorizonValidation") -> None:
        mine, theirs = (
            [one.horizon, one._design.groups, *vars(one._follow_up.outcomes).values()] for one in (self, other)
        )
        if not all(np.array_equal(*pair) for pair in zip(mine, theirs, strict=True)):  # type: ignore[arg-type]
            raise InputError("A paired difference needs the same rows in the same order, and the same horizon.")

    def _add(self, name: str, estimate: Estimate, most: float = np.inf) -> None:
        self.estimates[name] = estimate
        self.measures[name] = self._design.interval(estimate, most)

    def _add_share(self, name: str, estimate: Estimate) -> None:
        self.estimates[name] = estimate
        self.measures[name] = self._design.share(estimate)

    def _add_ratio(self, observed: Estimate, expected: Estimate) -> None:
        """The usual interval takes the events as Poisson. Where weights or groups add more noise, it is widened."""
        self.expected = expected.value
        ratio = observed.over(expected)
        if ratio.value <= 0:
            raise UndefinedError("The events are too few, and their weights too unequal, for an observed risk above 0.")
        poisson = self._design.around(np.log(ratio.value), self.events**-0.5)
        own = self._design.interval(Estimate(np.log(ratio.value), ratio.influence / ratio.value))
        logs = max(poisson, own, key=lambda one: one.high)
        error = logs.standard_error
        self.estimates["observed_expected"] = ratio
        self.measures["observed_expected"] = Interval(
            ratio.value, float(np.exp(logs.low)), float(np.exp(min(logs.high, 30.0))), error * ratio.value
        )

    @contextmanager
    def _unless_undefined(self, *names: str) -> Iterator[None]:
        try:
            yield
        except UndefinedError as error:
            self.undefined |= dict.fromkeys(names, str(error))


def validate_risk(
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
    groups: ArrayLike | None = None,
    thresholds: ArrayLike | None = None,
    confidence: float = 0.95,
) -> HorizonValidation:
    """Calibration, discrimination, accuracy and net benefit of predicted risks, each with its interval.

    Nothing is resampled, so the result has no seed and does not depend on the order of the rows.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        The predicted probability of the event by `horizon`.
    horizon : float
        In the unit of `time`. Someone must have been followed that long.
    entry : array of shape (n,), optional
        When each subject came under observation, on the clock of `time`. Risks still count from time 0.
    competing : array of shape (n,), optional
        True where another event ended the row. That subject is then known never to have the event, and `risk` is the
        cumulative incidence.
    weights : array of shape (n,), optional
        Sampling weights: one over each row's chance of being sampled. Intervals allow for them, and their scale does
        not matter. They are not counts of identical rows.
    covariates : array of shape (n, p), optional
        Numbers that tell who is censored or who enters late, such as the year of diagnosis. The measures then use a
        doubly robust outcome, from Cox models on these and on `risk`; with p = 0, on `risk` alone. Without it,
        censoring and entry are taken to be the same for everyone.
    censoring : Curves, optional
        P(C > t | x) for each subject, from your own model of censoring, which replaces the Cox model of it.
    groups : array of shape (n,), optional
        Labels for rows that are not independent, such as the patients of one site. They affect only the
        intervals, which are corrected for few or unequal groups.
    thresholds : array, optional
        For the decision curve. The default is 1% to 99%.
    confidence : float, default 0.95

    Returns
    -------
    HorizonValidation

    References
    ----------
    McLernon and others (2023). Annals of Internal Medicine.
    van Geloven and others (2022). BMJ. With competing events.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> rate = np.exp(rng.normal(-2, 0.7, 2000))
    >>> true_time, censored_at = rng.exponential(1 / rate), rng.uniform(1, 10, 2000)
    >>> time, event = np.minimum(true_time, censored_at), true_time <= censored_at
    >>> true = validate_risk(time, event, 1 - np.exp(-5 * rate), 5)
    >>> ratio = true.measures["observed_expected"]
    >>> ratio.low < 1 < ratio.high
    True
    >>> too_high = validate_risk(time, event, 1 - np.exp(-10 * rate), 5)
    >>> too_high.minus(true)["brier"].low > 0
    True
    """
    risks, levels = as_risks(risk), THRESHOLDS if thresholds is None else as_thresholds(thresholds)
    codes = _as_groups(groups)
    follow_up = checked_follow_up(
        time, event, horizon, risks, entry, competing, weights, covariates, censoring, risk=risk, groups=groups
    )
    return HorizonValidation(follow_up, risks, levels, codes, check_confidence(confidence))


def validate_score(
    time: ArrayLike,
    event: ArrayLike,
    score: ArrayLike,
    horizon: float,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    censoring: Curves | None = None,
    groups: ArrayLike | None = None,
    confidence: float = 0.95,
) -> HorizonValidation:
    """Discrimination of a score that is no probability, and the risk that each value of it carries in these data.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    score : array of shape (n,)
        Higher for an earlier event. If it is a Cox model's linear predictor, the slope should be 1.
    horizon : float
        In the unit of `time`.
    entry, competing, weights, covariates, censoring, groups, confidence : optional
        As in `validate_risk`.

    Returns
    -------
    HorizonValidation
        With the slope, both concordances and the AUC. Its `curve.at(score)` turns scores into risks.

    References
    ----------
    McLernon and others (2023). Annals of Internal Medicine.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> score = rng.normal(size=5000)
    >>> found = validate_score(rng.exponential(np.exp(-score)), np.ones(5000, bool), score, 1)
    >>> round(found.measures["slope"].estimate, 1), found.curve.at([-1, 1]).round(1)
    (1.0, array([0.3, 0.9]))
    """
    scores, codes = as_vector("score", score), _as_groups(groups)
    refuse_rows("score", scores, np.isinf(scores), "Give finite scores.")
    follow_up = checked_follow_up(
        time, event, horizon, scores, entry, competing, weights, covariates, censoring, score=score, groups=groups
    )
    return HorizonValidation(follow_up, scores, None, codes, check_confidence(confidence))


def _unseen_events(follow_up: FollowUp, risk: Floats) -> float:
    """How much wider intervals must be for the rows that weigh more than any event does.

    If few events were due among them, it may be chance that they show none, nor any of the variance that they bring.
    If many were due, the cases were sampled apart, and such an event would not have had that weight.
    """
    weights = follow_up.outcomes.weights
    if weights is None:
        return 1.0
    seen = weights[follow_up.case]
    heavy = weights > seen.max()
    due = risk[heavy] * len(seen) / max(risk[~heavy].sum(), ROUNDING)
    plausible = min(1.0, np.exp(-due.sum()) / 0.05)
    return float(np.sqrt(1 + plausible * (due @ weights[heavy] ** 2) / (seen @ seen)))


def _as_groups(groups: ArrayLike | None) -> Ints | None:
    if groups is None:
        return None
    import pandas as pd

    labels = one_dimensional("groups", np.asarray(groups))
    codes, distinct = pd.factorize(labels)
    refuse_rows("groups", labels, codes < 0, "Give every row a group.")
    if len(distinct) < 2:
        raise InputError("groups holds a single group, so nothing shows how groups vary. Give one label per subject.")
    return codes
