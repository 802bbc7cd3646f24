"""Writing and reading `results.json`."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from cpsval import __version__
from cpsval.core.errors import InputError
from cpsval.core.files import write_atomically
from cpsval.study.results import FORMAT, Results
from cpsval.study.store.folder import AUDIT_KEY, RESULTS_NAME, read_stored

Stored = TypeVar("Stored", bound=Results)


def provenance() -> dict[str, Any]:
    """The software that made a result."""
    libraries = {name: version(name) for name in ("numpy", "scipy", "numba", "lifelines", "scikit-learn")}
    system = f"{platform.system()} {platform.machine()}"
    return {"cpsval": __version__, "python": platform.python_version(), **libraries, "platform": system}


def save_results(results: Results, folder: Path) -> None:
    write_atomically(folder / RESULTS_NAME, results.model_dump_json() + "\n")


def load_results(folder: str | Path) -> Results:
    """The results of a study, as stored in `folder`."""
    stored = read_stored(Path(folder))
    if AUDIT_KEY in stored:
        raise InputError(f"{folder} holds an audit, not a study. `cpsval report` can rewrite its report.")
    return parse_results(stored, Results)


def parse_results(stored: dict[str, Any], kind: type[Stored]) -> Stored:
    if stored.get("format") != FORMAT:
        raise InputError(f"{RESULTS_NAME} has format {stored.get('format')!r}; this cpsval reads {FORMAT}. Upgrade it.")
    try:
        return kind.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{RESULTS_NAME} is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
