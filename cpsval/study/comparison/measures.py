"""How coverage and sharpness moved between two runs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from cpsval.core.defaults import CONFIDENCE
from cpsval.study.comparison.results import Direction, Movement
from cpsval.study.records import Sharpness

_COVERAGES = ("coverage", "upper_coverage")
_TRIVIAL = ("trivial_bounds", "trivial_upper_bounds")
_HIGHER_IS_BETTER = ("mean_bound", "bound_ratio")
_LOWER_IS_BETTER = (*_TRIVIAL, "pinball_loss", "brier_score", "mean_p_value")


@dataclass(frozen=True)
class Ruler:
    """Decides which differences are real."""

    error_probability: float  # for one measure
    margin: float  # the share of a measure that is too small to matter
    same_seed: bool

    def movements(self, old: Sharpness, new: Sharpness, *, mended: bool) -> Iterator[Movement]:
        """`mended` says that a violated check of this method and scenario no longer is."""
        names = [name for name in new.measures if name in old.measures]
        found = {name: self._difference(old, new, name) for name in names}
        sign = {name: found[name][0] for name in names}
        coverages = [name for name in _COVERAGES if name in names]
        broke = [name for name in coverages if sign[name] < 0 and self._falls_short(new, name)]
        healed = [name for name in coverages if sign[name] > 0 and self._falls_short(old, name)]
        for name in names:
            gain = sign[name] * ((name in _HIGHER_IS_BETTER) - (name in _LOWER_IS_BETTER))
            direction: Direction
            # Replicates share one training sample, so their errors leave out how much it varies with the seed.
            if not self.same_seed and (old.trained_once or new.trained_once):
                direction = "unjudged"
            # Sharpness lost to mend coverage is no fault, and sharpness bought with coverage is no gain.
            elif name in broke or (gain < 0 and not (healed or mended)):
                direction = "worse"
            elif name in healed or (gain > 0 and not broke):
                direction = "better"
            else:
                direction = "changed" if sign[name] else "same"
            means = old.measures[name].mean, new.measures[name].mean
            yield Movement(new.method, new.scenario, name, *means, found[name][1], found[name][2], direction)

    def _difference(self, old: Sharpness, new: Sharpness, name: str) -> tuple[int, float, bool]:
        """The sign of a real difference or else 0, its error, and whether that is paired.

        Pairing has few degrees of freedom, so the narrower of the two intervals is used, each at half the budget.
        """
        before, after = old.measures[name], new.measures[name]
        error, paired = float(np.hypot(before.error, after.error)), False
        reach = error * self._quantile(min(old.replicates, new.replicates))
        if self.same_seed and old.replicates == new.replicates and all(name in row.batch_means for row in (old, new)):
            steps = np.subtract(new.batch_means[name], old.batch_means[name])
            paired_error = float(steps.std(ddof=1) / np.sqrt(len(steps)))
            if (paired_reach := paired_error * self._quantile(len(steps))) <= reach:
                error, reach, paired = paired_error, paired_reach, True
        smallest = self.margin * (1.0 if name in _TRIVIAL else abs(before.mean))
        step = after.mean - before.mean
        return int(np.sign(step)) if abs(step) > max(reach, smallest) else 0, error, paired

    def _falls_short(self, row: Sharpness, name: str) -> bool:
        return row.measures[name].mean + row.measures[name].error * self._quantile(row.replicates) < CONFIDENCE

    def _quantile(self, count: int) -> float:
        """Student's, for two sides of two intervals."""
        return float(-stdtrit(count - 1, self.error_probability / 4))
