"""How long subjects like each one are followed. Past that time a bound would rest on the model alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Predictions, enough_rows, last_followed
from cpsval.wrapping.censoring_quantile import CensoringQuantile

_MAX_FIT_ROWS = 20_000
_GOLDEN = (5**0.5 - 1) / 2
_NEARLY_CERTAIN = 1e-6
_NEGLIGIBLE_GAP = 0.02  # of the whole follow-up


@dataclass(frozen=True)
class FollowUp:
    """What the models of censoring say, with a row per subject and a column per model.

    The first is of the time of censoring. Where entry is late, a second is of the time from entry to censoring.
    """

    quantiles: Floats  # by which all but a tenth of those like the subject are censored
    indices: Floats

    def __getitem__(self, rows: Ints | slice) -> "FollowUp":
        return FollowUp(self.quantiles[rows], self.indices[rows])


@dataclass(frozen=True)
class Support:
    """A subject is supported until only a tenth of those like it would be uncensored, and while enough are at risk.

    Subjects are alike by their covariates and by the model's prediction. Nothing here checks its input.
    """

    models: list[CensoringQuantile]  # as in `FollowUp`
    reference_time: float | None  # at which curves are read as a risk; None for a model that gives a score
    last: float
    gaps: Floats  # the starts and the ends of the stretches in which late entry leaves too few at risk

    @classmethod
    def fit(cls, predictions: Predictions, outcomes: Outcomes, *, by_curves: bool = True) -> Self:
        last = last_followed(outcomes.time)
        reference_time = float(np.median(outcomes.time)) if by_curves else None
        # Entry is left out: a row that enters late shows all the same that its like are followed until it leaves.
        exits = Outcomes(outcomes.time, outcomes.ended).cut_at(last)
        rows = order_by_content(predictions.covariates(), exits)[:: -(-len(exits) // _MAX_FIT_ROWS)]
        X = _features(predictions, reference_time)[rows]
        models = [CensoringQuantile.fit(X, Outcomes(exits.positive_time(), exits.event)[rows])]
        if outcomes.entry is not None:
            stays = Outcomes(outcomes.time - outcomes.entry, outcomes.ended)
            models.append(CensoringQuantile.fit(X, Outcomes(stays.positive_time(), stays.event)[rows]))
        last = min(last, predictions.curves().follow_up) if by_curves else last
        return cls(models, reference_time, last, _gaps(outcomes, last))

    def follow_up(self, predictions: Predictions) -> FollowUp:
        X = _features(predictions, self.reference_time)
        return FollowUp(*np.stack([model(X) for model in self.models], axis=-1))

    def without_competing(self, outcomes: Outcomes, follow_up: FollowUp) -> Outcomes:
        """Each row that a competing event ended is kept, without the event, until it might have been censored.

        Those times are drawn from the model of censoring, at evenly spread chances.
        """
        if outcomes.competing is None:
            return outcomes
        start = 0.0 if outcomes.entry is None else outcomes.entry
        places = np.lexsort((follow_up.indices[:, -1], outcomes.time, outcomes.competing)).argsort()
        chances = np.mod((places + 1) * _GOLDEN, 1)
        stay = self.models[-1].draw(follow_up.quantiles[:, -1], outcomes.time - start, chances)
        return Outcomes(np.where(outcomes.competing, start + stay, outcomes.time), outcomes.event, outcomes.entry)

    def until(self, follow_up: FollowUp, survived: Floats) -> Floats:
        """Each subject's supported time. It is `survived` itself where the data say nothing of what comes next."""
        starts, ends = self.gaps
        next_gap = np.append(starts, self.last)[np.searchsorted(ends, survived, side="right")]
        return np.maximum(np.minimum(follow_up.quantiles[:, 0], next_gap), survived)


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


def _gaps(outcomes: Outcomes, last: float) -> Floats:
    if outcomes.entry is None:
        return np.empty((2, 0))
    entries, exits = np.sort(outcomes.entry), np.sort(outcomes.time)
    times = np.unique(np.concatenate([[0.0], entries, exits]).clip(max=last))
    at_risk = np.searchsorted(entries, times[:-1], side="right") - np.searchsorted(exits, times[:-1], side="right")
    turns = np.flatnonzero(np.diff(at_risk < enough_rows(len(outcomes)), prepend=False, append=False))
    gaps = times[turns].reshape(-1, 2).T
    return gaps[:, gaps[1] - gaps[0] > _NEGLIGIBLE_GAP * last]
