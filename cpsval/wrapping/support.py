"""How long subjects like each one are followed. Past that time a bound would rest on the model alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.censoring_quantile import CensoringQuantile

_MAX_FIT_ROWS = 20_000
# A time counts as followed if this many rows are at risk, or in a small cohort this share of the rows.
_ENOUGH_ROWS, _ENOUGH_SHARE = 10, 0.02
_NEGLIGIBLE_GAP = 0.02  # of the whole follow-up


@dataclass(frozen=True)
class Support:
    """A subject is supported until only a tenth of those like it would be uncensored, and while enough are at risk.

    The fit ignores the user's model, and the order of the rows. Nothing here checks its input.
    """

    quantile: CensoringQuantile
    last: float
    gaps: Floats  # the starts and the ends of the stretches in which late entry leaves too few at risk

    @classmethod
    def fit(cls, X: Floats, outcomes: Outcomes) -> Self:
        """`X` is finite, with a row per subject and perhaps no column."""
        enough = int(np.clip(_ENOUGH_SHARE * len(outcomes), 1, _ENOUGH_ROWS))
        last = float(np.partition(outcomes.time, -enough)[-enough])
        # Entry is left out: a row that enters late shows all the same that its like are followed until it leaves.
        exits = Outcomes(outcomes.time, outcomes.ended).cut_at(last)
        fingerprint = np.einsum("ij,j->i", X, np.cos(np.arange(X.shape[1])))
        rows = np.lexsort((fingerprint, exits.event, exits.time))[:: -(-len(X) // _MAX_FIT_ROWS)]
        quantile = CensoringQuantile.fit(X[rows], Outcomes(exits.positive_time(), exits.event)[rows])
        return cls(quantile, last, _gaps(outcomes, enough, last))

    def until(self, X: Floats, survived: Floats | float = 0.0) -> Floats:
        """Each subject's supported time. It is `survived` itself where the data say nothing of what comes next."""
        starts, ends = self.gaps
        next_gap = np.append(starts, self.last)[np.searchsorted(ends, survived, side="right")]
        return np.maximum(np.minimum(self.quantile(np.ascontiguousarray(X)), next_gap), survived)


def cap_lower(bound: Floats, supported: Floats) -> Floats:
    return np.minimum(bound, supported)


def cap_upper(bound: Floats, supported: Floats) -> Floats:
    return np.where(bound > supported, np.inf, bound)


def _gaps(outcomes: Outcomes, enough: int, last: float) -> Floats:
    if outcomes.entry is None:
        return np.empty((2, 0))
    entries, exits = np.sort(outcomes.entry), np.sort(outcomes.time)
    times = np.unique(np.concatenate([[0.0], entries, exits]).clip(max=last))
    at_risk = np.searchsorted(entries, times[:-1], side="right") - np.searchsorted(exits, times[:-1], side="right")
    turns = np.flatnonzero(np.diff(at_risk < enough, prepend=False, append=False))
    gaps = times[turns].reshape(-1, 2).T
    return gaps[:, gaps[1] - gaps[0] > _NEGLIGIBLE_GAP * last]
