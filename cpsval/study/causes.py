"""The likely cause of a violation, where its rates follow the pattern that a known mistake gives at every level."""

import numpy as np

from cpsval.kernels.types import Floats
from cpsval.study.records import Band

_NEAR = 0.3  # the share of a pattern's excess by which a rate may miss it
_FEWEST_LEVELS = 3


def likely_cause(band: Band, n_calibration: int) -> str:
    """A sentence that starts with the evidence, or nothing."""
    levels = np.array(band.levels)
    excess = np.array(band.estimate)
    rates = levels + excess
    step = 1 / (n_calibration + 1)
    if len(levels) < _FEWEST_LEVELS or excess[band.worst] <= 0:
        return ""

    def follows(pattern: Floats | float, slack: Floats | float) -> bool:
        return bool(np.all(np.abs(rates - pattern) <= slack))

    if follows(1.0, 0.05):
        return "Nearly every subject is missed at every level: check the direction and the unit of the output."
    if levels[0] < 0.25 and follows(1 - levels, 0.15):
        return "The rate is near 1 − α: the output looks at the wrong tail, or takes the confidence for the level."
    ratio = float(np.median(rates / levels))
    scaled = follows(np.minimum(ratio * levels, 1), _NEAR * (ratio - 1) * levels + step)
    if ratio > 1.1 and scaled and excess.max() > 2.5 * step:
        halving = ", as when a two-sided level is not halved" if abs(ratio - 2) < _NEAR else ""
        return f"It errs at about {ratio:.2g} times its level throughout{halving}."
    floor = levels < (1 - _NEAR) * rates[0]
    floor[1] |= floor[0]  # a floor shows only between two levels
    flat = floor.any() and np.ptp(rates[floor]) < 0.1 * rates[0]
    if flat and follows(np.maximum(levels, rates[0]), rates[0] / 2 + step):
        if abs(rates[0] / step - 1) < _NEAR:
            return "The rate never falls below 1/(n + 1): with too few rows for a level, the output must be trivial."
        return f"The rate is right at higher levels but never falls below {rates[0]:.2g}, as if the level were clamped."
    if follows(levels + step / 2, (0.5 + _NEAR) * step) and np.mean(excess) > step / 3:
        return "The excess is up to 1/(n + 1) at every level: a rank is off by one, or n stands where n + 1 should."
    return ""
