"""Judging one method's predictions on the rows that they were not fitted to."""

from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import bdtr

from cpsval import metrics
from cpsval.audit.crossfit import Prediction, mean_survival
from cpsval.audit.diagnostics.scores import Scores
from cpsval.audit.diagnostics.subgroups import worst_subgroup
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.reading.covariates import Covariate
from cpsval.audit.results import LEVEL, Counts, Estimate, Finding, HeldOut
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import UndefinedError
from cpsval.core.seeds import generator
from cpsval.kernels.types import Bools, Floats

# A gap in survival probability that is too small to matter, however clearly a large cohort shows it.
TOLERANCE = 0.02
_EVENTS_TOLERANCE = 0.1
# With fewer, even a hazard that is a quarter off often goes unnoticed.
ENOUGH_EVENTS = 100
_EVENTS_PER_CELL = 10
_SLAB_ROWS, _SLAB_DIRECTIONS = 20_000, 100
_RESAMPLED_ROWS, _RESAMPLES = 2_000, 100


def judge(method: str, predictions: list[Prediction], cohort: Cohort, seed: int, *, refitted: bool) -> HeldOut:
    """Every method gets the same random numbers. `refitted` says that each fold has a fit of its own."""
    time, event = cohort.outcomes.time, cohort.outcomes.event
    horizons = _horizons(time, event, min(prediction.end for prediction in predictions))
    risk, bound, brier = np.empty(len(time)), np.empty(len(time)), []
    for prediction in predictions:
        rows, own = prediction.rows, 1.0 - mean_survival(prediction.curves, horizons)
        # Fits differ between folds in a way that runs against each fold's outcomes, so only ranks within one count.
        risk[rows] = (pd.Series(own).rank().to_numpy() - 0.5) / len(rows) if refitted else own
        bound[rows] = prediction.lower_bound()
        brier.append(metrics.brier_score(time[rows], event[rows], prediction.curves, horizons, (time, event)).mean())
    scores = Scores.of(predictions, time, event, generator(seed, "ties"))
    percentile = Covariate("percentile of predicted risk", np.ceil(100 * pd.Series(risk).rank(pct=True).to_numpy()))
    subgroup = worst_subgroup([*cohort.covariates.used, percentile], scores, generator(seed, "subgroup"))
    counts, curve, bracket = scores.counts(), scores.curve(), metrics.coverage_bracket(time, event, bound)
    slab = _worst_slab(scores, cohort.covariates.X, generator(seed, "slab"))
    tests = {
        "total": counts.p_value,
        **_marginal_tests(scores),
        **({"slab": slab.p_value} if slab else {}),
        **({"subgroup": subgroup.p_value} if subgroup else {}),
        "bracket": float(bdtr(round(bracket.high * len(time)), len(time), CONFIDENCE)),
    }
    p_value = min(1.0, len(tests) * min(tests.values()))
    large = _is_large(counts, max(curve.gap, CONFIDENCE - bracket.high, np.sqrt(slab.score) if slab else 0.0)) or (
        subgroup is not None and _is_large(subgroup, subgroup.gap)
    )
    return HeldOut(
        method=method,
        finding=_finding(p_value, large, counts.observed),
        p_value=p_value,
        tests=tests,
        counts=counts,
        curve=curve,
        subgroup=subgroup,
        concordance=_concordance(time, event, risk, generator(seed, "concordance")),
        bracket=bracket,
        median_bound=float(np.median(bound)),
        brier=brier,
    )


def _is_large(counts: Counts, gap: float) -> bool:
    """Where events are rare every probability is near 1, so the number of events must be close too."""
    return gap > TOLERANCE or abs(counts.observed - counts.expected) > _EVENTS_TOLERANCE * counts.expected


def _finding(p_value: float, large: bool, events: int) -> Finding:
    if p_value < LEVEL:
        return "miscalibrated" if large else "slightly_off"
    return "consistent" if events >= ENOUGH_EVENTS else "too_few_events"


def _horizons(time: Floats, event: Bools, end: float) -> Floats:
    """Deciles of the event times, short of the end of the curves and of follow-up."""
    early = time[event & (time < time.max())]
    within = early[early <= end] if early.min() <= end else np.array([end])
    return np.unique(np.quantile(within, np.arange(1, 10) / 10, method="nearest"))


def _marginal_tests(scores: Scores) -> dict[str, float]:
    cells = int(np.clip(scores.hazard.sum() // _EVENTS_PER_CELL, 2, 10))
    tests = {"d_calibration": metrics.d_calibration(*scores.as_outcomes, n_bins=cells).p_value}
    with suppress(UndefinedError):
        tests["event_count"] = metrics.event_count_test(*scores.as_outcomes, n_bins=cells).p_value
    return tests


def _worst_slab(scores: Scores, X: Floats, rng: np.random.Generator) -> metrics.SlabCalibration | None:
    """Its p-value is a large-sample one, so it needs enough events."""
    if not X.shape[1] or scores.event.sum() < ENOUGH_EVENTS:
        return None
    rows = rng.permutation(len(X))[:_SLAB_ROWS]
    outcomes = scores.take(rows).as_outcomes
    with suppress(UndefinedError):
        return metrics.cal_ws(*outcomes, X[rows], n_directions=_SLAB_DIRECTIONS, random_state=rng)
    return None


def _concordance(time: Floats, event: Bools, risk: Floats, rng: np.random.Generator) -> Estimate | None:
    """Harrell's C of all rows. Its error is bootstrapped on a sample with enough events, and scaled to the cohort."""
    rows = rng.permutation(len(time))[: max(_RESAMPLED_ROWS, round(ENOUGH_EVENTS / event.mean()))]
    try:
        value = metrics.harrell_c(time, event, risk)
        sample = time[rows], event[rows], risk[rows]
        error = metrics.bootstrap(metrics.harrell_c, *sample, n_resamples=_RESAMPLES, random_state=rng).standard_error
    except UndefinedError:
        return None
    reach = 1.96 * error * np.sqrt(len(rows) / len(time))
    return Estimate(value=value, low=max(0.0, value - reach), high=min(1.0, value + reach))
