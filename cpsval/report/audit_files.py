"""An audit's folder: its results, its report, and each subject's curve and bounds."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cpsval.core.errors import InputError
from cpsval.report import report_files
from cpsval.report.formats.escaping import csv_cell
from cpsval.study.store.folder import REPORT_NAMES, claim_folder
from cpsval.study.store.results_file import save_results

if TYPE_CHECKING:
    from cpsval.audit.run import Audit

BOUNDS_NAME, CURVES_NAME = "bounds.csv", "calibrated_curves.csv"
_NAMES = (*REPORT_NAMES, BOUNDS_NAME, CURVES_NAME)
_NEGATIVE = re.compile(r"-\d+")
_ROWS_AT_ONCE = 10_000


def save_audit(audit: "Audit", folder: str | Path) -> None:
    """Write all that `cpsval audit` writes."""
    with claim_audit_folder(Path(folder)):
        write_audit(audit, Path(folder))


def claim_audit_folder(folder: Path, inputs: Iterable[Path] = ()) -> AbstractContextManager[None]:
    for path in inputs:
        if path.resolve() in [(folder / name).resolve() for name in _NAMES]:
            raise InputError(f"The audit would write over its own input, {path}. Choose another --out.")
    return claim_folder(folder, _NAMES, audit=True)


def write_audit(audit: "Audit", folder: Path) -> None:
    heading, ids = _field(audit.subjects.name), [_field(str(subject)) for subject in audit.subjects]
    tables = {
        BOUNDS_NAME: _as_csv(audit.bounds, heading, ids, "%.10g"),
        CURVES_NAME: _as_csv(audit.curves, heading, ids, "%.5f"),
    }
    save_results(audit.results, folder, report_files(audit.results) | tables)


def _as_csv(frame: Any, heading: str, ids: list[str], number: str) -> str:
    """One format for a whole row is several times faster than pandas' own writer."""
    names = [name if isinstance(name, str) else f"{name:.15g}" for name in frame.columns]
    line, values = ",".join(["%s", *[number] * len(names)]) + "\n", frame.to_numpy()
    parts = [",".join([heading, *names]) + "\n"]
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        parts.append("".join([line % (id, *row) for id, row in zip(ids[rows], values[rows].tolist(), strict=True)]))
    return "".join(parts)


def _field(text: str) -> str:
    """Text that no spreadsheet runs. To get it back, take one apostrophe off the front if there is one."""
    if text.isalnum() or _NEGATIVE.fullmatch(text):
        return text
    safe = str(csv_cell(f"'{text}" if text.startswith("'") else text))
    return '"' + safe.replace('"', '""') + '"'
