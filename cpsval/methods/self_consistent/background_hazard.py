"""A proportional-hazards background for curves with flat stretches, such as a forest's.

Where a curve is flat its score stands still while time passes, and no map of the score can mend that.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.kernels.types import Bools, Floats
from cpsval.methods.self_consistent.score_curves import continuous

_FLAT_SHARE = 0.01
_NEARLY_NONE = 1e-3
_MOST_PIECES, _EVENTS_PER_PIECE = 12, 20
_SHARES = np.linspace(0.01, 1.0, 34)


def has_flat_stretches(curves: Curves) -> bool:
    """Whether curves often stand still, away from 0 and 1, at times when others fall."""
    if not isinstance(curves, SurvivalCurves):
        return False
    later = curves.survival[:, 1:]
    flat = later == curves.survival[:, :-1]
    flat &= ~flat.all(axis=0)
    flat &= (later > _NEARLY_NONE) & (later < 1.0 - _NEARLY_NONE)
    return np.count_nonzero(flat) > _FLAT_SHARE * flat.size


@dataclass(frozen=True)
class Background:
    """The hazard `own`·(the model's) + risk·`rates`, where `rates` are constant between `cuts`."""

    own: float
    cuts: Floats
    rates: Floats

    @classmethod
    def fit(cls, curves: Curves, time: Floats, event: Bools) -> Self | None:
        """The two parts are weighed by likelihood. None if the curves need no background, or no event gives one."""
        joined, time, event = continuous(curves), np.minimum(time, curves.follow_up), event & (time <= curves.follow_up)
        if not (has_flat_stretches(curves) and time[event].any()):
            return None
        pieces = np.clip(event.sum() // _EVENTS_PER_PIECE, 1, _MOST_PIECES)
        cuts = np.union1d(np.quantile(time[event], np.arange(1, pieces + 1) / pieces, method="inverted_cdf"), 0.0)
        at_cuts, piece = joined.evaluate(cuts[None]), np.searchsorted(cuts[1:], time[event])
        risk = _risk(at_cuts)
        rates = np.bincount(piece) / (risk @ _time_in_pieces(time, cuts))
        own = len(piece) / max(_hazard(joined.evaluate(time[:, None])).sum(), _NEARLY_NONE)
        # Both parts expect as many events as were seen, so only their hazards at the events differ.
        model = own * np.diff(_hazard(at_cuts[event]))[np.arange(len(piece)), piece]
        background = risk[event] * (rates * np.diff(cuts))[piece]
        share = max(_SHARES, key=lambda share: np.log((1.0 - share) * model + share * background).sum())
        return cls((1.0 - share) * own, cuts, share * rates)

    def apply(self, curves: Curves) -> Curves:
        exponent = _hazard(curves.survival)
        exponent *= -self.own
        baseline = (_time_in_pieces(curves.grid, self.cuts) * self.rates).sum(axis=1)
        exponent -= np.outer(_risk(continuous(curves).evaluate(self.cuts[None])), baseline)
        mixed = SurvivalCurves.trusted(curves.grid, np.exp(exponent, out=exponent), "linear")
        mixed.index = curves.index
        return mixed


def _hazard(survival: Floats) -> Floats:
    """The cumulative hazard, kept finite where a curve reaches 0."""
    return -np.log(survival * (1.0 - _NEARLY_NONE) + _NEARLY_NONE)


def _risk(at_cuts: Floats) -> Floats:
    return _hazard(at_cuts[:, 1:].mean(axis=1)) + 0.01


def _time_in_pieces(time: Floats, cuts: Floats) -> Floats:
    """As (times, pieces). The last piece has no end."""
    return np.clip(time[:, None] - cuts[:-1], 0.0, np.append(np.diff(cuts[:-1]), np.inf))
