"""One doubly robust outcome for each subject, where censoring or entry follows the covariates.

Time is cut into cells. A working model of the outcome moves each subject's mass, cell by cell, from being alive to
having had the event. What was seen of the subject then corrects the model: the surprise in each cell is added, divided
by the subject's chance of being under observation there. Without competing events or entry, the total is

    D = 1 − S(h|x) + ∫ S(h|x) / S(t|x) · [dN(t) − 1{Y ≥ t} dΛ(t|x)] / G(t−|x).

Its mean is right if either the outcome's model or the chances are. For someone who cannot reach the horizon, it rests
on the outcome's model from the time that they leave. A row that enters late at L stands for 1 / S(L|x) of the
population, which is everyone who would have entered before the horizon.

Intervals allow for the fit of the outcome's model. They take the chances as exact, which makes no difference if that
model is right and errs on the wide side if it is not.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_matrix
from cpsval.core.cox import CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.horizon import sum_past
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.estimate import Estimate
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.inputs import censoring_weights, check_censoring, log_hazard_of

MAX_COVARIATES = 200
_CELLS = 16
_MOST_WEIGHT = 5.0  # of a surprise, relative to that of a typical subject. The outcome's model takes up the rest
_MOST_UNSEEN = 3.0  # cumulative hazard before entry, so that one row stands for at most 20
_MOST_STAND_INS = 30.0  # by how much a row may grow to stand for those who were never seen
_FEW_VALUES = 5


class _Cause:
    """The working model of one cause's hazard."""

    def __init__(self, outcomes: Outcomes, terms: Floats, edges: Floats) -> None:
        self.model = _fit(outcomes, terms)
        baseline = self.model.baseline
        self.by_cell = np.diff(baseline.hazard_at(edges), prepend=0.0)
        self._cells = np.searchsorted(edges, np.asarray(baseline.sets.times))
        self.before_entry = np.zeros(len(outcomes))
        if outcomes.entry is not None:
            self.before_entry = self.model.risk * baseline.hazard_at(outcomes.entry)

    def between(self, starts: Floats, ends: Floats, rows: Ints) -> Floats:
        hazard_at = self.model.baseline.hazard_at
        return self.model.risk[rows] * (hazard_at(ends) - hazard_at(starts))

    def influence(self, by_cell: Floats, by_row: Floats, by_entry: Floats) -> Floats:
        """From a figure's derivatives by the log hazard of each cell and row, and by each row's `before_entry`."""
        model = self.model
        by_step = by_cell[self._cells] / self.by_cell[self._cells]
        if model.sets.first is not None:
            by_step += sum_past(model.sets.first, by_entry * model.risk, model.sets.slots)
            by_row = by_row + by_entry * self.before_entry
        return model.influence_on(by_step * model.baseline.steps, model.terms @ by_row)


class _Move:
    """Over a stretch with these hazards of the event and of any other cause: who has the event, and who lives."""

    def __init__(self, hazards: Sequence[Floats], untied: Any) -> None:
        self._hazards = hazards
        self._untied = untied
        self._spared = np.exp(-hazards[0])
        self._others = np.exp(-hazards[1]) if len(hazards) > 1 else 1.0
        # If both causes strike at different times, the other is first in half of the cases.
        self._first = 1 - untied / 2 * (1 - self._others)
        self.event = (1 - self._spared) * self._first
        self.alive = self._spared * self._others

    def slopes(self, by_event: Any, by_alive: Floats) -> Floats:
        """The derivative of by_event · event + by_alive · alive by each log hazard."""
        rates = self._spared * self._first, (self._spared - 1) * self._untied / 2 * self._others
        lost = by_alive * self.alive
        return np.array([hazard * (by_event * rate - lost) for hazard, rate in zip(self._hazards, rates, strict=False)])


