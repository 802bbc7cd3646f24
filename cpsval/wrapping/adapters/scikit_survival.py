"""scikit-survival's models."""

from typing import Any

import numpy as np

from cpsval.core.curves.grid import choose_knots
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, proportional_hazards


class ScikitSurvival(Adapter):
    def why_no_curves(self) -> str | None:
        # These settings leave a model its method for curves, but make that raise.
        settings = self.model.get_params(deep=False)
        for name, needed in (("low_memory", False), ("fit_baseline_model", True), ("loss", "coxph")):
            if settings.get(name, needed) != needed:
                return f"that needs {name}={needed!r}"
        return None if hasattr(self.model, "predict_survival_function") else super().why_no_curves()

    def target(self, outcomes: Outcomes) -> Any:
        return outcomes.structured()

    def reader(self, first_row: Any, max_times: int) -> Reader:
        model = self.model
        try:
            times = model.predict_survival_function(first_row)[0].x
        except AttributeError as error:  # scikit-learn's NotFittedError is one
            raise self.not_fitted() from error
        if hasattr(model, "baseline_survival_") or hasattr(model, "_get_baseline_model"):
            baseline = model.predict_cumulative_hazard_function(first_row)[0].y
            return proportional_hazards(times, baseline, lambda X: np.exp(model.predict(X)), max_times)
        knots, interpolation = choose_knots(getattr(model, "is_event_time_", np.ones(len(times), np.bool_)), max_times)

        def read(X: Any) -> Floats:
            return np.array([curve.a * curve.y[knots] + curve.b for curve in model.predict_survival_function(X)])

        return Reader(times[knots], interpolation, read, len(times))

    def score(self, X: Any) -> Any:
        return self.model.predict(X) * (-1.0 if getattr(self.model, "_predict_risk_score", True) else 1.0)
