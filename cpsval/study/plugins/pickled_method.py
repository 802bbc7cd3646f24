"""A class or an instance that was handed over in Python, on its way to a worker."""

import inspect
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import Any, Self
from uuid import uuid4

import cloudpickle

from cpsval.core.errors import InputError

_HIDDEN = ("__", "_abc_")  # Python's own bookkeeping in a class


@dataclass(frozen=True)
class PickledMethod:
    """It is opened only when the method is built, so that a crash on import is laid to the method."""

    content: bytes

    @classmethod
    def of(cls, name: str, given: Any) -> Self:
        # By value, the class is the one that the caller has now, even if it was patched or its module is a test file.
        with suppress(Exception), _by_value(given):
            return cls(cloudpickle.dumps(given))
        try:
            return cls(cloudpickle.dumps(given))
        except Exception as error:
            raise InputError(
                f"The method {name!r} cannot be sent to a worker process: {error}. Create that part in its "
                "constructor and pass the class, or name it as file.py:Name."
            ) from None

    def open(self) -> Any:
        return pickle.loads(self.content)


def fingerprint(given: Any) -> str:
    """Changes with an instance's attributes, and with the code of a class that the caller wrote."""
    written, own = BytesIO(), _own_modules(given)

    class Describer(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if inspect.isclass(part) and part.__module__ in {*own, "__main__"}:
                members = [item for item in vars(part).items() if callable(item[1]) or not item[0].startswith(_HIDDEN)]
                return list, (), None, iter([part.__bases__, *members])
            return super().reducer_override(part)

    try:
        with _by_value(given):
            Describer(written).dump(given)
    except Exception:
        return uuid4().hex[:12]  # what cannot be compared counts as changed
    return sha256(written.getvalue()).hexdigest()[:12]


@contextmanager
def _by_value(given: Any) -> Iterator[None]:
    with ExitStack() as undo:
        for name in _own_modules(given) - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield


def _own_modules(given: Any) -> set[str]:
    """The modules that define it and its base classes, except those of Python, cpsval and installed packages."""
    owners = [given] if inspect.isfunction(given) else inspect.getmro(given if inspect.isclass(given) else type(given))
    return {
        name
        for name in (owner.__module__ for owner in owners)
        if name in sys.modules
        and name.partition(".")[0] not in {"cpsval", *sys.stdlib_module_names}
        and "-packages" not in (getattr(sys.modules[name], "__file__", None) or "")
    }
