"""One scenario's way through a run: which blocks come next, and all that has been seen so far."""

from collections.abc import Iterator
from statistics import fmean

from cpsval.study.plan import Plan, PlannedCheck
from cpsval.study.run.observation import Observation, Profile
from cpsval.study.run.running_check import RunningCheck
from cpsval.study.run.schedule import Schedule
from cpsval.study.run.task import Assignment, Task


class ScenarioRun:
    """Which checks are open is decided between rounds only, so it cannot depend on workers or timing."""

    def __init__(self, plan: Plan, name: str, checks: list[PlannedCheck], profiled: list[str]) -> None:
        self.plan, self.name = plan, name
        self.schedule = Schedule.of(plan.scenarios[name], plan.study)
        self.running_checks = {(check.method, check.claim.name): RunningCheck(plan, check) for check in checks}
        self.profiles = {method: Profile() for method in profiled}
        self.done = 0
        self._dropped: set[str] = set()
        self._assignments: tuple[Assignment, ...] = ()
        self._likely_replicates = self._seconds_per_replicate = 0.0

    def start_round(self) -> bool:
        """Look at the evidence. False if nothing is left to do."""
        still_open = [running for running in self.running_checks.values() if running.is_open]
        still_open = [running for running in still_open if running.check.method not in self._dropped]
        failed = {method for (method, _), running in self.running_checks.items() if running.tally.failures}
        profiled = (
            self.profiles.keys() - failed - self._dropped if self.done < self.plan.sharpness_replicates else set()
        )
        assignments = (
            Assignment(
                name,
                method.plugin,
                tuple(running.check.claim.name for running in still_open if running.check.method == name),
                name in profiled,
            )
            for name, method in self.plan.methods.items()
        )
        self._assignments = tuple(job for job in assignments if job.claims or job.profile)
        likely = [running.likely_replicates for running in still_open] + [self.plan.sharpness_replicates] * len(
            profiled
        )
        # Drawing and fitting go on until the last check stops; the other costs fall away check by check.
        self._likely_replicates = (max(likely) + fmean(likely)) / 2 if likely else 0.0
        return bool(self._assignments)

    def drop(self, method: str) -> None:
        """From the next start of a round, `method` gets no more replicates here."""
        self._dropped.add(method)

    def has_failed(self, method: str) -> bool:
        own = (running for (name, _), running in self.running_checks.items() if name == method)
        return any(running.result().outcome == "failed" for running in own)

    def is_fitting(self, method: str) -> bool:
        return any(job.method == method for job in self._assignments)

    @property
    def round_size(self) -> int:
        return sum(size for _, size in self.schedule.round_from(self.done))

    def tasks(self, deadline: float) -> Iterator[Task]:
        handle, blocks = self.plan.handles[self.name], self.schedule.round_from(self.done)
        return (Task(handle, start, size, self._assignments, deadline) for start, size in blocks)

    def add(self, task: Task, seen: Observation) -> None:
        """Blocks must come in order: floating-point sums depend on it."""
        for method, tallies in seen.tallies.items():
            for claim, tally in tallies.items():
                self.running_checks[method, claim].add(tally)
        for method, profile in seen.profiles.items():
            self.profiles[method].add(profile)
        self.done = task.start + task.size
        if task.start:  # the first block pays for loading and fitting
            self._seconds_per_replicate = seen.seconds / task.size

    @property
    def open_checks(self) -> int:
        return sum(len(job.claims) for job in self._assignments)

    @property
    def seconds_left(self) -> float:
        """Of one worker's time, roughly."""
        return max(0.0, self._likely_replicates - self.done) * self._seconds_per_replicate
