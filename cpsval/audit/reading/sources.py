"""Files as text or as frames. The suffix says which of pandas' readers to use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes
from pandas.io.common import get_handle

from cpsval.core.errors import InputError

MAX_FILE_BYTES = 4_000_000_000
_XPORT_ZERO = 2.0**-260  # what pandas makes of a 0 in a SAS transport file
_FORMATS = "CSV or TSV, which may be compressed, or .xlsx, .dta, .sas7bdat, .xpt or .parquet"


@dataclass(frozen=True)
class Source:
    """What a file holds: UTF-8 `text`, or a `frame`."""

    text: bytes = b""
    frame: Any = None
    codes: Any = None  # the frame with numbers in place of Stata's value labels
    mark: str | None = None  # the decimal mark, where the format fixes it
    notes: list[str] = field(default_factory=list)


def load(path: Path) -> Source:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    _check_size(path, path.stat().st_size)
    try:
        return _READERS.get(path.suffix.lower(), _text)(path)
    except (InputError, MemoryError):
        raise
    except ImportError as error:
        raise InputError(f"{path} needs another package. {error}") from None
    except Exception as error:  # each reader has its own errors for a damaged file
        raise InputError(f"{path} cannot be read as a {path.suffix} file: {error}. Give {_FORMATS}.") from None


def _text(path: Path) -> Source:
    raw = bytearray()
    with get_handle(path.resolve(), "rb", compression="infer", is_text=False) as opened:
        for part in iter(partial(opened.handle.read, 1 << 24), b""):
            raw += part
            _check_size(path, len(raw))
    # A table of figures is not prose, so no encoding is refused for how messy its text looks.
    match = from_bytes(bytes(raw), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100.0).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Give {_FORMATS}.")
    return Source(str(match).encode())


def _spreadsheet(path: Path) -> Source:
    """As text, since a sheet has titles and empty rows just as its CSV export has."""
    with pd.ExcelFile(path) as book:
        first, *others = book.sheet_names
        cells = book.parse(first, header=None, dtype=object, keep_default_na=False)
    text = cells.to_csv(sep="\t", header=False, index=False)
    notes = [f"{path.name}: only the first sheet, {first!r}, was read."] if others else []
    return Source(text.encode(), mark=".", notes=notes)


def _stata(path: Path) -> Source:
    return Source(frame=pd.read_stata(path), codes=pd.read_stata(path, convert_categoricals=False))


def _sas(path: Path) -> Source:
    with pd.read_sas(path, iterator=True) as reader:
        named = reader.inferred_encoding
    return Source(frame=pd.read_sas(path, encoding="latin-1" if named.startswith("unknown") else named))


def _parquet(path: Path) -> Source:
    frame = pd.read_parquet(path)
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return Source(frame=frame.reset_index(named))


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes. Give a sample of its rows.")


_READERS: dict[str, Callable[[Path], Source]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _spreadsheet),
    **dict.fromkeys((".parquet", ".pq"), _parquet),
    ".dta": _stata,
    ".sas7bdat": _sas,
    ".xpt": lambda path: Source(frame=pd.read_sas(path, encoding="latin-1").replace(_XPORT_ZERO, 0.0)),
}
