"""Studies: their specification, plan, runner and stored results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cpsval.study.loading import load_study as load_study
    from cpsval.study.results import Results as Results
    from cpsval.study.runner import run_study as run_study
    from cpsval.study.storage import load_results as load_results

# Loaded on first use: a worker or a report needs only a part of this package.
_HOMES = {"Results": "results", "load_results": "storage", "load_study": "loading", "run_study": "runner"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cpsval.study' has no attribute {name!r}")
    return getattr(import_module(f"cpsval.study.{_HOMES[name]}"), name)
