"""A scenario as it is written in a study."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, model_validator

from cpsval.core.errors import InputError
from cpsval.scenarios.choosing import choose
from cpsval.scenarios.component import Component
from cpsval.scenarios.forms import Forms
from cpsval.scenarios.laws.base import KnownLaw, Law
from cpsval.scenarios.laws.published import PublishedLaw
from cpsval.scenarios.mechanisms.base import Mechanism
from cpsval.scenarios.models.base import Model
from cpsval.scenarios.models.censoring import CensoringModel
from cpsval.scenarios.source import Source
from cpsval.scenarios.variations import Variations

MAX_SAMPLE_ROWS = 1_000_000
MAX_SAMPLE_CELLS = 100_000_000  # rows × covariates

Rows = Annotated[int, Field(ge=1, le=MAX_SAMPLE_ROWS, strict=True)]
_AS_TABLE = PlainSerializer(Component.to_table)


def _one_of(kind: str, default: Callable[[dict[str, Any]], str]) -> PlainValidator:
    """`default` sees the parts before this one. Files are looked for in the "folder" of the validation's context."""

    def validate(value: Any, info: ValidationInfo) -> Component:
        folder = (info.context or {}).get("folder", Path())
        return choose(kind, default(info.data) if value is None else value, folder)

    return PlainValidator(validate)


def _usual_censoring(parts: dict[str, Any]) -> str:
    return "published" if isinstance(parts.get("law"), PublishedLaw) else "none"


def _usual_model(parts: dict[str, Any]) -> str:
    law = parts.get("law")
    return "cox" if law and law.source and not isinstance(law, KnownLaw) else "true"


def _usual_censoring_model(parts: dict[str, Any]) -> str:
    return "cox" if "censoring" in parts and not parts["censoring"].has_truth else "true"


_USUAL: Any = Field(default=None, validate_default=True)


class ScenarioSpec(Forms, Variations):
    """A population with a known truth, as it is written in a study.

    Parameters
    ----------
    law, censoring, model, censoring_model : str, object or mapping
        Each is a built-in name, `"file.py:Name"`, a class or an instance, or a table of one as `name` and options.
        A published law brings its own censoring. Models are "true", or "cox" for your own part with no `curves`.
    rate : float, optional
        The share of rows to censor, up to 0.99. Left out, it is the mechanism's own, or else 0.5.
    n_train, n_calibration, n_test : int
        The rows of each sample.
    tail, time_unit, ties, round_censoring, zeros, cured : optional
        Vary the times: a power of T, a factor, a step in medians to round T (and C) to, P(T = 0) and P(T = ∞).
    n_covariates, covariate_levels, noise_covariates, constant_covariates, collinear_covariates : int, optional
        Vary the covariates: how many matter, how many values each takes, and how many useless columns follow them.
    whole_times : bool, optional
        Round T (and with `round_censoring`, C) to whole numbers, as when times are counted in days.
    time_type, covariate_type : {"float64", "float32", "int64", "int32"}
        The types of the arrays that a method gets. Integer times need `whole_times` and `round_censoring`.
        Covariates may also be "whole": rounded, but still floats.
    covariate_unit, covariate_offset, missing, codes, covariate_zeros : optional
        Vary what a method sees of the `untidy_columns` ("all", "first" or "last"): a factor, a shift, the share of
        rows with NaN, a number of codes that replace the values, most of them rare, or else the share of values that
        are exactly 0, as with a dose. The NaN, the rare codes and the high doses fall on the `untidy_rows`,
        "high_risk" or "low_risk". The base model then no longer counts as true.
    batches, sorted_rows : optional
        Ask about the test rows in so many calls, and in the order of their risk.
    history : {"none", "earlier_call", "earlier_fit", "other_instance"}
        What else a method is used for: a call about the `untidy_rows` first, a fit on other times first, or such a
        fit of a second instance between its own fit and its calls.
    may_refuse : bool
        An error here does not fail a method, and a row whose bound or p-value is NaN counts as covered.
    late_entry, entry_tau : float, optional
        The share of subjects who leave before they enter, and Kendall's tau between entry and the event time.
    competing : float, optional
        The share of events that are of another cause.
    title : str, optional
        A label for the report. The scenarios that have one make up its opening grid.

    Examples
    --------
    >>> spec = ScenarioSpec(censoring={"name": "clayton", "tau": 0.3}, rate=0.8, ties=0.25, noise_covariates=8)
    >>> spec.censoring.tau, spec.columns
    (0.3, 10)
    """

    law: Annotated[Law, _one_of("law", lambda _: "weibull"), _AS_TABLE] = _USUAL
    censoring: Annotated[Mechanism, _one_of("censoring mechanism", _usual_censoring), _AS_TABLE] = _USUAL
    rate: float | None = Field(default=None, ge=0, le=0.99, strict=True)
    model: Annotated[Model, _one_of("model", _usual_model), _AS_TABLE] = _USUAL
    censoring_model: Annotated[CensoringModel, _one_of("censoring model", _usual_censoring_model), _AS_TABLE] = _USUAL
    n_train: Rows = 500
    n_calibration: Rows = 1000
    n_test: Rows = 200
    round_censoring: bool = Field(default=False, strict=True)
    late_entry: float = Field(default=0.0, ge=0, le=0.9, strict=True)
    entry_tau: float = Field(default=0.0, ge=-0.95, le=0.95, strict=True)
    competing: float = Field(default=0.0, ge=0, le=0.9, strict=True)
    title: str = Field(default="", max_length=80)

    @property
    def columns(self) -> int:
        """The number of covariates."""
        return (self.n_covariates or len(self.law.covariates)) + self.added_columns

    @property
    def sources(self) -> list[Source]:
        """Of the parts that are the user's own."""
        return [part.source for part in (self.law, self.censoring, self.model, self.censoring_model) if part.source]

    @property
    def extras(self) -> tuple[str, ...]:
        """Which of "entry", "competing", "last_ok" and "dependence" a method would need here."""
        shares = {"entry": self.late_entry, "competing": self.competing}
        return (*(name for name in shares if shares[name]), *(self.censoring.extras if self.rate != 0 else ()))

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        rows = round(max(self.n_train, self.n_calibration, self.n_test) / (1 - self.late_entry))
        if rows * self.columns > MAX_SAMPLE_CELLS:
            raise InputError(
                f"A sample would draw {rows:,} rows of {self.columns:,} covariates, past the limit of "
                f"{MAX_SAMPLE_CELLS:,} values. Use fewer rows or covariates."
            )
        return self

    @model_validator(mode="after")
    def _check_censoring(self) -> Self:
        if self.censoring.extras and (self.late_entry or self.competing):
            raise InputError(f"The censoring {self.censoring.name!r} takes no late_entry and no competing events.")
        return self

    @model_validator(mode="after")
    def _check_time_type(self) -> Self:
        if self.time_type.startswith("int") and not (self.whole_times and self.round_censoring):
            raise InputError(f"time_type is {self.time_type!r}, so whole_times and round_censoring must be true.")
        return self

    @model_validator(mode="after")
    def _check_censoring_model(self) -> Self:
        if self.censoring_model.needs_truth and not self.censoring.has_truth:
            raise InputError(
                f"The censoring model {self.censoring_model.name!r} needs the true P(C > t | x). Give "
                f'{self.censoring.name!r} a method curves(X), or choose a fitted model, such as "cox".'
            )
        return self
