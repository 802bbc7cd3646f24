"""A proportional-hazards law written as plain data."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from cpsval.core.curves.grid import Interpolation
from cpsval.core.curves.parametric import ProportionalHazardsCurves, hazard_curves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.scenarios.component import MAX_COVARIATES, Component

MAX_KNOTS = 100_000

Knots = Annotated[tuple[Annotated[float, Field(ge=0)], ...], Field(min_length=1, max_length=MAX_KNOTS)]


class HazardTable(Component):
    """S(t | x) = exp(−H(t) · exp(coefficients · x)), where H is `cumulative_hazard` at `times`."""

    coefficients: tuple[float, ...] = Field(min_length=1, max_length=MAX_COVARIATES)
    times: Knots
    cumulative_hazard: Knots
    interpolation: Interpolation = "linear"

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        if len(self.times) != len(self.cumulative_hazard):
            raise InputError("times and cumulative_hazard differ in length. Give one hazard for each time.")
        if (np.diff(self.times) <= 0).any() or (np.diff(self.cumulative_hazard) < 0).any():
            raise InputError("times must rise strictly, and cumulative_hazard must never fall. Sort the table.")
        return self

    def hazard_curves(self, log_risk: Floats, power: float = 1.0) -> ProportionalHazardsCurves:
        """The curves, with each cumulative hazard raised to `power`."""
        return hazard_curves(
            np.array(self.times),
            np.array(self.cumulative_hazard) ** power,
            log_risk * power,
            linear=self.interpolation == "linear",
        )
