"""Conformal ranks that allow for dependent censoring, and for events that are only found at inspections."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Tail
from cpsval.kernels import cautious_ranks as kernels
from cpsval.kernels.product_limit import evaluate, invert, pack
from cpsval.kernels.types import ROUNDING, Floats, Ints, Keys

# With inspections, each distinct upper p-value takes a pass over its stratum. This many steps take some seconds.
MAX_STEPS = 2_000_000_000


def check_dependence(dependence: Any) -> float:
    if isinstance(dependence, bool) or not isinstance(dependence, Real) or not float(dependence) >= 1:
        raise InputError(
            f"dependence is {dependence!r}. Give one number of at least 1: the largest factor by which leaving changes "
            "a subject's hazard, up or down. 1 is independence, and inf assumes nothing."
        )
    return float(dependence)


@dataclass(frozen=True)
class CautiousRanks:
    """The least favourable +1 curves that the rows of each stratum allow. Nothing here checks its input.

    References
    ----------
    Slud and Rubinstein (1983) bound the dependence of censoring by a ratio of hazards in this way.
    """

    exits: Keys
    starts: Ints
    inspected: tuple[Ints, Outcomes] | None = None  # each row's stratum, and the rows, both flat

    @cached_property
    def _by_last_ok(self) -> tuple[Keys, Keys]:
        """The keys of `last_ok`, and those of the exits, both in the order in which the rows could first have left."""
        if self.inspected is None:
            return self.exits, self.exits
        stratum, rows = self.inspected
        assert rows.last_ok is not None
        found_later = rows.last_ok < rows.time
        openings = pack(rows.last_ok, rows.event & ~found_later)
        # An event comes after its last_ok, and so after the rows that were censored then.
        order = np.argsort(openings + found_later)
        order = order[np.argsort(stratum[order].astype(np.min_scalar_type(len(self.starts))), kind="stable")]
        return openings[order], pack(rows.time, rows.event)[order]

    def _lowest(self, dependence: float) -> tuple[Keys, Ints, Floats]:
        openings = self._by_last_ok[0]
        return openings, self.starts, kernels.lowest_curves(self.exits, openings, self.starts, dependence)

    def _highest(self, dependence: float) -> tuple[Keys, Ints, Floats]:
        return self.exits, self.starts, kernels.highest_curves(self.exits, self.starts, 1 / dependence)

    def lower_bounds(self, confidences: Floats, dependence: float) -> Floats:
        # `invert` stops at a level, give or take rounding. A lower bound stops only below it.
        return invert(*self._lowest(dependence), np.arange(len(self.starts) - 1), confidences[None] - 2 * ROUNDING)

    def upper_bounds(self, confidences: Floats, dependence: float) -> Floats:
        if self.inspected is None:
            return invert(*self._highest(dependence), np.arange(len(self.starts) - 1), 1.0 - confidences[None])
        early_order = self._by_last_ok[1]
        return kernels.inspected_upper_bounds(self.exits, early_order, self.starts, 1 / dependence, 1.0 - confidences)

    def p_values(self, stratum: Ints, time: Floats, tail: Tail, dependence: float) -> Floats:
        if tail == "lower":
            return 1.0 - evaluate(*self._lowest(dependence), stratum, time[:, None])[:, 0]
        if self.inspected is None:
            return evaluate(*self._highest(dependence), stratum, np.nextafter(time, -1.0)[:, None])[:, 0]
        sizes = np.diff(self.starts)
        passes = np.minimum(np.bincount(stratum, minlength=len(sizes)), sizes)
        if passes @ sizes > MAX_STEPS and min(len(np.unique(self.exits)), passes.max()) * sizes.sum() > MAX_STEPS:
            raise InputError(
                f"With inspections, upper p-values for {len(time):,} subjects in bins of up to {sizes.max():,} rows "
                f"take more than the limit of {MAX_STEPS:,} steps. Use more bins, or ask for upper bounds."
            )
        early_order = self._by_last_ok[1]
        return kernels.inspected_upper_p_values(self.exits, early_order, self.starts, 1 / dependence, stratum, time)
