"""Cox's model around any log risk: its baseline hazard and its gradient, with late entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, proportional_hazards

_LARGEST_LOG_RISK = 50.0


class RiskSets:
    """Who is at risk at each of `times`, which must hold every row's time."""

    def __init__(self, outcomes: Outcomes, times: Floats | None = None) -> None:
        self.times = np.unique(outcomes.time) if times is None else times
        self.event = outcomes.event
        entry = np.full(len(outcomes), -1.0) if outcomes.entry is None else outcomes.entry
        # A row is at risk at times[first:stop].
        self._first, self._stop = np.searchsorted(self.times, [entry, outcomes.time], side="right")

    def hazard(self, risk: Floats, weights: Floats | float = 1.0) -> Floats:
        """Breslow's cumulative baseline at each time."""
        size, exposed = len(self.times) + 1, risk * weights
        leaving, entering = (np.bincount(at, exposed, size)[1:] for at in (self._stop, self._first))
        # Where rounding cancels a small risk set, those who leave are still in it.
        at_risk = np.maximum((leaving - entering)[::-1].cumsum()[::-1], leaving)
        events = np.bincount(self._stop, self.event * weights, size)[1:]
        return np.divide(events, at_risk, out=np.zeros(size - 1), where=events > 0).cumsum()

    def expected_events(self, risk: Floats) -> Floats:
        hazard = np.append(0.0, self.hazard(risk))
        return risk * (hazard[self._stop] - hazard[self._first])


@dataclass(frozen=True)
class CoxObjective:
    """The negative log partial likelihood, as XGBoost and LightGBM take a loss: its gradient and curvature."""

    rows: RiskSets

    def __call__(self, label: Any, log_risk: Any) -> tuple[Floats, Floats]:
        expected = self.rows.expected_events(_risk(log_risk, float(np.median(log_risk))))
        return expected - self.rows.event, expected


class BoostedCox(Adapter):
    """A fitted `model` of log risk, with the baseline hazard of the rows `X`."""

    def __init__(self, model: Any, log_risk: Callable[[Any, Any], Any], X: Any, outcomes: Outcomes) -> None:
        self.model, self._log_risk = model, log_risk
        rows, own = RiskSets(outcomes), log_risk(model, X)
        self._centre = float(np.median(own))
        self._times, self._hazard = rows.times, rows.hazard(_risk(own, self._centre))

    def why_no_curves(self) -> None:
        return None

    def reader(self, first_row: Any, max_times: int) -> Reader:
        return proportional_hazards(self._times, self._hazard, lambda X: _risk(-self.score(X), self._centre), max_times)

    def score(self, X: Any) -> Any:
        return -self._log_risk(self.model, X)


def _risk(log_risk: Any, centre: float) -> Floats:
    return np.exp((np.asarray(log_risk, np.float64) - centre).clip(-_LARGEST_LOG_RISK, _LARGEST_LOG_RISK))
