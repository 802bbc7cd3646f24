"""A block of replicates with its true event times. Only checks receive it; methods never do."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cpsval.core.curves.base import Curves, RatioCurves
from cpsval.core.seeds import generator
from cpsval.kernels.types import Floats
from cpsval.scenarios import Draw, Scenario
from cpsval.scenarios.laws.base import LogTimeLaw

_CROWD_PER_ROW = 10


@dataclass(frozen=True)
class Subjects:
    """Test subjects other than a batch's usual ones, with their true curves if those are known."""

    X: Floats
    true_time: Floats
    truth: Curves | None
    survived: Floats | None = None


@dataclass(frozen=True)
class Batch:
    """Replicates `start` to `start + size` of a scenario. Arrays have a leading axis of replicates."""

    scenario: Scenario
    name: str
    seed: int
    start: int
    size: int
    levels: Floats
    chosen_levels: bool = False  # the user picked them, so a method is asked at no other

    def rng(self, *purpose: str | int) -> np.random.Generator:
        return generator(self.seed, self.name, self.start, *purpose)

    def draw_train(self, replicates: int) -> Draw:
        return self.scenario.draw(replicates, self.scenario.spec.n_train, self.rng("train"))

    @cached_property
    def calibration(self) -> Draw:
        return self.scenario.draw(self.size, self.scenario.spec.n_calibration, self.rng("calibration"))

    @cached_property
    def _test(self) -> tuple[Floats, Floats | None]:
        """The times are left out where `true_time` draws better ones."""
        law = self.scenario.law
        if isinstance(law, LogTimeLaw) and "continuous_times" in self.scenario.facts:
            return law.draw_covariates((self.size, self.scenario.spec.n_test), self.rng("test")), None
        return self.scenario.draw_subjects(self.size, self.scenario.spec.n_test, self.rng("test"))

    @property
    def X(self) -> Floats:
        """The test subjects' covariates."""
        return self._test[0]

    @cached_property
    def true_time(self) -> Floats:
        """Where the law is known and continuous, the times are stratified: each is a fair draw, with less noise."""
        X, drawn = self._test
        if self.truth is None or "continuous_times" not in self.scenario.facts:
            assert drawn is not None
            return drawn
        rng = self.rng("strata")
        rows = X.shape[1]
        # The halves are independent, since a check may choose a group on one and judge it on the other.
        ranks = np.hstack([_stratified(self.size, half, rng) for half in (rows // 2, rows - rows // 2)])
        return self.truth.invert(ranks.reshape(-1, 1)).reshape(X.shape[:2])

    @cached_property
    def truth(self) -> Curves | None:
        return self.scenario.truth(self.X)

    @cached_property
    def survivors(self) -> Subjects:
        """Subjects who have had no event of any cause by their age."""
        X, age, time = self.scenario.draw_survivors(self.size, self.scenario.spec.n_test, self.rng("survivors"))
        truth, any_cause = self.scenario.truth(X), self.scenario.any_cause_truth(X)
        if truth is not None and any_cause is not None:
            event_free = any_cause.evaluate(age.reshape(-1, 1))[:, 0] if self.scenario.spec.competing else None
            truth = RatioCurves(truth, age.reshape(-1), event_free)
        return Subjects(X, time, truth, age)

    @cached_property
    def crowd(self) -> Subjects:
        """Enough subjects to measure one calibration set's coverage far more finely than it varies between sets."""
        rows = max(self.scenario.spec.n_test, _CROWD_PER_ROW * self.scenario.spec.n_calibration)
        X, time = self.scenario.draw_subjects(self.size, rows, self.rng("crowd"))
        return Subjects(X, time, self.scenario.truth(X))

    def probe_times(self, count: int) -> Floats:
        """Up to `count` rising times: 0, observed times across their whole range, and one beyond them."""
        observed = np.quantile(self.calibration.time[0], np.linspace(0, 1, count - 2), method="nearest")
        return np.unique(np.concatenate([[0.0], observed, 2 * observed[-1:]]))

    def first_subjects(self, count: int) -> Floats:
        return np.ascontiguousarray(self.X[:, :count])


def _stratified(replicates: int, rows: int, rng: np.random.Generator) -> Floats:
    """In each replicate, one uniform number from each of `rows` equal parts of (0, 1], in a random order."""
    parts = rng.permuted(np.tile(np.arange(1.0, rows + 1), (replicates, 1)), axis=1)
    return (parts - rng.random((replicates, rows))) / rows
