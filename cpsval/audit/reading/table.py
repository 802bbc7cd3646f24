"""Tables as people save them. Every complaint names its line, and only empty rows are passed over."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from cpsval.audit.reading.cells import MARKS, MISSING, Labels, marks_shown, parse, read_labels
from cpsval.audit.reading.layout import Layout, plain
from cpsval.audit.reading.sources import check_rows, load
from cpsval.core.errors import InputError, check_choice, unknown_name
from cpsval.kernels.types import Bools, Floats

FILL_IN = "Fill it in, or remove the row."
# As a decimal mark, this leaves every fraction as text.
_NO_MARK = "\x01"


@dataclass(frozen=True)
class Table:
    """Columns are known by position. The frame's index counts the records below the header."""

    source: str
    names: list[str]
    frame: Any
    mark: str | None = None  # the decimal mark, if it was given or the file shows it
    layout: Layout | None = None
    notes: list[str] = field(default_factory=list)  # what was passed over
    value_labels: dict[int, dict[Any, str]] = field(default_factory=dict)  # of the codes in a Stata or SPSS file
    _labels: dict[int, Labels] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        data: Any,
        argument: str,
        *,
        expected: Collection[str] = (),
        is_text: Callable[[str], bool] = lambda name: False,
        decimal: str | None = None,
        sheet: str | None = None,
    ) -> Self:
        """A file or a frame. Columns that `is_text` picks by name stay as written, so 007 is not 7."""
        if decimal is not None:
            check_choice("decimal mark", decimal, MARKS)
        mark = None if decimal is None else MARKS[decimal]
        if not isinstance(data, str | Path):
            if sheet is not None:
                raise InputError(f"{argument} is not a workbook's path, so it has no sheets. Leave out sheet.")
            return cls._of_frame(argument, _as_frame(data, argument, expected), mark)
        source = load(Path(data), expected, sheet, mark)
        if source.frame is not None:
            return replace(cls._of_frame(str(data), source.frame, mark), value_labels=source.value_labels)
        layout = Layout.of(Path(data), source.text, expected)
        mark = source.mark or mark
        if mark is None and len(shown := marks_shown(set(chain(*layout.head)))) == 1:
            mark = shown.pop()
        names, frame = _read(layout, mark, is_text)
        check_rows(data, len(frame))
        empty = frame[0].isna()
        if empty.any():
            empty = frame.isna().all(axis=1)
        notes = source.notes + _passed_over(layout, int(empty.sum()))
        return cls(str(data), names, frame[~empty] if empty.any() else frame, mark, layout, notes)

    @classmethod
    def _of_frame(cls, source: str, data: Any, mark: str | None) -> Self:
        check_rows(source, len(data))
        frame = data.copy(deep=False)
        frame.columns = range(data.shape[1])
        frame.index = range(len(data))
        return cls(source, [str(name).strip() for name in data.columns], frame, mark)

    def take(self, rows: Bools) -> Self:
        """Complaints still name the lines of the whole table."""
        return self if rows.all() else replace(self, frame=self.frame[rows])

    def __len__(self) -> int:
        return len(self.frame)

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
        record = int(self.frame.index[row])
        return f"row {record}" if self.layout is None else f"line {self.layout.line(record)}"

    def refuse(self, column: int, bad: Bools, mend: str) -> None:
        """Raise for the first row that `bad` marks, if any."""
        if bad.any():
            row, count = int(bad.argmax()), int(bad.sum())
            cell = self.cells(column).iloc[row]
            shown = "missing" if pd.isna(cell) or cell == "" else repr(str(cell)[:60])
            others = f" ({count:,} rows are affected)" if count > 1 else ""
            raise InputError(f"{self.source}, {self.place(row)}: {self.names[column]!r} is {shown}{others}. {mend}")

    def cells(self, column: int) -> Any:
        """Value labels stand in for their codes where most codes have one. Among numbers, one is only a remark."""
        cells = self.frame[column]
        if self.is_nested(column):
            return cells.map(str, na_action="ignore")
        if column in self.value_labels:
            codes = cells.dropna().unique()
            labels = {code: label for code, label in self.value_labels[column].items() if label != f"{code:.0f}"}
            if 2 * sum(code in labels for code in codes) > len(codes):
                return cells.map({code: labels.get(code, f"code {code:g}") for code in codes})
        return cells

    def is_nested(self, column: int) -> bool:
        """Whether it holds lists or records, as Parquet can."""
        cells = self.frame[column]
        if self.layout is not None or cells.dtype.kind != "O" or pd.api.types.infer_dtype(cells) == "string":
            return False
        return any(map(pd.api.types.is_list_like, cells))

    def text(self, column: int) -> Any:
        """The cells as a pandas series of unpadded text. An empty cell is ""."""
        cells = self.cells(column)
        if cells.dtype.kind == "f" and (cells.abs() < 2**63).all() and (cells % 1 == 0).all():
            cells = cells.astype(np.int64)  # SAS has no integers
        return cells.astype(str).str.strip().where(cells.notna(), "")

    def labels(self, column: int) -> Labels:
        if column not in self._labels:
            self._labels[column] = read_labels(self.cells(column))
        return self._labels[column]

    def numbers(self, column: int) -> tuple[Floats, Bools]:
        """The values, NaN where there is none, and which cells hold something other than a finite number."""
        cells = self.cells(column)
        if cells.dtype.kind in "biuf" or pd.api.types.infer_dtype(cells) == "decimal":
            values = cells.to_numpy(np.float64, na_value=np.nan)
            # This also quietens the signalling NaN with which R marks a missing number.
            return np.where(np.isfinite(values), values, np.nan), np.isinf(values)
        codes, written, _ = self.labels(column)
        parsed = self.parse(written, lambda bad, mend: self.refuse(column, np.append(bad, False)[codes], mend))
        values = np.append(np.where(np.isinf(parsed), np.nan, parsed), np.nan)[codes]
        return values, np.isnan(values) & (codes >= 0)

    def complete(self, column: int, mend: str, if_missing: str = FILL_IN) -> Floats:
        """A column that must have a number in every row."""
        values, unreadable = self.numbers(column)
        self.refuse(column, unreadable, mend)
        self.refuse(column, np.isnan(values), if_missing)
        return values

    def matrix(self, columns: list[int]) -> Floats:
        """Several columns side by side, with something other than a finite number where a cell holds none."""
        kinds = self.frame.dtypes.to_numpy()[columns]
        if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in kinds):
            return self.frame.take(columns, axis=1).to_numpy(np.float64)
        return np.column_stack([self.numbers(column)[0] for column in columns])

    @cached_property
    def _mark_anywhere(self) -> str | None:
        """The decimal mark, if some cell beyond the first rows shows it."""
        texts = [column for column, kind in enumerate(self.frame.dtypes) if kind.kind == "O"]
        shown = marks_shown(chain(*(self.labels(column).values for column in texts)))
        return shown.pop() if len(shown) == 1 else None

    def parse(self, cells: list[str], refuse: Callable[[Bools, str], None]) -> Floats:
        """Cells that belong together as numbers. `refuse` gets those that could be read in two ways."""
        shown = marks_shown(cells)
        if mark := shown.pop() if len(shown) == 1 else self.mark:
            return parse(cells, mark)
        point, comma = (parse(cells, mark) for mark in ".,")
        if self.layout is None and "," not in "".join(cells):  # programs write a point
            return point
        if (np.abs(point - comma) > 0).any() and self._mark_anywhere:
            return point if self._mark_anywhere == "." else comma
        refuse(
            np.abs(point - comma) > 0,
            "That mark could be a decimal one or set thousands apart. Give --decimal point or --decimal comma.",
        )
        return point


