"""Files as text or as frames. The suffix says which reader to use."""

import csv
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from io import StringIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from pandas.io.common import get_handle

from cpsval.audit.reading.cells import is_number, marks_shown, parse
from cpsval.audit.reading.layout import HEAD_RECORDS, plain
from cpsval.core.errors import InputError, unknown_name

MAX_FILE_BYTES = 4_000_000_000
MAX_ROWS = 10_000_000
_FORMATS = "CSV or TSV, which may be compressed, or .xlsx, .xls, .ods, .dta, .sav, .sas7bdat, .xpt or .parquet"
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PYREADSTAT_READERS = {".dta": "read_dta", ".sav": "read_sav", ".sas7bdat": "read_sas7bdat", ".xpt": "read_xport"}


@dataclass(frozen=True)
class Source:
    """What a file holds: UTF-8 `text`, or a `frame`."""

    text: bytes = b""
    frame: Any = None
    value_labels: dict[int, dict[Any, str]] = field(default_factory=dict)  # Stata's and SPSS's, by column
    mark: str | None = None  # the decimal mark, where the reader has settled it
    notes: list[str] = field(default_factory=list)


def load(path: Path, expected: Collection[str], sheet: str | None, mark: str | None) -> Source:
    """`expected` are the plain names of columns that mark the table."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    _check_size(path, path.stat().st_size)
    suffix = path.suffix.lower()
    try:
        if suffix in _WORKBOOKS:
            return _workbook(path, expected, sheet, mark)
        if sheet is not None:
            raise InputError(f"{path} is not a workbook, so it has no sheets. Leave out --sheet.")
        if suffix in _PYREADSTAT_READERS:
            return _statistical(path, _PYREADSTAT_READERS[suffix])
        return _parquet(path) if suffix in (".parquet", ".pq") else _text(path)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each reader has its own errors for a damaged file
        raise InputError(f"{path} cannot be read as a {path.suffix} file: {error}. Give {_FORMATS}.") from None


def check_rows(source: object, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{source} is past the limit of {MAX_ROWS:,} rows. Audit a sample.")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes. Give a sample of its rows.")


def _text(path: Path) -> Source:
    raw = bytearray()
    lines = 0
    with _opened(path) as file:
        for part in iter(partial(file.read, 1 << 24), b""):
            raw += part
            lines += part.count(b"\n") or part.count(b"\r")
            _check_size(path, len(raw))
            check_rows(path, lines - HEAD_RECORDS)  # titles and the header are no rows
    # A table of figures is not prose, so no encoding is refused for how messy its text looks.
    match = from_bytes(bytes(raw), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100.0).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Give {_FORMATS}.")
    return Source(str(match).encode())


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix.lower() != ".zip":
        with get_handle(path.resolve(), "rb", compression="infer", is_text=False) as opened:
            yield opened.handle
        return
    with ZipFile(path) as archive:
        # macOS adds hidden files, such as __MACOSX/._cohort.csv and .DS_Store.
        names = [name for name in archive.namelist() if name[-1] != "/" and not Path(name).name.startswith(".")]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files. Unpack it, and give the one with the table.")
        with archive.open(names[0]) as file:
            yield file


def _workbook(path: Path, expected: Collection[str], sheet: str | None, mark: str | None) -> Source:
    """As text, since a sheet has titles and empty rows just as its CSV export has."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def columns_found(rows: list[list[Any]]) -> int:
        return max((len(set(map(plain, cells)).intersection(expected)) for cells in rows[:HEAD_RECORDS]), default=0)

    with CalamineWorkbook.from_path(path) as book:
        sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            names = [one.name for one in sheets if one.visible == SheetVisibleEnum.Visible]
        elif not (names := [one.name for one in sheets if plain(one.name) == plain(sheet)]):
            raise InputError(f"{path}: {unknown_name('sheet', sheet, [one.name for one in sheets])}")
        contents = (
            (name, book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False))
            for name in names
        )
        name, rows = max(contents, key=lambda content: columns_found(content[1]))
    mark = mark or _mark_of_text_cells(path, rows)

    def written(cell: Any) -> Any:
        return repr(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else cell

    text = StringIO()
    csv.writer(text, delimiter="\t").writerows(map(written, cells) for cells in rows)
    notes = [f"{path.name}: the sheet {name!r} was read. --sheet names another."] if len(names) > 1 else []
    return Source(text.getvalue().encode(), mark=mark, notes=notes)


def _mark_of_text_cells(path: Path, rows: list[list[Any]]) -> str:
    """A sheet's numbers have no decimal mark, but those that were typed as text do."""
    texts = sorted(filter(is_number, {cell.strip() for cells in rows for cell in cells if isinstance(cell, str)}))
    if len(shown := marks_shown(texts)) == 1:
        return shown.pop()
    if (unclear := np.abs(parse(texts, ".") - parse(texts, ",")) > 0).any():
        raise InputError(
            f"{path} has the text {texts[unclear.argmax()]!r}. That mark could be a decimal one or set thousands "
            "apart. Give --decimal point or --decimal comma."
        )
    return "."


def _statistical(path: Path, reader: str) -> Source:
    import pyreadstat

    read = partial(getattr(pyreadstat, reader), str(path), **({"encoding": "latin1"} if reader == "read_xport" else {}))
    header = read(metadataonly=True)[1]
    # A transport file does not say how many rows it has.
    check_rows(path, header.number_rows or path.stat().st_size // sum(header.variable_storage_width.values()))
    frame, header = read(dates_as_pandas_datetime=True)
    labels = {
        column: {code: label for code, label in header.variable_value_labels[name].items() if not isinstance(code, str)}
        for column, name in enumerate(frame)
        if name in header.variable_value_labels
    }
    return Source(frame=frame.infer_objects(), value_labels=labels)


def _parquet(path: Path) -> Source:
    from pyarrow.parquet import read_metadata

    check_rows(path, read_metadata(path).num_rows)
    frame = pd.read_parquet(path)
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return Source(frame=frame.reset_index(named))
