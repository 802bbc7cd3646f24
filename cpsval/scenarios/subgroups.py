"""Fixed subgroups of a population, for conditional calibration."""

from collections.abc import Callable

import numpy as np

from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.pilot import Pilot

_LABELS = {0: ["any"], 1: ["low", "high"], 2: ["low", "middle", "high"]}


class Subgroups:
    """Terciles of the true risk and of the first two covariates. Ties can merge terciles, so that none is empty."""

    def __init__(self, pilot: Pilot) -> None:
        law = pilot.law
        self._drivers: list[Callable[[Floats], Floats]] = [lambda X: -law.location(X)]
        self._drivers += [lambda X: X[..., 0], lambda X: X[..., 1]][: len(law.covariates)]
        self._cuts = [_tercile_cuts(driver(pilot.X)) for driver in self._drivers]
        self.names = [
            f"{label} {name}"
            for name, cuts in zip(["risk", *law.covariates], self._cuts, strict=False)
            for label in _LABELS[len(cuts)]
        ]

    def assign(self, X: Floats) -> Ints:
        out, first = np.empty((len(self._cuts), *X.shape[:-1]), np.int64), 0
        for groups, driver, cuts in zip(out, self._drivers, self._cuts, strict=True):
            values = driver(X)
            groups[...] = sum(((values > cut).view(np.uint8) for cut in cuts), first)
            first += len(cuts) + 1
        return out


def _tercile_cuts(values: Floats) -> Floats:
    """Cuts halfway between distinct values, where rounding cannot move a tied row across."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) == 1:
        return distinct[:0]
    shares = counts.cumsum()[:-1] / len(values)
    below = np.unique([np.abs(shares - third).argmin() for third in (1 / 3, 2 / 3)])
    return (distinct[below] + distinct[below + 1]) / 2
