"""CSD-iPOT and CSD in plain NumPy and SciPy: n·R scores, and one interpolator per row.

Curves are rows of `survival` on `grid`, joined by lines. Both functions return the new subjects' times for the survival
levels 1/(n_levels + 1), ..., n_levels/(n_levels + 1): `curves.quantile(1 - levels)` in the package's terms.
"""

import numpy as np
from scipy.interpolate import interp1d


def from_origin(grid, row):
    return (grid, row) if grid[0] == 0 else (np.append(0.0, grid), np.append(1.0, row))


def survival_at(grid, row, time):
    times, values = from_origin(grid, row)
    return float(interp1d(times, values, bounds_error=False, fill_value=values[-1])(time))


def times_at(grid, row, targets):
    """The first time at which one curve reaches each target, or ∞."""
    times, values = from_origin(grid, row)
    reached = np.searchsorted(-values, -targets - 4e-15)
    place = np.minimum(reached, len(values) - 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        short = (targets - values[place]) / (values[place - 1] - values[place])
    position = np.where(place == 0, 0, place - np.clip(np.nan_to_num(short), 0, 1))
    return np.where(reached == len(values), np.inf, interp1d(np.arange(len(times)), times)(position))


def of_ranks(pool, n_levels, steps):
    """The pooled values of rank ⌈k/(n_levels + 1) · (size + 1)⌉ for each k of `steps`, in whole numbers."""
    places = np.minimum(-(-np.asarray(steps) * (pool.size + 1) // (n_levels + 1)), pool.size) - 1
    return np.partition(pool.ravel(), places)[places]


def ipot_percentiles(score, event, n_levels, repeats):
    pool = score[:, None] * np.where(event[:, None], 1.0, np.linspace(0, 1, repeats))
    return of_ranks(pool, n_levels, np.arange(1, n_levels + 1))


def plain_csd_ipot(grid, survival, time, event, new_survival, n_levels=19, repeats=1000):
    score = np.array([survival_at(grid, row, own) for row, own in zip(survival, time, strict=True)])
    percentiles = ipot_percentiles(score, np.asarray(event, bool), n_levels, repeats)
    return np.array([times_at(grid, row, percentiles) for row in new_survival])


def extended_times_at(grid, row, targets):
    times = times_at(grid, row, targets)
    return np.where(np.isinf(times), grid[-1] * (1 - targets) / (1 - row[-1]), times) if row[-1] < 1 else times


def marginal_curve(time, event):
    knots = np.union1d(time[event], [0.0, time.max()])
    values = np.cumprod([1 - np.sum(event & (time == knot)) / np.sum(time >= knot) for knot in knots])
    return np.append(knots, knots[-1] / (1 - values[-1])), np.append(values, 0.0)


def later_times(knots, values, time, repeats):
    """`repeats` times from the marginal curve beyond `time`. On a flat stretch, the last time is taken."""
    share = np.interp(time, knots, values) if time < knots[-1] else 0.0
    if share == 0:
        return np.full(repeats, time)
    keep = np.append(True, values[1:] < values[:-1])
    times = np.interp(share * np.linspace(0, 1, repeats), values[keep][::-1], knots[keep][::-1])
    if not keep[-2]:  # follow-up ends on a censored row, and the tail starts there
        tail = share * np.linspace(0, 1, repeats) <= values[-2]
        times[tail] = np.interp(share * np.linspace(0, 1, repeats)[tail], values[:-3:-1], knots[:-3:-1])
    return np.maximum(times, time)


def plain_csd(grid, survival, time, event, new_survival, n_levels=19, repeats=1000, train=None, rearrange=True):
    event = np.asarray(event, bool)
    levels = np.arange(1, n_levels + 1) / (n_levels + 1)
    knots, values = marginal_curve(*(train or (time, event)))
    copies = np.array(
        [
            np.full(repeats, own) if seen else later_times(knots, values, own, repeats)
            for own, seen in zip(time, event, strict=True)
        ]
    )
    predicted = np.array([extended_times_at(grid, row, levels) for row in survival])
    shifts = np.array([of_ranks(predicted[:, [k]] - copies, n_levels, k + 1) for k in range(n_levels)])
    new = np.array([extended_times_at(grid, row, levels) for row in new_survival])
    with np.errstate(invalid="ignore"):
        shifted = np.where(np.isinf(new), np.inf, np.maximum(0.0, new - shifts))
    return np.sort(shifted)[:, ::-1] if rearrange else shifted


def pooled_share(score, event, at):
    """H(at), the limit of the pool's distribution function."""
    return np.mean([s <= at or (0 if seen else at / s) for s, seen in zip(score, event, strict=True)])
