"""Which facts hold in a scenario. A false one would condemn a right method, so a doubtful one is left out."""

import numpy as np

from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios.follow_up import FollowUp
from cpsval.scenarios.pilot import Pilot
from cpsval.scenarios.spec import ScenarioSpec

_PROBED_ROWS = 4096
_EVENTS_PER_PARAMETER = 10
_MOST_SATURATED = 0.001


def find_facts(spec: ScenarioSpec, any_cause: Pilot, pilot: Pilot, follow_up: FollowUp) -> frozenset[str]:
    """`any_cause` has the times of the first event, and `pilot` the law of the event of interest."""
    censoring = follow_up.censoring
    censoring_time = any_cause.censor(censoring.draw)
    holds = {
        "heavy_censoring": round(follow_up.censored.share, 3) >= 0.45,
        "separate_censoring": censoring.separate,
        "tied_censoring": not spec.extras and any_cause.has_tied_censoring(censoring.draw, spec.n_calibration),
        "full_follow_up": any_cause.has_full_follow_up(censoring_time),
        "true_censoring_model": spec.censoring_model.is_true() and censoring.separate,
        "small_calibration": spec.n_calibration <= 50,
        "large_calibration": spec.n_calibration >= 1000,
        "late_entry": spec.late_entry > 0,
        "independent_entry": spec.late_entry > 0
        and spec.entry_tau == 0
        and not (spec.zeros or any_cause.time.min() == 0),
        "competing_events": spec.competing > 0,
    }
    of_model = spec.model.facts(pilot)
    if "smooth_model" in of_model and _may_saturate(spec, pilot, censoring_time, follow_up.censored.share):
        of_model -= {"smooth_model", "shared_model_error"}
    if censoring.jump != 1:  # the models and the pilot know only the law of those who stay
        of_model -= {"true_model"}
        holds["full_follow_up"] = False
    facts = pilot.law.time_facts().union(censoring.facts, of_model, (fact for fact in holds if holds[fact]))
    # What holds of the clean rows need not hold of what a method sees of them.
    rounds_times = spec.time_type == "float32" and not spec.whole_times
    if spec.alters_covariates or rounds_times:
        facts -= {"true_model", "shared_model_error", "smooth_model"}
    if spec.alters_covariates and "independent_censoring" not in facts:
        facts -= {"ignorable_censoring", "true_censoring_model"}
    facts -= {"true_censoring_model"} if rounds_times else set()
    return facts


def declared_facts(spec: ScenarioSpec, pilot: Pilot, follow_up: FollowUp) -> frozenset[str]:
    """The facts that rest on the word of a user's own part."""
    declared = follow_up.censoring.facts if follow_up.mechanism.source else frozenset()
    if spec.model.source:
        declared |= spec.model.facts(pilot)
    return declared | {"true_censoring_model"} if spec.censoring_model.source else declared


def _may_saturate(spec: ScenarioSpec, pilot: Pilot, censoring_time: Floats, censored: float) -> bool:
    """Whether the model is so wrong that its curves round to exactly 0 or 1 where events still happen."""
    events = spec.n_train * (1 - censored) * (1 - spec.competing)
    if spec.model.learns and events < _EVENTS_PER_PARAMETER * (spec.columns + 2):
        return True
    X, time, end = (array[: spec.n_train] for array in (pilot.X, pilot.time, censoring_time))
    model = spec.model.fit(pilot, Sample(X, np.minimum(time, end), time <= end), np.random.default_rng(0))
    X, time = pilot.X[-_PROBED_ROWS:], pilot.time[-_PROBED_ROWS:]
    survival = model.curves(X).evaluate(time[:, None])[(time > 0) & np.isfinite(time)]
    return bool(np.sum((survival == 0) | (survival == 1)) > _MOST_SATURATED * len(time))
