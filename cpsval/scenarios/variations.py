"""The keys that vary any law. Each is off at its default, and none needs another."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cpsval.core.errors import InputError
from cpsval.scenarios.component import MAX_COVARIATES

_FINEST_TIES = 0.05  # any finer, and the fact `tied_times` would not hold
_MOST_AT_THE_ENDS = 0.95

Columns = Annotated[int, Field(ge=0, le=MAX_COVARIATES, strict=True)]


class Variations(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    tail: float = Field(default=1.0, ge=1, le=5, strict=True)
    time_unit: float = Field(default=1.0, ge=1e-9, le=1e9, strict=True)
    ties: float = Field(default=0.0, ge=0, le=10, strict=True)
    whole_times: bool = Field(default=False, strict=True)
    zeros: float = Field(default=0.0, ge=0, le=0.5, strict=True)
    cured: float = Field(default=0.0, ge=0, le=0.9, strict=True)
    n_covariates: int | None = Field(default=None, ge=1, le=MAX_COVARIATES, strict=True)
    covariate_levels: int | None = Field(default=None, ge=1, le=100, strict=True)
    noise_covariates: Columns = 0
    constant_covariates: Columns = 0
    collinear_covariates: Columns = 0

    @model_validator(mode="after")
    def _check_variations(self) -> Self:
        if 0 < self.ties < _FINEST_TIES:
            raise InputError(f"ties is {self.ties:g}. Give 0 for none, or a step of at least {_FINEST_TIES} medians.")
        if self.zeros + self.cured > _MOST_AT_THE_ENDS:
            raise InputError(f"zeros and cured leave too few other times. Keep their sum within {_MOST_AT_THE_ENDS}.")
        return self

    @property
    def variations(self) -> "Variations":
        """These keys alone, without those of a subclass."""
        return Variations(**{key: getattr(self, key) for key in Variations.model_fields})

    @property
    def added_columns(self) -> int:
        return self.noise_covariates + self.constant_covariates + self.collinear_covariates
