"""The map of the score on one link's scale: its knots, its prior, its fit, and the curves that it gives."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import inf, log
from typing import NamedTuple, Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.score_likelihood import along_lines, linked, rough_hazards
from cpsval.kernels.score_map import fit_map
from cpsval.kernels.selection import standardised
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.self_consistent.links import Link

# Past these scores a survival probability rounds to 1, or is too small to matter.
LEAST_SCORE, TOP_SCORE = 1e-12, 27.0
_KNOT_LEVELS = (0.01, 0.05, 0.15, 0.32, 0.5, 0.68, 0.85, 0.95, 0.99)
_EVENTS_PER_KNOT, _CLOSEST_KNOTS = 6, 0.001
# Standard deviations, in logits: of a shift; of the slope and of its ever finer bends; of a term's shift and spread.
_SHIFT, _SLOPES, _TERM = 0.5, (0.25, 0.15, 0.1, 0.07, *[0.05] * 5), (0.25, 0.12)
# The forms of h, by how many of the shift, the slope and its bends they let go, with their prior chances.
_FORMS = {0: 0.4, 1: 0.15, 2: 0.2, 3: 0.12, 4: 0.08, len(_SLOPES) + 1: 0.05}
# Whether the model's own risk shifts, and whether it also spreads.
_RISK_FORMS = {(0, 0): 0.7, (1, 0): 0.2, (1, 1): 0.1}


class Scores(NamedTuple):
    """An `Exposure` on the axis of the score's logarithm.

    The first `exact` points are events. The next are events in a step from `before`, which may be −∞.
    """

    rows: Ints
    at: Floats
    weights: Floats
    exact: int
    before: Floats

    def rough_map(self) -> tuple[Floats, Floats]:
        """Knots at quantiles of the events' scores, and a start for a fit with no term but the risk."""
        ordered = np.sort(self.at[: self.exact + len(self.before)])
        enough = len(ordered) // _EVENTS_PER_KNOT
        levels = _KNOT_LEVELS if enough >= 9 else _KNOT_LEVELS[::2] if enough >= 5 else _KNOT_LEVELS[1::3]
        wanted = [float(ordered[int(level * len(ordered))]) for level in levels] if len(ordered) else [0.0]
        if self.at.max() >= log(TOP_SCORE):  # rows at the top would otherwise flatten the last piece
            wanted.append(log(TOP_SCORE))
        knots = wanted[:1]
        for knot in wanted:
            if knot > knots[-1] + _CLOSEST_KNOTS:
                knots.append(knot)
        edges, start = np.array(knots if len(knots) > 1 else [knots[0], knots[0] + 1]), np.zeros(max(len(knots), 2) + 2)
        np.log(rough_hazards(np.exp(edges), np.exp(self.at), self.weights, len(ordered)), out=start[:-2])
        return edges, start


class ScoreMap(NamedTuple):
    """A link, and what `kernels.score_map.fit_map` returns for it."""

    link: Link
    evidence: float
    knots: Floats
    risk_moments: Floats
    shrunk: Floats
    best: Floats
    totals: Floats

    @classmethod
    def fit(
        cls,
        link: Link,
        scores: Scores,
        knots: Floats,
        risk: Floats,
        others: Floats,
        start: Floats,
        to_beat: float = -inf,
    ) -> Self:
        """`risk` is the logarithm of a score for each subject, and `others` are the further terms."""
        points = scores.rows, scores.at, scores.weights, scores.exact, scores.before
        prior = _prior(len(knots), len(others))
        return cls(link, *fit_map(link.table, knots, risk, others, points, start, prior, to_beat))

    def start_with(self, others: int) -> Floats:
        """The best fit, as the start of one with so many terms beside the risk."""
        knots, start = len(self.knots), np.zeros(len(self.knots) + 2 + 2 * others)
        start[:knots], own = self.best[:knots], self.best[knots:].reshape(2, -1)
        start[knots:].reshape(2, -1)[:, : own.shape[1]] = own
        return start

    def curves(self, risk: Floats, others: Floats) -> "MappedScores":
        terms = np.concatenate([standardised(linked(self.link.table, risk)[None], self.risk_moments), others])
        shift, spread = self.shrunk[len(self.knots) :].reshape(2, -1) @ terms
        return MappedScores(self.link, self.knots, self.shrunk[: len(self.knots)], shift, np.exp(spread))


@cache
def _prior(n_knots: int, others: int) -> tuple[Floats, Floats]:
    """The `variances` and `forms` of `kernels.score_map.fit_map`. The other terms were picked for their evidence."""
    deviations = np.array([_SHIFT, *_SLOPES[: n_knots - 1], *np.repeat(_TERM, 1 + others)])
    forms = []
    for size, (shifts, spreads), others_spread in product(_FORMS, _RISK_FORMS, range(1 + bool(others))):
        terms = [shifts, *[1] * others, spreads, *[others_spread] * others]
        forms.append([np.log(_FORMS[size] * _RISK_FORMS[shifts, spreads]), *(np.arange(n_knots) < size), *terms])
    return deviations**2, np.array(forms, np.float64)


@dataclass(repr=False, eq=False)
class MappedScores(Curves):
    """Each subject's survival curve of the score. What lies past the score's limits is gathered at 0 and at ∞."""

    link: Link
    knots: Floats
    values: Floats
    shift: Floats
    scale: Floats

    def __len__(self) -> int:
        return len(self.shift)

    @np.errstate(divide="ignore", over="ignore")
    def evaluate(self, times: Floats) -> Floats:
        z = self.link.of_hazard(times.clip(LEAST_SCORE, TOP_SCORE))
        mapped = along_lines(self.knots, self.values, z.reshape(-1)).reshape(z.shape)
        return np.where(times < 0, 1.0, np.exp(-self.link.hazard(self.scale[:, None] * mapped + self.shift[:, None])))

    @np.errstate(divide="ignore", over="ignore")
    def invert(self, targets: Floats) -> Floats:
        mapped = (self.link.of_hazard(0.0 - np.log(targets.clip(0.0, 1.0))) - self.shift[:, None]) / self.scale[:, None]
        scores = self.link.hazard(along_lines(self.values, self.knots, mapped.reshape(-1)).reshape(mapped.shape))
        return np.where(scores <= LEAST_SCORE, 0.0, np.where(scores > TOP_SCORE, np.inf, scores))

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, shift=self.shift[rows], scale=self.scale[rows])
