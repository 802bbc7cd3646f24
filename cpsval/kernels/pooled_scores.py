"""Quantiles of pools in which each censored row is spread over the scores below its own, without making the pool."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.product_limit import ONE, time_of
from cpsval.kernels.search import count_up_to
from cpsval.kernels.types import Floats, Keys

# Halving the values finds a typical answer soonest; halving their bits then ends any search within 64 more steps.
PLAIN_HALVINGS = 40
SECANT_STEPS = 12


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
def _law_at(distance: float, knots: Floats, law: Floats) -> float:
    """F, or −1 short of its first knot, where not even the lowest copy lies."""
    passed = count_up_to(knots, 0, len(knots) - 1, distance)
    if passed == 0:
        return -1.0
    start, below, above = knots[passed - 1], law[passed - 1], law[passed]
    return min(above, below + (above - below) * ((distance - start) / (knots[passed] - start)))


@kernel
def select(
    score: Floats,
    origin: Floats,
    share: Floats,
    knots: Floats,
    law: Floats,
    repeats: int,
    rank: float,
    guess: float,
    stride: float,
) -> float:
    """The pooled value of this `rank`. A `guess` that is within about `stride` of it only saves time.

    A row with no `share` gives `repeats` copies of its score. Any other gives origin + F⁻¹(share·k/(repeats − 1)) for
    each k, where F rises linearly through (`knots`, `law`). The search narrows an interval, by secants and then by
    halving, and drops the rows that have no copy left in it.
    """
    rows = np.empty(len(score), np.uint32)
    size, low, high = 0, knots[0], -np.inf
    for row in range(len(score)):
        if score[row] < np.inf:
            rows[size], low, high = row, min(low, score[row]), max(high, score[row])
            size += 1
    if size * repeats < rank:
        return np.inf
    low = np.nextafter(low, -np.inf)
    counts = np.zeros((3, size))  # each remaining row's copies up to `low`, `high` and the probe
    at_low, at_high, at_probe = counts[0], counts[1], counts[2]
    at_high[:] = repeats
    settled, step, last_probe, last_total, total_low, total_high = 0.0, 0, 0.0, 0.0, 0.0, float(size * repeats)
    while True:
        secant = step < SECANT_STEPS and total_high - total_low > 2 * repeats
        probe = guess if secant and low < guess < high else _between(low, high, step)
        if not low < probe < high:
            return high
        total = settled
        for place in range(size):
            row = rows[place]
            copies = float(repeats * (score[row] <= probe))
            if share[row] > 0.0:
                reached = _law_at(probe - origin[row], knots, law) / share[row] * (repeats - 1)
                copies = max(copies, min(repeats, np.floor(reached) + 1.0))
            at_probe[place] = copies
            total += copies
        if total >= rank:
            high, total_high, at_high, at_probe = probe, total, at_probe, at_high
        else:
            low, total_low, at_low, at_probe = probe, total, at_probe, at_low
        # Aiming a little past the rank closes the interval from both sides.
        side = -1.0 if total >= rank else 1.0
        wanted = 1.1 * (rank - total) + side * repeats / 2
        sloped = step > 0 and total != last_total
        guess = probe + (wanted * (probe - last_probe) / (total - last_total) if sloped else side * stride)
        kept = 0
        for place in range(size):
            first, last = at_low[place], at_high[place]
            rows[kept], at_low[kept], at_high[kept] = rows[place], first, last
            kept += int(first != last)
            settled += first * (first == last)
        size, step, last_probe, last_total = kept, step + 1, probe, total


@kernel
def shifted_quantiles(
    predicted: Floats, time: Floats, share: Floats, knots: Floats, law: Floats, repeats: int, ranks: Floats
) -> Floats:
    """For each set and column of `predicted`, the pooled value of predicted − time that has the column's rank."""
    out = np.zeros((len(time), len(ranks)))
    for batch in range(len(time)):
        # With the rows of one kind together, the search's branch is predictable.
        order = np.concatenate((np.flatnonzero(share[batch] == 0.0), np.flatnonzero(share[batch])))
        times, shares = time[batch][order], share[batch][order]
        stride = 0.02 * times.mean()
        for column in range(len(ranks)):
            origin = predicted[batch, :, column][order]
            guess = out[batch - 1, column] if batch else out[0, column - 1]
            out[batch, column] = select(
                origin - times, origin, shares, knots, law, repeats, ranks[column], guess, stride
            )
    return out
