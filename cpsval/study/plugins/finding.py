"""Finding a method: by built-in name, `file.py:Name`, `file.R`, `module:Name` or entry point."""

import inspect
import os
import traceback
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Self

from cpsval.core.errors import InputError, unknown_name
from cpsval.core.user_code import describe_error, resolve
from cpsval.methods.calibrator_plugin import method_class
from cpsval.methods.registry import method_names
from cpsval.study.plugins.pickled_method import PickledMethod
from cpsval.study.spec import is_r_script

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
            cause = error if isinstance(error, InputError) else describe_error(error) + _own_traceback(error)
            raise InputError(f"The method {self.use!r} cannot be loaded. {cause}") from error
        try:
            inspect.signature(method.fit).bind(None, None, rng=None)
        except (AttributeError, TypeError) as error:
            raise InputError(
                f"The method {self.use!r} has no fit(self, train, calibration, *, rng): {error}."
            ) from None
        return method

    def digest(self) -> str:
        """Of its file. Workers report on the modules that they import: see `loaded_code`."""
        return sha256((self.text or "").encode()).hexdigest()[:12]

    def _target(self) -> Any:
        if self.given is not None:
            return self.given.open() if isinstance(self.given, PickledMethod) else self.given
        if self.use in method_names():
            return method_class(self.use)
        if is_r_script(self.use):
            from cpsval.study.plugins.r.method import r_method

            return r_method(Path(self.use), self.text or "")
        _, colon, name = self.use.rpartition(":")
        if not colon:
            installed = entry_points(group=ENTRY_POINT_GROUP)
            if name not in installed.names:
                known = unknown_name("method", name, [*method_names(), *installed.names])
                raise InputError(f"{known} Give your own as file.py:Name, file.R or module:Name.")
            return installed[name].load()
        return resolve(self.use, self.text)


def anchored(use: str, folder: Path) -> str:
    """`use`, with a file's path made absolute, so that it can be replayed from anywhere."""
    path = _file_of(use)
    if path is None:
        return use
    return os.path.realpath(folder / path) + ("" if is_r_script(use) else f":{use.rpartition(':')[2]}")


def _own_traceback(error: BaseException) -> str:
    """From the point at which cpsval handed over to the method."""
    package = Path(__file__).parents[2]
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if package not in Path(frame.filename).parents and not frame.filename.startswith("<frozen")
    ]
    if not frames and not isinstance(error, SyntaxError):
        return ""
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return f"\nTraceback (most recent call last):\n{''.join(lines).rstrip()}"


def _file_of(use: str) -> Path | None:
    if is_r_script(use):
        return Path(use)
    if is_r_script(script := use.rpartition(":")[0]):
        raise InputError(f"The method {use!r} needs no name after the colon. Write it as {script}.")
    if use.endswith((".py", ".py:")):
        raise InputError(f"The method {use!r} names no class. Write it as {use.rstrip(':')}:Name.")
    place = use.rpartition(":")[0]
    return Path(place) if place.endswith(".py") else None
