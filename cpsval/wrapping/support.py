"""How long subjects like each one are followed. Past that time a bound would rest on the model alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Predictions
from cpsval.wrapping.censoring_quantile import CensoringQuantile

_MAX_FIT_ROWS = 20_000
# A time counts as followed if this many rows are at risk, or in a small cohort this share of the rows.
_ENOUGH_ROWS, _ENOUGH_SHARE = 10, 0.02
_NEARLY_CERTAIN = 1e-6
_NEGLIGIBLE_GAP = 0.02  # of the whole follow-up


@dataclass(frozen=True)
class Support:
    """A subject is supported until only a tenth of those like it would be uncensored, and while enough are at risk.

    Subjects are alike by their covariates and by the model's prediction. Nothing here checks its input.
    """

    quantile: CensoringQuantile
    reference_time: float | None  # at which curves are read as a risk; None for a model that gives a score
    last: float
    gaps: Floats  # the starts and the ends of the stretches in which late entry leaves too few at risk

    @classmethod
    def fit(cls, predictions: Predictions, outcomes: Outcomes, *, by_curves: bool = True) -> Self:
        enough = int(np.clip(_ENOUGH_SHARE * len(outcomes), 1, _ENOUGH_ROWS))
        last = float(np.partition(outcomes.time, -enough)[-enough])
        reference_time = float(np.median(outcomes.time)) if by_curves else None
        # Entry is left out: a row that enters late shows all the same that its like are followed until it leaves.
        exits = Outcomes(outcomes.time, outcomes.ended).cut_at(last)
        rows = order_by_content(predictions.covariates(), exits)[:: -(-len(exits) // _MAX_FIT_ROWS)]
        X = _features(predictions, reference_time)[rows]
        quantile = CensoringQuantile.fit(X, Outcomes(exits.positive_time(), exits.event)[rows])
        last = min(last, predictions.curves().follow_up) if by_curves else last
        return cls(quantile, reference_time, last, _gaps(outcomes, enough, last))

    def followed(self, predictions: Predictions) -> Floats:
        """For each subject, the time by which all but a tenth of those like it are censored."""
        return self.quantile(_features(predictions, self.reference_time))

    def until(self, followed: Floats, survived: Floats) -> Floats:
        """Each subject's supported time. It is `survived` itself where the data say nothing of what comes next."""
        starts, ends = self.gaps
        next_gap = np.append(starts, self.last)[np.searchsorted(ends, survived, side="right")]
        return np.maximum(np.minimum(followed, next_gap), survived)


def order_by_content(X: Floats, outcomes: Outcomes) -> Ints:
    """The rows by outcome, and then by a size that the order, units and signs of standardised columns cannot change."""
    size = np.einsum("ij,ij->i", X, X).round(8)
    return np.lexsort((size, outcomes.time, outcomes.ended, outcomes.event))


def _features(predictions: Predictions, reference_time: float | None) -> Floats:
    if reference_time is None:
        risk = predictions.score()
    else:
        survival = predictions.curves().evaluate(np.full((1, 1), reference_time))[:, 0]
        risk = np.log(-np.log(survival.clip(_NEARLY_CERTAIN, 1 - _NEARLY_CERTAIN)))
    return np.column_stack([predictions.covariates(), risk])


def _gaps(outcomes: Outcomes, enough: int, last: float) -> Floats:
    if outcomes.entry is None:
        return np.empty((2, 0))
    entries, exits = np.sort(outcomes.entry), np.sort(outcomes.time)
    times = np.unique(np.concatenate([[0.0], entries, exits]).clip(max=last))
    at_risk = np.searchsorted(entries, times[:-1], side="right") - np.searchsorted(exits, times[:-1], side="right")
    turns = np.flatnonzero(np.diff(at_risk < enough, prepend=False, append=False))
    gaps = times[turns].reshape(-1, 2).T
    return gaps[:, gaps[1] - gaps[0] > _NEGLIGIBLE_GAP * last]
