"""From what a study writes for a part of a scenario to the part itself."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cpsval.core.errors import InputError, unknown_name
from cpsval.scenarios.component import Component
from cpsval.scenarios.laws import LAWS
from cpsval.scenarios.laws.base import Law
from cpsval.scenarios.mechanisms import MECHANISMS
from cpsval.scenarios.mechanisms.base import Mechanism
from cpsval.scenarios.models import CENSORING_MODELS, MODELS
from cpsval.scenarios.models.base import Model
from cpsval.scenarios.models.censoring import CensoringModel
from cpsval.scenarios.source import Source
from cpsval.scenarios.user_parts.censoring import UserMechanism
from cpsval.scenarios.user_parts.law import user_law
from cpsval.scenarios.user_parts.models import UserCensoringModel, UserModel


class _Kind(NamedTuple):
    built_in: Mapping[str, type[Component]]
    base: type[Component]
    method: str  # the one that a part which inherits nothing must have
    adapt: Callable[[Source, Any], Component]


_KINDS = {
    "law": _Kind(LAWS, Law, "sample(self, n, rng)", user_law),
    "censoring mechanism": _Kind(MECHANISMS, Mechanism, "sample(self, X, time, rng)", UserMechanism.around),
    "model": _Kind(MODELS, Model, "curves(self, X)", UserModel.around),
    "censoring model": _Kind(CENSORING_MODELS, CensoringModel, "curves(self, X)", UserCensoringModel.around),
}


def choose(kind: str, value: Any, folder: Path) -> Component:
    """From a built-in name, `file.py:Name`, `module:Name` or an object, or a table of one as `name` and options."""
    known = _KINDS[kind].built_in
    options = dict(value) if isinstance(value, Mapping) else {"name": value}
    name = options.pop("name", None)
    if isinstance(name, Component) and isinstance(name, _KINDS[kind].base):
        if name.source:
            return load_part(name.source.with_options(options)) if options else name
        if type(name) in known.values():  # and not a subclass, which is the user's own
            return choose(kind, name.to_table() | options, folder)
    if name is None or isinstance(name, int | float | list | tuple | Mapping):
        raise InputError(f'Give the {kind} as a name, or as a table such as {{name = "{next(iter(known))}"}}.')
    if not isinstance(name, str):
        return load_part(Source.of_object(kind, name, options))
    if ":" in name or name.endswith(".py"):
        return load_part(Source.named(kind, name, options, folder))
    if name not in known:
        raise InputError(f"{unknown_name(kind, name, known)} Give your own as file.py:Name.")
    fields = known[name].model_fields
    for option in options:
        if not fields:
            raise InputError(f"The {kind} {name!r} takes no options. Remove {option!r}.")
        if option not in fields:
            raise unknown_name(f"option of the {kind} {name!r}:", option, fields)
    return known[name].model_validate(options)


def load_part(source: Source) -> Component:
    kind, made = _KINDS[source.kind], source.create()
    if isinstance(made, kind.base) and not hasattr(made, "sample"):
        part = made.coming_from(source)
    elif callable(getattr(made, kind.method.partition("(")[0], None)):
        part = kind.adapt(source, made)
    else:
        raise source.error(f"has no method {kind.method}.")
    part._load = load_part
    return part
