"""The unit of work: draw one block, and put each method through its undecided checks."""

import pickle
import time
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import cloudpickle
import numpy as np

from cpsval.checks import CLAIMS, sharpness
from cpsval.checks.claims.base import Counterexample, RateClaim, SampleClaim
from cpsval.checks.harness import current_call
from cpsval.checks.harness.candidate import OutOfTime
from cpsval.checks.harness.queries import MissingOutput
from cpsval.checks.harness.trial import Ask, Trial
from cpsval.core.user_code import describe_error
from cpsval.kernels.rates import power_sums
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.plugins.source_code import Branch, traced
from cpsval.study.records import Incident
from cpsval.study.run.observation import Observation, Profile, Tally
from cpsval.study.run.stopping import RunStopped


@dataclass(frozen=True)
class Assignment:
    method: str
    plugin: Plugin
    claims: tuple[str, ...]
    levels: tuple[float, ...]
    profile: bool  # whether to measure sharpness
    level: float | None = None  # the only one at which to ask for bounds
    first_look: bool = False  # whether sharpness is that of the lower bound alone

    @property
    def asks(self) -> list[tuple[str, Ask]]:
        # Sharpness goes first, so that its timing includes the work that a predictor does lazily.
        measured = sharpness.ASKS[: 1 if self.first_look else None] if self.profile else ()
        return [*(("", ask) for ask in measured), *((name, ask) for name in self.claims for ask in CLAIMS[name].asks)]


@dataclass(frozen=True)
class Task:
    handle: ScenarioHandle
    start: int
    size: int
    assignments: tuple[Assignment, ...]
    deadline: float
    traced: tuple[str, ...] = ()  # the files whose branches are to be noted


def run_task(task: Task) -> str:
    """The block's `Observation` as JSON."""
    current_call.forget_failures()
    started = time.perf_counter()
    batch = cache(partial(task.handle.batch, task.start, task.size))
    seen = Observation()
    try:
        for job in task.assignments:
            branches: set[Branch] = set()
            with traced(task.traced, branches):
                candidate = task.handle.candidate(job.method, job.plugin, task.deadline)
                trial = Trial(
                    candidate, batch(job.levels), job.asks, confidence=None if job.level is None else 1 - job.level
                )
                seen.tallies[job.method] = {name: observe(CLAIMS[name], trial, job.level) for name in job.claims}
            for tally in seen.tallies[job.method].values():
                tally.branches = branches
            seen.calls[job.method] = trial.calls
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
        raise RunStopped.out_of_time().having_seen(current_call.read_failures()) from None
    seen.seconds = time.perf_counter() - started
    return seen.model_dump_json()


def observe(claim: RateClaim | SampleClaim, trial: Trial, level: float | None = None) -> Tally:
    batch, trial.errors = trial.batch, {}
    tally = Tally(replicates=batch.size)
    try:
        if isinstance(claim, RateClaim):
            rates, counted = claim.rates(trial), np.ones(batch.size, bool)
            counted[list(trial.errors)] = False
            tally.sums = power_sums(rates, counted)
            if level is not None and rates.shape[-1] == 1:
                nothing = power_sums(rates, np.zeros_like(counted))
                tally.sums = np.where(claim.nominal(batch.levels) == level, tally.sums, nothing)
        else:
            found = {at: example for at, example in claim.counterexamples(trial).items() if at not in trial.errors}
            tally.counterexamples = len(found)
            tally.counterexample = _stored(batch.start + min(found), found[min(found)]) if found else None
            example = getattr(claim, "example", None)
            if example and batch.start == 0 and not trial.errors:
                tally.example = {key: [float(f"{x:.5g}") for x in values] for key, values in example(trial).items()}
    except MissingOutput as missing:
        return Tally(missing=str(missing))
    tally.refused_rows = sum(trial.answers[ask].refused_rows for ask in claim.asks)
    if trial.errors:
        first = min(trial.errors)
        tally.failures = len(trial.errors)
        tally.failure = Incident(replicate=batch.start + first, message=describe_error(trial.errors[first]))
    return tally


def _stored(replicate: int, example: Counterexample) -> Incident:
    data = {key: [x if np.isfinite(x) else str(x) for x in values.tolist()] for key, values in example.data.items()}
    return Incident(replicate=replicate, message=example.message, data=data)


class Packer:
    """A round's tasks differ only in their replicates, so the rest is pickled once."""

    def __init__(self) -> None:
        self._packed: dict[tuple[int, ...], tuple[Task, bytes]] = {}

    def pack(self, task: Task) -> tuple[bytes, int, int]:
        """The arguments of `run_packed`."""
        shared = tuple(id(value) for name, value in vars(task).items() if name not in ("start", "size"))
        if shared not in self._packed:
            self._packed[shared] = task, cloudpickle.dumps(task)  # holding the task keeps its parts' ids unique
        return self._packed[shared][1], task.start, task.size


def run_packed(packed: bytes, start: int, size: int) -> str:
    return run_task(replace(_unpacked(packed), start=start, size=size))


@lru_cache(maxsize=32)
def _unpacked(packed: bytes) -> Task:
    return pickle.loads(packed)
