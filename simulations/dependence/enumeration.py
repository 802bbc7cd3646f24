"""The exact distribution of a p-value under bounded dependence, from every sample of a few rows.

Time is a row of *stretches*. In each, a subject who stays has the event with some chance, either all at one tied
instant or spread continuously. At its end, those still there leave with some chance. After the last nobody is left.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import betainc, betaln, comb, expit

from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats


def histories(rows: int, stretches: int) -> Iterator[tuple[int, ...]]:
    """The counts of events and of leavers in each of so many stretches, and then of the events so far in the next."""
    for events in range(rows + 1):
        if not stretches:
            yield (events,)
            continue
        for leavers in range(rows - events + 1):
            yield from ((events, leavers, *rest) for rest in histories(rows - events - leavers, stretches - 1))


class Enumeration:
    """Everything that `rows` calibration rows can have done by the time that the test row has its event.

    A leaver's hazard is `factor` times a stayer's. The p-values allow for `dependence`.
    """

    def __init__(self, rows: int, tied: Sequence[bool], tail: Tail, factor: float, dependence: float) -> None:
        self.rows = rows
        self.tied = tied
        self.factor = factor
        self.counts = [np.array(list(histories(rows, stretch))) for stretch in range(len(tied))]
        self.at_risk = [rows - counts.cumsum(axis=1) + counts for counts in self.counts]
        self.ways = [comb(*pair).prod(axis=1) for pair in zip(self.at_risk, self.counts, strict=True)]
        p_values = np.concatenate([self._p_values(rows, stretch, tail, dependence) for stretch in range(len(tied))])
        self.order = np.argsort(p_values)
        self.levels = p_values[self.order]

    def _p_values(self, rows: int, stretch: int, tail: Tail, dependence: float) -> Floats:
        """Stretch k ends at time k + 1. Ties among the calibration rows' events do not change a later p-value."""
        counts = self.counts[stretch]
        kind = (counts.cumsum(axis=1)[:, None, :] <= np.arange(rows)[:, None]).sum(axis=2)
        table = ProductLimit.by_row(Outcomes(kind // 2 + 1.0 + (kind == counts.shape[1]), kind % 2 == 0), plus_one=True)
        asked = np.full(len(counts), stretch + (1.0 if self.tied[stretch] else 1.5))
        return table.p_values(np.arange(len(counts)), asked, tail, dependence=dependence)

    def chances(self, failing: Floats, leaving: Floats) -> Floats:
        """Of each history, and of the test row's event coming then. The arguments hold all stretches but the last."""
        hazards = np.append(np.column_stack([failing, leaving]), 1.0)
        stayed, left, out = 1.0, 0.0, []
        for stretch, (counts, at_risk) in enumerate(zip(self.counts, self.at_risk, strict=True)):
            each, hazard = hazards[: 2 * stretch + 1], hazards[2 * stretch]
            powers = each**counts * (1 - each) ** (at_risk - counts)
            events, others = counts[:, -1], at_risk[:, -1] - counts[:, -1]
            fails = 0.0
            for share, speed in ((stayed, 1.0), (left, self.factor)):
                if self.tied[stretch]:
                    fails += share * powers[:, -1] * (1 - (1 - hazard) ** speed)
                else:  # the integral over the test row's time is a beta function
                    shapes = events + 1, others + speed
                    fails += share * speed * np.exp(betaln(*shapes)) * betainc(*shapes, hazard)
            out.append(self.ways[stretch] * powers[:, :-1].prod(axis=1) * fails)
            if stretch < len(leaving):
                stayed *= 1 - hazard
                left = left * (1 - hazard) ** self.factor + stayed * leaving[stretch]
                stayed *= 1 - leaving[stretch]
        return np.concatenate(out)

    def excess(self, failing: Floats, leaving: Floats) -> float:
        """The largest P(p ≤ α) − α, over every α below 1."""
        excess = self.chances(failing, leaving)[self.order].cumsum() - self.levels
        return float(excess[self.levels < 1 - 1e-9].max())

    def worst(self, laws: int, rng: np.random.Generator) -> float:
        """The largest excess in so many random laws, the worst of which an optimiser then makes worse still.

        Where nobody leaves early the excess is exactly 0, which would trap the optimiser. So the first stretch is
        short, and at least 5% leave at its end.
        """

        def slack(logits: Any) -> float:
            failing, leaving = expit(logits.clip(-12, 12)).reshape(2, -1)
            failing[0] /= self.rows + 1
            leaving[0] = 0.05 + 0.95 * leaving[0]
            return -self.excess(failing, leaving)

        drawn = rng.normal(-1.0, 2.0, (laws, 2 * len(self.tied) - 2))
        found = minimize(slack, min(drawn, key=slack), method="Nelder-Mead", options={"maxfev": laws})
        return -float(found.fun)
