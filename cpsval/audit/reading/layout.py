"""Where the table lies in a CSV or TSV file: its separator, its header and its lines."""

import csv
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self, TextIO

from cpsval.core.errors import InputError

_ENCODING = "utf-8-sig"
MAX_FILE_BYTES = 4_000_000_000
# Commas come last: they also stand inside the numbers and words of files that are separated by something else.
_SEPARATORS = "\t;|,"
_HEAD_RECORDS = 200


def plain(name: object) -> str:
    """A name or label without its letter case and padding."""
    return " ".join(str(name).split()).casefold()


def records(path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts. A quoted cell can span lines."""
    with path.open(encoding=_ENCODING, newline="") as file:
        reader, line = csv.reader(file, delimiter=separator, skipinitialspace=True), 1
        try:
            for cells in reader:
                yield line, [cell.strip() for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{path}, line {line}: {error}. Look for a quotation mark that is not closed.") from None


@dataclass(frozen=True)
class Layout:
    path: Path
    separator: str
    above: int  # records above the header
    head: list[list[str]]  # the header and the first records below it
    titles: list[int]  # the lines above the header that hold something

    @classmethod
    def of(cls, path: Path, expected: Collection[str]) -> Self:
        """`expected` are plain names, any of which marks the header."""
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes. Give a sample of its rows.")
        heads = {separator: list(islice(records(path, separator), _HEAD_RECORDS)) for separator in _SEPARATORS}
        separator = max(heads, key=lambda candidate: _usual_width(heads[candidate])[1])
        head = heads[separator]
        width, agreeing = _usual_width(head)
        if not agreeing:
            raise InputError(
                f"{path} holds no table. Give UTF-8 text with a header, and commas, semicolons or tabs between columns."
            )
        filled = [sum(map(bool, cells)) for _, cells in head]
        # A title fills few cells. A header may leave one empty, above row names.
        most = min(max(filled), width)
        wide = [at for at, count in enumerate(filled) if count >= min(most, max(2, most // 2))]
        named = (at for at in wide if any(plain(cell) in expected for cell in head[at][1]))
        full = (at for at in wide if filled[at] >= most - 1 and len(head[at][1]) >= most)
        above = next(named, next(full))
        if not any(filled[above + 1 :]):
            raise InputError(f"{path} has a header but no rows.")
        titles = [line for line, cells in head[:above] if any(cells)]
        return cls(path, separator, above, [cells for _, cells in head[above:]], titles)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.head))

    def check_rows(self, columns: int) -> int:
        """Refuse a row that does not fit a header of so many columns. Returns the line of the last row."""
        line = 1
        for line, cells in self.body():
            # A stray quotation mark makes one cell of all that lies before the next.
            if any("\n" in cell and cell.count(self.separator) >= max(2, columns - 1) for cell in cells):
                raise self.open_quote(line)
            if any(cells[columns:]) or len(cells) > self.width or (len(cells) < columns and any(cells)):
                raise InputError(
                    f"{self.path}, line {line}: the header names {columns} columns, but this row has {len(cells)}. "
                    f"Give a cell for each, and put quotation marks around one that holds {self.separator!r}."
                )
        return line

    def open_quote(self, line: int) -> InputError:
        return InputError(f"{self.path}, line {line}: a quotation mark is not closed in its row. Close or remove it.")

    def body(self) -> Iterator[tuple[int, list[str]]]:
        return islice(records(self.path, self.separator), self.above + 1, None)

    @contextmanager
    def open_body(self) -> Iterator[TextIO]:
        """The file, read up to the end of the header."""
        with self.path.open(encoding=_ENCODING) as file:
            for _ in range(self.line(0) - 1):
                file.readline()
            yield file

    def line(self, record: int) -> int:
        """The line of a record below the header. It reads the file up to there."""
        return next(islice(self.body(), record, None))[0]


def _usual_width(head: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """The commonest number of cells, other than one, and how many records have it."""
    widths = Counter(len(cells) for _, cells in head if len(cells) > 1 and any(cells))
    return widths.most_common(1)[0] if widths else (1, 0)
