"""Building a scenario and preparing methods for it, once in each worker."""

import threading
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import Any, Self
from uuid import uuid4

import numpy as np

from cpsval.checks.harness import current_call
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.candidate import Candidate
from cpsval.checks.harness.queries import MissingOutput
from cpsval.checks.harness.untidy import UntidyCandidate
from cpsval.core.errors import InputError
from cpsval.core.protocols import ONLY_IF_NEEDED, Sample, Setting
from cpsval.core.seeds import generator
from cpsval.scenarios import Scenario, ScenarioSpec, build_scenario
from cpsval.study.plugins.finding import Plugin
from cpsval.study.spec import DEFAULT_LEVELS, ScenarioEntry, Study, is_r_script

_SCENARIOS_KEPT = 256


@dataclass(frozen=True)
class ScenarioHandle:
    """A scenario of one run, in a form that is cheap to send to a worker."""

    entry: ScenarioEntry = field(compare=False)
    seed: int = field(compare=False)
    levels: tuple[float, ...] = field(compare=False)
    token: str  # keys the worker's cache

    @classmethod
    def of(cls, entry: ScenarioEntry, study: Study) -> Self:
        return cls(entry, study.seed, study.levels, uuid4().hex)

    def scenario(self) -> Scenario:
        return _built(self)[0]

    def batch(self, start: int, size: int, levels: tuple[float, ...] | None = None) -> Batch:
        levels = levels or self.levels
        return Batch(
            self.scenario(), self.entry.name, self.seed, start, size, np.array(levels), levels != DEFAULT_LEVELS
        )

    def candidate(self, name: str, plugin: Plugin, deadline: float = np.inf) -> Candidate:
        # A method may keep state between calls, so threads do not share one.
        prepared = vars(_built(self)[1])
        if name not in prepared:
            read: set[str] = set()
            prepared[name] = self.prepared(name, plugin, read), read
        if not self.entry.changed_forms:
            return Candidate(name, prepared[name][0], deadline)
        # R holds one fit at a time.
        other = None if is_r_script(plugin.use) else cache(partial(self.prepared, name, plugin))
        return UntidyCandidate(name, prepared[name][0], deadline, other=other)

    def prepared(self, name: str, plugin: Plugin, read: set[str] | None = None) -> Any:
        """A new instance. `read` gathers the parts of the setting that it looks at."""
        current_call.enter(name, current_call.LOADING, self.entry.name)
        method = plugin.create()
        current_call.enter(name, "prepare", self.entry.name)
        method = self._prepare(name, method, set() if read is None else read)
        current_call.leave()
        return method

    def trained_once(self, name: str) -> bool:
        """Whether this thread's candidate has used the training sample that all replicates share."""
        return not _varies_with_seed(self.entry).isdisjoint(vars(_built(self)[1])[name][1])

    def _prepare(self, name: str, method: Any, read: set[str]) -> Any:
        scenario, needs = self.scenario(), getattr(method, "needs", ())
        if "true_censoring" in needs and scenario.true_censoring is None:
            return _Unusable(MissingOutput("the true censoring law, which this scenario lacks"))
        if not hasattr(method, "prepare"):
            return method
        hidden = {key for key, need in ONLY_IF_NEEDED.items() if need not in needs}
        shown = {key: array for key, array in vars(scenario.train).items() if array is not None and key not in hidden}
        setting = _WatchedSetting(
            train=Sample(**{key: array.copy() for key, array in shown.items()}),
            model=scenario.model,
            censoring_model=lambda X: scenario.censoring_model(X),  # fitted only if it is used
            true_censoring=scenario.true_censoring if "true_censoring" in needs else None,
            rng=generator(self.seed, self.entry.name, "prepare", name),
            read=read,
        )
        try:
            method.prepare(scenario.presentation.setting(setting) if self.entry.changed_forms else setting)
        except (Exception, SystemExit) as error:
            return _Unusable(error)
        return method


@dataclass(frozen=True)
class _WatchedSetting(Setting):
    """It notes which of its parts a method reads."""

    read: set[str] = field(default_factory=set, repr=False, compare=False)

    def __getattribute__(self, name: str) -> Any:
        if name in Setting.__dataclass_fields__:
            self.read.add(name)
        return super().__getattribute__(name)


def _varies_with_seed(spec: ScenarioSpec) -> set[str]:
    """The parts of a setting that are drawn or fitted once, for all replicates."""
    learns = {"model": spec.model.learns, "censoring_model": not spec.censoring_model.needs_truth}
    return {"train", "rng", *(name for name in learns if learns[name])}


@dataclass(frozen=True)
class _Unusable:
    """Stands in for a method that could not be prepared, and reports why at every fit."""

    error: BaseException
    batched = True

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> None:
        raise self.error


@lru_cache(maxsize=_SCENARIOS_KEPT)
def _built(handle: ScenarioHandle) -> tuple[Scenario, threading.local]:
    # Having once freed this much, glibc keeps freed memory for reuse. Otherwise each block faults its pages in anew.
    np.empty(31 << 20, np.uint8)
    try:
        return build_scenario(handle.entry, generator(handle.seed, handle.entry.name)), threading.local()
    except InputError as error:
        raise InputError(f"Scenario {handle.entry.name!r}: {error}") from None
