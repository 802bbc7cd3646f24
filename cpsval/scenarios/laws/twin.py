"""A stand-in for a user's cohort, with a known truth."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.scenarios.hazard_table import HazardTable
from cpsval.scenarios.laws.base import KnownLaw, Shape, linear, numbered

MAX_TWIN_ROWS = 1_000_000


class Twin(HazardTable, KnownLaw):
    """A twin of a cohort: its covariate rows resampled, with proportional-hazards event times.

    All options are plain JSON. `rows` is a list of covariate rows (or of a few scores), and `names` optionally names
    their columns. S(t | x) = exp(−H(t) · exp(coefficients · x)); x is not centred. H is `cumulative_hazard` at `times`,
    with `interpolation` "linear" or "step" (which ties the times). A subject who outlasts the table has T = ∞, so pair
    this law with censoring, such as the mechanism `twin`.
    """

    name = "twin"

    rows: tuple[tuple[float, ...], ...] = Field(min_length=1, max_length=MAX_TWIN_ROWS, repr=False)
    names: tuple[str, ...] | None = None

    @model_validator(mode="after")
    def _check_widths(self) -> Self:
        if {len(self.covariates), *map(len, self.rows)} != {len(self.coefficients)}:
            raise InputError(f"names, and each of rows, must have {len(self.coefficients)} entries, like coefficients.")
        return self

    @cached_property
    def _packed_rows(self) -> bytes:
        """Not an array, since pydantic compares cached values too."""
        return np.array(self.rows).tobytes()

    @property
    def covariates(self) -> list[str]:
        return numbered(len(self.coefficients)) if self.names is None else list(self.names)

    def time_facts(self) -> frozenset[str]:
        return frozenset({"tied_times"} if self.interpolation == "step" else ())

    def draw(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        table = np.frombuffer(self._packed_rows).reshape(len(self.rows), -1)
        X = table.take(rng.integers(len(self.rows), size=shape), axis=0)
        return X, self.hazard_curves(-self.location(X)).draw(rng).reshape(shape)

    def location(self, X: Floats) -> Floats:
        return -linear(X, self.coefficients)

    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        return self.hazard_curves(-location, 1.0 / spread)
