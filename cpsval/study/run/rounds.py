"""Running a study's own scenarios in rounds, until every check is decided or its method is stopped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from cpsval.study.plan import Plan
from cpsval.study.records import Stop
from cpsval.study.run.scenario_run import ScenarioRun
from cpsval.study.run.session import Session
from cpsval.study.run.task import Task


@dataclass(frozen=True)
class Progress:
    settled: int
    checks: int
    replicates: int
    seconds_left: float  # a rough guess
    searching: str | None = None  # the method whose worst case is being sought; `replicates` are then its fits


def play_round(session: Session, runs: Sequence[ScenarioRun]) -> Iterator[Task]:
    """The round that each of `runs` has started. Yields each task once its block is in."""
    by_name = {run.name: run for run in runs}
    # Taking turns lets every scenario advance when time is short.
    turns = zip_longest(*(run.tasks(session.deadline) for run in runs))
    for task, seen in session.observe(task for turn in turns for task in turn if task):
        by_name[task.handle.entry.name].add(task, seen)
        yield task


def scenario_runs(plan: Plan, skipped: Collection[str]) -> list[ScenarioRun]:
    checks, profiled = defaultdict(list), defaultdict(list)
    for check in plan.checks:
        if check.method not in skipped:
            checks[check.scenario].append(check)
    for method, entry in plan.pairs:
        if method.entry.name not in skipped and not method.declarations.control:
            profiled[entry.name].append(method.entry.name)
    return [ScenarioRun(plan, name, checks[name], profiled[name]) for name in plan.scenarios]


def run_rounds(
    session: Session,
    runs: Sequence[ScenarioRun],
    fits: Counter[str],
    stopped: dict[str, Stop],
    report: Callable[[Progress], None],
) -> None:
    """Adds to each method's `fits`, and notes in `stopped` those that end early."""
    checks, replicates, active = sum(len(run.running_checks) for run in runs), 0, runs
    while active := _start_round(session.plan, active, fits, stopped):
        settled = checks - sum(run.open_checks for run in active)
        for task in play_round(session, active):
            replicates += task.size
            fits.update({job.method: task.size for job in task.assignments})
            seconds_left = sum(run.seconds_left for run in active) / session.backend.workers
            report(Progress(settled, checks, replicates, seconds_left))
    report(Progress(checks, checks, replicates, 0.0))


def _start_round(
    plan: Plan, runs: Sequence[ScenarioRun], fits: Counter[str], stopped: dict[str, Stop]
) -> list[ScenarioRun]:
    """The runs that go on. A control is never stopped: it is there to show that the checks have power."""
    study, promised = plan.study, fits.copy()
    stoppable = [name for name, method in plan.methods.items() if not method.declarations.control]
    for name in () if study.keep_going else stoppable:
        if any(run.has_failed(name) for run in runs):
            stopped[name] = "first_violation"
            for run in runs:
                run.drop(name)
    active = [run for run in runs if run.start_round()]
    if study.fits is None:
        return active
    for run in active:
        for name in (name for name in stoppable if run.is_fitting(name)):
            if promised[name] + run.round_size <= study.fits:
                promised[name] += run.round_size
            else:
                stopped.setdefault(name, "fits")
                run.drop(name)
    return [run for run in active if run.start_round()]
