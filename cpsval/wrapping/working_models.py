"""Small models that supply what a user's model lacks: curves for a score, and the chance of no event at all."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import ndtr, ndtri

from cpsval.core.aalen_johansen import competing_as_event, spared_of_event
from cpsval.core.cox import CoxFit
from cpsval.core.curves.base import Curves, RatioCurves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves

_MOST_KNOTS = 200
_SAMPLE = 500
_NEARLY_TIED = 0.02  # of the usual distance between two values
_LEAST_CHANCE = 1e-12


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
        sample = np.quantile(values, (np.arange(_SAMPLE) + 0.5) / _SAMPLE)
        knots = np.unique(np.quantile(sample, ndtr(np.linspace(-3.5, 3.5, _MOST_KNOTS))))
        # A value of a discrete score differs a little between folds. Exact ranks would set those copies far apart.
        width = _NEARLY_TIED * np.median(np.abs(sample - np.roll(sample, _SAMPLE // 2))) or np.ptp(sample) / _SAMPLE
        shares = ndtr((knots[:, None] - sample) / (width or 1.0)).mean(axis=1)
        return cls(knots, ndtri(shares))

    def __call__(self, values: Floats) -> Floats:
        """As one column."""
        return np.interp(values, self.values, self.quantiles)[:, None]


@dataclass(frozen=True)
class NormalCopula:
    """The time's normal score is `correlation` × z plus noise, as in a log-normal model, but on any clock."""

    times: Floats
    marginal: Floats  # the normal quantile of the overall survival at `times`
    linear: bool
    correlation: float = 0.0

    def survival(self, z: Floats, knots: Ints | slice) -> Floats:
        return ndtr((self.marginal[knots] + self.correlation * z) / np.sqrt(1 - self.correlation**2))

    def curves(self, z: Floats) -> Curves:
        return SurvivalCurves.trusted(self.times, self.survival(z, slice(None)), "linear" if self.linear else "step")


@dataclass(frozen=True)
class CurvesOfScore:
    """A Cox model of a score, or a normal copula if that fits better.

    Under a Cox model, the hazards of high and low scores keep their ratio. Where they really draw together with time,
    it would promise the riskiest too much. Fit it on held-out scores: on its own rows a flexible model looks too sharp.
    """

    normal: NormalScores
    model: CauseSpecificCox | NormalCopula

    @classmethod
    def fit(cls, score: Floats, outcomes: Outcomes) -> Self:
        normal = NormalScores.fit(score)
        z = normal(score)
        cox = CauseSpecificCox.fit(z, outcomes)
        return cls(normal, cox if cox.other else _better_copula(cox.own, z, outcomes) or cox)

    def __call__(self, score: Floats) -> Curves:
        return self.model.curves(self.normal(score))


def _better_copula(cox: CoxFit, z: Floats, outcomes: Outcomes) -> NormalCopula | None:
    """Both models share one overall survival, and are compared on times rounded to the knots."""
    typical = np.quantile(z, (np.arange(_MOST_KNOTS) + 0.5) / _MOST_KNOTS)[:, None]
    overall = cox.curves(typical).survival.mean(axis=0)
    copula = NormalCopula(cox.times, ndtri(overall), cox.linear)
    entry = np.full(len(z), -1.0) if outcomes.entry is None else outcomes.entry
    # For each row: the last knot that it is known to have passed, the one after, and the last before its entry.
    passed = np.searchsorted(
        cox.times, np.where(outcomes.event, np.nextafter(outcomes.time, -1), outcomes.time), "right"
    )
    knots = (
        np.column_stack([passed, np.minimum(passed + 1, len(overall)), np.searchsorted(cox.times, entry, "right")]) - 1
    )

    def loss(survival: Floats) -> float:
        before, after, entered = np.where(knots < 0, 1.0, survival).T
        return float(
            np.log(entered + _LEAST_CHANCE).sum() - np.log(before - after * outcomes.event + _LEAST_CHANCE).sum()
        )

    best = minimize_scalar(
        lambda correlation: loss(replace(copula, correlation=correlation).survival(z, knots)),
        bounds=(-0.995, 0.995),
        options={"xatol": 1e-3},
    )
    to_beat = loss(np.exp(-cox.hazard[knots] * np.exp(z * cox.coefficients)))
    return replace(copula, correlation=float(best.x)) if best.fun < to_beat else None
