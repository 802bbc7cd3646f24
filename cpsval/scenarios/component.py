"""The parts of a scenario: a law, a censoring mechanism, a base model and a censoring model."""

from collections.abc import Callable
from typing import Any, ClassVar, Self, SupportsIndex

from pydantic import BaseModel, ConfigDict, PrivateAttr

from cpsval.scenarios.source import Source

MAX_COVARIATES = 1_000


class Component(BaseModel):
    """The fields of a subclass are its options, and the first line of its docstring describes it in reports."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]
    _source: Source | None = PrivateAttr(None)
    _load: Callable[[Source], "Component"] | None = PrivateAttr(None)  # what made it from its source

    @property
    def source(self) -> Source | None:
        """None for a built-in part."""
        return self._source

    def coming_from(self, source: Source) -> Self:
        part = self.model_copy()
        part._source = source
        return part

    def to_table(self) -> dict[str, Any]:
        if self.source:
            return {**self.source.options, "name": self.source.use}
        return {"name": self.name, **self.model_dump(mode="json", exclude_defaults=True)}

    def describe(self) -> str:
        """One sentence, with the options that are short enough to read."""
        options = [
            f"{key} = {value}"
            for key, value in self._options().items()
            if not isinstance(value, list | dict) or len(str(value)) <= 40
        ]
        words = [self.source.name] if self.source else []
        words += (self._docstring() or "").strip().splitlines()[:1]
        return ": ".join(words).rstrip(".") + (f" ({', '.join(options)})." if options else ".")

    def _options(self) -> dict[str, Any]:
        return self.source.options if self.source else self.model_dump(mode="json", exclude_none=True)

    def _docstring(self) -> str | None:
        return type(self).__doc__

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A worker loads a user's part afresh, since it cannot import the classes of a file."""
        return (self._load, (self.source,)) if self._load else super().__reduce_ex__(protocol)
