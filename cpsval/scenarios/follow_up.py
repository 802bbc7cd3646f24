"""When a scenario's subjects are watched: its censoring and its late entry, brought to the shares that it asks for."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cpsval.core.errors import InputError
from cpsval.scenarios.entry import Entry
from cpsval.scenarios.mechanisms.base import Censoring, Mechanism
from cpsval.scenarios.mechanisms.independent import NoCensoring
from cpsval.scenarios.pilot import Pilot
from cpsval.scenarios.spec import ScenarioSpec

# Tied times, and mechanisms with a rate of their own, cannot meet every target exactly.
RATE_SLACK = 0.05
_HALVINGS = 10


class Share(NamedTuple):
    share: float
    standard_error: float


@dataclass(frozen=True)
class FollowUp:
    mechanism: Mechanism
    censoring: Censoring
    entry: Entry | None
    censored: Share  # of the rows that are seen

    @classmethod
    def of(cls, spec: ScenarioSpec, pilot: Pilot) -> Self:
        mechanism = NoCensoring() if spec.rate == 0 else spec.censoring
        rate = mechanism.default_rate if spec.rate is None else spec.rate
        _check_finite(pilot, mechanism, rate)
        found = cls._at_rate(spec, pilot, mechanism, rate)
        if spec.late_entry and rate:
            # Late entry changes the share of censored rows, so the population needs another rate.
            low, high = 0.0, 1.0
            for _ in range(_HALVINGS):
                found = cls._at_rate(spec, pilot, mechanism, middle := (low + high) / 2)
                low, high = (middle, high) if found.censored.share < rate else (low, middle)
        if rate is not None and abs(found.censored.share - rate) > RATE_SLACK:
            raise InputError(
                f"rate is {rate:g}, but the nearest that the censoring {mechanism.name!r} can reach with the law "
                f"{spec.law.name!r} is {found.censored.share:.2f}. Ask for that, or choose another mechanism."
            )
        return found

    @classmethod
    def _at_rate(cls, spec: ScenarioSpec, pilot: Pilot, mechanism: Mechanism, rate: float | None) -> Self:
        censoring, step = mechanism.at_rate(pilot, rate), pilot.law.time_step * spec.round_censoring
        if step:
            censoring = censoring.rounded_down(step)
        censoring_time = pilot.censor(censoring.draw)
        censored, entry = pilot.time > censoring_time, None
        if spec.late_entry:
            if not censoring.separate:
                raise InputError(f"The censoring {mechanism.name!r} depends on other rows, and takes no late_entry.")
            leaving = np.minimum(pilot.time, censoring_time)
            entry = Entry.losing(spec.late_entry, pilot, leaving, step, spec.entry_tau)
            censored = censored[entry.draw(pilot.X, pilot.time, np.random.default_rng(4)) < leaving]
        share = float(censored.mean())
        error = float(np.sqrt(share * (1 - share) / len(censored)))
        return cls(mechanism, censoring, entry, Share(share, error))


def _check_finite(pilot: Pilot, mechanism: Mechanism, rate: float | None) -> None:
    law = pilot.law
    never = law.share_without_event(pilot.X)
    if not len(pilot.finite_times):
        raise InputError(f"Under the law {law.name!r} nobody has the event. Raise its hazard.")
    if never > 0 and (isinstance(mechanism, NoCensoring) or (rate is not None and rate <= never)):
        raise InputError(
            f"Under the law {law.name!r}, a share of {never:.3g} never has the event and must be censored. "
            "Choose a censoring mechanism, and a rate above that share."
        )
    if not never and np.isinf(pilot.time).any():
        raise InputError(f"Times under the law {law.name!r} overflow. Lower its sigma, its coefficients or tail.")
    if rate is not None and rate >= (later := np.mean(pilot.time > 0)):
        raise InputError(f"rate is {rate:g}, but only {later:.2f} of events come after time 0. Lower rate or zeros.")
