"""Running a study in rounds, until every check is decided or out of replicates."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from cpsval.study.plan import Plan
from cpsval.study.plugins.contract import contract_breaches
from cpsval.study.results import Results
from cpsval.study.run.assembly import assemble
from cpsval.study.run.backends import Backend, Pending, open_backend
from cpsval.study.run.observation import Observation
from cpsval.study.run.scenario_run import ScenarioRun
from cpsval.study.run.task import Task
from cpsval.study.spec import Study
from cpsval.study.store.blocks import BlockStore, discard_store, open_store
from cpsval.study.store.folder import claim_folder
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
    on_progress: Callable[[Progress], None] | None = None,
    on_results: Callable[[Results, Path], None] | None = None,
) -> Results:
    """Run `study` on `jobs` processes (None: all cores) or on a Dask `scheduler`, for at most `time_budget` seconds.

    With `out`, finished blocks are kept there so that the same call goes on after an interruption, unless `restart`.
    Then `results.json` is written and `on_results` is called, while the folder is still locked. `objects` gives
    methods of the study, by name, as Python classes or instances.
    """
    started, folder = time.time(), None if out is None else Path(out)
    deadline = np.inf if time_budget is None else started + time_budget
    plan = Plan(study, objects)
    with claim_folder(folder) if folder else nullcontext():
        if folder and restart:
            discard_store(folder)
        with open_store(folder, _identity(plan)) as store, open_backend(jobs, scheduler) as backend:
            breaches = _breaches(plan, deadline)
            scenario_runs = _scenario_runs(plan, skipped={name for name in breaches if breaches[name]})
            complete = _run_rounds(scenario_runs, backend, store, deadline, on_progress or (lambda _: None))
        facts = provenance() | {"workers": backend.workers, "seconds": round(time.time() - started, 1)}
        results = assemble(plan, scenario_runs, breaches, complete, facts)
        if folder:
            save_results(results, folder)
            if on_results:
                on_results(results, folder)
            if complete:
                discard_store(folder)
    return results


def _identity(plan: Plan) -> dict[str, Any]:
    """All that the blocks depend on."""
    code = {f"the code of {name}": method.plugin.digest() for name, method in plan.methods.items()}
    versions = {f"the version of {name}": provenance()[name] for name in ("cpsval", "numpy")}
    return plan.study.model_dump(mode="json", exclude={"description"}) | code | versions


def _breaches(plan: Plan, deadline: float) -> dict[str, list[str]]:
    first_scenario = {method.entry.name: entry.name for method, entry in reversed(plan.pairs)}
    return {
        name: contract_breaches(name, method.plugin, plan.handles[first_scenario[name]], deadline)
        for name, method in plan.methods.items()
        if not method.plugin.built_in
    }


def _scenario_runs(plan: Plan, skipped: set[str]) -> list[ScenarioRun]:
    checks, profiled = defaultdict(list), defaultdict(list)
    for check in plan.checks:
        if check.method not in skipped:
            checks[check.scenario].append(check)
    for method, entry in plan.pairs:
        if method.entry.name not in skipped and not method.declarations.control:
            profiled[entry.name].append(method.entry.name)
    return [ScenarioRun(plan, name, checks[name], profiled[name]) for name in plan.scenarios]


def _run_rounds(
    scenario_runs: list[ScenarioRun],
    backend: Backend,
    store: BlockStore,
    deadline: float,
    report: Callable[[Progress], None],
) -> bool:
    """False if the deadline came first."""
    by_name, active = {scenario_run.name: scenario_run for scenario_run in scenario_runs}, scenario_runs
    checks, replicates = sum(len(scenario_run.running_checks) for scenario_run in scenario_runs), 0
    while active := [scenario_run for scenario_run in active if scenario_run.start_round()]:
        settled = checks - sum(scenario_run.open_checks for scenario_run in active)
        # Taking turns lets every scenario advance when time is short.
        turns = zip_longest(*(scenario_run.tasks(deadline) for scenario_run in active))
        for task, text in _results_in_order((task for turn in turns for task in turn if task), backend, store):
            if text is None:
                return False
            store.put(task.handle.entry.name, task.start, text)
            by_name[task.handle.entry.name].add(task, Observation.model_validate_json(text))
            replicates += task.size
            report(
                Progress(
                    settled,
                    checks,
                    replicates,
                    sum(scenario_run.seconds_left for scenario_run in active) / backend.workers,
                )
            )
    report(Progress(checks, checks, replicates, 0.0))
    return True


def _results_in_order(tasks: Iterable[Task], backend: Backend, store: BlockStore) -> Iterator[tuple[Task, str | None]]:
    """Only a bounded number of tasks is under way, which keeps memory flat."""
    waiting: deque[tuple[Task, Pending]] = deque()
    for task in tasks:
        stored = store.get(task.handle.entry.name, task.start)
        waiting.append((task, backend.submit(task) if stored is None else partial(str, stored)))
        if len(waiting) > backend.ahead:
            oldest, result = waiting.popleft()
            yield oldest, result()
    for task, result in waiting:
        yield task, result()
