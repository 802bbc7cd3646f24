"""From the error rates of many replicates to a verdict on their largest excess over the nominal levels."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from cpsval.evidence.confidence_sequence import count_for_width, lower_end, merged, upper_end
from cpsval.kernels.types import Floats

# A group is judged if at least this share of replicates has it. The interval covers every group, so choosing by the
# data costs no validity.
_RAREST_GROUP = 0.1
_SMALLEST_PROVABLE = 0.01  # a relative excess that takes about 2,000 replicates, even without noise


@dataclass(frozen=True)
class Standard:
    """What a claim is held to."""

    levels: Floats  # the nominal rates
    two_sided: bool
    allowed: float  # violated if the excess is surely above this
    tolerance: float  # holds if the excess is surely at most this
    error_probability: float  # that the band is ever wrong, at any level, in any group
    holds_probability: float  # that the interval's upper end is ever below the largest true excess


class Judgement:
    """`sums` is the count, sum, sum of squares, minimum and maximum of the rates, each (groups, levels).

    A failed replicate has no rate. It enters as the worst case, 0 for the lower end and 1 for the upper.

    Any cell can raise a false alarm, so the band `low` to `high`, and with it the interval's lower end, splits its
    error probability among them. For the upper end to be wrong, the one cell with the largest true excess must be
    underrated, so there every cell is tested at the whole of `holds_probability`.

    A level that no replicate has been asked at yet is left out of the band. Nothing `holds` while there is one.
    """

    def __init__(self, sums: Floats, replicates: int, failures: int, standard: Standard) -> None:
        self.replicates = replicates
        self.failures = failures
        self.groups = np.flatnonzero(sums[0].max(axis=1) >= max(1.0, _RAREST_GROUP * (replicates - failures)))
        asked = sums[0, self.groups].all(axis=0)
        self._has_all_levels = asked.all()
        self.standard = standard = replace(standard, levels=standard.levels[asked])
        self._sums = sums[:, self.groups][..., asked]
        self._count, total, squares = self._sums[:3]
        self._per_cell = standard.error_probability / sums[0].size
        self._variance = np.maximum(squares / self._count - (total / self._count) ** 2, 0.0)
        self.error = total / self._count - standard.levels

    @cached_property
    def low(self) -> Floats:
        return self._low(self._per_cell)

    @cached_property
    def high(self) -> Floats:
        return self._high(self._per_cell)

    def _low(self, error_probability: float) -> Floats:
        return lower_end(self._with_failures_at(0.0), error_probability / 2) - self.standard.levels

    def _high(self, error_probability: float) -> Floats:
        return upper_end(self._with_failures_at(1.0), error_probability / 2) - self.standard.levels

    def _with_failures_at(self, rate: float) -> Floats:
        failed = np.array([self.failures, self.failures * rate, self.failures * rate, rate, rate]).reshape(-1, 1, 1)
        return merged(self._sums, failed) if self.failures else self._sums

    @property
    def _per_holds(self) -> float:
        return 2 * self.standard.holds_probability  # of the worst cell's two ends, only one can clear it wrongly

    @property
    def _excess(self) -> Floats:
        return np.abs(self.error) if self.standard.two_sided else self.error

    @property
    def worst(self) -> tuple[int, int]:
        """The row and column of `error`, `low` and `high` that hold the largest excess."""
        return divmod(int(self._excess.argmax()), self.error.shape[1])

    @property
    def estimate(self) -> float:
        return float(self._excess.max())

    @property
    def standard_error(self) -> Floats:
        """Of `error`, or NaN from under 4 replicates. It rests on the normal approximation, so it decides nothing."""
        return np.sqrt(self._variance / np.where(self._count >= 4, self._count - 1, np.nan))

    @property
    def interval(self) -> tuple[float, float]:
        low, high = self.interval_so_far
        return low, high if self._has_all_levels else 1.0

    @cached_property
    def interval_so_far(self) -> tuple[float, float]:
        """For the levels that have been asked at."""
        most = self._high(self._per_holds)
        if self.standard.two_sided:
            least = self._low(self._per_holds)
            return float(max(self.low.max(), -self.high.min(), 0.0)), float(max(most.max(), -least.min()))
        return float(self.low.max()), float(most.max())

    def suspicion(self, variance_guess: Floats, weight: float, widest: float) -> float:
        """By how many standard errors the worst cell exceeds what is allowed. It ranks suspects, and proves nothing.

        A few replicates say little of their variance, so a guess at each level counts as `weight` more. No variance
        is taken to be over `widest` times its guess.
        """
        variance = (self._count * self._variance + weight * variance_guess) / (self._count - 1 + weight)
        variance = np.minimum(variance, widest * variance_guess)
        beyond = self._excess - self.standard.allowed
        # Rates may stay near 0 for long and then leap, so a tiny gap proves nothing however steady it looks.
        room = np.where(self.error > 0, self.standard.levels, 1 - self.standard.levels)
        beyond = np.where(beyond < _SMALLEST_PROVABLE * room, np.minimum(beyond, 0.0), beyond)
        return float((beyond * np.sqrt(self._count / variance)).max())

    @property
    def verdict(self) -> Literal["holds", "violated", "inconclusive"]:
        low, high = self.interval
        if low > self.standard.allowed:
            return "violated"
        return "holds" if high <= self.standard.tolerance and not self.failures else "inconclusive"

    def replicates_to_decide(self, shrink: float = 0.0) -> float:
        """Roughly how many replicates in all would decide, were each error `shrink` standard errors nearer to 0."""
        noise = shrink * np.sqrt(self._variance / self._count)
        excess = self._excess - np.clip(self._excess, -noise, noise)
        per_count = self.replicates / self._count
        to_hold = per_count * count_for_width(self._variance, self.standard.tolerance - excess, self._per_holds)
        to_fail = per_count * count_for_width(self._variance, excess - self.standard.allowed, self._per_cell)
        return float(min(to_hold.max(initial=0.0), to_fail.min(initial=np.inf)))
