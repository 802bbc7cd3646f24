"""What passes between a study and a method. Methods inherit nothing: these types only describe."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats

Tail = Literal["upper", "lower"]

# For each claim, the alternative sets of facts (`cpsval.core.assumptions`) under which it is made.
Claims = Mapping[str, Sequence[tuple[str, ...]]]

# What a method may ask for, in `needs`, beyond ordinary right-censored data.
NEEDS = {
    "censoring_times": "needs everyone's censoring time",
    "true_censoring": "needs the true censoring law",
}


@dataclass(frozen=True)
class Sample:
    """Right-censored rows. A method with `batched = True` gets a leading axis of replicates on each array."""

    X: Floats
    time: Floats
    event: Bools
    censoring_time: Floats | None = None  # only for a method that needs "censoring_times"
    entry: Floats | None = None  # only in a scenario with late entry
    competing: Bools | None = None  # only in a scenario with competing events

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes(self.time, self.event, self.entry, self.competing)


class SurvivalModel(Protocol):
    """A fitted base model. `X` is (..., covariates); curves come flattened over the leading axes."""

    def score(self, X: Floats) -> Floats:
        """One number per subject, higher for later events, in the shape X.shape[:-1]."""

    def curves(self, X: Floats) -> Curves: ...


@dataclass(frozen=True)
class Setting:
    """What is fixed throughout a scenario. A method's optional `prepare(setting)` gets it once, before any `fit`."""

    train: Sample  # the rows on which the models below were fitted
    model: SurvivalModel
    censoring_model: Callable[[Floats], Curves]  # the scenario's estimate of P(C > t | x)
    true_censoring: Callable[[Floats], Curves] | None  # only for a method that needs "true_censoring"
    rng: np.random.Generator
