"""Each model's measures at the horizon: in the whole cohort, against the first model, and within groups."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from cpsval.audit import results
from cpsval.audit.examination import Examination
from cpsval.audit.reading.cohort import MIN_EVENTS, MIN_GROUPS
from cpsval.audit.results import Breakdown, Curve, Cutoff, Dropped, Group, GroupModel, HeldOut, Horizon, Model, Pooled
from cpsval.audit.sensitivity import Leavers
from cpsval.core.errors import InputError, UndefinedError
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.adjusted import follow_up_of
from cpsval.metrics.common.estimate import Design, Estimate, Interval
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.horizon.validation import HorizonValidation
from cpsval.metrics.pooling import LEAST_GROUPS, random_effects

MAX_GROUPS = 200
_BARS = 40
_DIGITS = 6
_CONFIDENCE = 0.95
_NO_THRESHOLDS = np.empty(0)
_GROUP_POINTS = slice(None, None, 3)  # of a calibration curve
# For each scale: the way to it, its slope, and the way back.
_SCALES: dict[str, tuple[Callable[[Any], Any], ...]] = {
    "plain": (np.positive, np.ones_like, np.positive),
    "log": (np.log, np.reciprocal, lambda value: np.exp(min(value, 30.0))),
    "logit": (logit, lambda share: 1 / (share * (1 - share)), expit),
}


def validate(
    exam: Examination, tested: Sequence[HeldOut | None], cutoffs: Sequence[float] = (), dependence: float = 2.0
) -> tuple[Horizon, list[Model]]:
    """`tested` holds each model's finding."""
    landmark = exam.landmark
    follow_up = landmark.follow_up(exam.horizon)
    columns = [exam.column(predictor) for predictor in exam.predictors]
    thresholds = _thresholds([own for one, own in zip(exam.predictors, columns, strict=True) if one.kind != "score"])
    leavers = _leavers(exam, follow_up)
    validations: list[HorizonValidation] = []
    models = []
    treat_all: list[float] = []
    for predictor, column, own in zip(exam.predictors, columns, tested, strict=True):
        is_score = predictor.kind == "score"
        found = HorizonValidation(follow_up, column, None if is_score else thresholds, landmark.groups, _CONFIDENCE)
        first = validations[0] if validations else None
        ratio = found.measures.get("observed_expected")
        model = Model(
            name=predictor.name,
            kind=predictor.kind,
            measures=found.measures,
            undefined=found.undefined,
            differences=found.minus(first) if first else {},
            expected=found.expected,
            calibration=_calibration(found),
            spread=_histogram(column, follow_up.outcomes.weights),
            decision=None,
            tested=own,
            tipping=leavers.tipping(ratio, dependence) if ratio else None,
        )
        if decision := found.decision:
            treat_all = decision.treat_all.tolist()
            model.decision = _curve(thresholds, decision.net_benefit, decision.low, decision.high)
        if cutoffs:
            model.roc = _rounded(found.roc[0]), _rounded(found.roc[1])
        if cutoffs and decision:
            model.cutoffs = _at_cutoffs(found, first, np.array(cutoffs))
            if first:
                gain = found.net_benefit_minus(first, thresholds)
                model.gain = _curve(thresholds, gain.estimate, gain.low, gain.high)
        validations.append(found)
        models.append(model)
    return Horizon(
        time=exam.horizon,
        chosen=exam.cohort.horizon is None,
        events=validations[0].events,
        followed=int(follow_up.passed.sum()),
        observed=validations[0].observed,
        treat_all=treat_all,
        start=landmark.start,
        unreachable=follow_up.unreachable,
        sensitivity=leavers.within(dependence),
        dropped=_dropped(exam),
    ), models


def check_breakdowns(by: dict[str, Any]) -> None:
    for name, labels in by.items():
        if (count := labels.nunique()) > MAX_GROUPS:
            raise InputError(
                f"--by {name} makes {count:,} groups, past the limit of {MAX_GROUPS}. Give a column of categories, "
                "such as sites or age bands."
            )


def breakdown(exam: Examination, column: str) -> Breakdown:
    """Each group is measured as a cohort of its own. One with too few events is listed, and is not pooled."""
    landmark = exam.landmark
    places = exam.cohort.by[column].iloc[landmark.rows].to_frame("label").groupby("label").indices
    columns = [exam.column(predictor) for predictor in exam.predictors]
    labels = sorted(places, key=_reading_order)
    groups = [_group(exam, label or "(missing)", places[label], columns) for label in labels]
    pooled = [
        {
            name: summary
            for name, scale in results.POOLED_SCALES.items()
            if (summary := _pool([group.models[place].measures.get(name) for group in groups], scale))
        }
        for place in range(len(columns))
    ]
    return Breakdown(column=column, groups=groups, pooled=pooled)


