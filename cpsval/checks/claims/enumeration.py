"""Every small sample from discrete laws, with its probability and its p-values in rational arithmetic."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, inf, prod

Row = tuple[int, bool]  # observed time and event
SmallSample = tuple[Row, ...]

TIMES = (1, 2, 3)
MAX_ROWS = 5
ASKED_TIMES = (0.0, 1.0, 1.5, 2.0, 3.0, 4.0, inf)


@dataclass(frozen=True)
class DiscreteLaws:
    """Independent event and censoring times, each given by whole-number weights."""

    event_weights: dict[float, int]
    censoring_weights: dict[float, int]

    @property
    def event_law(self) -> dict[float, Fraction]:
        return _normalised(self.event_weights)

    def probabilities(self, rows: int) -> list[Fraction]:
        """The probability of each of `samples(rows)`."""
        chance: dict[tuple[float, bool], Fraction] = dict.fromkeys(product(TIMES, (True, False)), Fraction(0))
        for (event, p), (censoring, q) in product(self.event_law.items(), _normalised(self.censoring_weights).items()):
            chance[min(event, censoring), event <= censoring] += p * q
        return [
            factorial(rows)
            * prod(
                (chance[row] ** count / factorial(count) for row, count in Counter(sample).items()), start=Fraction(1)
            )
            for sample in samples(rows)
        ]


LAWS = {
    "no censoring": DiscreteLaws({1: 1, 2: 1, 3: 1}, {3: 1}),
    "even censoring": DiscreteLaws({1: 1, 2: 2, 3: 3}, {1: 1, 2: 1, 3: 1}),
    "heavy censoring": DiscreteLaws({1: 1, 2: 1, 3: 2, 4: 6}, {1: 5, 2: 2, 3: 1}),
    "a cure fraction": DiscreteLaws({1: 3, 2: 1, 3: 1, inf: 2}, {2: 1, 3: 2}),
}


def samples(rows: int) -> list[SmallSample]:
    """Every sample of `rows` rows, up to their order."""
    return list(combinations_with_replacement(product(TIMES, (True, False)), rows))


def rational_p_values(sample: SmallSample, time: float) -> tuple[Fraction, Fraction]:
    """The upper and the lower p-value of Mondrian CPS in one bin, straight from their definitions."""

    def hazard(at: float, extra_events: int) -> Fraction:
        return Fraction(sample.count((at, True)) + extra_events, sum(observed >= at for observed, _ in sample) + 1)

    upper = prod((1 - hazard(earlier, 0) for earlier in TIMES if earlier < time), start=Fraction(1))
    return upper, 1 - upper * (1 - hazard(time, 1))


def _normalised(weights: dict[float, int]) -> dict[float, Fraction]:
    return {time: Fraction(weight, sum(weights.values())) for time, weight in weights.items()}
