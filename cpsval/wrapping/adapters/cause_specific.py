"""One minus the incidence of an event among competing ones, from a model of each cause's hazard."""

from typing import Any

from cpsval.core.aalen_johansen import spared_of_event
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Adapter, Reader
from cpsval.wrapping.adapters.prediction import predict_curves


class CauseSpecific(Adapter):
    """`model` and `competing_model` were each fitted with the other's events taken as censored."""

    gives_scores = False

    def __init__(self, model: Any, competing_model: Any) -> None:
        self.model, self.competing_model = model, competing_model

    def why_no_curves(self) -> None:
        return None

    def reader(self, first_row: Any, max_times: int) -> Reader:
        like = predict_curves(self.model, first_row, max_times=max_times)

        def read(X: Any) -> Floats:
            own, other = (predict_curves(model, X, max_times=max_times) for model in (self.model, self.competing_model))
            return spared_of_event(own, other).survival

        return Reader(like.grid, like.interpolation, read, max_times)
