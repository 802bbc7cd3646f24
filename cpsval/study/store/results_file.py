"""Writing and reading `results.json`."""

import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from cpsval import __version__
from cpsval.core.errors import InputError
from cpsval.study.records import FORMAT, Record
from cpsval.study.results import Results
from cpsval.study.store.folder import AUDIT_KEY, RESULTS_NAME, hold_folder, read_stored, write_files
from cpsval.study.store.swap import Content

Stored = TypeVar("Stored", bound=Record)
_version = cache(version)


def provenance() -> dict[str, Any]:
    """The software that made a result."""
    libraries = {name: _version(name) for name in ("numpy", "scipy", "numba", "lifelines", "scikit-learn")}
    system = f"{platform.system()} {platform.machine()}"
    return {"cpsval": __version__, "python": platform.python_version(), **libraries, "platform": system}


def save_results(results: Record, folder: Path, others: Mapping[str, Content] | None = None) -> None:
    """Replace all that cpsval wrote in `folder` by `results.json` and the `others`, or else change nothing."""
    files = {RESULTS_NAME: results.model_dump_json() + "\n", **(others or {})}
    write_files(folder, files, audit=hasattr(results, AUDIT_KEY))


def save_beside(results: Record, folder: Path, files: Mapping[str, Content]) -> None:
    """Add files that were made from `results`. If the folder holds other results, their files go."""
    audit = hasattr(results, AUDIT_KEY)
    with hold_folder(folder, audit=audit):
        try:
            is_stored = parse_results(read_stored(folder), type(results)).model_dump_json() == results.model_dump_json()
        except InputError:
            is_stored = False
        if is_stored:
            write_files(folder, files, audit=audit)
        else:
            save_results(results, folder, files)


def load_results(folder: str | Path) -> Results:
    """Read the stored results of a study.

    Parameters
    ----------
    folder : str or Path
        The `--out` of `cpsval validate`, or the `out` of `run_study`.

    Returns
    -------
    Results
        Every check with its verdict, and each method's sharpness.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from cpsval.study import load_study, run_study
    >>> study = load_study({"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}]}, max_replicates=8, claims=[])
    >>> folder = mkdtemp()
    >>> _ = run_study(study, out=folder)
    >>> load_results(folder).scenarios[0].name
    'easy'
    """
    stored = read_stored(Path(folder))
    if AUDIT_KEY in stored:
        raise InputError(f"{folder} holds an audit, not a study. `cpsval report` can rewrite its report.")
    return parse_results(stored, Results)


def parse_results(stored: dict[str, Any], kind: type[Stored]) -> Stored:
    if stored.get("format") not in range(1, FORMAT + 1):
        raise InputError(
            f"{RESULTS_NAME} has format {stored.get('format')!r}; this cpsval reads up to {FORMAT}. Upgrade it."
        )
    try:
        return kind.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{RESULTS_NAME} is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
