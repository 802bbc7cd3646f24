"""Small Cox models that supply what a user's model lacks: curves for a score, and the chance of no event at all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from cpsval.core.aalen_johansen import competing_as_event, spared_of_event
from cpsval.core.cox import CoxFit
from cpsval.core.curves.base import Curves, RatioCurves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves

_MOST_KNOTS = 200


@dataclass(frozen=True)
class CauseSpecificCox:
    """A Cox model of the event's hazard, and with competing events one of theirs. `X` is standardised."""

    own: CoxFit
    other: CoxFit | None

    @classmethod
    def fit(cls, X: Floats, outcomes: Outcomes) -> Self:
        other = None if outcomes.competing is None else CoxFit.fit(X, competing_as_event(outcomes))
        return cls(CoxFit.fit(X, outcomes), other)

    def curves(self, X: Floats) -> Curves:
        """With competing events, one minus the event's incidence."""
        own = self.own.curves(X)
        if self.other is None:
            return own
        grid = np.union1d(self.own.times, self.other.times)
        table = SurvivalCurves.trusted(grid, own.evaluate(grid[None]), "linear" if self.own.linear else "step")
        return spared_of_event(table, self.other.curves(X))

    def share_event_free(self, X: Floats, age: Floats) -> Floats:
        """Among those like each subject who have not had the event by its `age`, the share who have had none at all."""
        free = np.prod([cause.curves(X).evaluate(age[:, None]) for cause in (self.own, self.other) if cause], axis=0)
        return (free / np.maximum(self.curves(X).evaluate(age[:, None]), 1e-300))[:, 0].clip(max=1.0)


class CompetingCurves(RecalibratedCurves):
    """One minus an incidence, which can be restarted at an age since `causes` knows of the other events."""

    def __init__(self, base: Curves, causes: CauseSpecificCox, X: Floats) -> None:
        super().__init__(base)
        self.competing = True
        self._causes = causes
        self._X = X

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times)

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(targets)

    def take(self, rows: Ints | slice) -> "CompetingCurves":
        return CompetingCurves(self.base.take(rows), self._causes, self._X[rows])

    def restart(self, survived: Floats) -> Curves:
        spared = self.base.evaluate(survived[:, None])[:, 0]
        return RatioCurves(self.base, survived, spared * self._causes.share_event_free(self._X, survived))


@dataclass(frozen=True)
class NormalScores:
    """The normal quantile of a value's rank, so that its scale and its outliers do not matter."""

    values: Floats
    quantiles: Floats

    @classmethod
    def fit(cls, values: Floats) -> Self:
        distinct, first = np.unique(values, return_index=True)
        quantiles = ndtri(rankdata(values)[first] / (len(values) + 1))
        knots = np.unique(np.searchsorted(quantiles, np.linspace(quantiles[0], quantiles[-1], _MOST_KNOTS)))
        return cls(distinct[knots], quantiles[knots])

    def __call__(self, values: Floats) -> Floats:
        """As one column."""
        return np.interp(values, self.values, self.quantiles)[:, None]


@dataclass(frozen=True)
class CurvesOfScore:
    """A Cox model of a score. It is fitted on held-out scores: on its own rows a flexible model looks too sharp."""

    normal: NormalScores
    cox: CauseSpecificCox

    @classmethod
    def fit(cls, score: Floats, outcomes: Outcomes) -> Self:
        normal = NormalScores.fit(score)
        return cls(normal, CauseSpecificCox.fit(normal(score), outcomes))

    def __call__(self, score: Floats) -> Curves:
        return self.cox.curves(self.normal(score))