class WorkingModels:
    """Arrays have a row for each cell and a column for each subject, in shares of the population."""

    def __init__(self, outcomes: Outcomes, horizons: Floats, terms: Floats, censoring: Curves | None) -> None:
        end = horizons.max()
        cut = outcomes.cut_at(end)
        if cut.weights is not None:  # the ridge is set for events that count once
            cut = replace(cut, weights=cut.weights / cut.weights[cut.event].mean())
        self.edges = np.union1d(_edges(cut, end), horizons)
        self.untied = _untied(cut, self.edges)
        self.causes = [_Cause(own, terms, self.edges) for own in _by_cause(cut)]
        self._entered = np.full(len(cut), -1) if cut.entry is None else np.searchsorted(self.edges, cut.entry, "right")
        self._left = np.searchsorted(self.edges, cut.time)

        counts = (self._entered < len(self.edges)) * (1.0 if cut.weights is None else cut.weights)
        unseen = np.sum([cause.before_entry for cause in self.causes], axis=0)
        self.mass = counts * np.exp(np.minimum(unseen, _MOST_UNSEEN))
        entered = None
        if cut.entry is not None:
            entered = self._model_entry(cut.entry, terms)
        self._uncapped = unseen < _MOST_UNSEEN
        counts = counts / self.mass.sum()
        self.mass /= self.mass.sum()

        # Each cell's middle, and then the moment before each horizon.
        moments = np.append((np.append(0.0, self.edges[:-1]) + self.edges) / 2, horizons)
        chances = _chances(cut, np.nextafter(moments, -1.0), terms, entered, censoring)
        least = np.maximum(chances @ self.mass, 1 / len(cut))[:, None] / _MOST_WEIGHT
        cells = len(self.edges)
        self.unreachable = (chances[cells:] < least[cells:]) @ self.mass
        self._walk(cut, counts / np.maximum(chances[:cells], least[:cells]))

    def _model_entry(self, entry: Floats, terms: Floats) -> Callable[[float], Floats]:
        """Returns each subject's chance of having entered by a time, from a Cox model with time run backwards.

        Those at high risk who would enter late are hardly ever seen. Their mass is added to that of like subjects.
        """
        grid = np.union1d(entry.min(), self.edges[self.edges > entry.min()])
        latest = grid[np.maximum(sum(self._hazard_by(time) < _MOST_UNSEEN for time in grid) - 1, 0)]
        rows = (entry <= latest) & (self.mass > 0)
        late = entry[rows] > entry.min()
        weights = self.mass[rows] / self.mass[rows].mean()
        model = _fit(
            Outcomes(-entry[rows], late, np.nextafter(-latest[rows], -np.inf), weights=weights), terms[:, rows]
        )
        lateness = np.exp(model.coefficients @ terms)

        def entered(time: float) -> Floats:
            return np.exp(-lateness * model.baseline.hazard_at(np.nextafter([-time], -np.inf)))

        counted = np.zeros(len(entry))
        before: Floats | float = 0.0
        places = np.searchsorted(grid, entry)
        for place in np.unique(places[self.mass > 0]):
            by_then = entered(grid[place])
            hazard = self._hazard_by(entry[places == place].mean())
            counted += (by_then - before) * np.exp(np.minimum(_MOST_UNSEEN - hazard, 0.0))
            before = by_then
        self.mass /= np.maximum(counted, 1 / _MOST_STAND_INS)
        return entered

    def _hazard_by(self, time: float) -> Floats:
        models = [cause.model for cause in self.causes]
        return np.sum([model.risk * model.baseline.hazard_at(np.array([time])) for model in models], axis=0)

    def _walk(self, cut: Outcomes, weights: Floats) -> None:
        """Fill `cases`. What is pending at the start of a cell is left to the model, and the rest was seen."""
        seen = self._entered < len(self.edges)
        self.cases = np.zeros_like(weights)
        alive = np.zeros_like(weights)
        events = np.flatnonzero(cut.event & seen)
        self.cases[self._left[events], events] = weights[self._left[events], events]
        # The model takes over in the middle of a cell from a censored row, and hands over to one that enters.
        handovers = [(1.0, np.flatnonzero(~cut.ended & seen), cut.time, self._left)]
        if cut.entry is not None:
            handovers.append((-1.0, np.flatnonzero(seen), cut.entry, self._entered))
        self._handovers = []
        for sign, rows, times, cells in handovers:
            own = cells[rows]
            move = _Move([cause.between(times[rows], self.edges[own], rows) for cause in self.causes], self.untied[own])
            weight = sign * weights[own, rows]
            self.cases[own, rows] += weight * move.event
            alive[own, rows] += weight * move.alive
            self._handovers.append((own, rows, weight, move))
        self._pending = np.empty_like(weights)
        living = self.mass
        for cell, weight in enumerate(weights):
            self._pending[cell] = living - weight * ((self._entered < cell) & (cell <= self._left))
            move = self._move(cell)
            self.cases[cell] += self._pending[cell] * move.event
            stays = (self._entered <= cell) & (cell < self._left)
            living = self._pending[cell] * move.alive + alive[cell] + weight * stays

    def slopes(self, by_case: Floats) -> tuple[Floats, Floats]:
        """The derivatives of each row's Σ by_case · cases: by each cause's log hazard in each cell, and by `mass`."""
        by_case = np.broadcast_to(by_case, self.cases.shape)
        slopes = np.empty((len(self.causes), *self.cases.shape))
        by_alive = np.zeros((len(self.edges) + 1, len(self.mass)))
        for cell in reversed(range(len(self.edges))):
            move = self._move(cell)
            slopes[:, cell] = self._pending[cell] * move.slopes(by_case[cell], by_alive[cell + 1])
            by_alive[cell] = by_case[cell] * move.event + by_alive[cell + 1] * move.alive
        for cells, rows, weight, move in self._handovers:
            slopes[:, cells, rows] += weight * move.slopes(by_case[cells, rows], by_alive[cells + 1, rows])
        return slopes, by_alive[0].copy()

    def influence(self, by_cell: Floats, by_row: Floats, by_mass: Floats) -> Floats:
        """Each row's influence through the fits. `by_cell` and `by_row` are sums of `slopes`, a row for each cause."""
        by_entry = by_mass * self.mass * self._uncapped
        parts = zip(self.causes, by_cell, by_row, strict=True)
        return np.sum([cause.influence(cells, rows, by_entry) for cause, cells, rows in parts], axis=0)

    def _move(self, cell: int) -> _Move:
        return _Move([cause.model.risk * cause.by_cell[cell] for cause in self.causes], self.untied[cell])


