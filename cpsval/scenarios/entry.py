"""Late entry: a subject is seen only if it has not left by the time at which it enters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.scenarios.curves import round_down
from cpsval.scenarios.laws.base import KnownLaw
from cpsval.scenarios.mechanisms.copula import Gaussian, rank_of
from cpsval.scenarios.pilot import Pilot

_FEWEST_SEEN = 0.01

# X, the event time and the time of leaving for any reason, and then anything else, for so many subjects.
Population = Callable[[int], tuple[Floats, ...]]


@dataclass(frozen=True)
class Entry:
    """Entry times are uniform from 0 to `latest`, and rounded down to a multiple of `step` unless that is 0."""

    latest: float
    step: float = 0.0
    tau: float = 0.0  # Kendall's, with the event time given the covariates
    law: KnownLaw | None = None  # needed unless tau is 0
    seen: float = 1.0  # the share of the population that enters

    @classmethod
    def losing(cls, share: float, pilot: Pilot, leaving: Floats, step: float, tau: float = 0.0) -> Self:
        """The entry that comes too late for this share of those who leave at a finite time after 0."""
        law = pilot.known_law("entry_tau", "Remove it.") if tau else None
        ratio = leaving / cls(1.0, 0.0, tau, law).draw(pilot.X, pilot.time, np.random.default_rng(4))
        ordinary = ratio[(ratio > 0) & np.isfinite(ratio)]
        latest = float(np.quantile(ordinary, share)) if len(ordinary) else 1.0
        seen = float(np.mean(ratio > latest))
        if seen < _FEWEST_SEEN:
            raise InputError("Nearly every row ends at time 0, before it can enter. Lower late_entry, rate or ties.")
        return cls(latest, step, tau, law, seen)

    def draw(self, X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
        if self.law is None:
            share = rng.random(time.shape)
        else:
            share = -np.expm1(-Gaussian(tau=self.tau).partner(rank_of(self.law, X, time, rng), rng))
        return round_down(share * self.latest, self.step) if self.step else share * self.latest

    def admit(self, population: Population, shape: tuple[int, int], rng: np.random.Generator) -> list[Floats]:
        """The entry times of the first subjects who enter, and then the population's arrays for them."""
        wanted, found = shape[0] * shape[1], 0
        parts: list[list[Floats]] = []
        while not parts or found < wanted:
            X, time, leaving, *others = population(int(1.05 * (wanted - found) / self.seen) + 16)
            entry = self.draw(X, time, rng)
            kept = np.flatnonzero(entry < leaving)[: wanted - found]
            parts.append([array.take(kept, axis=0) for array in (entry, X, time, leaving, *others)])
            found += len(kept)
        return [np.concatenate(arrays).reshape(*shape, *arrays[0].shape[1:]) for arrays in zip(*parts, strict=True)]
