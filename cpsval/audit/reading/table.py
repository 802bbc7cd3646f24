"""Tables as people save them. Every complaint names its line, and only empty rows are passed over."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from cpsval.audit.reading.layout import Layout, plain
from cpsval.audit.reading.numbers import MARKS, marks_shown, parse
from cpsval.core.errors import InputError, check_choice, unknown_name
from cpsval.kernels.types import Bools, Floats, Ints

_MISSING = ("", "NA", "N/A", "#N/A", "NaN", "<NA>", "NULL", "None", "\\N", ".", "-", "–", "—", "?")
_PLAIN_MISSING = frozenset(map(plain, _MISSING))
# As a decimal mark, this leaves every fraction as text.
_NO_MARK = "\x01"


class Labels(NamedTuple):
    codes: Ints  # each row's place in `values`, or −1 where the cell is missing
    values: list[str]


@dataclass(frozen=True)
class Table:
    """Columns are known by position. The frame's index counts the records below the header."""

    source: str
    names: list[str]
    frame: Any
    mark: str | None = None  # the decimal mark, if it was given or the file shows it
    layout: Layout | None = None
    empty_rows: int = 0

    @classmethod
    def of(
        cls,
        data: Any,
        argument: str,
        *,
        expected: Collection[str] = (),
        is_text: Callable[[str], bool] = lambda name: False,
        decimal: str | None = None,
    ) -> Self:
        """A file or a pandas frame. Columns that `is_text` picks by name stay as written, so 007 is not 7."""
        if decimal is not None:
            check_choice("decimal mark", decimal, MARKS)
        mark = None if decimal is None else MARKS[decimal]
        if isinstance(data, pd.DataFrame):
            frame = data.set_axis(range(data.shape[1]), axis=1).reset_index(drop=True)
            return cls(argument, [str(name).strip() for name in data.columns], frame, mark or ".")
        if not isinstance(data, str | Path):
            raise InputError(f"{argument} is a {type(data).__name__}. Give a pandas frame, or the path of a CSV file.")
        try:
            layout = Layout.of(Path(data), expected)
            if mark is None and len(shown := marks_shown(chain(*layout.head))) == 1:
                mark = shown.pop()
            names, frame = _read(layout, mark, is_text)
        except UnicodeDecodeError:
            raise InputError(f'{data} is not UTF-8 text. Save it again as "CSV UTF-8".') from None
        empty = frame.isna().all(axis=1)
        return cls(str(data), names, frame[~empty] if empty.any() else frame, mark, layout, int(empty.sum()))

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def notes(self) -> list[str]:
        """What was passed over."""
        if self.layout is None:
            return []
        name, lines = self.layout.path.name, ", ".join(map(str, self.layout.titles))
        notes = [f"{name}: text above the header was passed over (line {lines})."] if lines else []
        return notes + [f"{name}: rows with no value at all were passed over ({self.empty_rows:,})."] * bool(
            self.empty_rows
        )

    def matching(self, names: Collection[str]) -> list[int]:
        """The columns with any of these plain names."""
        return [column for column, name in enumerate(self.names) if plain(name) in names]

    def find(self, name: str) -> int:
        """A column by its name, in any letter case unless that leaves a choice."""
        found = self.matching([plain(name)])
        if not found:
            raise InputError(f"{self.source}: {unknown_name('column', name, self.names[:50])}")
        exact = [column for column in found if self.names[column] == name]
        if len(exact or found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns named {name!r}. Rename all but one.")
        return (exact or found)[0]

    def place(self, row: int) -> str:
        return f"row {row}" if self.layout is None else f"line {self.layout.line(int(self.frame.index[row]))}"

    def refuse(self, column: int, bad: Bools, mend: str) -> None:
        """Raise for the first row that `bad` marks, if any."""
        if bad.any():
            row, count = int(bad.argmax()), int(bad.sum())
            cell = self.frame[column].iloc[row]
            shown = "missing" if pd.isna(cell) or cell == "" else repr(str(cell)[:60])
            others = f" ({count:,} rows are affected)" if count > 1 else ""
            raise InputError(f"{self.source}, {self.place(row)}: {self.names[column]!r} is {shown}{others}. {mend}")

    def text(self, column: int) -> Any:
        """The cells as a pandas series of unpadded text. An empty cell is ""."""
        cells = self.frame[column]
        return cells.astype(str).str.strip().where(cells.notna(), "")

    def labels(self, column: int) -> Labels:
        """The distinct values. Spellings that differ only in letter case or padding are one."""
        codes, cells = pd.factorize(self.frame[column])
        written = [" ".join(str(cell).split()) for cell in cells]
        keys = [None if (key := cell.casefold()) in _PLAIN_MISSING else key for cell in written]
        merged = pd.factorize(np.array(keys, object))[0]
        values, first = np.unique(merged, return_index=True)
        return Labels(np.append(merged, -1)[codes], [written[at] for at in first[values >= 0]])

    def numbers(self, column: int) -> tuple[Floats, Bools]:
        """The values, NaN where there is none, and which cells hold something other than a finite number."""
        cells = self.frame[column]
        if cells.dtype.kind in "biuf":
            values = cells.to_numpy(np.float64, na_value=np.nan)
            return np.where(np.isinf(values), np.nan, values), np.isinf(values)
        codes, written = self.labels(column)
        parsed = self.parse(written, lambda bad, mend: self.refuse(column, np.append(bad, False)[codes], mend))
        values = np.append(np.where(np.isinf(parsed), np.nan, parsed), np.nan)[codes]
        return values, np.isnan(values) & (codes >= 0)

    def parse(self, cells: list[str], refuse: Callable[[Bools, str], None]) -> Floats:
        """Cells that belong together as numbers. `refuse` gets those that could be read in two ways."""
        shown = marks_shown(cells)
        if mark := shown.pop() if len(shown) == 1 else self.mark:
            return parse(cells, mark)
        point, comma = parse(cells, "."), parse(cells, ",")
        refuse(
            np.abs(point - comma) > 0,
            "That mark could be a decimal one or set thousands apart. Give --decimal point or --decimal comma.",
        )
        return point


def _read(layout: Layout, mark: str | None, is_text: Callable[[str], bool]) -> tuple[list[str], Any]:
    header, width = layout.head[0], layout.width
    named = max(column for column, name in enumerate(header) if name) + 1
    text = {column for column, name in enumerate(header) if is_text(name)}
    # Between commas, a point is a decimal one unless the file shows otherwise.
    decimal = mark or ("." if layout.separator == "," else _NO_MARK)
    try:
        with layout.open_body() as file, warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frame = pd.read_csv(
                file,
                sep=layout.separator,
                header=None,
                names=range(width),
                index_col=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                decimal=decimal,
                dtype=dict.fromkeys(text, str),
                keep_default_na=False,
                na_values={column: [""] if column in text else _MISSING for column in range(width)},
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        raise layout.open_quote(layout.check_rows(named)) from None
    # pandas pads a short row, whose cells may have slipped into the wrong columns. These signs merit a second pass.
    texts = (cells.dropna().unique() for _, cells in frame.items() if cells.dtype.kind == "O")
    if (
        frame[named - 1].isna().any()
        or frame.iloc[:, named:].notna().any(axis=None)
        or any("\n" in str(cell) for cell in chain(*texts))
    ):
        layout.check_rows(named)
    return [name or f"column {column + 1}" for column, name in enumerate(header[:named])], frame.iloc[:, :named]
