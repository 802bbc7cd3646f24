"""What a base model must supply."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios.component import Component
from cpsval.scenarios.pilot import Pilot


@dataclass(frozen=True)
class Fitted:
    """A `SurvivalModel` made of two functions."""

    _score: Callable[[Floats], Floats]
    _curves: Callable[[Floats], Curves]

    def score(self, X: Floats) -> Floats:
        return self._score(X)

    def curves(self, X: Floats) -> Curves:
        return self._curves(X)


class Model(Component):
    """A base model of the event time."""

    learns: ClassVar[bool] = True  # from the training rows

    def facts(self, pilot: Pilot) -> frozenset[str]:
        """The facts that hold of this model under the pilot's law. It raises if the two do not go together."""
        return frozenset()

    @abstractmethod
    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted: ...
