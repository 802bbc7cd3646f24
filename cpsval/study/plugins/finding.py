"""Finding a method: by built-in name, `file.py:Name`, `module:Name` or entry point."""

import inspect
import pkgutil
import sys
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any, Self

from cpsval.core.errors import InputError, unknown_name
from cpsval.methods.registry import method_class, method_names

ENTRY_POINT_GROUP = "cpsval.methods"


@dataclass(frozen=True)
class Plugin:
    """All that a worker needs to build a method. A file travels as its text, so a cluster needs no shared disk."""

    use: str
    options: dict[str, Any] = field(default_factory=dict)
    text: str | None = None
    given: Any = None  # a class or instance handed over in Python

    @classmethod
    def find(cls, use: str, options: dict[str, Any]) -> Self:
        path = _file_of(use)
        try:
            return cls(use, options, None if path is None else path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"The method {use!r} cannot be read: {error}") from None

    @property
    def built_in(self) -> bool:
        return self.given is None and self.use in method_names()

    def create(self) -> Any:
        """A fresh instance."""
        try:
            target = self._target()
            is_instance = hasattr(target, "fit") and not inspect.isclass(target)
            method = deepcopy(target) if is_instance and not self.options else target(**self.options)
        except (Exception, SystemExit) as error:
            cause = error if isinstance(error, InputError) else describe_error(error)
            raise InputError(f"The method {self.use!r} cannot be loaded. {cause}") from error
        try:
            inspect.signature(method.fit).bind(None, None, rng=None)
        except (AttributeError, TypeError) as error:
            raise InputError(
                f"The method {self.use!r} has no fit(self, train, calibration, *, rng): {error}."
            ) from None
        return method

    def digest(self) -> str:
        """Of the code that defines the method, so that a resumed run notices an edit."""
        if self.text is not None:
            return sha256(self.text.encode()).hexdigest()[:12]
        target = self._target()
        path = getattr(inspect.getmodule(target), "__file__", None)
        return sha256(Path(path).read_bytes()).hexdigest()[:12] if path else "unknown"

    def _target(self) -> Any:
        if self.given is not None:
            return self.given
        if self.use in method_names():
            return method_class(self.use)
        place, colon, name = self.use.rpartition(":")
        if not colon:
            installed = entry_points(group=ENTRY_POINT_GROUP)
            if name not in installed.names:
                known = unknown_name("method", name, [*method_names(), *installed.names])
                raise InputError(f"{known} Give your own as file.py:Name or module:Name.")
            return installed[name].load()
        if self.text is None:
            _search(Path.cwd())  # as `python -m` does
            return pkgutil.resolve_name(self.use)
        module = _run_file(place, self.text)
        if not hasattr(module, name):
            own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
            raise unknown_name("name", name, own)
        return getattr(module, name)


def anchored(use: str, folder: Path) -> str:
    """`use`, with a file's path made absolute, so that it can be replayed from anywhere."""
    path = _file_of(use)
    return use if path is None else f"{(folder / path).resolve()}:{use.rpartition(':')[2]}"


def describe_error(error: BaseException) -> str:
    """One line: the error, and the last place outside cpsval and other installed packages that it passed through."""
    package = Path(__file__).parents[2]
    frames = [
        frame
        for frame in extract_tb(error.__traceback__)
        if package not in Path(frame.filename).parents
        and not any(part in frame.filename for part in ("site-packages", "<"))
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error!s:.1000}{place}"


def _file_of(use: str) -> Path | None:
    if use.endswith(".py"):
        raise InputError(f"The method {use!r} names no class. Write it as {use}:Name.")
    place = use.rpartition(":")[0]
    return Path(place) if place.endswith(".py") else None


def _search(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


@cache
def _run_file(path: str, text: str) -> ModuleType:
    _search(Path(path).parent)  # for the modules beside it
    module = ModuleType(f"cpsval_plugin_{sha256(text.encode()).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses and pickle look classes up there
    exec(compile(text, path, "exec"), vars(module))
    return module
