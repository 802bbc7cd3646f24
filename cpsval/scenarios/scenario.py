"""A scenario ready to draw from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cpsval.core.arrays import check_size
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.protocols import Sample, SurvivalModel
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.scenarios.laws.base import KnownLaw
from cpsval.scenarios.mechanisms.independent import NoCensoring
from cpsval.scenarios.pilot import Pilot
from cpsval.scenarios.spec import ScenarioSpec
from cpsval.scenarios.subgroups import Subgroups

# Tied times, and mechanisms with a rate of their own, cannot meet every target exactly.
RATE_SLACK = 0.05


@dataclass(frozen=True)
class Draw:
    """Replicates of a sample, with the times that censoring hides. X is (B, rows, d); the others are (B, rows)."""

    X: Floats
    true_time: Floats
    censoring_time: Floats
    time: Floats
    event: Bools


class Share(NamedTuple):
    share: float
    standard_error: float


class Scenario:
    """An event law, a censoring mechanism at its rate, and the models fitted on one training sample."""

    def __init__(self, spec: ScenarioSpec, seed: int) -> None:
        self.spec, self._seed = spec, seed
        check_size("A sample", max(spec.n_train, spec.n_calibration, spec.n_test), len(spec.law.covariates))
        self._pilot = pilot = Pilot.of(spec.law)
        self._mechanism = NoCensoring() if spec.rate == 0 else spec.censoring
        rate = self._mechanism.default_rate if spec.rate is None else spec.rate
        self._check_finite_follow_up(rate)
        self._censoring = self._mechanism.at_rate(pilot, rate)
        censoring_time = self._censoring.draw(pilot.X, pilot.time, pilot.censoring_rng())
        share = float(np.mean(pilot.time > censoring_time))
        if rate is not None and abs(share - rate) > RATE_SLACK:
            raise InputError(
                f"rate is {rate:g}, but the nearest that the censoring {self._mechanism.name!r} can reach with the law "
                f"{spec.law.name!r} is {share:.2f}. Ask for that, or choose another mechanism."
            )
        self.censored = Share(share, float(np.sqrt(share * (1 - share) / len(pilot.time))))
        holds = {
            "heavy_censoring": round(share, 3) >= 0.45,
            "separate_censoring": self._censoring.separate,
            "tied_censoring": pilot.has_tied_censoring(self._censoring.draw, spec.n_calibration),
            "full_follow_up": pilot.has_full_follow_up(censoring_time),
            "true_censoring_model": spec.censoring_model.is_true() and self._censoring.separate,
            "small_calibration": spec.n_calibration <= 50,
            "large_calibration": spec.n_calibration >= 1000,
        }
        self.facts = spec.law.time_facts().union(
            self._censoring.facts, spec.model.facts(pilot), (fact for fact in holds if holds[fact])
        )

    def _check_finite_follow_up(self, rate: float | None) -> None:
        law = self.spec.law
        never = law.share_without_event(self._pilot.X)
        if not len(self._pilot.finite_times):
            raise InputError(f"Under the law {law.name!r} nobody has the event. Raise its hazard.")
        if never > 0 and (isinstance(self._mechanism, NoCensoring) or (rate is not None and rate <= never)):
            raise InputError(
                f"Under the law {law.name!r}, a share of {never:.3g} never has the event and must be censored. "
                "Choose a censoring mechanism, and a rate above that share."
            )

    @property
    def description(self) -> str:
        spec = self.spec
        return (
            f"{spec.law.describe()} {self._mechanism.describe()} {self.censored.share:.0%} of rows are censored. "
            f"Base model: {spec.model.describe()} Censoring model: {spec.censoring_model.describe()} "
            f"There are {spec.n_train:,} training, {spec.n_calibration:,} calibration and {spec.n_test:,} test rows."
        )

    def draw_subjects(self, replicates: int, rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Covariates and true event times, which may be ∞."""
        return self.spec.law.draw((replicates, rows), rng)

    def draw(self, replicates: int, rows: int, rng: np.random.Generator) -> Draw:
        X, true_time = self.draw_subjects(replicates, rows, rng)
        censoring_time = self._censoring.draw(X, true_time, rng)
        return Draw(X, true_time, censoring_time, np.minimum(true_time, censoring_time), true_time <= censoring_time)

    def truth(self, X: Floats) -> Curves | None:
        """The true S(t | x), flattened over the leading axes of X. A real cohort has none."""
        return self.spec.law.truth(X) if isinstance(self.spec.law, KnownLaw) else None

    @cached_property
    def _subgroups(self) -> Subgroups:
        return Subgroups(self._pilot)

    @property
    def subgroup_names(self) -> list[str]:
        return self._subgroups.names

    def subgroups(self, X: Floats) -> Ints:
        """Each subject's index into `subgroup_names`, in each partition: (partitions, *X.shape[:-1])."""
        return self._subgroups.assign(X)

    @cached_property
    def train(self) -> Sample:
        """The rows that the models are fitted on, with everyone's censoring time."""
        draw = self.draw(1, self.spec.n_train, np.random.default_rng([self._seed, 0]))
        return Sample(draw.X[0], draw.time[0], draw.event[0], draw.censoring_time[0])

    @cached_property
    def model(self) -> SurvivalModel:
        return self.spec.model.fit(self._pilot, self.train, np.random.default_rng([self._seed, 1]))

    @cached_property
    def censoring_model(self) -> Callable[[Floats], Curves]:
        return self.spec.censoring_model.fit(self._censoring, self.train)

    @property
    def true_censoring(self) -> Callable[[Floats], Curves] | None:
        """P(C > t | x). Type II censoring has none: it depends on the other rows."""
        return self._censoring.curves if self._censoring.separate else None


def build_scenario(spec: ScenarioSpec, rng: np.random.Generator) -> Scenario:
    """The scenario. `rng` decides only its training rows and the models fitted on them."""
    return Scenario(spec, int(rng.integers(2**63)))
