"""The true law as a base model, and that law made wrong in named ways."""

from collections.abc import Callable

import numpy as np
from pydantic import Field

from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import KnownLaw
from cpsval.scenarios.models.base import Fitted, Model
from cpsval.scenarios.pilot import Pilot


class Distorted(Model):
    learns = False

    def location(self, pilot: Pilot) -> Callable[[Floats], Floats]:
        return pilot.law.location

    def spread(self) -> float:
        return 1.0

    def is_true(self) -> bool:
        return False

    def shares_error(self, law: KnownLaw) -> bool:
        """Whether, for times without ties, the model's S(T | X) has one law for every X."""
        return False

    def facts(self, pilot: Pilot) -> frozenset[str]:
        law = self._law(pilot)
        self.location(pilot)  # refuses a bad option now, and not at the first fit
        # A user's law need not have one shape of noise for everyone.
        alike = self.shares_error(law) and "tied_times" not in law.time_facts() and law.original.source is None
        holds = {
            "true_model": self.is_true(),
            "shared_model_error": self.is_true() or alike,
            "smooth_model": "continuous_times" in law.time_facts(),
        }
        return frozenset(fact for fact in holds if holds[fact])

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        law, location, spread = self._law(pilot), self.location(pilot), self.spread()
        return Fitted(location, lambda X: law.curves(X, location(X), spread))

    def _law(self, pilot: Pilot) -> KnownLaw:
        return pilot.known_law(f"The model {self.name!r}", 'Choose a fitted model, such as "cox" or "weibull_aft".')


class TrueModel(Distorted):
    """The true law."""

    name = "true"

    def is_true(self) -> bool:
        return True


class Optimistic(Distorted):
    """The true law with log time too high by shift."""

    name = "optimistic"

    shift: float = Field(0.5, ge=0, le=10)

    def location(self, pilot: Pilot) -> Callable[[Floats], Floats]:
        law = pilot.law
        return lambda X: law.location(X) + self.shift

    def is_true(self) -> bool:
        return self.shift == 0

    def shares_error(self, law: KnownLaw) -> bool:
        return law.same_spread


class Pessimistic(Optimistic):
    """The true law with log time too low by shift."""

    name = "pessimistic"

    def location(self, pilot: Pilot) -> Callable[[Floats], Floats]:
        law = pilot.law
        return lambda X: law.location(X) - self.shift


class Overconfident(Distorted):
    """The true law with its noise multiplied by factor."""

    name = "overconfident"

    factor: float = Field(0.5, ge=0.05, le=20)

    def spread(self) -> float:
        return self.factor

    def is_true(self) -> bool:
        return self.factor == 1

    def shares_error(self, law: KnownLaw) -> bool:
        return True


class Omits(Distorted):
    """The true law with one covariate, by default the second, left out of its mean log time, and shift added."""

    name = "omits"

    column: int | str | None = None
    shift: float = Field(0.3, ge=-10, le=10)

    def location(self, pilot: Pilot) -> Callable[[Floats], Floats]:
        law = pilot.law
        column = law.column(self.column)
        values = pilot.X[:, column]
        # A mean within the pilot's error of 0 is 0.
        mean = values.mean() * (abs(values.mean()) > 4 * values.std() / np.sqrt(len(values)))

        def location(X: Floats) -> Floats:
            blind = X.copy()
            blind[..., column] = mean
            return law.location(blind) + self.shift

        return location


class Exaggerated(Distorted):
    """The true law with its mean log time multiplied by factor."""

    name = "exaggerated"

    factor: float = Field(1.6, ge=-5, le=5)

    def location(self, pilot: Pilot) -> Callable[[Floats], Floats]:
        law = pilot.law
        return lambda X: self.factor * law.location(X)

    def is_true(self) -> bool:
        return self.factor == 1
