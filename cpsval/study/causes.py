"""The likely cause of a violation, where the pattern of its rates points to one. These are hints, not findings."""

import numpy as np

from cpsval.study.records import Band

_NEAR = 0.3  # the relative gap up to which a rate is taken to follow a pattern
_FEWEST_LEVELS = 3


def likely_cause(band: Band, n_calibration: int) -> str:
    levels, excess = np.array(band.levels), np.array(band.estimate)
    rates, step = levels + excess, 1 / (n_calibration + 1)
    if len(levels) < _FEWEST_LEVELS or excess[band.worst] <= 0:
        return ""
    low = levels <= 0.25
    if low.any() and np.all(rates[low] > 0.6) and rates[-1] < rates[0] - 0.1:
        return "The rate is near 1 − α: the output looks at the wrong tail, or takes the confidence for the level."
    if np.all(rates > 0.95):
        return "Nearly every subject is missed at every level: check the direction and the unit of the output."
    ratio = float(np.median(rates / levels))
    scaled = np.abs(rates - np.minimum(ratio * levels, 1)) <= _NEAR * (ratio - 1) * levels + step
    if ratio > 1.1 and scaled.all() and excess.max() > 2.5 * step:
        halving = ", as when a two-sided level is not halved" if abs(ratio - 2) < _NEAR else ""
        return f"It errs at about {ratio:.2g} times its level throughout{halving}."
    floor = levels < (1 - _NEAR) * rates[0]
    floor[1] |= floor[0]  # a floor shows only between two levels
    if floor.any() and np.ptp(rates[floor]) < 0.1 * rates[0] and np.all(excess[levels > 2 * rates[0]] < rates[0] / 2):
        if abs(rates[0] / step - 1) < _NEAR:
            return "The rate never falls below 1/(n + 1): with too few rows for a level, the output must be trivial."
        return f"The rate never falls below {rates[0]:.2g}, as if the level were clamped, or some events were left out."
    if (1 - _NEAR) * step < excess.max() < (1 + _NEAR) * step:
        return "The excess is about 1/(n + 1): a rank is off by one, or n stands where n + 1 should."
    return ""
