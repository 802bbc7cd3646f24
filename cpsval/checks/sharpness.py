"""How informative a method's outputs are. Validity alone is cheap: a lower bound of 0 always covers."""

import numpy as np

from cpsval.checks.claims.validity import lower_p_values, upper_p_values
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Attribute, Bounds, OnGrid, Question
from cpsval.checks.harness.trial import Ask, Trial
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats

_BRIER_LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
_PILOT_ROWS = 4096


def _lower_bound(batch: Batch) -> Question:
    return Bounds("lower_bound", batch.X, np.array([CONFIDENCE]))


def _upper_bound(batch: Batch) -> Question:
    return Bounds("upper_bound", batch.X, np.array([CONFIDENCE]))


def _brier_times(batch: Batch) -> Floats:
    """The same in every block, so that the scores of all replicates are alike."""
    time = batch.scenario.draw_subjects(1, _PILOT_ROWS, np.random.default_rng(0))[1]
    return np.unique(np.quantile(time[np.isfinite(time)], _BRIER_LEVELS))


def _curves(batch: Batch) -> Question:
    return OnGrid("survival", batch.X, _brier_times(batch))


def _effective_sample_size(batch: Batch) -> Question:
    return Attribute("effective_sample_size", batch.X)


ASKS: tuple[Ask, ...] = (_lower_bound, _upper_bound, _curves, upper_p_values, lower_p_values, _effective_sample_size)


def measure(trial: Trial) -> dict[str, Floats]:
    """Each measure that the method's outputs allow, per replicate. A failed replicate has NaN."""
    batch = trial.batch
    measures: dict[str, np.ndarray] = {}
    with np.errstate(invalid="ignore", divide="ignore"):  # bounds and true times may be infinite
        if trial.offers(_lower_bound):
            measures |= _lower_bound_measures(batch, trial[_lower_bound][..., 0])
        if trial.offers(_upper_bound):
            bound = trial[_upper_bound][..., 0]
            measures["upper_coverage"] = np.where(np.isinf(bound), bound > 0, 1 - _chance_after(batch, bound))
            measures["trivial_upper_bounds"] = bound == np.inf
    if trial.offers(_curves):
        measures["brier_score"] = (trial[_curves] - (batch.true_time[..., None] > _brier_times(batch))) ** 2
    if tails := [trial[ask] for ask in (upper_p_values, lower_p_values) if trial.offers(ask)]:
        measures["mean_p_value"] = np.mean(tails, axis=0)
    if trial.offers(_effective_sample_size):
        measures["effective_sample_size"] = trial[_effective_sample_size]
    means = {name: values.reshape(batch.size, -1).mean(axis=1) for name, values in measures.items()}
    for values in means.values():
        values[list(trial.errors)] = np.nan
    return means


def seconds(trial: Trial) -> float:
    """The time taken to fit and to give the first output on offer."""
    return next((trial.answers[ask].seconds for ask in ASKS if trial.offers(ask)), 0.0)


def _lower_bound_measures(batch: Batch, raw: Floats) -> dict[str, Floats]:
    bound = np.maximum(raw, 0.0)  # a negative bound says no more than 0
    shortfall = batch.true_time - bound
    measures = {
        "coverage": _chance_after(batch, np.nextafter(bound, -np.inf)),
        "mean_bound": bound,
        "trivial_bounds": bound == 0,
        "pinball_loss": np.maximum((1 - CONFIDENCE) * shortfall, -CONFIDENCE * shortfall),
    }
    if (truth := batch.truth) is not None:
        measures["bound_ratio"] = bound.mean(axis=1) / truth.lower_bound(CONFIDENCE).reshape(bound.shape).mean(axis=1)
    return measures


def _chance_after(batch: Batch, time: Floats) -> Floats:
    """P(T > time) for each test subject: from the true law where it is known, as drawn times add noise."""
    truth = batch.truth
    if truth is None:
        return (batch.true_time > time).astype(np.float64)
    return truth.evaluate(time.reshape(-1, 1)).reshape(time.shape)
