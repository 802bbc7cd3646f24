"""The distribution H of the scores Ŝ(Y|X), and the search for the slab of rows on which it is furthest from uniform."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import ROUNDING, Bools, Floats, Ints

# Cal_margin reads H at the nine inner deciles.
DECILES = 9


@kernel
def share_up_to(score: float, event: bool, level: float) -> float:
    """One row's term of H(level). A censored row is spread evenly over [0, its score]."""
    if score <= level + ROUNDING:
        return 1.0
    return 0.0 if event else level / score


@kernel
def pooled_shares(score: Floats, event: Bools, levels: Floats) -> Floats:
    """H at each level."""
    totals = np.zeros(len(levels))
    for row in range(len(score)):
        for column in range(len(levels)):
            totals[column] += share_up_to(score[row], event[row], levels[column])
    return totals / len(score)


@kernel
def _squared_error(mean: Floats, sums: Floats, start: int, stop: int, length: float) -> float:
    """The squared norm of mean + (sums[stop] − sums[start]) / length."""
    total = 0.0
    for level in range(DECILES):
        total += (mean[level] * length + sums[stop, level] - sums[start, level]) ** 2
    return total / (length * length)


@kernel
def worst_run(
    terms: Floats, mean: Floats, projected: Floats, order: Ints, least: int, gap: float, best: float
) -> tuple[float, int, int, int]:
    """The (squared error, direction, start, stop) of the worst run of at least `least` rows, if it exceeds `best`.

    A row's errors at the deciles are `mean` plus its `terms`. `order` sorts each direction's `projected` values, and a
    run may end only where they differ by more than `gap`. The search is exact: the running sums of the terms are
    covered by balls, and a pair of balls is opened only if a run between them could be the worst so far.
    """
    rows = len(terms)
    width = 2 * int(np.sqrt(rows) / 4) + 1
    balls = rows // width + 1
    sums = np.zeros((rows + 1, DECILES))
    radii, centres = np.empty(balls), np.minimum(np.arange(balls) * width + width // 2, rows)
    cuts = np.ones(rows + 1, np.bool_)
    found = (-1, 0, 0)
    for direction in range(len(order)):
        ranked, values = order[direction], projected[direction]
        for place in range(rows):
            row = np.uint64(ranked[place])
            for level in range(DECILES):
                sums[place + 1, level] = sums[place, level] + terms[row, level]
        for place in range(1, rows):
            cuts[place] = values[np.uint64(ranked[place])] - values[np.uint64(ranked[place - 1])] > gap
        for ball in range(balls):
            centre, furthest = centres[ball], 0.0
            for place in range(ball * width, min(rows + 1, (ball + 1) * width)):
                distance = 0.0
                for level in range(DECILES):
                    distance += (sums[place, level] - sums[centre, level]) ** 2
                furthest = max(furthest, distance * cuts[place])
            radii[ball] = np.sqrt(furthest)
        for left in range(balls):
            for right in range(left + least // width, balls):
                shortest, longest = max(least, (right - left - 1) * width + 1), (right - left + 1) * width - 1
                # The error is convex in 1 / length, so it is largest at one end of the range of lengths.
                between = max(
                    _squared_error(mean, sums, centres[left], centres[right], shortest),
                    _squared_error(mean, sums, centres[left], centres[right], longest),
                )
                if (np.sqrt(between) + (radii[left] + radii[right]) / shortest) ** 2 <= best:
                    continue
                for start in range(left * width, (left + 1) * width):
                    if start > rows or not cuts[start]:
                        continue
                    for stop in range(max(start + least, right * width), min(rows + 1, (right + 1) * width)):
                        error = _squared_error(mean, sums, start, stop, stop - start)
                        if error > best and cuts[stop]:
                            best, found = error, (direction, start, stop)
    return best, found[0], found[1], found[2]


@kernel
def decile_errors(score: Floats, event: Bools) -> Floats:
    """Each row's term of H(u) − u at the deciles: (rows, deciles)."""
    errors = np.empty((len(score), DECILES))
    for row in range(len(score)):
        for column in range(DECILES):
            level = (column + 1) / (DECILES + 1)
            errors[row, column] = share_up_to(score[row], event[row], level) - level
    return errors
