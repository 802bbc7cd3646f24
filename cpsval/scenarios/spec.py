"""A scenario as it is written in a study."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from cpsval.scenarios.component import Component, choose
from cpsval.scenarios.laws import LAWS
from cpsval.scenarios.laws.base import Law
from cpsval.scenarios.laws.published import PublishedLaw
from cpsval.scenarios.mechanisms import MECHANISMS
from cpsval.scenarios.mechanisms.base import Mechanism
from cpsval.scenarios.models import CENSORING_MODELS, MODELS
from cpsval.scenarios.models.base import Model
from cpsval.scenarios.models.censoring import CensoringModel

MAX_SAMPLE_ROWS = 1_000_000

Rows = Annotated[int, Field(ge=1, le=MAX_SAMPLE_ROWS, strict=True)]
_AS_TABLE = PlainSerializer(Component.to_table)


def _one_of(kind: str, known: Mapping[str, type[Component]]) -> PlainValidator:
    return PlainValidator(lambda value: choose(kind, known, value))


_named: Any = partial(Field, validate_default=True)


class ScenarioSpec(BaseModel):
    """Each of the four parts is a name, or a table of a name and options. Dumps always give the table.

    `rate` is the share of rows to censor. Left out, it is the mechanism's own, or else 0.5. A published setting
    brings its own censoring unless another is named.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    law: Annotated[Law, _one_of("law", LAWS), _AS_TABLE] = _named("weibull")
    censoring: Annotated[Mechanism, _one_of("censoring mechanism", MECHANISMS), _AS_TABLE] = _named("none")
    rate: float | None = Field(None, ge=0, le=0.9, strict=True)
    model: Annotated[Model, _one_of("model", MODELS), _AS_TABLE] = _named("true")
    censoring_model: Annotated[CensoringModel, _one_of("censoring model", CENSORING_MODELS), _AS_TABLE] = _named("true")
    n_train: Rows = 500
    n_calibration: Rows = 1000
    n_test: Rows = 200

    @model_validator(mode="before")
    @classmethod
    def _default_to_published_censoring(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        law = given.get("law")
        name = law.get("name") if isinstance(law, Mapping) else law
        return {"censoring": "published", **given} if issubclass(LAWS.get(str(name), Law), PublishedLaw) else given
