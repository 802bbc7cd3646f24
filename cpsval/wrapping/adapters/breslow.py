"""Cox's model around any log risk: its baseline hazard and its gradient, with late entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, proportional_hazards

_LARGEST_LOG_RISK = 50.0


def breslow_sets(outcomes: Outcomes) -> CoxRiskSets:
    """With Breslow's rule for ties, which the libraries' own Cox models follow."""
    return CoxRiskSets.of(outcomes, grouped=False)


@dataclass(frozen=True)
class CoxObjective:
    """The negative log partial likelihood, as XGBoost and LightGBM take a loss: its gradient and curvature."""

    rows: CoxRiskSets

    def __call__(self, label: Any, log_risk: Any) -> tuple[Floats, Floats]:
        expected = self.rows.baseline(_risk(log_risk, float(np.median(log_risk)))).expected_events
        return expected - self.rows.case, expected


class BoostedCox(Adapter):
    """A fitted `model` of log risk, with the baseline hazard of the rows `X`."""

    def __init__(self, model: Any, log_risk: Callable[[Any, Any], Any], X: Any, outcomes: Outcomes) -> None:
        self.model, self._log_risk = model, log_risk
        own = log_risk(model, X)
        self._centre = float(np.median(own))
        self._times = np.unique(outcomes.time)
        self._hazard = breslow_sets(outcomes).baseline(_risk(own, self._centre)).hazard_at(self._times)

    def why_no_curves(self) -> None:
        return None

    def reader(self, first_row: Any, max_times: int) -> Reader:
        return proportional_hazards(self._times, self._hazard, lambda X: _risk(-self.score(X), self._centre), max_times)

    def score(self, X: Any) -> Any:
        return -self._log_risk(self.model, X)


def _risk(log_risk: Any, centre: float) -> Floats:
    return np.exp((np.asarray(log_risk, np.float64) - centre).clip(-_LARGEST_LOG_RISK, _LARGEST_LOG_RISK))
