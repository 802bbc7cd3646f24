"""Loading a user's `file.py:Name` or `module:Name`, and saying where it went wrong."""

import pkgutil
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from cpsval.core.errors import InputError, unknown_name


def resolve(use: str, text: str | None) -> Any:
    """What `use` names: in the `text` of its file, or else in a module that can be imported."""
    if text is None:
        _search(Path.cwd())  # as `python -m` does
        try:
            return pkgutil.resolve_name(use)
        except ModuleNotFoundError as error:
            if not use.startswith((f"{error.name}:", f"{error.name}.")):
                raise  # the module is there, and one of its own imports is not
            raise InputError(f"{error}. Name a file as file.py:Name.") from None
    place, _, name = use.rpartition(":")
    module = _run_file(place, text)
    if not hasattr(module, name):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        raise unknown_name("name", name, own)
    return getattr(module, name)


def describe_error(error: BaseException) -> str:
    """One line: the error, and the last place outside cpsval and other installed packages that it passed through."""
    package = Path(__file__).parents[1]
    frames = [
        frame
        for frame in extract_tb(error.__traceback__)
        if package not in Path(frame.filename).parents
        and not any(part in frame.filename for part in ("site-packages", "<"))
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error!s:.1000}{place}"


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
