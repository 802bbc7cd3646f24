"""Each model's measures at the horizon, and its paired differences from the first."""

from typing import Any

import numpy as np

from cpsval import metrics
from cpsval.audit.crossfit import Predicted
from cpsval.audit.diagnostics.landmark import Landmark
from cpsval.audit.predictors import Predictor
from cpsval.audit.results import Curve, HeldOut, Histogram, Horizon, Model
from cpsval.kernels.types import Floats

_BARS = 40
_DIGITS = 6


def validate(
    predictors: list[Predictor], tested: list[HeldOut | None], landmark: Landmark, horizon: float
) -> tuple[Horizon, list[Model]]:
    outcomes = landmark.outcomes
    options: dict[str, Any] = {"entry": outcomes.entry, "competing": outcomes.competing}
    options |= {"censoring": landmark.censoring, "groups": landmark.groups}
    columns = [_column(predictor, landmark, horizon)[landmark.rows] for predictor in predictors]
    thresholds = _thresholds([column for one, column in zip(predictors, columns, strict=True) if one.kind != "score"])
    first, models = None, []
    treat_all: list[float] = []
    for predictor, column, own in zip(predictors, columns, tested, strict=True):
        if predictor.kind == "score":
            found = metrics.validate_score(outcomes.time, outcomes.event, column, horizon, **options)
        else:
            found = metrics.validate_risk(
                outcomes.time, outcomes.event, column, horizon, thresholds=thresholds, **options
            )
        curve, decision = found.curve, found.decision
        treat_all = decision.treat_all.tolist() if decision else treat_all
        model = Model(
            name=predictor.name,
            kind=predictor.kind,
            measures=found.measures,
            undefined=found.undefined,
            differences=found.minus(first) if first else {},
            expected=found.expected,
            calibration=_curve(curve.predicted, curve.observed, curve.low, curve.high) if curve else None,
            spread=_histogram(column),
            decision=_curve(decision.thresholds, decision.net_benefit, decision.low, decision.high)
            if decision
            else None,
            tested=own,
        )
        first = first or found
        models.append(model)
    assert first is not None
    return Horizon(
        time=horizon,
        chosen=landmark.cohort.horizon is None,
        events=first.events,
        followed=int(landmark.follow_up(horizon).passed.sum()),
        observed=first.observed,
        treat_all=treat_all,
        start=landmark.start,
    ), models


def _column(predictor: Predictor, landmark: Landmark, horizon: float) -> Floats:
    if predictor.column is not None:
        return predictor.column
    return landmark.risks(Predicted.whole(predictor.curves), np.array([horizon]))[:, 0]


def _thresholds(risks: list[Floats]) -> Floats:
    """Every percent, or for a rare event every tenth or hundredth of one."""
    highest = max((np.quantile(risk, 0.99) for risk in risks), default=1.0)
    return np.arange(1, 100) / 10.0 ** (2 - np.ceil(np.log10(max(highest, 1e-6))))


def _histogram(values: Floats) -> Histogram:
    """The outer bars take the half percent of values beyond them."""
    low, high = np.quantile(values, [0.005, 0.995])
    edges = np.linspace(low, high if high > low else low + 0.01, _BARS + 1)
    counts = np.bincount(np.searchsorted(edges[1:-1], values, side="right"), minlength=_BARS)
    return Histogram(edges=_rounded(edges), counts=counts.tolist())


def _curve(x: Floats, y: Floats, low: Floats, high: Floats) -> Curve:
    return Curve(x=_rounded(x), y=_rounded(y), low=_rounded(low), high=_rounded(high))


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.{_DIGITS}g}") for value in values]
