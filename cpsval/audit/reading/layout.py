"""Where the table lies in a CSV or TSV file: its separator, its header and its lines."""

import csv
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Self

from cpsval.core.errors import InputError

# Commas come last: they also stand inside the numbers and words of files that are separated by something else.
_SEPARATORS = "\t;|,"
HEAD_RECORDS = 200
_HEAD_CHARACTERS = 200_000
_ROW_NAMES = "row names"


def plain(name: object) -> str:
    """A name or label without its letter case and padding."""
    return " ".join(str(name).split()).casefold()


def records(text: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts. A quoted cell can span lines."""
    # Under a wrong separator, a whole line is one cell.
    csv.field_size_limit(2**31 - 1)
    reader, line = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True), 1
    for cells in reader:
        yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


@dataclass(frozen=True)
class Layout:
    path: Path
    text: bytes = field(repr=False)
    separator: str
    above: int  # records above the header
    head: list[list[str]]  # the header and the first records below it
    titles: list[int]  # the lines above the header that hold something
    row_names: bool  # in a first column that the header skips, as R writes them

    @classmethod
    def of(cls, path: Path, text: bytes, expected: Collection[str]) -> Self:
        """`expected` are plain names, any of which marks the header."""
        heads = {separator: _head(text, separator) for separator in _SEPARATORS}
        top = [cells for _, cells in heads["\t"]]
        if len(top) > 1 and len(top[0]) == 1 and plain(top[0][0]) in expected and max(map(len, top)) == 1:
            return cls(path, text, "\t", 0, top, [], False)  # one column, such as new subjects' risks
        separator = max(heads, key=lambda candidate: _usual_width(heads[candidate])[1])
        if not _usual_width(heads[separator])[1] and text.startswith(b'"'):
            separator, heads = " ", {" ": _head(text, " ")}  # R's write.table
        head = heads[separator]
        width, agreeing = _usual_width(head)
        if not agreeing:
            raise InputError(
                f"{path} holds no table. Give text with a header, and commas, semicolons or tabs between columns."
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
        header, *rows = [cells for _, cells in head[above:]]
        row_names = _has_row_names(header, [cells for cells in rows if any(cells)], separator)
        return cls(
            path, text, separator, above, [[_ROW_NAMES, *header] if row_names else header, *rows], titles, row_names
        )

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
        return islice(records(self.text, self.separator), self.above + 1, None)

    def open_body(self) -> BytesIO:
        """The text from the end of the header on."""
        file = BytesIO(self.text)
        file.seek(sum(len(line.encode()) for line in islice(_lines(self.text), self.line(0) - 1)))
        return file

    def line(self, record: int) -> int:
        """The line of a record below the header. It reads the file up to there."""
        return next(islice(self.body(), record, None))[0]


def _lines(text: bytes) -> Iterator[str]:
    return TextIOWrapper(BytesIO(text), encoding="utf-8", newline="")


def _head(text: bytes, separator: str) -> list[tuple[int, list[str]]]:
    """The first records: fewer of them where they are wide."""
    head, characters = [], 0
    for record in islice(records(text, separator), HEAD_RECORDS):
        head.append(record)
        characters += sum(map(len, record[1]))
        if characters > _HEAD_CHARACTERS and sum(any(cells) for _, cells in head) >= 10:
            break
    return head


def _has_row_names(header: list[str], rows: list[list[str]], separator: str) -> bool:
    """Between commas, one more cell in every row is as likely to come from a decimal comma."""
    one_more = all(len(cells) == len(header) + 1 for cells in rows) and any(cells[-1] for cells in rows)
    return separator != "," and one_more and len({cells[0] for cells in rows} - {""}) == len(rows)


def _usual_width(head: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """The commonest number of cells, other than one, and how many records have it."""
    widths = Counter(len(cells) for _, cells in head if len(cells) > 1 and any(cells))
    return widths.most_common(1)[0] if widths else (1, 0)
