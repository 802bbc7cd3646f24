"""Named parts of a scenario, each written in a study as a name or as a table of a name and options."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict

from cpsval.core.errors import InputError, check_choice, unknown_name

MAX_COVARIATES = 1_000


class Component(BaseModel):
    """The fields of a subclass are its options, and the first line of its docstring describes it in reports."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]

    def to_table(self) -> dict[str, Any]:
        return {"name": self.name, **self.model_dump(mode="json", exclude_defaults=True)}

    def describe(self) -> str:
        """One sentence, with the options that are short enough to read."""
        options = [
            f"{key} = {value}"
            for key, value in self.model_dump(mode="json", exclude_none=True).items()
            if not isinstance(value, list) or len(str(value)) <= 40
        ]
        summary = (type(self).__doc__ or self.name).splitlines()[0].rstrip(".")
        return summary + (f" ({', '.join(options)})." if options else ".")


Part = TypeVar("Part", bound=Component)


def registry(*classes: type[Part]) -> dict[str, type[Part]]:
    return {part.name: part for part in classes}


def choose(kind: str, known: Mapping[str, type[Part]], value: Any) -> Part:
    """The component that a name, or a table of a name and options, stands for."""
    table = value.to_table() if isinstance(value, Component) else {"name": value} if isinstance(value, str) else value
    if not isinstance(table, Mapping) or not isinstance(table.get("name"), str):
        raise InputError(f'Give the {kind} as a name, or as a table such as {{name = "{next(iter(known))}"}}.')
    options = dict(table)
    name = options.pop("name")
    check_choice(kind, name, known)
    fields = known[name].model_fields
    for option in options:
        if not fields:
            raise InputError(f"The {kind} {name!r} takes no options. Remove {option!r}.")
        if option not in fields:
            raise unknown_name(f"option of the {kind} {name!r}:", option, fields)
    return known[name].model_validate(options)
