"""Reports get shared, so they keep the folders of the machine that made them out of their text."""

import re
from typing import Any

from pydantic import BaseModel

from cpsval.study.store.results_file import Stored

# The fields into which an exception or an option can bring a path.
_FREE_TEXT = frozenset({"message", "contract", "description"})
# From the root to the last separator. A folder's name may have single spaces, as in "Program Files".
_ROOT = r"""(?<![^\s'"`(\[{<=,:])(?:file://|~)?/|\b[A-Za-z]:[\\/]+"""
_WORD = r"""[^\s/\\'"]+"""
_FOLDERS = re.compile(rf"(?:{_ROOT})(?:{_WORD}(?: {_WORD})?[\\/]+)+")


def without_paths(results: Stored) -> Stored:
    """The results with each absolute path in an error or a description cut down to its last part."""
    return _redacted(results, "")


def without_folders(text: str) -> str:
    return _FOLDERS.sub("…/", text)


def _redacted(value: Any, field: str) -> Any:
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _redacted(inner, name) for name, inner in value})
    if isinstance(value, list) and value and not isinstance(value[0], float):
        return [_redacted(inner, field) for inner in value]
    return without_folders(value) if isinstance(value, str) and field in _FREE_TEXT else value
