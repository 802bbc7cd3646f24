"""Replacing several files of a folder at once: after any error or kill, it holds all the old ones or all the new."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

Content = str | bytes | Iterable[str | bytes]  # the last is in pieces, for a large file

_SWAP_NAME = ".cpsval-swap"


def swap_files(folder: Path, files: Mapping[str, Content], outgoing: Iterable[str]) -> None:
    """Put `files` in the place of those named in `outgoing`. The caller holds the folder's lock."""
    swap = folder / _SWAP_NAME
    try:
        swap.mkdir()
        for name, content in files.items():
            _write(swap / "new" / name, content)
        for name in outgoing:
            _move(folder / name, swap / "old" / name)
        (swap / "decided").touch()
    finally:
        settle_swap(folder)


def settle_swap(folder: Path) -> None:
    """Finish a swap that was decided, and undo any other."""
    swap = folder / _SWAP_NAME
    if not swap.exists():
        return
    winner = swap / ("new" if (swap / "decided").exists() else "old")
    for path in [path for path in winner.rglob("*") if not path.is_dir()]:
        _move(path, folder / path.relative_to(winner))
    for left in (swap / "old").glob("*/"):
        subfolder = folder / left.name
        if subfolder.is_dir() and not any(subfolder.iterdir()):
            subfolder.rmdir()
    # The mark goes last, or a kill here would bring the old files back.
    shutil.rmtree(swap / "old", ignore_errors=True)
    shutil.rmtree(swap)


def byte_pieces(content: Content) -> Iterable[bytes]:
    pieces = [content] if isinstance(content, str | bytes) else content
    return (piece if isinstance(piece, bytes) else piece.encode() for piece in pieces)


def _write(path: Path, content: Content) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(byte_pieces(content))
        file.flush()
        os.fsync(file.fileno())


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
