"""A user's censoring: `sample(X, time, rng)`, and `curves(X)` if P(C > t | x) is known."""

from functools import partial

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats
from cpsval.scenarios.mechanisms.base import INDEPENDENT, Censoring, Mechanism
from cpsval.scenarios.pilot import Pilot
from cpsval.scenarios.user_parts.adapter import Adapter, as_times, curves_of, has_curves

_PROBED_ROWS = 256


class UserMechanism(Adapter, Mechanism):
    default_rate = None

    @property
    def has_truth(self) -> bool:
        return has_curves(self._made)

    def unit(self, pilot: Pilot) -> Censoring:
        facts = self.declared(sorted(INDEPENDENT | {"separate_censoring"}))
        separate = "separate_censoring" in facts or self._ignores_other_rows(pilot)
        if "independent_censoring" in facts:
            facts |= INDEPENDENT
        curves = partial(curves_of, self.origin, self._made) if self.has_truth else self._no_curves
        return Censoring(self._draw, curves, facts, separate).carried_to(pilot.law)

    def _draw(self, X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
        """One call for each sample, since the user's rule may look at all of its rows."""
        drawn = np.empty(time.shape)
        for sample in np.ndindex(time.shape[:-1]):
            with self.origin.blamed("failed in sample(X, time, rng)"):
                end = self._made.sample(X[sample].copy(), time[sample].copy(), rng)
            drawn[sample] = as_times(self.origin, "censoring times", end, time.shape[-1:])
        if np.isinf(np.minimum(drawn, time)).any():
            raise self.origin.error("returned ∞ for a subject who never has the event. Censor those at a finite time.")
        return drawn

    def _ignores_other_rows(self, pilot: Pilot) -> bool:
        """Whether the first rows keep their censoring times, whichever rows come after them."""
        law, first = pilot.law, np.arange(_PROBED_ROWS)
        by_time = np.argsort(pilot.time)
        ends = []
        for others in (by_time[:_PROBED_ROWS], by_time[-_PROBED_ROWS:]):
            rows = np.append(first, others)
            X, time = law.own_columns(pilot.X[rows]), pilot.time[rows] / law.time_unit
            ends.append(self._draw(X, time, np.random.default_rng(6))[first])
        return np.array_equal(ends[0], ends[1])

    def _no_curves(self, X: Floats) -> Curves:
        raise self.origin.error("has no curves(X).")
