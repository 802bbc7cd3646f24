"""Every small sample from discrete laws, with its probability and its p-values in rational arithmetic."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, inf, prod
from typing import NamedTuple

TIMES = (1, 2, 3)
ASKED_TIMES = (0.0, 1.0, 1.5, 2.0, 3.0, 4.0, inf)
AGES = (1.0, 1.5, 2.0)

Extras = tuple[str, ...]  # as `Outcomes.extras`


class Row(NamedTuple):
    time: int
    event: bool
    entry: int = 0
    competing: bool = False


SmallSample = tuple[Row, ...]


def max_rows(extras: Extras) -> int:
    """Entry times and causes multiply the samples."""
    return 5 - len(extras)


@dataclass(frozen=True)
class DiscreteLaws:
    """Independent times of the first event, of censoring and of entry, each given by whole-number weights.

    `other_weights` adds the times of competing events. It and `entry_weights` count only among the extras.
    """

    event_weights: dict[float, int]
    censoring_weights: dict[int, int]
    entry_weights: dict[int, int] = field(default_factory=lambda: {0: 1})
    other_weights: dict[float, int] = field(default_factory=dict)

    def true_times(self, extras: Extras, age: float) -> Counter[float]:
        """The weight of each time of the event of interest, among subjects who have had no event by `age`."""
        weights: Counter[float] = Counter()
        for (time, other), weight in self._first_events(extras).items():
            weights[inf if other else time] += weight * (time > age)
        return +weights

    def weights(self, rows: int, extras: Extras = ()) -> list[int]:
        """In proportion to the probability of each of `samples(rows, extras)`."""
        entries = self.entry_weights if "entry" in extras else {0: 1}
        seen: Counter[Row] = Counter()
        for ((first, other), p), (censoring, q), (entry, r) in product(
            self._first_events(extras).items(), self.censoring_weights.items(), entries.items()
        ):
            ended = first <= censoring
            seen[Row(int(min(first, censoring)), ended and not other, entry, ended and other)] += p * q * r
        return [orders * prod(seen[row] for row in sample) for sample, orders in samples(rows, extras).items()]

    def _first_events(self, extras: Extras) -> dict[tuple[float, bool], int]:
        others = self.other_weights if "competing" in extras else {}
        return {(time, False): weight for time, weight in self.event_weights.items()} | {
            (time, True): weight for time, weight in others.items()
        }


LAWS = {
    "no censoring": DiscreteLaws({1: 1, 2: 1, 3: 1}, {3: 1}, {0: 1, 1: 1, 2: 1}, {1: 1, 2: 1, 3: 1}),
    "even censoring": DiscreteLaws({1: 1, 2: 2, 3: 3}, {1: 1, 2: 1, 3: 1}, {0: 1, 1: 2, 2: 1}, {1: 3}),
    "heavy censoring": DiscreteLaws({1: 1, 2: 1, 3: 2, 4: 6}, {1: 5, 2: 2, 3: 1}, {0: 1, 2: 4}, {2: 3, 4: 1}),
    "a cure fraction": DiscreteLaws({1: 3, 2: 1, 3: 1, inf: 2}, {2: 1, 3: 2}, {0: 3, 1: 1}, {3: 2}),
    # With its extras, other causes strike before most rows have entered.
    "late events": DiscreteLaws({2: 1, 3: 1}, {3: 1}, {0: 1, 1: 29}, {1: 4}),
}


@cache
def samples(rows: int, extras: Extras = ()) -> dict[SmallSample, int]:
    """Every sample of `rows` rows, with the number of its orders."""
    kinds = [
        Row(time, event, entry, other)
        for time, event in product(TIMES, (True, False))
        for entry in range(time if "entry" in extras else 1)
        for other in (False, True)[: 2 if "competing" in extras and not event else 1]
    ]
    return {
        sample: factorial(rows) // prod(map(factorial, Counter(sample).values()))
        for sample in combinations_with_replacement(kinds, rows)
    }


def rational_p_values(sample: SmallSample, time: float) -> tuple[Fraction, Fraction]:
    """For a sample without extras: the upper and lower p-value of Mondrian CPS in one bin, from their definitions."""

    def hazard(at: float, extra_events: int) -> Fraction:
        events = sum(row.event and row.time == at for row in sample)
        return Fraction(events + extra_events, sum(row.time >= at for row in sample) + 1)

    upper = prod((1 - hazard(earlier, 0) for earlier in TIMES if earlier < time), start=Fraction(1))
    return upper, 1 - upper * (1 - hazard(time, 1))
