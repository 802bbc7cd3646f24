"""A proportional-hazards background for curves that are rough in time, such as a forest's or a Cox model's.

Where a curve is flat its score stands still while time passes, and no map of the score can mend that.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves
from cpsval.methods.self_consistent.exposure import Exposure
from cpsval.methods.self_consistent.score_curves import continuous

_NEARLY_NONE = 1e-4
_MOST_PIECES, _EVENTS_PER_PIECE = 24, 20
_SHARES = np.linspace(0.0, 1.0, 26)
# The likelihood judges hazards piece by piece, so it would discard a model whose curves are rough but good.
_PENALTY = 100.0  # on the square of the background's share
_WORTHWHILE = 2.0  # a gain in log likelihood
_EXTRA_KNOTS = 4  # in each piece


@dataclass(frozen=True)
class Background:
    """The hazard `own`·(the model's) + risk·`rates`, where `rates` are constant between `cuts`."""

    own: float
    cuts: Floats
    rates: Floats

    @classmethod
    def fit(cls, curves: Curves, exposure: Exposure) -> Self | None:
        """The two parts are weighed by likelihood. None for curves given by a formula, or if nothing is gained."""
        seen = exposure.time[: exposure.events]
        if np.isinf(curves.follow_up) or not seen.any():
            return None
        pieces = min(max(len(seen) // _EVENTS_PER_PIECE, 1), _MOST_PIECES)
        # Closer at the ends, where a model has had the fewest events to learn from.
        levels = np.sin(np.linspace(0, np.pi / 2, pieces + 1)[1:]) ** 2
        levels = (levels + np.arange(1, pieces + 1) / pieces) / 2
        cuts = np.union1d(np.sort(seen)[np.ceil(levels * len(seen) - 1e-9).astype(np.int64) - 1], 0.0)
        joined = continuous(curves)
        at_cuts = joined.evaluate(cuts[None])
        at_cuts[:, 0] = 1.0
        risk = _risk(at_cuts)
        piece = np.searchsorted(cuts[1:], seen)
        events = np.bincount(piece)
        at_risk = (exposure.weights * risk[exposure.rows]) @ _time_in_pieces(exposure.time, cuts)
        rates = np.divide(events, at_risk, out=np.zeros(len(events)), where=at_risk > 0)
        own = len(seen) / max(float(exposure.weights @ _hazard(exposure.survival(joined))), _NEARLY_NONE)
        # Both parts expect as many events as were seen, so only their hazards at the events differ. An event is left
        # out of its own piece's rate, which would otherwise flatter the background.
        rows = exposure.rows[: len(seen)]
        model = own * (_hazard(at_cuts[rows, piece + 1]) - _hazard(at_cuts[rows, piece]))
        background = risk[rows] * (rates * np.diff(cuts) * (1 - 0.999 / events))[piece]
        likelihoods = np.log(model + 1e-12 + _SHARES[:, None] * (background - model)).sum(axis=1)
        if likelihoods.max() - likelihoods[0] < _WORTHWHILE:
            return None
        share = _SHARES[np.argmax(likelihoods - _PENALTY * _SHARES**2)]
        return cls((1.0 - share) * own, cuts, share * rates)

    def apply(self, curves: Curves) -> Curves:
        base = continuous(curves)
        between = np.interp(np.arange(0, len(self.cuts), 1 / _EXTRA_KNOTS), np.arange(len(self.cuts)), self.cuts)
        later = np.geomspace(self.cuts[-1], max(base.follow_up, self.cuts[-1]), 2 * _EXTRA_KNOTS)
        knots = np.unique(np.concatenate([base.grid, between, later]).clip(max=base.follow_up))
        baseline = _time_in_pieces(knots, self.cuts) @ self.rates
        return MixedCurves(base, self.own, _risk(base.evaluate(self.cuts[None])), knots, baseline)


class MixedCurves(RecalibratedCurves):
    """Lines through exp(−own · base's cumulative hazard − risk · baseline) at `knots`, which start at 0."""

    def __init__(self, base: Curves, own: float, risk: Floats, knots: Floats, baseline: Floats) -> None:
        super().__init__(base)
        self.own, self.risk, self.knots, self.baseline = own, risk, knots, baseline

    @property
    def grid(self) -> Floats:
        return self.knots

    def _at(self, places: Ints) -> Floats:
        hazard = _hazard(self.base.evaluate(self.knots[places]))
        return np.exp(-self.own * hazard - self.risk[:, None] * self.baseline[places])

    def evaluate(self, times: Floats) -> Floats:
        position = np.interp(times, self.knots, np.arange(len(self.knots)))
        before = position.astype(np.int64)
        start, end = self._at(before), self._at(np.minimum(before + 1, len(self.knots) - 1))
        return np.where(times < 0, 1.0, np.maximum(start + (position - before) * (end - start), end))

    def invert(self, targets: Floats) -> Floats:
        last, above = len(self.knots) - 1, np.zeros((len(self), targets.shape[1]), np.int64)
        for power in reversed(range(last.bit_length())):
            further = np.minimum(above + (1 << power), last)
            above = np.where(self._at(further) > targets, further, above)
        after = np.minimum(above + 1, last)
        start, end = self._at(above), self._at(after)
        share = ((start - targets) / np.maximum(start - end, 1e-300)).clip(0.0, 1.0)
        return np.where(end > targets, np.inf, self.knots[above] + share * (self.knots[after] - self.knots[above]))

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.base.take(rows), self.own, self.risk[rows], self.knots, self.baseline)


def _hazard(survival: Floats) -> Floats:
    """The cumulative hazard, kept finite where a curve reaches 0."""
    return 0.0 - np.log(survival * (1.0 - _NEARLY_NONE) + _NEARLY_NONE)


def _risk(at_cuts: Floats) -> Floats:
    """The hazard of the mean survival, which a curve that falls to 0 at the end cannot blow up."""
    return 0.003 + _hazard(at_cuts[:, 1:].mean(axis=1))


def _time_in_pieces(time: Floats, cuts: Floats) -> Floats:
    """As (times, pieces). The last piece has no end."""
    return np.clip(time[:, None] - cuts[:-1], 0.0, np.append(np.diff(cuts[:-1]), np.inf))
