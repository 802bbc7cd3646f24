"""Running a study's own scenarios in rounds, until every check is decided or its method is stopped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from cpsval.study.plan import Plan
from cpsval.study.rates import worst_rate
from cpsval.study.records import Stop
from cpsval.study.run.scenario_run import ScenarioRun, Stage
from cpsval.study.run.session import Session
from cpsval.study.run.stopping import RunStopped
from cpsval.study.run.task import Task

_FEWEST, _MOST = 4, 16  # replicates in each scenario of a slow study, before the search
_PRECISE = 0.005  # the standard error at which a scenario has had enough of them
_SUSPECT = 2.5  # standard errors, from which the first look stays with a scenario
_SLOW_ROUND = 8  # replicates


@dataclass(frozen=True)
class Progress:
    settled: int
    checks: int
    replicates: int
    seconds_left: float  # a rough guess
    searching: str | None = None  # the method whose worst case is being sought; `replicates` are then its fits
    estimate: str = ""  # in a slow study, the latest one, as a sentence


def play_round(session: Session, runs: Sequence[ScenarioRun]) -> Iterator[Task]:
    """What is left of the round that each of `runs` has started. Yields each task once its block is in."""
    by_name = {run.name: run for run in runs}
    # Taking turns lets every scenario advance when time is short.
    turns = zip_longest(*(run.tasks(session.deadline) for run in runs))
    try:
        for task, seen in session.observe(task for turn in turns for task in turn if task):
            by_name[task.handle.entry.name].add(task, seen)
            yield task
    except RunStopped as stopped:
        for run in runs:
            run.add_what_was_lost(stopped)
        raise


def scenario_runs(plan: Plan) -> list[ScenarioRun]:
    checks, profiled = defaultdict(list), defaultdict(list)
    for check in plan.checks:
        checks[check.scenario].append(check)
    for method, entry in plan.pairs:
        if not method.declarations.control:
            profiled[entry.name].append(method.entry.name)
    return [ScenarioRun(plan, name, checks[name], profiled[name]) for name in plan.scenarios]


def _suspicion(run: ScenarioRun) -> float:
    return max(running.suspicion() for running in run.open_in("first_look"))


def _has_estimate(run: ScenarioRun) -> bool:
    judgements = filter(None, (running.judgement for running in run.open_in("first_look")))
    level = run.plan.study.usual_level
    errors = [one.standard_error[:, one.standard.levels <= level].max(initial=0.0) for one in judgements]
    return run.done >= _MOST or (run.done >= _FEWEST and max(errors, default=0.0) <= _PRECISE)


def _rows_spent(run: ScenarioRun) -> int:
    spec = run.plan.scenarios[run.name].spec
    return max(1, run.done) * (spec.n_train + spec.n_calibration + spec.n_test)


@dataclass
class Rounds:
    """The study's own scenarios, with each method's `fits`, and why those in `stopped` ended early."""

    session: Session
    report: Callable[[Progress], None]
    runs: list[ScenarioRun] = field(default_factory=list)
    fits: Counter[str] = field(default_factory=Counter)
    stopped: dict[str, Stop] = field(default_factory=dict)
    stops: list[RunStopped] = field(default_factory=list)
    _replicates: int = 0

    def first_look(self) -> None:
        """A few replicates of each scenario: the smallest first, but a suspect before all."""
        most = self.session.plan.study.first_look
        workers = self.session.backend.workers
        while waiting := [run for run in self.runs if run.done < most and run.open_in("first_look")]:
            if _suspicion(suspect := max(waiting, key=_suspicion)) >= _SUSPECT:
                sizes = {suspect: workers}
            else:
                unsettled = sorted((run for run in waiting if not _has_estimate(run)), key=_rows_spent)
                sizes = {run: max(1, _FEWEST - run.done) for run in unsettled[:workers]}
            if not sizes:
                return
            self._play(
                [run for run, size in sizes.items() if run.start_round("first_look", min(size, most - run.done))]
            )
            self._stop_the_failed()

    def run(self, stage: Stage) -> None:
        size = max(_SLOW_ROUND, self.session.backend.workers) if self.session.plan.study.slow else None
        active = self.runs
        while active := self._start_round(active, stage, size):
            self._play(active)
        if stage == "all_levels":
            checks = sum(len(run.running_checks) for run in self.runs)
            self.report(Progress(checks, checks, self._replicates, 0.0))

    def lose(self, stop: RunStopped) -> None:
        """A worker that was lost in one method ends the checks of that method alone."""
        if stop.method is None:
            raise stop
        self.stops.append(stop)
        self._stop(stop.method, "lost_worker")

    def _play(self, active: Sequence[ScenarioRun]) -> None:
        checks = sum(len(run.running_checks) for run in self.runs)
        settled = checks - sum(run.open_checks for run in (self.runs if self.session.plan.study.slow else active))
        while True:
            try:
                for task in play_round(self.session, active):
                    self._replicates += task.size
                    self.fits.update({job.method: task.size for job in task.assignments})
                    left = sum(run.seconds_left for run in active) / self.session.backend.workers
                    self.report(Progress(settled, checks, self._replicates, left, estimate=self._estimate(task)))
                return
            except RunStopped as stop:
                self.lose(stop)

    def _estimate(self, task: Task) -> str:
        job = task.assignments[0]
        if not (job.claims and self.session.plan.study.slow) or job.method not in self.session.plan.subjects:
            return ""
        run = next(run for run in self.runs if run.name == task.handle.entry.name)
        check = run.running_checks[job.method, job.claims[0]].result()
        return f"{job.method} in {run.name}: {rate}" if (rate := worst_rate(check)) else ""

    def _stop(self, method: str, why: Stop) -> None:
        self.stopped.setdefault(method, why)
        for run in self.runs:
            run.drop(method)

    @property
    def _stoppable(self) -> list[str]:
        """A control is never stopped: it is there to show that the checks have power."""
        return [name for name, method in self.session.plan.methods.items() if not method.declarations.control]

    def _stop_the_failed(self, runs: Sequence[ScenarioRun] = ()) -> None:
        for name in () if self.session.plan.study.keep_going else self._stoppable:
            if any(run.has_failed(name) for run in runs or self.runs):
                self._stop(name, "first_violation")

    def _start_round(self, runs: Sequence[ScenarioRun], stage: Stage, size: int | None) -> list[ScenarioRun]:
        """The runs that go on."""
        self._stop_the_failed(runs)
        active = [run for run in runs if run.start_round(stage, size)]
        cap = self.session.plan.study.fits
        if cap is None:
            return active
        promised = self.fits.copy()
        for run in active:
            for name in filter(run.is_fitting, self._stoppable):
                if promised[name] + run.round_size <= cap:
                    promised[name] += run.round_size
                else:
                    self.stopped.setdefault(name, "fits")
                    run.drop(name)
        return [run for run in active if run.start_round(stage, size)]
