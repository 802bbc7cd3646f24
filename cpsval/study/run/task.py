"""The unit of work: draw one block, and put each method through its undecided checks."""

import time
from dataclasses import dataclass

import numpy as np

from cpsval.checks import CLAIMS, sharpness
from cpsval.checks.claims.base import Counterexample, RateClaim, SampleClaim
from cpsval.checks.harness.candidate import OutOfTime
from cpsval.checks.harness.queries import MissingOutput
from cpsval.checks.harness.trial import Ask, Trial
from cpsval.core.user_code import describe_error
from cpsval.kernels.rates import power_sums
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.records import Incident
from cpsval.study.run.observation import Observation, Profile, Tally


@dataclass(frozen=True)
class Assignment:
    method: str
    plugin: Plugin
    claims: tuple[str, ...]
    profile: bool  # whether to measure sharpness

    @property
    def asks(self) -> list[Ask]:
        # Sharpness goes first, so that its timing includes the work that a predictor does lazily.
        return [*(sharpness.ASKS if self.profile else ()), *(ask for name in self.claims for ask in CLAIMS[name].asks)]


@dataclass(frozen=True)
class Task:
    handle: ScenarioHandle
    start: int
    size: int
    assignments: tuple[Assignment, ...]
    deadline: float


def run_task(task: Task) -> str | None:
    """The block's `Observation` as JSON, or None if the time budget ended first."""
    started = time.perf_counter()
    batch, seen = task.handle.batch(task.start, task.size), Observation()
    try:
        for job in task.assignments:
            trial = Trial(task.handle.candidate(job.method, job.plugin, task.deadline), batch, job.asks)
            seen.tallies[job.method] = {name: observe(CLAIMS[name], trial) for name in job.claims}
            if job.profile:
                trial.errors = {}
                measures = {name: values.tolist() for name, values in sharpness.measure(trial).items()}
                seen.profiles[job.method] = Profile(
                    replicates=task.size,
                    seconds=sharpness.seconds(trial),
                    measures=measures,
                    trained_once=task.handle.trained_once(job.method),
                )
    except OutOfTime:
        return None
    seen.seconds = time.perf_counter() - started
    return seen.model_dump_json()


def observe(claim: RateClaim | SampleClaim, trial: Trial) -> Tally:
    batch, trial.errors = trial.batch, {}
    tally = Tally(replicates=batch.size)
    try:
        if isinstance(claim, RateClaim):
            rates, counted = claim.rates(trial), np.ones(batch.size, bool)
            counted[list(trial.errors)] = False
            tally.sums = power_sums(rates, counted)
        else:
            found = {at: example for at, example in claim.counterexamples(trial).items() if at not in trial.errors}
            tally.counterexamples = len(found)
            tally.counterexample = _stored(batch.start + min(found), found[min(found)]) if found else None
    except MissingOutput as missing:
        return Tally(missing=str(missing))
    if trial.errors:
        first = min(trial.errors)
        tally.failures = len(trial.errors)
        tally.failure = Incident(replicate=batch.start + first, message=describe_error(trial.errors[first]))
    return tally


def _stored(replicate: int, example: Counterexample) -> Incident:
    data = {key: [x if np.isfinite(x) else str(x) for x in values.tolist()] for key, values in example.data.items()}
    return Incident(replicate=replicate, message=example.message, data=data)