def _as_frame(data: Any, argument: str, expected: Collection[str]) -> Any:
    if hasattr(data, "to_pandas") and hasattr(data, "columns"):
        return data.to_pandas()
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"{argument} is a {type(data).__name__}. Give a pandas or polars frame, or a file's path.")
    asked_for = [name for name in data.index.names if plain(name) in expected and name not in data]
    return data.reset_index(asked_for) if asked_for else data


def _passed_over(layout: Layout, empty_rows: int) -> list[str]:
    notes = []
    if layout.titles:
        notes.append(f"text above the header was passed over (line {', '.join(map(str, layout.titles))}).")
    if layout.row_names:
        notes.append("the header is one name short, so the first column was taken for row names.")
    if empty_rows:
        notes.append(f"rows with no value at all were passed over ({empty_rows:,}).")
    return [f"{layout.path.name}: {note}" for note in notes]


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
                converters=dict.fromkeys(text, lambda cell: cell or None),
                keep_default_na=False,
                na_values=MISSING,
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        raise layout.open_quote(layout.check_rows(named)) from None
    # pandas pads a short row, whose cells may have slipped into the wrong columns. These signs merit a second pass.
    texts = (frame[column].dropna().unique() for column, kind in enumerate(frame.dtypes) if kind.kind == "O")
    if (
        frame[named - 1].isna().any()
        or frame.iloc[:, named:].notna().any(axis=None)
        or (b'"' in layout.text and any("\n" in str(cell) for cell in chain(*texts)))
    ):
        layout.check_rows(named)
    return [name or f"column {column + 1}" for column, name in enumerate(header[:named])], frame.iloc[:, :named]
