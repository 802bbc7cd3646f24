"""One scenario's way through a run: which blocks come next, and all that has been seen so far."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import Literal

from cpsval.checks.harness.current_call import Failure
from cpsval.core.defaults import CONFIDENCE
from cpsval.study.plan import Plan, PlannedCheck
from cpsval.study.records import Incident
from cpsval.study.run.observation import Observation, Profile, Tally
from cpsval.study.run.running_check import RunningCheck
from cpsval.study.run.schedule import Schedule
from cpsval.study.run.stopping import RunStopped
from cpsval.study.run.task import Assignment, Task

# A slow study goes through all three. The first two ask only what was promised, and ask for bounds at one level.
Stage = Literal["first_look", "one_level", "all_levels"]


class ScenarioRun:
    """Which checks are open is decided between rounds only, so it cannot depend on workers or timing."""

    def __init__(self, plan: Plan, name: str, checks: list[PlannedCheck], profiled: list[str]) -> None:
        self.plan = plan
        self.name = name
        self.schedule = Schedule.of(plan.scenarios[name], plan.study)
        self.running_checks = {(check.method, check.claim.name): RunningCheck(plan, check) for check in checks}
        self.profiles = {method: Profile() for method in profiled}
        self.done = 0
        self.at_all_levels: set[str] = set()  # methods that are asked so in every stage, since only their fits are dear
        self.traced: tuple[str, ...] = ()  # the files whose branches are noted in the first round
        self._dropped: set[str] = set()
        self._glimpsed: set[str] = set()  # the methods whose profile is that of the first look
        self._assignments: tuple[Assignment, ...] = ()
        self._blocks: list[tuple[int, int]] = []
        self._likely_replicates = self._seconds_per_replicate = 0.0

    def start_round(self, stage: Stage = "all_levels", size: int | None = None) -> bool:
        """Look at the evidence. False if nothing is left to do. Only a slow study may choose the round's `size`."""
        still_open = self.open_in(stage)
        profiled = self._profiled(stage, still_open)
        assignments = (
            Assignment(
                name,
                method.plugin,
                tuple(running.check.claim.name for running in still_open if running.check.method == name),
                self.plan.levels_of(name),
                name in profiled,
                level=None if stage == "all_levels" or name in self.at_all_levels else self.plan.study.usual_level,
                first_look=stage == "first_look",
            )
            for name, method in self.plan.methods.items()
        )
        self._assignments = tuple(job for job in assignments if job.claims or job.profile)
        schedule = self.schedule
        self._blocks = list(schedule.blocks(self.done, self.done + size) if size else schedule.round_from(self.done))
        likely = [running.likely_replicates for running in still_open]
        likely += [self.plan.sharpness_replicates] * len(profiled)
        # Drawing and fitting go on until the last check stops; the other costs fall away check by check.
        self._likely_replicates = (max(likely) + fmean(likely)) / 2 if likely else 0.0
        return bool(self._assignments and self._blocks)

    def open_in(self, stage: Stage) -> list[RunningCheck]:
        checks = [running for (method, _), running in self.running_checks.items() if method not in self._dropped]
        if stage == "all_levels":
            return [running for running in checks if running.is_open]
        subjects = self.plan.subjects
        checks = [running for running in checks if running.check.method in subjects and running.is_open_at_one_level]
        if stage == "one_level":
            return checks
        bounds = [running for running in checks if running.check.claim.name == "lower_bound_coverage"]
        bounded = {running.check.method for running in bounds}
        return bounds + [running for running in checks if running.check.method not in bounded]

    def _profiled(self, stage: Stage, still_open: list[RunningCheck]) -> set[str]:
        failed = {method for (method, _), running in self.running_checks.items() if running.tally.failures}
        methods = self.profiles.keys() - failed - self._dropped
        if stage == "first_look":
            is_free = self.plan.study.usual_level == round(1 - CONFIDENCE, 12)  # the same call serves both
            return methods & {running.check.method for running in still_open if is_free}
        if stage == "one_level" and not still_open:
            return set()
        enough = self.plan.sharpness_replicates
        return {name for name in methods if name in self._glimpsed or self.profiles[name].replicates < enough}

    def drop(self, method: str) -> None:
        """`method` gets no more replicates here."""
        self._dropped.add(method)
        self._assignments = tuple(job for job in self._assignments if job.method != method)

    def withdraw(self, method: str) -> None:
        """Drop `method`, and leave out of the results what it never began."""
        self.drop(method)
        self.running_checks = {
            key: running for key, running in self.running_checks.items() if key[0] != method or running.tally.replicates
        }
        self.profiles = {
            name: profile for name, profile in self.profiles.items() if name != method or profile.replicates
        }

    def has_failed(self, method: str) -> bool:
        own = (running for (name, _), running in self.running_checks.items() if name == method)
        return any(running.result().outcome == "failed" for running in own)

    def is_fitting(self, method: str) -> bool:
        return any(job.method == method for job in self._assignments)

    @property
    def round_size(self) -> int:
        return sum(size for _, size in self._blocks)

    def tasks(self, deadline: float) -> Iterator[Task]:
        """What is left of the round."""
        handle = self.plan.handles[self.name]
        blocks = [(start, size) for start, size in self._blocks if start >= self.done and self._assignments]
        traced = () if self.done else self.traced
        return (Task(handle, start, size, self._assignments, deadline, traced) for start, size in blocks)

    def add(self, task: Task, seen: Observation) -> None:
        """Blocks must come in order: floating-point sums depend on it."""
        for method, tallies in seen.tallies.items():
            for claim, tally in tallies.items():
                self.running_checks[method, claim].add(tally)
        for job in (job for job in task.assignments if job.method in seen.profiles):
            if job.first_look:
                self._glimpsed.add(job.method)
            elif job.method in self._glimpsed:
                self._glimpsed.remove(job.method)
                self.profiles[job.method] = Profile()
            self.profiles[job.method].add(seen.profiles[job.method])
        self.done = task.start + task.size
        if task.start:  # the first block pays for loading and fitting
            self._seconds_per_replicate = seen.seconds / task.size

    def add_what_was_lost(self, stopped: RunStopped) -> None:
        """The errors of blocks that never came in, and a crash, which fails all of its method's open checks."""
        self.add_failures(stopped.failures)
        if stopped.crashed and (place := stopped.place):
            claims = [claim for (_, claim), running in self.running_checks.items() if running.is_open]
            self.add_failures([Failure(place.method, place.scenario, place.replicate, claims, str(stopped))], True)

    def add_lacking(self, method: str, outputs: Mapping[str, str]) -> None:
        """Settle the checks that never began, if `outputs` names for their claim one that the method lacks."""
        for (name, claim), running in self.running_checks.items():
            if name == method and claim in outputs and not running.tally.replicates:
                running.add(Tally(missing=outputs[claim]))

    def add_failures(self, failures: Iterable[Failure], fatal: bool = False) -> None:
        for failure in (failure for failure in failures if failure.scenario == self.name):
            incident = Incident(replicate=failure.replicate, message=failure.message, fatal=fatal)
            for claim in failure.claims:
                running = self.running_checks.get((failure.method, claim))
                if running and running.is_open:
                    running.add(Tally(replicates=1, failures=1, failure=incident))

    @property
    def open_checks(self) -> int:
        return len(self.open_in("all_levels"))

    @property
    def seconds_left(self) -> float:
        """Of one worker's time, roughly."""
        return max(0.0, self._likely_replicates - self.done) * self._seconds_per_replicate
