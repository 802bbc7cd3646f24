"""pycox's networks, which the user trains."""

from typing import Any

import numpy as np

from cpsval.core.arrays import as_floats
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader, proportional_hazards, tabulated

# What only training needs. Neither torchtuples' callbacks nor the last batch's losses can be copied.
_TRAINING_STATE = ("_optimizer", "batch_loss", "batch_metrics", "callbacks", "log", "train_metrics", "val_metrics")


class Pycox(Adapter):
    gives_scores = False

    def __init__(self, model: Any, *, first_cause: bool = False) -> None:
        self.model, self._first_cause = model, first_cause

    @property
    def _trained(self) -> Any:
        """The model itself, also behind its `interpolate`."""
        return getattr(self.model, "model", self.model)

    def why_no_curves(self) -> None:
        return None

    def check_fittable(self) -> None:
        raise InputError("A pycox model cannot be trained here. Train it on other rows, and pass prefit=True.")

    def replaced_in_copies(self) -> dict[int, Any]:
        return dict.fromkeys(map(id, [getattr(self._trained, name, None) for name in _TRAINING_STATE]))

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        several_causes = outcomes.competing is not None and hasattr(self.model, "predict_cif")
        return Pycox(self.model, first_cause=True) if several_causes else self.model

    def reader(self, first_row: Any, max_times: int) -> Reader:
        from pycox.models import CoxCC, CoxPH

        model, discrete = self.model, hasattr(self.model, "duration_index")
        if discrete and model.duration_index is None:
            raise InputError(
                f"model is a {self.name} that does not know its times. Set its duration_index to the cuts."
            )
        if not discrete and not hasattr(model, "baseline_hazards_"):
            raise InputError(f"model is a {self.name} without a baseline. Call its compute_baseline_hazards() first.")
        if isinstance(model, CoxPH | CoxCC):
            baseline = model.baseline_hazards_.astype(np.float64).cumsum()

            def risk(X: Any) -> Floats:
                return np.exp(model.predict(self._input(X), numpy=True).ravel().astype(np.float64))

            return proportional_hazards(baseline.index.to_numpy(np.float64), baseline.to_numpy(), risk, max_times)
        # CoxTime maps its times back from a float32 scale, which can merge two or push one below 0.
        times = model.predict_surv_df(self._input(first_row)).index.to_numpy(np.float64).clip(0)
        last = np.diff(times, append=np.inf) > 0
        # A discrete model says that an event falls between two cuts. A step would put it at the later one.
        return tabulated(times[last], lambda X: self._survival(X)[last].T, max_times, lines=discrete)

    def _survival(self, X: Any) -> Floats:
        if self._first_cause:
            survival = 1 - self.model.predict_cif(self._input(X), numpy=True)[0]
        else:
            survival = self.model.predict_surv_df(self._input(X)).to_numpy()
        return survival.clip(0, 1)  # sums in float32 overshoot

    def _input(self, X: Any) -> Any:
        """Frames and float64 arrays in the network's own precision. Tensors, tuples and integers stay as they are."""
        if not hasattr(X, "columns") and getattr(X, "dtype", None) != np.float64:
            return X
        precision = next(self._trained.net.parameters()).detach().cpu().numpy().dtype
        return as_floats("X", X).astype(precision)
