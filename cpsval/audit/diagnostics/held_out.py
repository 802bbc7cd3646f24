"""Judging predictions at the times that they were made for, on rows that they were not fitted to."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, chdtrc

from cpsval import metrics
from cpsval.audit.crossfit import Predicted
from cpsval.audit.diagnostics.landmark import Landmark
from cpsval.audit.diagnostics.residuals import AdjustedResiduals, Residuals, Steps
from cpsval.audit.diagnostics.subgroups import Subgroups
from cpsval.audit.fitting import standardised
from cpsval.audit.reading.covariates import Covariate
from cpsval.audit.results import LEVEL, TOLERANCE, Counts, Finding, HeldOut, OverTime
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import UndefinedError
from cpsval.kernels.types import Floats
from cpsval.metrics.common.estimate import Estimate, Interval
from cpsval.metrics.common.pairs import Pairs

# Where events are rare every probability is near 0, so their rate must be close too.
_EVENTS_TOLERANCE = 0.1
# With fewer, even a hazard that is a quarter off often goes unnoticed.
ENOUGH_EVENTS = 100
_ENOUGH_FREEDOM = 5  # between groups; with less, even twice the hazard can
_EVENTS_PER_COLUMN, _MOST_COLUMNS = 10, 50
Z = 1.959964  # of a 95% interval


class _Test(NamedTuple):
    p_value: float
    size: float  # of the error that it sees, as a share of the predicted rate of events


class Judge:
    """Judges one model and its recalibrations, at `times`. Gains are counted from the model itself."""

    def __init__(self, model: Predicted, landmark: Landmark, times: Floats, horizon: float, *, whole: bool) -> None:
        """`whole` says that the model's curves hold between `times` too."""
        cohort = landmark.cohort
        self._landmark = landmark
        self._times = times
        self._at_horizon = landmark.follow_up(horizon)
        self._has_bounds = whole and not cohort.outcomes.extras and cohort.groups is None
        self._steps = Steps.of(cohort.outcomes, landmark.start, times, landmark.adjustment.censoring, whole=whole)
        self._follow_ups = [self._at_horizon] if [*times] == [horizon] else landmark.follow_ups(times)
        self._observed = [1.0 - follow_up.observed.value for follow_up in self._follow_ups]
        self._noise = [landmark.design.error(follow_up.observed.influence)[0] for follow_up in self._follow_ups]
        risks = model.risks(times, landmark.start)
        self._own_risks = risks[landmark.rows]
        mean_risk = risks.mean(axis=1)
        percentile = np.ceil(100 * np.searchsorted(np.sort(mean_risk), mean_risk, side="right") / len(mean_risk))
        self._subgroups = Subgroups.of([*cohort.covariates.used, Covariate("percentile of predicted risk", percentile)])
        # How far survival moves at most, for each unit by which the rate of events is off.
        hazard = min(1.0, -np.log(max(self._observed[-1], 0.1)))
        self._sensitivity = hazard * np.exp(-hazard)

    def __call__(self, method: str, predicted: Predicted) -> HeldOut:
        landmark = self._landmark
        risks = predicted.risks(self._times, landmark.start)
        residuals: Residuals
        if landmark.outcomes.competing is not None and landmark.adjustment.covariates is not None:
            residuals = AdjustedResiduals.of(self._follow_ups, risks, landmark.groups)
        else:
            residuals = self._steps.residuals(predicted, landmark.cohort.groups)
        counts, subgroup = residuals.counts(), self._subgroups.worst(residuals, self._sensitivity)
        tests = {"total": _Test(counts.p_value, _error(counts)), **self._score_tests(residuals, risks, counts)}
        if subgroup:
            tests["subgroup"] = _Test(subgroup.p_value, _error(subgroup))
        bracket, median_bound = None, None
        if self._has_bounds:
            time, event = landmark.outcomes.time, landmark.outcomes.event
            bound = np.minimum(predicted.gather(lambda rows, curves: curves.lower_bound(CONFIDENCE)), predicted.end)
            bound = np.minimum(bound, time.max())
            bracket, median_bound = metrics.coverage_bracket(time, event, bound), float(np.median(bound))
            p_value = bdtr(round(bracket.high * len(time)), len(time), CONFIDENCE)
            tests["bracket"] = _Test(p_value, (CONFIDENCE - bracket.high) / (1 - CONFIDENCE) / 2)
        p_value = min(1.0, len(tests) * min(test.p_value for test in tests.values()))
        least = min(_EVENTS_TOLERANCE, TOLERANCE / max(self._sensitivity, 1e-9))
        faults = [name for name, test in tests.items() if len(tests) * test.p_value < LEVEL and test.size > least]
        return HeldOut(
            method=method,
            finding=finding(p_value, bool(faults), counts.observed, landmark.design.freedom),
            p_value=p_value,
            tests={name: test.p_value for name, test in tests.items()},
            faults=faults,
            counts=counts,
            curve=self._over_time(risks[landmark.rows]),
            subgroup=subgroup,
            concordance=self._concordance(predicted),
            bracket=bracket,
            median_bound=median_bound,
            brier=self._brier(risks[landmark.rows]),
            gain=self._gain(risks[landmark.rows]),
            added=predicted.added,
        )

    def _score_tests(self, residuals: Residuals, risks: Floats, counts: Counts) -> dict[str, _Test]:
        X, mean_risk = self._landmark.cohort.covariates.X, risks.mean(axis=1).clip(1e-4, 1 - 1e-4)
        found = {"slope": residuals.along(standardised(np.log(-np.log1p(-mean_risk))))}
        if len(self._times) > 1:
            found["event_count"] = residuals.over_time()
        if 1 < X.shape[1] <= min(_MOST_COLUMNS, counts.observed / _EVENTS_PER_COLUMN):
            found["covariates"] = residuals.along(X)
        # What a χ² has beyond its degrees of freedom is the squared error, in units of the noise of the overall rate.
        noise = np.sqrt(residuals.variance.sum()) / max(residuals.expected.sum(), 1e-9)
        return {
            name: _Test(chdtrc(freedom, statistic), noise * np.sqrt(max(statistic - freedom, 0.0)))
            for name, (statistic, freedom) in found.items()
            if freedom
        }

    def _brier(self, risks: Floats) -> list[float]:
        pairs = zip(self._follow_ups, risks.T, strict=True)
        return [float(one.mass @ (one.outcome * (1 - 2 * risk) + risk**2)) for one, risk in pairs]

    def _gain(self, risks: Floats) -> Interval:
        """The fall in the Brier score, as a mean over the times."""
        gain = 0.0
        influence = np.zeros(len(risks))
        for follow_up, old, new in zip(self._follow_ups, self._own_risks.T, risks.T, strict=True):
            if not np.array_equal(old, new):
                fall = follow_up.mean((1 - old) ** 2 - (1 - new) ** 2, old**2 - new**2)
                gain += fall.value / len(self._times)
                influence += fall.influence / len(self._times)
        return self._landmark.design.interval(Estimate(gain, influence))

    def _over_time(self, risks: Floats) -> OverTime:
        levels = [1.0 - one.shares @ risk for one, risk in zip(self._follow_ups, risks.T, strict=True)]
        return OverTime(levels=levels, observed=self._observed, noise=self._noise, times=self._times.tolist())

    def _concordance(self, predicted: Predicted) -> Interval | None:
        landmark = self._landmark
        risk = predicted.risks(np.array([self._at_horizon.horizon]), landmark.start)[landmark.rows, 0]
        with suppress(UndefinedError):
            return landmark.design.share(Pairs(self._at_horizon, risk).harrell())
        return None


def _error(counts: Counts) -> float:
    return abs(counts.ratio.estimate - 1) if counts.ratio else np.inf


def finding(p_value: float, large: bool, events: int, freedom: float = np.inf) -> Finding:
    if p_value < LEVEL:
        return "miscalibrated" if large else "slightly_off"
    return "consistent" if events >= ENOUGH_EVENTS and freedom >= _ENOUGH_FREEDOM else "too_few_events"
