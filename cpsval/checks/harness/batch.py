"""A block of replicates with its true event times. Only checks receive it; methods never do."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cpsval.core.seeds import generator
from cpsval.kernels.types import Floats
from cpsval.scenarios import Draw, Scenario


@dataclass(frozen=True)
class Batch:
    """Replicates `start` to `start + size` of a scenario. Arrays have a leading axis of replicates."""

    scenario: Scenario
    name: str
    seed: int
    start: int
    size: int
    levels: Floats

    def rng(self, *purpose: str | int) -> np.random.Generator:
        return generator(self.seed, self.name, self.start, *purpose)

    def draw_train(self, replicates: int) -> Draw:
        return self.scenario.draw(replicates, self.scenario.spec.n_train, self.rng("train"))

    @cached_property
    def calibration(self) -> Draw:
        return self.scenario.draw(self.size, self.scenario.spec.n_calibration, self.rng("calibration"))

    @cached_property
    def _test(self) -> tuple[Floats, Floats]:
        return self.scenario.draw_subjects(self.size, self.scenario.spec.n_test, self.rng("test"))

    @property
    def X(self) -> Floats:
        """The test subjects' covariates."""
        return self._test[0]

    @property
    def true_time(self) -> Floats:
        return self._test[1]

    def probe_times(self, count: int) -> Floats:
        """Up to `count` rising times: 0, observed times across their whole range, and one beyond them."""
        observed = np.quantile(self.calibration.time[0], np.linspace(0, 1, count - 2), method="nearest")
        return np.unique(np.concatenate([[0.0], observed, 2 * observed[-1:]]))

    def first_subjects(self, count: int) -> Floats:
        return np.ascontiguousarray(self.X[:, :count])
