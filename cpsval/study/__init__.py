"""Studies: their specification, plan, runner and stored results."""

from typing import TYPE_CHECKING

from cpsval.core.lazy import lazy_names

if TYPE_CHECKING:
    from cpsval.study.loading import load_study as load_study
    from cpsval.study.results import Results as Results
    from cpsval.study.runner import run_study as run_study
    from cpsval.study.storage import load_results as load_results

# Loaded on first use: a worker or a report needs only a part of this package.
_HOMES = {"Results": "results", "load_results": "storage", "load_study": "loading", "run_study": "runner"}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
