"""Where a user's own part of a scenario comes from, in a form that can be stored and sent to a worker."""

import inspect
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cpsval.core.errors import InputError
from cpsval.core.user_code import describe_error, resolve

_OBJECT = "<object>"  # stands for the place of a part that only its Python session can rebuild


class PartError(InputError):
    """Its message already names the part at fault."""


@dataclass(frozen=True)
class Source:
    """A file travels as its text, so a cluster needs no shared disk."""

    kind: str  # such as "law"
    use: str
    options: dict[str, Any]
    text: str | None = field(default=None, repr=False)
    given: Any = None  # a class or an instance handed over in Python

    @classmethod
    def named(cls, kind: str, use: str, options: dict[str, Any], folder: Path) -> Self:
        """From `file.py:Name`, which is looked for in `folder`, or `module:Name`."""
        place, _, name = use.rpartition(":")
        if use.endswith(".py"):
            raise InputError(f"The {kind} {use!r} names no class. Write it as {use}:Name.")
        if place == _OBJECT:
            raise InputError(
                f"The {kind} {name!r} was a Python object, which cannot be rebuilt from stored results. "
                "Pass the study itself, or write the class in a file and name it as file.py:Name."
            )
        if not place.endswith(".py"):
            return cls(kind, use, options)
        path = Path(os.path.realpath(folder / place))
        try:
            return cls(kind, f"{path}:{name}", options, path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"The {kind} {use!r} cannot be read: {error}") from None

    @classmethod
    def of_object(cls, kind: str, given: Any, options: dict[str, Any]) -> Self:
        """Stored as `module:Name` and options, if those make the same object again."""
        if not inspect.isclass(given):
            if (arguments := _arguments(given)) is None:
                if options:
                    raise InputError(f"The {kind} {type(given).__name__!r} is an instance. Options need its class.")
                return cls(kind, f"{_OBJECT}:{type(given).__name__}", {}, given=deepcopy(given))
            given, options = type(given), arguments | options
        module = sys.modules.get(given.__module__)
        importable = getattr(module, "__spec__", None) and given.__module__ != "__main__"
        place = given.__module__ if importable and getattr(module, given.__name__, None) is given else _OBJECT
        return cls(kind, f"{place}:{given.__name__}", options, given=given)

    def __post_init__(self) -> None:
        if not _is_plain(self.options):
            raise InputError(f"The options of the {self.kind} {self.name!r} must be numbers, text, lists or tables.")

    @property
    def name(self) -> str:
        return self.use.rpartition(":")[2]

    def with_options(self, options: dict[str, Any]) -> Self:
        return replace(self, options=self.options | options)

    def create(self) -> Any:
        """A fresh instance."""
        with self.blamed("cannot be loaded"):
            target = resolve(self.use, self.text) if self.given is None else self.given
            is_factory = inspect.isclass(target) or inspect.isfunction(target)
            return target(**self.options) if is_factory or self.options else deepcopy(target)

    def error(self, fault: str) -> InputError:
        return PartError(f"The {self.kind} {self.name!r} {fault}")

    @contextmanager
    def blamed(self, doing: str) -> Iterator[None]:
        try:
            yield
        except PartError:
            raise
        except (Exception, SystemExit) as error:
            raise self.error(f"{doing}. {describe_error(error)}") from error


def _arguments(instance: Any) -> dict[str, Any] | None:
    """Plain arguments from which its class makes an equal instance, if there are any."""
    try:
        state = vars(instance)
        return dict(state) if _is_plain(state) and vars(type(instance)(**state)) == state else None
    except Exception:
        return None


def _is_plain(options: dict[str, Any]) -> bool:
    try:
        json.dumps(options, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True
