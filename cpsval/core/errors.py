"""The errors that cpsval raises on purpose."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the argument, the row and the mend."""


class UndefinedError(InputError):
    """The input is well formed, but the quantity asked for does not exist on it."""


class ResourceError(RuntimeError):
    """Something outside the study, such as a full disk, ended a run. Running it again goes on from there."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    choices = list(known)
    hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(str(name), choices, n=1))
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def check_choice(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise unknown_name(kind, name, known)
