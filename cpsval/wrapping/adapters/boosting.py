"""What the libraries of gradient boosting share: early stopping, and curves from a log risk or a log time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, at_midpoints, proportional_hazards
from cpsval.wrapping.adapters.tables import as_table, take_rows

_LARGEST_LOG_RISK = 50.0
_HOLD_OUT_ONE_IN = 5
_NOISE_SURVIVAL = {
    "normal": lambda noise: ndtr(-noise),
    "logistic": lambda noise: expit(-noise),
    "extreme": lambda noise: np.exp(-np.exp(noise.clip(max=50))),
}
# A booster keeps no times. Its grid reaches this far in log time from a typical prediction, and is finest near that.
_REACH = 25.0
_FINE_WITHIN = 2.0


class Rows(NamedTuple):
    X: Any
    outcomes: Outcomes


class Boosting(Adapter):
    """An estimator with scikit-learn's methods, or a fitted booster without them."""

    def predicts_times(self, *, fitted: bool) -> bool:
        kinds = "".join(kind.__name__ for kind in type(self.model).__mro__)
        return "Classifier" not in kinds and "Ranker" not in kinds

    def check_fittable(self) -> None:
        if not hasattr(self.model, "fit"):
            raise InputError(
                "estimator is a fitted Booster. Pass prefit=True and other rows, or give its library's regressor."
            )

    def fit(self, X: Any, outcomes: Outcomes) -> Any:
        if self._stops_early():
            # These are training rows. The calibration rows must have no say in when to stop.
            held = np.lexsort((outcomes.time, outcomes.event)).argsort() % _HOLD_OUT_ONE_IN == _HOLD_OUT_ONE_IN // 2
            parts = map(np.flatnonzero, (~held, held))
            self._boost(*(Rows(take_rows(as_table(X), rows), outcomes[rows]) for rows in parts))
        else:
            self._boost(Rows(X, outcomes), None)
        return self.adopt(X, outcomes)

    def _stops_early(self) -> bool:
        raise NotImplementedError

    def _boost(self, train: Rows, held_out: Rows | None) -> None:
        raise NotImplementedError

    def no_baseline(self) -> InputError:
        return InputError(
            f"model is a {self.name} with Cox's loss, which keeps no baseline hazard. ConformalSurvival estimates "
            "one: fit that, and give its estimator_ here."
        )


def signed_ranks(outcomes: Outcomes) -> Floats:
    """Labels for Cox's loss, negative if censored. Ranks serve it as well as times do, and survive 0 and float32."""
    ranks = np.unique(outcomes.time, return_inverse=True)[1] + 1.0
    return np.where(outcomes.event, ranks, -ranks)


def typical_time(outcomes: Outcomes) -> float:
    return float(np.exp(np.log(at_midpoints(outcomes).positive_time()).mean()))


def accelerated(log_time: Callable[[Any], Floats], law: str, scale: float, centre: float, max_times: int) -> Reader:
    """For log T = `log_time(X)` + `scale` × noise of this `law`. `centre` is a typical log time."""
    steps = np.linspace(-1, 1, max_times) * np.arcsinh(_REACH / _FINE_WITHIN)
    grid = centre + _FINE_WITHIN * np.sinh(steps)
    return Reader(np.exp(grid), "linear", lambda X: _NOISE_SURVIVAL[law]((grid - log_time(X)[:, None]) / scale))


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

    def loss(self, label: Any, log_risk: Any) -> float:
        return -self.rows.baseline(_risk(log_risk, float(np.median(log_risk)))).log_likelihood() / len(self.rows)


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
