"""Quantiles of pools in which each censored row is spread over the scores below its own, without making the pool."""

import numpy as np

from cpsval.kernels.compile import Floats, Keys, kernel
from cpsval.kernels.product_limit import ONE, time_of
from cpsval.kernels.search import count_up_to

# Halving the values finds a typical answer soonest; halving their bits then ends any search within 64 more steps.
PLAIN_HALVINGS = 40


@kernel
def limit_quantiles(keys: Keys, masses: Floats) -> Floats:
    """The infimum of the u with n·H(u) > mass, for each row of sorted keys and each of the rising `masses`."""
    out = np.empty((len(keys), len(masses)))
    for batch in range(len(keys)):
        row = keys[batch]
        column = len(masses) - 1
        upper = time_of(row[-1])
        spread = 0.0  # the mass that the rows from `index` on put below `upper`
        for index in range(len(row) - 1, -1, -1):
            spread += float(row[index] & ONE)
            lower = time_of(row[index - 1]) if index else 0.0
            spread_lower = spread * (lower / upper) if upper > 0.0 else spread
            while column >= 0 and (index == 0 or index + spread_lower <= masses[column]):
                left = max(0.0, masses[column] - index)
                out[batch, column] = max(lower, upper * left / spread) if left < spread else upper
                column -= 1
            upper, spread = lower, spread_lower
    return out


@kernel
def _between(low: float, high: float, step: int) -> float:
    if step < PLAIN_HALVINGS:
        return low + (high - low) / 2
    if low < 0.0 < high:
        return 0.0
    bits = (np.float64(abs(low)).view(np.uint64) + np.float64(abs(high)).view(np.uint64)) >> ONE
    return np.copysign(np.uint64(bits).view(np.float64), low + high)


@kernel
def _copies_up_to(distance: float, share: float, knots: Floats, law: Floats, repeats: int) -> float:
    """How many of a censored row's copies lie at most `distance` past its origin, if that is short of its own score."""
    passed = count_up_to(knots, 0, len(knots) - 1, distance)
    if passed == 0:
        return 0.0
    start, below, above = knots[passed - 1], law[passed - 1], law[passed]
    reached = min(above, below + (above - below) * ((distance - start) / (knots[passed] - start)))
    return min(repeats, np.floor(reached / share * (repeats - 1)) + 1.0)


@kernel
def select(
    score: Floats,
    origin: Floats,
    share: Floats,
    knots: Floats,
    law: Floats,
    repeats: int,
    rank: float,
    low: float,
    high: float,
) -> float:
    """The pooled value of this `rank`, which lies in (low, high].

    A row with no `share` gives `repeats` copies of its score. Any other gives origin + F⁻¹(share·k/(repeats − 1)) for
    each k, where F rises linearly through (`knots`, `law`). The search drops rows with no copy left in the interval.
    """
    rows = np.arange(len(score))
    counts = np.zeros((3, len(score)))  # each remaining row's copies up to `low`, `high` and the point between
    at_low, at_high, at_middle = counts[0], counts[1], counts[2]
    at_high[:] = repeats
    size, settled, step = len(score), 0.0, 0
    while True:
        middle = low if step == 0 else high if step == 1 else _between(low, high, step)
        if step > 1 and not low < middle < high:
            return high
        total = settled
        for place in range(size):
            row = rows[place]
            copies = float(repeats * (score[row] <= middle))
            if share[row] > 0.0:
                copies = max(copies, _copies_up_to(middle - origin[row], share[row], knots, law, repeats))
            at_middle[place] = copies
            total += copies
        if total >= rank:
            high, at_high, at_middle = middle, at_middle, at_high
        else:
            low, at_low, at_middle = middle, at_middle, at_low
        kept = 0
        for place in range(size):
            first, last = at_low[place], at_high[place]
            rows[kept], at_low[kept], at_high[kept] = rows[place], first, last
            kept += int(first != last)
            settled += first * (first == last)
        size, step = kept, step + 1


@kernel
def shifted_quantiles(
    predicted: Floats, time: Floats, share: Floats, knots: Floats, law: Floats, repeats: int, ranks: Floats
) -> Floats:
    """For each set and column of `predicted`, the pooled value of predicted − time that has the column's rank."""
    out = np.empty((len(time), len(ranks)))
    for batch in range(len(time)):
        for column in range(len(ranks)):
            origin = predicted[batch, :, column].copy()
            score = origin - time[batch]
            finite = score[score < np.inf]
            if len(finite) * repeats < ranks[column]:
                out[batch, column] = np.inf
            else:
                low, high = min(finite.min(), knots[0]), finite.max()
                out[batch, column] = select(score, origin, share[batch], knots, law, repeats, ranks[column], low, high)
    return out
