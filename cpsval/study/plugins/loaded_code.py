"""The files whose code a process has run, so that one study never mixes two versions of them."""

import sys
import zlib
from pathlib import Path
from types import ModuleType
from typing import Any

Code = dict[str, tuple[str, str]]  # for each module or script, its file and that file's digest

SCRATCH_VARIABLE = "CPSVAL_SCRATCH"  # names a folder of the worker's own, which is removed however it ends

# The caller's own script is no part of a method, unless the method is defined in it: see `pickled_method.fingerprint`.
_UNWATCHED = {"__main__", "__mp_main__", *sys.stdlib_module_names}
_scripts: dict[str, None] = {}  # files that were run without being imported
_first_seen: dict[str, tuple[Any, str]] = {}  # for each file, how it was loaded and its digest then


class CodeWatch:
    def __init__(self) -> None:
        self._told: set[str] = set()
        self._counts = (0, 0)

    def newly_loaded(self) -> Code:
        """What has been loaded since the last call. Methods may import as late as they like."""
        if self._counts == (counts := (len(sys.modules), len(_scripts))):
            return {}
        self._counts = counts
        fresh = {
            path: (path, _digest(path)) for path in list(_scripts) if path not in self._told and Path(path).is_file()
        }
        for name, module in list(sys.modules.items()):
            if name not in self._told and name.partition(".")[0] not in _UNWATCHED and isinstance(module, ModuleType):
                spec = object.__getattribute__(module, "__dict__").get("__spec__")  # without waking a lazy module
                if spec and spec.has_location:
                    fresh[name] = spec.origin, _digest_as_loaded(spec)
        self._told |= fresh.keys()
        return fresh


def note_script(path: str) -> None:
    _scripts.setdefault(path)


def watch_executed_files() -> None:
    """Also notice files that are loaded by path, as by `runpy`. It cannot be undone, so only workers do it."""

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if (
            event == "exec"
            and (path := getattr(arguments[0], "co_filename", "")).endswith(".py")
            and "-packages" not in path
        ):
            note_script(str(Path(path).absolute()))

    sys.addaudithook(on_event)


def changed_files(code: Code) -> list[str]:
    return sorted({path for path, digest in code.values() if _digest(path) != digest})


def _digest_as_loaded(spec: Any) -> str:
    """A file may have been edited since this process loaded it. Reloading a module gives it a new `spec`."""
    if spec.origin not in _first_seen or _first_seen[spec.origin][0] is not spec:
        _first_seen[spec.origin] = spec, _digest(spec.origin)
    return _first_seen[spec.origin][1]


def _digest(path: str) -> str:
    try:
        return f"{zlib.crc32(Path(path).read_bytes()):08x}"
    except OSError:
        return "unreadable"
