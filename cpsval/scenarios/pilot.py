"""One large fixed sample of a law, from which rates, facts and subgroups are read. No study's seed enters it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.laws.base import KnownLaw, Law

_ROWS = 1 << 16
_CELLS = 1 << 22
_VARIED_CELLS = 1 << 18
_SETS = 64

# From X and T. The last axis of T is one sample.
CensoringDraw = Callable[[Floats, Floats, np.random.Generator], Floats]
_LABELS = {0: ["any"], 1: ["low", "high"], 2: ["low", "middle", "high"]}


@dataclass(frozen=True)
class Pilot:
    law: Law
    X: Floats
    time: Floats
    location: Floats

    @staticmethod
    def of(law: Law) -> "Pilot":
        columns = len(law.covariates)
        rows = min(_ROWS, _CELLS // columns)
        if law.original is not law:  # a search holds hundreds of varied laws at once
            rows = int(np.clip(_VARIED_CELLS // columns, _ROWS // 16, _ROWS // 2))
        return _draw_pilot(law, rows) if law.original.source else _shared_pilot(law, rows)

    def censor(self, draw: CensoringDraw) -> Floats:
        """Its subjects' censoring times, always from the same random numbers."""
        return draw(self.X, self.time, np.random.default_rng(1))

    @property
    def finite_times(self) -> Floats:
        return self.time[np.isfinite(self.time)]

    def known_law(self, user: str, mend: str) -> KnownLaw:
        if not isinstance(self.law, KnownLaw):
            raise InputError(f"{user} needs the true law, which does not exist for {self.law.name!r}. {mend}")
        return self.law

    def has_full_follow_up(self, censoring_time: Floats) -> bool:
        """The fact `full_follow_up`."""
        return all(
            np.mean(censoring_time[tenth] >= np.quantile(self.time[tenth], 0.95, method="inverted_cdf")) >= 0.25
            for tenth in np.array_split(np.argsort(self.location), 10)
        )

    @np.errstate(over="ignore")
    def has_tied_censoring(self, censor: CensoringDraw, rows: int) -> bool:
        """The fact `tied_censoring`, for calibration sets of so many rows.

        The sets are fresh: a mechanism that takes its times from the pilot ties with the pilot's own, and no others.
        """
        rng = np.random.default_rng(2)
        for _ in range(_SETS):
            X, time = self.law.draw((min(rows, len(self.time) // _SETS),), rng)
            end = censor(X, time, rng)
            if set(end[end < time].tolist()).isdisjoint(time[time <= end].tolist()):
                return False
        return True


def _draw_pilot(law: Law, rows: int) -> Pilot:
    with np.errstate(over="ignore"):
        X, time = law.draw((rows,), np.random.default_rng(0))
    return Pilot(law, X, time, law.location(X))


_shared_pilot = lru_cache(maxsize=8)(_draw_pilot)  # most scenarios of a study share a few built-in laws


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
