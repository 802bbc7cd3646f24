"""Pointwise confidence intervals for the Kaplan–Meier and Aalen–Johansen curves."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_times, check_confidence
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.product_limit import ONE
from cpsval.kernels.risk_sets import AT_RISK, ENDED, EVENTS
from cpsval.kernels.types import Floats


@dataclass(frozen=True, eq=False)
class Variance:
    """Of a step curve: `values[j]` holds once j of `times` have passed."""

    times: Floats
    values: Floats

    @classmethod
    def of(cls, table: ProductLimit) -> Self:
        """By the delta method. Without competing events it is Greenwood's formula."""
        sets = table.risk_sets
        times = (sets.moments >> ONE).view(np.float64)
        free, spared = sets.curves_from_start()
        at_risk = np.maximum(sets.counts[:-1, AT_RISK], 1.0)
        ended = sets.counts[:-1, ENDED]
        greenwood = ended / (at_risk * np.maximum(at_risk - ended, 1.0))
        if not sets.competing:
            return cls(times, spared**2 * _running(greenwood))
        hazard = sets.counts[:-1, EVENTS] / at_risk
        step = free[:-1] * hazard / at_risk
        # The sum over earlier moments is a quadratic in the curve's present value, so it takes one pass.
        then = spared[1:]
        constant = _running(then * (then * greenwood - 2 * step) + step * free[:-1] * (1 - hazard))
        return cls(times, spared * (spared * _running(greenwood) - 2 * _running(then * greenwood - step)) + constant)

    def interval(self, times: ArrayLike, chance: Floats, confidence: float) -> tuple[Floats, Floats]:
        """Around the curve's value `chance` at `times`. It is symmetric in log(−log chance)."""
        z = NormalDist().inv_cdf((1 + check_confidence(confidence)) / 2)
        error = np.sqrt(self.values[np.searchsorted(self.times, as_times("times", times), "right")].clip(0.0))
        inside = (chance > 0) & (chance < 1)
        scale = -chance * np.log(np.where(inside, chance, 0.5))
        power = np.exp(np.divide(z * error, scale, out=np.zeros(len(chance)), where=inside).clip(max=500.0))
        return chance**power, chance ** (1 / power)


def weighted_survival(sets: CoxRiskSets) -> tuple[Floats, Variance]:
    """Kaplan–Meier from sampling weights, from time 0 on, and its variance: the sum of each row's squared influence."""
    assert sets.weights is not None
    assert sets.times is not None
    at_risk = np.maximum(sets.over_risk_sets(sets.weights), sets.events)
    # Counted, since a difference of sums of weights is seldom exactly 0.
    anyone_left = sets.over_risk_sets(np.ones(len(sets))) > np.bincount(sets.case_slots, minlength=sets.slots)
    left = np.where(anyone_left, at_risk - sets.events, np.inf)
    survival = np.append(1.0, np.cumprod(np.where(anyone_left, left / at_risk, 0.0)))
    # A row's influence on log S is its weight times the rise in `greenwood` while at risk, less 1 / left at its event.
    greenwood = _running(sets.events / (at_risk * left))
    on_entry = greenwood[0 if sets.first is None else sets.first]
    squares = sets.weights**2
    before_exit = greenwood[sets.stop] - on_entry
    on_exit = before_exit - sets.case * np.append(0.0, 1 / left)[sets.stop]
    gone = np.bincount(sets.stop, squares * on_exit**2, sets.slots + 1).cumsum()
    leaving = np.bincount(sets.stop, squares * before_exit**2, sets.slots + 1)
    count, first, second = (np.append(0.0, sets.over_risk_sets(squares * on_entry**power)) for power in range(3))
    present = greenwood * (greenwood * count - 2 * first) + second
    return survival, Variance(sets.times, survival**2 * (gone + present - leaving))


def _running(values: Floats) -> Floats:
    return np.append(0.0, values.cumsum())
