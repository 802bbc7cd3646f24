"""An audit's folder: its results, its report, its exports, and each subject's predictions."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import tomli_w

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.report import export_files, report_files
from cpsval.report.formats.escaping import csv_cell
from cpsval.study.store.folder import REPORT_NAMES, claim_folder
from cpsval.study.store.results_file import save_results
from cpsval.study.store.swap import Content

if TYPE_CHECKING:
    from cpsval.audit.completed import Audit

BOUNDS_NAME, CURVES_NAME, RISKS_NAME, TWIN_NAME = "bounds.csv", "calibrated_curves.csv", "risks.csv", "twin.toml"
APPLIED_NAME = "applied.csv"
_NAMES = (*REPORT_NAMES, BOUNDS_NAME, CURVES_NAME, RISKS_NAME)
_TWIN_HEADER = "# This file holds rows of the cohort's covariates. Share it only where the data may go.\n"
_NEGATIVE = re.compile(r"-\d+")
_CELLS_AT_ONCE = 200_000


def save_audit(audit: "Audit", folder: str | Path, *, applied: Any = None) -> None:
    """Write all that `cpsval audit` writes: every file or, after an error, none.

    Parameters
    ----------
    audit : Audit
        From `audit_cohort`.
    folder : str or Path
        It is created if need be. An earlier audit in it is replaced. It is refused if it holds a study, or a file of
        the same name that cpsval did not write.
    applied : Series, optional
        New subjects' risks, from `audit.apply`. They are written to `applied.csv`.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from lifelines.datasets import load_rossi
    >>> from cpsval import audit_cohort
    >>> folder = Path(mkdtemp())
    >>> save_audit(audit_cohort(load_rossi(), time="week", event="arrest", score="prio"), folder)
    >>> (folder / "report.html").exists(), (folder / "exports" / "measures.tex").exists()
    (True, True)
    """
    heading, ids = _field(audit.subjects.name), [_field(str(subject)) for subject in audit.subjects.tolist()]
    files: dict[str, Content] = {**report_files(audit.results), **export_files(audit.results)}
    files[RISKS_NAME] = _as_csv(audit.risks.to_frame(), heading, ids, _numbers)
    files[CURVES_NAME] = _as_csv(audit.curves, heading, ids, _probabilities)
    if audit.bounds is not None:
        files[BOUNDS_NAME] = _as_csv(audit.bounds, heading, ids, _numbers)
    if applied is not None:
        new_ids = [_field(str(subject)) for subject in applied.index.tolist()]
        files[APPLIED_NAME] = _as_csv(applied.to_frame(), _field(str(applied.index.name or "row")), new_ids, _numbers)
    if audit.twin_study is not None:
        files[TWIN_NAME] = _TWIN_HEADER + tomli_w.dumps(audit.twin_study)
    save_results(audit.results, Path(folder), files)


def claim_audit_folder(
    folder: Path, inputs: Iterable[Path], *, twin: bool, applied: bool
) -> AbstractContextManager[None]:
    """Refuse a folder before the audit, rather than after it."""
    names = (*_NAMES, *[TWIN_NAME] * twin, *[APPLIED_NAME] * applied)
    for path in inputs:
        if os.path.realpath(path) in [os.path.realpath(folder / name) for name in names]:
            raise InputError(f"The audit would write over its own input, {path}. Choose another --out.")
    return claim_folder(folder, names, audit=True, keep=inputs)


def _as_csv(frame: Any, heading: str, ids: list[str], write: Callable[[Floats], list[str]]) -> Iterator[str]:
    """`write` gives each row's text after its id. Either writer is several times faster than pandas' own."""
    names = [name if isinstance(name, str) else f"{name:.15g}" for name in frame.columns]
    yield ",".join([heading, *names]) + "\n"
    values, step = frame.to_numpy(float), 1 + _CELLS_AT_ONCE // len(names)
    for start in range(0, len(ids), step):
        lines = write(values[start : start + step])
        yield "".join([f"{id}{line}\n" for id, line in zip(ids[start : start + step], lines, strict=True)])


def _numbers(values: Floats) -> list[str]:
    line = ",%.10g" * values.shape[1]
    return [line % tuple(row) for row in values.tolist()]


def _probabilities(values: Floats) -> list[str]:
    cells = _five_decimals()[np.rint(values * 100_000).astype(np.int64, order="C")]
    return [line.decode() for line in cells.view(f"S{cells.itemsize * values.shape[1]}")[:, 0].tolist()]


@cache
def _five_decimals() -> Any:
    return np.array([b",%.5f" % (count / 100_000) for count in range(100_001)])


def _field(text: str) -> str:
    """Text that no spreadsheet runs. To get it back, take one apostrophe off the front if there is one."""
    if text.isalnum() or _NEGATIVE.fullmatch(text):
        return text
    safe = str(csv_cell(f"'{text}" if text.startswith("'") else text))
    return '"' + safe.replace('"', '""') + '"'
