"""A scenario as it is written in a study."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from cpsval.core.errors import InputError
from cpsval.scenarios.component import Component, choose
from cpsval.scenarios.laws import LAWS
from cpsval.scenarios.laws.base import Law
from cpsval.scenarios.laws.published import PublishedLaw
from cpsval.scenarios.mechanisms import MECHANISMS
from cpsval.scenarios.mechanisms.base import Mechanism
from cpsval.scenarios.models import CENSORING_MODELS, MODELS
from cpsval.scenarios.models.base import Model
from cpsval.scenarios.models.censoring import CensoringModel
from cpsval.scenarios.variations import Variations

MAX_SAMPLE_ROWS = 1_000_000
MAX_SAMPLE_CELLS = 20_000_000  # rows × covariates

Rows = Annotated[int, Field(ge=1, le=MAX_SAMPLE_ROWS, strict=True)]
_AS_TABLE = PlainSerializer(Component.to_table)


def _one_of(kind: str, known: Mapping[str, type[Component]]) -> PlainValidator:
    return PlainValidator(lambda value: choose(kind, known, value))


_named: Any = partial(Field, validate_default=True)


class ScenarioSpec(Variations):
    """A population with a known truth, as it is written in a study.

    Parameters
    ----------
    law, censoring, model, censoring_model : str or mapping
        Each is a name, or a table of a name and options. A published law brings its own censoring unless another is
        named.
    rate : float, optional
        The share of rows to censor, up to 0.99. Left out, it is the mechanism's own, or else 0.5.
    n_train, n_calibration, n_test : int
        The rows of each sample.
    tail, time_unit, ties, round_censoring, zeros, cured : optional
        Vary the times: a power of T, a factor, a step in medians to round T (and C) to, P(T = 0) and P(T = ∞).
    n_covariates, covariate_levels, noise_covariates, constant_covariates, collinear_covariates : int, optional
        Vary the covariates: how many matter, how many values each takes, and how many useless columns follow them.
    late_entry, entry_tau : float, optional
        The share of subjects who leave before they enter, and Kendall's tau between entry and the event time.
    competing : float, optional
        The share of events that are of another cause.

    Examples
    --------
    >>> spec = ScenarioSpec(censoring={"name": "clayton", "tau": 0.3}, rate=0.8, ties=0.25, noise_covariates=8)
    >>> spec.censoring.tau, spec.columns
    (0.3, 10)
    """

    law: Annotated[Law, _one_of("law", LAWS), _AS_TABLE] = _named("weibull")
    censoring: Annotated[Mechanism, _one_of("censoring mechanism", MECHANISMS), _AS_TABLE] = _named("none")
    rate: float | None = Field(None, ge=0, le=0.99, strict=True)
    model: Annotated[Model, _one_of("model", MODELS), _AS_TABLE] = _named("true")
    censoring_model: Annotated[CensoringModel, _one_of("censoring model", CENSORING_MODELS), _AS_TABLE] = _named("true")
    n_train: Rows = 500
    n_calibration: Rows = 1000
    n_test: Rows = 200
    round_censoring: bool = Field(False, strict=True)
    late_entry: float = Field(0.0, ge=0, le=0.9, strict=True)
    entry_tau: float = Field(0.0, ge=-0.95, le=0.95, strict=True)
    competing: float = Field(0.0, ge=0, le=0.9, strict=True)

    @property
    def columns(self) -> int:
        """The number of covariates."""
        return (self.n_covariates or len(self.law.covariates)) + self.added_columns

    @property
    def extras(self) -> tuple[str, ...]:
        """Which of "entry" and "competing" its samples have."""
        return tuple(name for name, share in (("entry", self.late_entry), ("competing", self.competing)) if share)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        rows = round(max(self.n_train, self.n_calibration, self.n_test) / (1 - self.late_entry))
        if rows * self.columns > MAX_SAMPLE_CELLS:
            raise InputError(
                f"A sample would draw {rows:,} rows of {self.columns:,} covariates, past the limit of "
                f"{MAX_SAMPLE_CELLS:,} values. Use fewer rows or covariates."
            )
        return self

    @model_validator(mode="before")
    @classmethod
    def _default_to_published_censoring(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        law = given.get("law")
        name = law.get("name") if isinstance(law, Mapping) else law
        return {"censoring": "published", **given} if issubclass(LAWS.get(str(name), Law), PublishedLaw) else given
