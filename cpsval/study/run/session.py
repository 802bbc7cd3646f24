"""All that a run holds open: its workers, its plan, its folder and its stored blocks."""

import logging
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from cpsval.checks.harness import current_call
from cpsval.checks.harness.current_call import Failure
from cpsval.methods.registry import method_names
from cpsval.study.plan import Plan, declarations_of
from cpsval.study.plugins.declarations import Declarations
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.loaded_code import changed_files
from cpsval.study.plugins.pickled_method import PickledMethod, fingerprint
from cpsval.study.run.backends import Backend, Pending, open_local
from cpsval.study.run.cluster import open_cluster
from cpsval.study.run.observation import Observation
from cpsval.study.run.stopping import RunStopped
from cpsval.study.run.task import Packer, Task, run_packed, run_task
from cpsval.study.spec import Study
from cpsval.study.store.blocks import BlockStore, discard_store, open_store
from cpsval.study.store.folder import claim_folder, mark_unfinished
from cpsval.study.store.results_file import provenance

Item = TypeVar("Item")
Value = TypeVar("Value")
_TASKS_AHEAD = 16  # per worker, so that one slow block does not leave the others idle


class _Unread:
    """It could not be loaded."""


@dataclass
class Session:
    """`observe` and `map` run methods' code where it can do no harm, and raise `RunStopped` if the run must end."""

    backend: Backend
    deadline: float
    folder: Path | None
    plan: Plan = field(init=False)
    store: BlockStore = field(default_factory=BlockStore)
    calls: Counter[str] = field(default_factory=Counter)  # of each method's outputs
    early_stops: list[RunStopped] = field(default_factory=list)  # kept until there is a plan to report on

    def observe(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Observation]]:
        """Each task's block, in order: from the store if it is there."""
        packer = Packer()

        def begin(task: Task) -> Pending:
            stored = self.store.get(_key(task), task.start) if self.store.resumed else None
            if stored is not None:
                return Pending(partial(str, stored))
            if self.backend.in_process:
                return self.backend.submit(run_task, task)
            return self.backend.submit(run_packed, *packer.pack(task))

        for task, text in self._in_order(begin, tasks, _failures):
            if self.folder:
                self.store.put(_key(task), task.start, text)
            seen = Observation.model_validate_json(text)
            self.calls.update(seen.calls)
            yield task, seen

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
        """In order, and not stored."""
        return (value for _, value in self._in_order(lambda item: self.backend.submit(function, item), items))

    def _in_order(
        self,
        begin: Callable[[Item], Pending],
        items: Iterable[Item],
        failures: Callable[[Item, Any], list[Failure]] = lambda item, value: [],
    ) -> Iterator[tuple[Item, Any]]:
        """Only a bounded number of items is under way, which keeps memory flat."""
        waiting: deque[tuple[Item, Pending]] = deque()
        try:
            for item in items:
                waiting.append((item, begin(item)))
                if len(waiting) > (0 if self.backend.in_process else _TASKS_AHEAD * self.backend.workers):
                    yield self._finish(*waiting.popleft())
            while waiting:
                yield self._finish(*waiting.popleft())
        except RunStopped as stopped:
            # Later blocks are no evidence without the earlier ones, but an error needs no statistics.
            for item, pending in waiting if time.time() > self.deadline else ():
                try:
                    stopped.having_seen(failures(item, pending.result()))
                except RunStopped as other:
                    stopped.having_seen(other.failures)
            raise
        finally:
            for _, pending in waiting:
                pending.cancel()

    def _finish(self, item: Item, pending: Pending) -> tuple[Item, Any]:
        value = pending.result()
        for code in self.backend.newly_loaded() if self.folder else ():
            self.store.note_code(code)
        return item, value

    def _declare(self, name: str, plugin: Plugin) -> Declarations:
        if plugin.built_in:
            return declarations_of(name, plugin)
        try:
            return self.backend.submit(_load, name, plugin).result()
        except RunStopped as stopped:
            self.early_stops.append(stopped)
            return Declarations.of(_Unread())


@contextmanager
def open_session(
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
) -> Iterator[Session]:
    """See `run_study`.

    Once the run is complete and its results are saved, `session.store.discard()` removes its blocks.
    """
    deadline = float("inf") if time_budget is None else time.time() + time_budget
    folder, objects = None if out is None else Path(out).absolute(), objects or {}
    if isolate is None:
        uses = {entry.use for entry in study.methods if entry.name not in objects} - {*method_names()}
        named = any(not use.startswith("cpsval.") for use in uses)
        isolate = named or (bool(objects) and (jobs != 1 or scheduler is not None))
    if folder:
        mark_unfinished(folder)
    sent = objects
    if isolate or jobs != 1 or scheduler is not None:
        sent = {name: PickledMethod.of(name, given) for name, given in objects.items()}
    with ExitStack() as held:
        backend = (
            open_local(jobs, isolate, deadline) if scheduler is None else open_cluster(scheduler, isolate, deadline)
        )
        session = Session(held.enter_context(backend), deadline, folder)
        session.plan = Plan(study, sent, session._declare)
        if folder:
            held.enter_context(claim_folder(folder, keep=keep))
            if restart:
                discard_store(folder)
            session.store = held.enter_context(open_store(folder, _identity(session.plan, objects)))
            _resume(session)
        yield session


def _resume(session: Session) -> None:
    if not session.store.resumed:
        return
    try:
        # The files are the workers', which may be on other machines.
        changed = session.backend.submit(changed_files, session.store.code).result()
    except RunStopped as stopped:
        session.early_stops.append(stopped)
        return
    if changed and session.store.had_failed:
        session.store.clear()
        return
    session.store.refuse_changed(changed)
    logging.getLogger("cpsval").warning(
        "Resuming the unfinished run in %s from %s stored blocks.", session.folder, f"{session.store.resumed:,}"
    )


def _load(name: str, plugin: Plugin) -> Declarations:
    current_call.enter(name, current_call.LOADING)
    return declarations_of(name, plugin)


def _failures(task: Task, text: str) -> list[Failure]:
    return [
        Failure(method, task.handle.entry.name, tally.failure.replicate, [claim], tally.failure.message)
        for method, tallies in Observation.model_validate_json(text).tallies.items()
        for claim, tally in tallies.items()
        if tally.failure
    ]


def _key(task: Task) -> str:
    """A block is used again only for the same questions."""
    asked = [[value for value in vars(job).values() if not isinstance(value, Plugin)] for job in task.assignments]
    # A search may give one name to another scenario when it is resumed, since it measures what is safe to try.
    sizes = task.handle.entry.model_dump(exclude={"law", "censoring", "model", "censoring_model"}), task.handle.levels
    return f"{task.handle.entry.name} {task.size} {zlib.crc32(repr((asked, sizes)).encode())}"


def _identity(plan: Plan, objects: Mapping[str, Any]) -> dict[str, Any]:
    """All that the blocks depend on, except the files that workers load."""
    code: dict[str, Any] = {
        f"the code of {name}": fingerprint(objects[name]) if name in objects else method.plugin.digest()
        for name, method in plan.methods.items()
    }
    code |= {
        f"the code of the scenario {name}": [
            scenario.fingerprint,
            *(fingerprint(source.given) for source in scenario.spec.sources),
        ]
        for name, scenario in plan.scenarios.items()
        if scenario.fingerprint
    }
    versions = {f"the version of {name}": provenance()[name] for name in ("cpsval", "python", "numpy")}
    return plan.study.model_dump(mode="json", exclude={"description"}) | code | versions