@dataclass(frozen=True, eq=False)
class AdjustedFollowUp(FollowUp):
    """Every row has its share of the population, and an `outcome` that may lie outside 0 to 1."""

    models: WorkingModels
    place: int  # of this horizon among those of `models`

    @cached_property
    def mass(self) -> Floats:
        return self.models.mass

    @cached_property
    def shares(self) -> Floats:
        return self.models.mass

    @property
    def unreachable(self) -> float:
        return float(self.models.unreachable[self.place])

    @property
    def cases_by_cell(self) -> Floats:
        return self.models.cases[: np.searchsorted(self.models.edges, self.horizon, "right")]

    @cached_property
    def outcome(self) -> Floats:
        return np.divide(self.cases_by_cell.sum(axis=0), self.mass, out=np.zeros(len(self)), where=self.mass > 0)

    def mean(self, if_case: Any, if_not: Any) -> Estimate:
        gap = np.broadcast_to(np.subtract(if_case, if_not, dtype=float), len(self))
        values = if_not + gap * self.outcome
        value = float(self.mass @ values)
        slopes, by_row, by_mass = self._slopes
        fitted = self.models.influence(slopes @ gap, by_row * gap, if_not - value + gap * by_mass)
        return Estimate(value, self.mass * (values - value) + fitted)

    def influence_through_cells(self, by_case: Floats, by_mass: Floats) -> Floats:
        """From a figure's derivatives by `cases_by_cell` and by `mass`. Scaling both must leave the figure as it is."""
        own = np.einsum("ci,ci->i", by_case, self.cases_by_cell) + by_mass * self.mass
        slopes, through_mass = self.models.slopes(np.pad(by_case, ((0, len(self.models.edges) - len(by_case)), (0, 0))))
        return own + self.models.influence(slopes.sum(axis=2), slopes.sum(axis=1), by_mass + through_mass)

    @cached_property
    def _slopes(self) -> tuple[Floats, Floats, Floats]:
        slopes, by_mass = self.models.slopes((self.models.edges <= self.horizon)[:, None].astype(float))
        return slopes, slopes.sum(axis=1), by_mass


def follow_ups_of(
    outcomes: Outcomes,
    horizons: Sequence[float] | Floats,
    covariates: Floats | None = None,
    predictions: Sequence[Floats] = (),
    censoring: Curves | None = None,
) -> list[FollowUp]:
    """At several horizons, from one fit. They are plain unless there are `covariates` or curves of `censoring`.

    `predictions` are on the scale of a log hazard. The working models use them and the covariates.
    """
    plain = [FollowUp.of(outcomes, horizon) for horizon in horizons]
    if covariates is None and censoring is None:
        return plain
    if censoring is not None:
        followed = censoring.evaluate(np.nextafter([[max(horizons)]], -1.0))[:, 0]
        predictions = [*predictions, log_hazard_of(1 - followed)]
    terms = _terms(np.empty((len(outcomes), 0)) if covariates is None else covariates, predictions)
    models = WorkingModels(outcomes, np.asarray(horizons, float), terms, censoring)
    return [
        AdjustedFollowUp(
            one.outcomes, one.horizon, one.order, one.first, one.stop, one.ending, one.at_risk, models, place
        )
        for place, one in enumerate(plain)
    ]


def follow_up_of(
    outcomes: Outcomes,
    horizon: float,
    covariates: Floats | None = None,
    predictions: Sequence[Floats] = (),
    censoring: Curves | None = None,
) -> FollowUp:
    """As `follow_ups_of` at one horizon, by which there must be an event, and to which someone must be followed."""
    plain = FollowUp.checked(outcomes, horizon)
    if covariates is None and censoring is None:
        return plain
    if censoring is not None:  # refuses curves that the data contradict
        censoring_weights(censoring, np.minimum(outcomes.time, plain.horizon), plain.ended | plain.passed)
    return follow_ups_of(outcomes, [plain.horizon], covariates, predictions, censoring)[0]