def _group(exam: Examination, label: str, rows: Ints, columns: list[Floats]) -> Group:
    landmark = exam.landmark
    outcomes = landmark.outcomes[rows]
    events = int((outcomes.event & (outcomes.time <= exam.horizon)).sum())
    scores = [predictor.kind == "score" for predictor in exam.predictors]
    models = [
        GroupModel(expected=None if is_score else np.average(column[rows], weights=outcomes.weights))
        for is_score, column in zip(scores, columns, strict=True)
    ]
    group = Group(label=label, rows=len(rows), events=events, observed=None, unmeasured="too few events", models=models)
    if events < MIN_EVENTS:
        return group
    adjustment = landmark.adjustment.take(landmark.rows).take(rows)
    try:
        follow_up = follow_up_of(outcomes, exam.horizon, adjustment.covariates, adjustment.predictions)
    except UndefinedError:
        return group.model_copy(update={"unmeasured": "not followed to the horizon"})
    clusters = None if landmark.groups is None else np.unique(landmark.groups[rows], return_inverse=True)[1]
    if clusters is not None and clusters.max() + 1 < MIN_GROUPS:
        clusters = None  # the group is a site or two, and its intervals are for those sites alone
    for model, is_score, column in zip(group.models, scores, columns, strict=True):
        found = HorizonValidation(follow_up, column[rows], None if is_score else _NO_THRESHOLDS, clusters, _CONFIDENCE)
        model.expected = found.expected
        model.measures = dict(found.measures)
        if ratio := found.measures.get("observed_expected"):
            # Its interval takes the events as Poisson, which is too much noise and would hide the spread of groups.
            error = Design(clusters, outcomes.weights).error(found.estimates["observed_expected"].influence)[0]
            model.measures["observed_expected"] = replace(ratio, standard_error=error)
        model.calibration = _calibration(found, _GROUP_POINTS)
    return group.model_copy(update={"observed": found.observed, "unmeasured": ""})


def _reading_order(label: str) -> tuple[bool, list[Any]]:
    """Site 2 comes before site 10, and a missing label last."""
    parts = re.split(r"(\d+(?:\.\d+)?)", label.casefold())
    return not label, [float(part) if place % 2 else part for place, part in enumerate(parts)]


def _pool(found: list[Interval | None], scale: str) -> Pooled | None:
    forth, slope, back = _SCALES[scale]
    values, errors = np.reshape([(one.estimate, one.standard_error) for one in found if one], (-1, 2)).T
    with np.errstate(all="ignore"):
        values, errors = forth(values), errors * slope(values)
    usable = np.isfinite(values) & np.isfinite(errors) & (errors > 0)
    if usable.sum() < LEAST_GROUPS:
        return None
    summary = random_effects(values[usable], errors[usable])
    mean, new_group = (Interval(*map(back, (summary.mean, *ends))) for ends in (summary.interval, summary.prediction))
    return Pooled(groups=usable.sum(), mean=mean, spread=summary.spread, new_group=new_group)


def _at_cutoffs(found: HorizonValidation, first: HorizonValidation | None, cutoffs: Floats) -> list[Cutoff]:
    at = found.at_cutoffs(cutoffs)
    measures = {name: getattr(at, name) for name in results.CUTOFF_TITLES}
    measures["net_benefit"] = Interval(at.net_benefit, at.low, at.high)
    gain = found.net_benefit_minus(first, cutoffs) if first else None

    def one(intervals: Interval, place: int) -> Interval | None:
        parts = intervals.estimate[place], intervals.low[place], intervals.high[place]
        return Interval(*parts) if np.isfinite(parts).all() else None

    return [
        Cutoff(
            risk=cutoff,
            measures={name: own for name, intervals in measures.items() if (own := one(intervals, place))},
            gain=one(gain, place) if gain else None,
        )
        for place, cutoff in enumerate(cutoffs)
    ]


def _leavers(exam: Examination, follow_up: FollowUp) -> Leavers:
    """Where censoring follows the covariates, the first model's predictions tell who is alike."""
    adjustment = exam.landmark.adjustment.take(exam.landmark.rows)
    closed = np.zeros(len(follow_up), bool) if adjustment.closed is None else adjustment.closed
    like = adjustment.predictions[0][:, None] if adjustment.predictions else None
    return Leavers(follow_up.outcomes, exam.horizon, follow_up.observed.value, closed, like)


def _dropped(exam: Examination) -> Dropped | None:
    """Both sets of rows get the plain estimate, since nothing is predicted for those left out."""
    if (outcomes := exam.cohort.dropped) is None:
        return None
    events = int((outcomes.event & (outcomes.time <= exam.horizon)).sum())
    dropped = Dropped(rows=len(outcomes), events=events, observed=None, difference=None)
    with suppress(UndefinedError):
        theirs, kept = (FollowUp.checked(own, exam.horizon).observed for own in (outcomes, exam.cohort.outcomes))
        dropped.observed = Design(None).share(theirs)
        apart = Estimate(theirs.value - kept.value, np.append(theirs.influence, kept.influence))
        dropped.difference = Design(None).interval(apart)
    return dropped


def _thresholds(risks: list[Floats]) -> Floats:
    """Every percent, or for a rare event every tenth or hundredth of one."""
    highest = max((np.quantile(risk, 0.99) for risk in risks), default=1.0)
    return np.arange(1, 100) / 10.0 ** (2 - np.ceil(np.log10(max(highest, 1e-6))))


def _histogram(values: Floats, weights: Floats | None) -> results.Histogram:
    """The outer bars take the half percent of values beyond them."""
    low, high = np.quantile(values, [0.005, 0.995])
    edges = np.linspace(low, high if high > low else low + 0.01, _BARS + 1)
    counts = np.bincount(np.searchsorted(edges[1:-1], values, side="right"), weights, _BARS)
    return results.Histogram(edges=_rounded(edges), counts=np.rint(counts * len(values) / counts.sum()).tolist())


def _calibration(found: HorizonValidation, points: slice = slice(None)) -> Curve | None:
    if (curve := found.curve) is None:
        return None
    return _curve(*(values[points] for values in (curve.predicted, curve.observed, curve.low, curve.high)))


def _curve(x: Floats, y: Floats, low: Floats, high: Floats) -> Curve:
    return Curve(x=_rounded(x), y=_rounded(y), low=_rounded(low), high=_rounded(high))


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.{_DIGITS}g}") for value in values]
