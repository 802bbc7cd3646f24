"""Running a study in rounds, until every check is decided or out of replicates."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from cpsval.study.plan import Plan
from cpsval.study.plugins.contract import contract_breaches
from cpsval.study.results import Results
from cpsval.study.run.assembly import assemble
from cpsval.study.run.halt import Halt
from cpsval.study.run.scenario_run import ScenarioRun
from cpsval.study.run.session import Session, open_session
from cpsval.study.spec import Study
from cpsval.study.store.results_file import provenance, save_results


@dataclass(frozen=True)
class Progress:
    settled: int
    checks: int
    replicates: int
    seconds_left: float  # a rough guess


def run_study(
    study: Study,
    *,
    out: str | Path | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    time_budget: float | None = None,
    restart: bool = False,
    objects: Mapping[str, Any] | None = None,
    isolate: bool | None = None,
    keep: Iterable[Path] = (),
    on_progress: Callable[[Progress], None] | None = None,
    on_results: Callable[[Results, Path], None] | None = None,
) -> Results:
    """Run a study until each of its checks is decided.

    Parameters
    ----------
    study : Study
        From `load_study`.
    out : str or Path, optional
        A folder for `results.json`, which replaces the files of an earlier study there. Finished blocks are kept in
        it, so the same call goes on after an interruption. It refuses to if the study or any code has changed.
    jobs : int or None, default 1
        The number of worker processes; None for all cores. The checks do not depend on it.
    scheduler : str, optional
        The address of a Dask scheduler, to run on instead.
    time_budget : float, optional
        Seconds, after which the run stops and its results are marked incomplete.
    restart : bool, default False
        Whether to discard an unfinished run in `out`.
    objects : mapping, optional
        Methods of the study, by name, as Python classes or instances.
    isolate : bool, optional
        Whether to use a worker process even with one job, so that a method that exits, crashes or hangs is reported.
        By default it is used if the study names a method that is neither built in nor among `objects`. Pass False to
        run a debugger in a method.
    keep : iterable of Path, optional
        Files in `out` that must stay, such as the study's own file if an earlier run wrote it.
    on_progress : callable, optional
        Called with a `Progress` after each block.
    on_results : callable, optional
        Called with the results and `out` while that is still locked, such as `cpsval.report.write_report`.

    Returns
    -------
    Results
        Every check with its verdict, and each method's sharpness.

    Examples
    --------
    >>> from cpsval.study import load_study
    >>> keys = {"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}], "claims": ["lower_bound_coverage"]}
    >>> run_study(load_study(keys, tolerance=0.05)).checks[0].verdict
    'holds'
    """
    started = time.time()
    with open_session(
        study,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        time_budget=time_budget,
        restart=restart,
        objects=objects,
        isolate=isolate,
        keep=keep,
    ) as session:
        plan, halt = session.plan, None
        breaches: dict[str, list[str]] = {}
        scenario_runs = _scenario_runs(plan, skipped=set())
        try:
            breaches = _breaches(session)
            scenario_runs = _scenario_runs(plan, skipped={name for name in breaches if breaches[name]})
            _run_rounds(scenario_runs, session, on_progress or (lambda _: None))
        except Halt as stop:
            halt = stop
        facts = provenance() | {"workers": session.backend.workers, "seconds": round(time.time() - started, 1)}
        results = assemble(plan, scenario_runs, breaches, not halt, facts)
        results = halt.mark(results) if halt else results
        if session.folder:
            save_results(results, session.folder)
            if on_results:
                on_results(results, session.folder)
        if not halt:
            session.store.discard()
    return results


def _breaches(session: Session) -> dict[str, list[str]]:
    plan = session.plan
    first_scenario = {method.entry.name: entry.name for method, entry in reversed(plan.pairs)}
    calls = {
        name: (name, method.plugin, plan.handles[first_scenario[name]], session.deadline)
        for name, method in plan.methods.items()
        if not method.plugin.built_in
    }
    return dict(zip(calls, session.map(lambda call: contract_breaches(*call), calls.values()), strict=True))


def _scenario_runs(plan: Plan, skipped: set[str]) -> list[ScenarioRun]:
    checks, profiled = defaultdict(list), defaultdict(list)
    for check in plan.checks:
        if check.method not in skipped:
            checks[check.scenario].append(check)
    for method, entry in plan.pairs:
        if method.entry.name not in skipped and not method.declarations.control:
            profiled[entry.name].append(method.entry.name)
    return [ScenarioRun(plan, name, checks[name], profiled[name]) for name in plan.scenarios]


def _run_rounds(scenario_runs: list[ScenarioRun], session: Session, report: Callable[[Progress], None]) -> None:
    by_name, active = {scenario_run.name: scenario_run for scenario_run in scenario_runs}, scenario_runs
    checks, replicates = sum(len(scenario_run.running_checks) for scenario_run in scenario_runs), 0
    while active := [scenario_run for scenario_run in active if scenario_run.start_round()]:
        settled = checks - sum(scenario_run.open_checks for scenario_run in active)
        # Taking turns lets every scenario advance when time is short.
        turns = zip_longest(*(scenario_run.tasks(session.deadline) for scenario_run in active))
        for task, seen in session.observe(task for turn in turns for task in turn if task):
            by_name[task.handle.entry.name].add(task, seen)
            replicates += task.size
            seconds_left = sum(scenario_run.seconds_left for scenario_run in active) / session.backend.workers
            report(Progress(settled, checks, replicates, seconds_left))
    report(Progress(checks, checks, replicates, 0.0))