def checked_follow_up(
    time: ArrayLike,
    event: ArrayLike,
    horizon: float,
    values: Floats,
    entry: ArrayLike | None,
    competing: ArrayLike | None,
    weights: ArrayLike | None,
    covariates: ArrayLike | None,
    censoring: Curves | None,
    **aligned: Any,
) -> FollowUp:
    """From a user's arguments. `values` are the checked risks or scores, and `aligned` has them as they were given."""
    X = None if covariates is None else as_matrix("covariates", covariates)
    outcomes = Outcomes.checked(time, event, entry, competing, weights=weights, covariates=covariates, **aligned)
    check_censoring(censoring, time, entry)
    if X is None and censoring is None:
        return FollowUp.checked(outcomes, horizon)
    if X is not None and X.shape[1] > MAX_COVARIATES:
        raise InputError(
            f"covariates has {X.shape[1]:,} columns, past the limit of {MAX_COVARIATES}. Give those that tell who is "
            "censored or who enters late."
        )
    finite = values[np.isfinite(values)]
    scores = values.clip(finite.min(initial=0.0), finite.max(initial=0.0))
    are_risks = scores.min() >= 0 and scores.max() <= 1
    return follow_up_of(outcomes, horizon, X, [log_hazard_of(scores) if are_risks else scores], censoring)


def _terms(covariates: Floats, predictions: Sequence[Floats]) -> Floats:
    """Scaled for a ridge of 1. Each prediction may matter much; the covariates may together, and their bends less."""
    main = _standardised(np.reshape(predictions, (len(predictions), len(covariates))))
    lines = _standardised(covariates.T)
    varied = [row for row in (*main, *lines) if len(np.unique(row)) > _FEW_VALUES]
    bends = _standardised(np.abs(np.reshape(varied, (len(varied), len(covariates)))))
    return np.vstack([2 * main, lines / max(len(lines), 1) ** 0.5, bends / max(len(bends), 1) ** 0.5 / 4])


def _standardised(rows: Floats) -> Floats:
    """Without the rows that are constant."""
    rows = rows[np.ptp(rows, axis=1) > 1e-12 * np.abs(rows).max(axis=1)]
    rows = rows / np.abs(rows).max(axis=1, keepdims=True)  # so that no square overflows
    return (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)


def _fit(outcomes: Outcomes, terms: Floats) -> CoxModel:
    return CoxModel.fit(CoxRiskSets.of(outcomes), terms, ridge=1.0)


def _by_cause(outcomes: Outcomes) -> list[Outcomes]:
    """At a tie the event comes first, so those who have it are not at risk of the other cause then."""
    if outcomes.competing is None or not outcomes.competing.any():
        return [outcomes]
    time = np.where(outcomes.event, np.nextafter(outcomes.time, -1.0), outcomes.time)
    return [outcomes, replace(outcomes, time=time, event=outcomes.competing)]


def _edges(cut: Outcomes, end: float) -> Floats:
    """The ends of cells in which about as many rows leave or enter."""
    moments = cut.time[cut.ended | (cut.time < end)]
    if cut.entry is not None:
        moments = np.append(moments, cut.entry[(cut.entry > cut.entry.min()) & (cut.entry < end)])
    return np.quantile(np.append(moments, end), np.arange(1, _CELLS + 1) / _CELLS, method="inverted_cdf")


def _untied(cut: Outcomes, edges: Floats) -> Floats:
    """For each cell, the chance that two of its events are at different times."""
    times, counts = np.unique(cut.time[cut.ended], return_counts=True)
    cells = np.searchsorted(edges, times)
    tied, events = (np.bincount(cells, counts**power, len(edges)) for power in (2, 1))
    return 1 - tied / np.maximum(events, 1.0) ** 2


def _chances(
    cut: Outcomes, moments: Floats, terms: Floats, entered: Callable[[float], Floats] | None, censoring: Curves | None
) -> Floats:
    """At each moment, each subject's chance of being under observation if they are still alive."""
    if censoring is not None:
        return censoring.evaluate(moments[None]).T
    swapped = cut.censoring()
    leaving = _fit(replace(swapped, event=swapped.event & (cut.time <= moments.max())), terms)
    if entered is None:
        return np.exp(-np.outer(leaving.baseline.hazard_at(moments), leaving.risk))
    order = np.argsort(moments)
    chances = np.empty((len(moments), len(cut)))
    present: Floats | float = 0.0
    before: Floats | float = 0.0
    for place, leave in zip(order, np.diff(leaving.baseline.hazard_at(moments[order]), prepend=0.0), strict=True):
        by_then = entered(moments[place])
        chances[place] = present = (present + by_then - before) * np.exp(-leave * leaving.risk)
        before = by_then
    return chances
