"""Assertions for your own test suite."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from cpsval.study import Results, load_study, run_study
from cpsval.study.explain import problems
from cpsval.study.plan import with_methods
from cpsval.study.store.results_file import save_results

_PROBLEMS_SHOWN = 5


def assert_valid(
    method: Any,
    study: str | Path | Mapping[str, Any] = "plugin",
    *,
    jobs: int | None = 1,
    time_budget: float | None = None,
    **overrides: Any,
) -> Results:
    """Run `study` on a method, and raise `AssertionError` unless every expectation is met.

    `method` is a class, an instance, or a name as for `cpsval validate --method`. `overrides` replace keys of the
    study, such as `seed` or `tolerance`. The results of a failed run are kept in a temporary folder, for replay.
    """
    __tracebackhide__ = True
    spec = with_methods(load_study(study, **overrides), [method if isinstance(method, str) else _address(method)])
    name = spec.methods[0].name
    objects = None if isinstance(method, str) else {name: method}
    results = run_study(spec, jobs=jobs, time_budget=time_budget, objects=objects, isolate=True)
    if results.exit_status == 0:
        return results
    folder = mkdtemp(prefix="cpsval-")
    save_results(results, Path(folder))
    found = problems(results, folder)
    heading = "does not keep its promises" if results.exit_status == 1 else "could not be shown to keep its promises"
    more = [f"and {len(found) - _PROBLEMS_SHOWN} more."] if len(found) > _PROBLEMS_SHOWN else []
    lines = "".join(f"\n- {line}" for line in found[:_PROBLEMS_SHOWN] + more)
    raise AssertionError(f"{name} {heading}.{lines}\nFor the full report: cpsval report {folder}")


def _address(method: Any) -> str:
    """Where `cpsval replay` will look for the method's class."""
    named = method if hasattr(method, "__name__") else type(method)
    path = getattr(inspect.getmodule(named), "__file__", "") or ""
    return f"{path if path.endswith('.py') else named.__module__}:{named.__name__}"
