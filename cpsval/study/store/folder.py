"""The output folder: one writer at a time, and nothing touched that cpsval did not write."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cpsval.core.errors import InputError

RESULTS_NAME = "results.json"
REPORT_NAMES = ("report.html", "summary.md", "checks.csv", "junit.xml")
AUDIT_KEY = "data"  # only an audit's results have it
_LOCK_NAME = ".cpsval.lock"


@contextmanager
def claim_folder(folder: Path, names: Iterable[str] = REPORT_NAMES, *, audit: bool = False) -> Iterator[None]:
    """Create and lock `folder`, in order to write `results.json` and then the files in `names`."""
    lock = FileLock(folder / _LOCK_NAME, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another cpsval run is writing to {folder}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be written to: {error.strerror}.") from None
    try:
        present = [name for name in (RESULTS_NAME, *names) if (folder / name).exists()]
        if present:
            _refuse_replacing(folder, present, audit)
        yield
    finally:
        lock.release()


def read_stored(folder: Path) -> dict[str, Any]:
    """The contents of a `results.json` that cpsval wrote."""
    path = folder / RESULTS_NAME
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}. Give a folder that cpsval wrote.") from None
    if not (
        isinstance(stored, dict) and isinstance(stored.get("provenance"), dict) and "cpsval" in stored["provenance"]
    ):
        raise InputError(f"{path} was not written by cpsval.")
    return stored


def _refuse_replacing(folder: Path, present: list[str], audit: bool) -> None:
    """Only earlier results of the same kind vouch for the files beside them."""
    try:
        holds_audit = AUDIT_KEY in read_stored(folder)
    except InputError:
        raise InputError(
            f"{folder} holds {', '.join(present)}, which cpsval did not write. Choose another --out."
        ) from None
    if holds_audit != audit:
        raise InputError(
            f"{folder} holds the results of {'an audit' if holds_audit else 'a study'}. Choose another --out."
        )
