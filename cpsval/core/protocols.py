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
# It may also ask for these, which any analyst would have: `Sample.entry`, `Sample.competing`, `Sample.last_ok`, and
# questions that come with `survived=` or `dependence=`.
TAKES = ("entry", "competing", "survived", "last_ok", "dependence")
# The fields of a `Sample` that a method sees only if it asks, and the word in `needs` for each.
ONLY_IF_NEEDED = {"censoring_time": "censoring_times", "entry": "entry", "competing": "competing", "last_ok": "last_ok"}


@dataclass(frozen=True)
class Sample:
    """Right-censored rows. A method with `batched = True` gets a leading axis of replicates on each array."""

    X: Floats
    time: Floats
    event: Bools
    censoring_time: Floats | None = None  # only for a method that needs "censoring_times"
    entry: Floats | None = None  # only for a method that needs "entry", where entry is late
    competing: Bools | None = None  # only for a method that needs "competing", where causes compete
    last_ok: Floats | None = None  # only for a method that needs "last_ok", where events are found at inspections

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes(self.time, self.event, self.entry, self.competing, self.last_ok)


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
