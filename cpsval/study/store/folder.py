"""The output folder: one writer at a time, one run's files at a time, and nothing touched that cpsval did not write."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cpsval.core.errors import InputError
from cpsval.study.store.blocks import holds_blocks
from cpsval.study.store.swap import Content, byte_pieces, settle_swap, swap_files

RESULTS_NAME = "results.json"
REPORT_NAMES = ("report.html", "summary.md", "checks.csv", "junit.xml")
AUDIT_KEY = "data"  # only an audit's results have it
_AUDIT_NAMES = ("bounds.csv", "calibrated_curves.csv")
_LOCK_NAME = ".cpsval.lock"
_LIST_NAME = ".cpsval-files.json"  # the digest of each file that cpsval wrote
_UNFINISHED_NAME = ".cpsval-unfinished"  # a run began here after the results were written
_DIGITS = 16

# The folders that this thread has claimed, each with the files that must stay in it.
_claimed: ContextVar[tuple[tuple[Path, list[Path]], ...]] = ContextVar("claimed", default=())


@contextmanager
def claim_folder(
    folder: Path, names: Iterable[str] = (), *, audit: bool = False, keep: Iterable[Path] = ()
) -> Iterator[None]:
    """Create and lock `folder`, and refuse at once if the usual files, or those in `names`, could not be written.

    Files in `keep` are the run's inputs. They stay even if an earlier run wrote them.
    """
    lock = FileLock(folder / _LOCK_NAME)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another cpsval run is writing to {folder}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be written to: {error.strerror}.") from None
    earlier = _claimed.set((*_claimed.get(), (folder.resolve(), [Path(os.path.realpath(path)) for path in keep])))
    try:
        settle_swap(folder)
        if audit and holds_blocks(folder):
            raise InputError(f"{folder} holds an unfinished study. Choose another --out.")
        _refuse_replacing(folder, [*_usual_names(audit), *names], audit)
        yield
    finally:
        _claimed.reset(earlier)
        lock.release()


def hold_folder(folder: Path, *, audit: bool = False) -> AbstractContextManager[None]:
    """Claim `folder`, unless the caller already has."""
    return nullcontext() if folder.resolve() in dict(_claimed.get()) else claim_folder(folder, audit=audit)


def write_files(folder: Path, files: Mapping[str, Content], *, audit: bool = False) -> None:
    """Write all of `files` or none, claiming `folder` unless the caller has. A name may hold a subfolder: "a/b.csv".

    With `results.json` among them, they replace all that cpsval wrote there before. Without, they add to it.
    """
    with hold_folder(folder, audit=audit):
        _refuse_replacing(folder, files, audit)
        listed = _listed(folder)
        inputs = dict(_claimed.get())[folder.resolve()]
        earlier = [*_usual_names(audit), *listed, _UNFINISHED_NAME] if RESULTS_NAME in files else []
        stale = [name for name in earlier if (folder / name).resolve() not in inputs]
        outgoing = [name for name in dict.fromkeys([*files, *stale, _LIST_NAME]) if (folder / name).is_file()]
        incoming: dict[str, Content] = {}
        for name in listed.keys() & outgoing:
            with (folder / name).open("rb") as file:
                if file_digest(file, sha256).hexdigest()[:_DIGITS] != listed[name]:  # the user has edited it
                    incoming[_spare_name(folder, name)] = (folder / name).read_bytes()
        digests = {name: digest for name, digest in listed.items() if name not in stale}

        def digesting(name: str) -> Iterator[bytes]:
            digest = sha256()
            for piece in byte_pieces(files[name]):
                digest.update(piece)
                yield piece
            digests[name] = digest.hexdigest()[:_DIGITS]

        def listing() -> Iterator[str]:
            """It is read last, when the other files have been written."""
            yield json.dumps(digests, indent=1, sort_keys=True) + "\n"

        swap_files(folder, {**incoming, **{name: digesting(name) for name in files}, _LIST_NAME: listing()}, outgoing)


def mark_unfinished(folder: Path) -> None:
    """Until new results replace them, those in `folder` are not the answer of the latest run."""
    with suppress(InputError, OSError):
        if AUDIT_KEY not in read_stored(folder):
            (folder / _UNFINISHED_NAME).touch()


def is_stale(folder: Path) -> bool:
    return (folder / _UNFINISHED_NAME).exists()


def read_stored(folder: Path) -> dict[str, Any]:
    """The contents of a `results.json` that cpsval wrote."""
    path = folder / RESULTS_NAME
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read: {error}. Give a folder that cpsval wrote.") from None
    if not (
        isinstance(stored, dict) and isinstance(stored.get("provenance"), dict) and "cpsval" in stored["provenance"]
    ):
        raise InputError(f"{path} was not written by cpsval.")
    return stored


def _usual_names(audit: bool) -> tuple[str, ...]:
    return (RESULTS_NAME, *REPORT_NAMES, *(_AUDIT_NAMES if audit else ()))


def _listed(folder: Path) -> dict[str, str]:
    """If the list is missing or damaged, no file counts as cpsval's."""
    try:
        listed = dict(json.loads((folder / _LIST_NAME).read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}
    return {name: digest for name, digest in listed.items() if folder.resolve() in (folder / name).resolve().parents}


def _refuse_replacing(folder: Path, names: Iterable[str], audit: bool) -> None:
    """Only the list of files, or earlier results of the same kind, vouch for a file."""
    # A file may also stand where a subfolder is needed.
    in_the_way = [str(up) for name in names for up in Path(name).parents if (folder / up).is_file()]
    present = [name for name in dict.fromkeys([*names, *in_the_way]) if (folder / name).exists()]
    if not present:
        return
    try:
        holds_audit = AUDIT_KEY in read_stored(folder)
        own = [*_usual_names(audit), *_listed(folder)]
    except InputError:  # the results are damaged, missing or someone else's
        holds_audit, own = audit, list(_listed(folder))
    if holds_audit != audit:
        raise InputError(
            f"{folder} holds the results of {'an audit' if holds_audit else 'a study'}. Choose another --out."
        )
    if foreign := [name for name in present if name not in own or (folder / name).is_dir()]:
        raise InputError(f"{folder} holds {', '.join(foreign)}, which cpsval did not write. Choose another --out.")


def _spare_name(folder: Path, name: str) -> str:
    spare = Path(name)
    while (folder / spare).exists():
        spare = spare.with_stem(f"{spare.stem}-edited")
    return spare.as_posix()
