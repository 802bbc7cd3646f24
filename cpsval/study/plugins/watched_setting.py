"""A `Setting` that notes whether a method rests on the scenario's one training sample."""

from dataclasses import dataclass, field
from typing import Any

from cpsval.core.protocols import Setting
from cpsval.scenarios import ScenarioSpec


@dataclass(frozen=True)
class WatchedSetting(Setting):
    read: set[str] = field(default_factory=set, repr=False, compare=False)

    def __getattribute__(self, name: str) -> Any:
        if name in Setting.__dataclass_fields__:
            self.read.add(name)
        return super().__getattribute__(name)


def varies_with_seed(spec: ScenarioSpec) -> set[str]:
    """The parts of a setting that are drawn or fitted once, for all replicates."""
    learns = {"model": spec.model.learns, "censoring_model": not spec.censoring_model.needs_truth}
    return {"train", "rng", *(name for name in learns if learns[name])}
