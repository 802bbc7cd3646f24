"""The one style of registry: a dict from each thing's `name` to the thing, in the order listed."""

from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


Thing = TypeVar("Thing", bound=Named)


def registry(*things: Thing) -> dict[str, Thing]:
    return {thing.name: thing for thing in things}
