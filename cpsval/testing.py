"""Assertions for your own test suite."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from cpsval.study import Results, load_study, run_study
from cpsval.study.explain import problems
from cpsval.study.plan import with_methods
from cpsval.study.search.worst_case import worst_case_files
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
    """Search for a method's worst case, certify it, and raise `AssertionError` unless it keeps its promises.

    Parameters
    ----------
    method : class, instance or str
        The plug-in, or its name as for `cpsval validate --method`. It runs in a worker process, so it must be
        picklable. Other modules are imported afresh there, without any patch that your test has made to them.
    study : str, Path or mapping, default "plugin"
        What to run, such as the `worst-case.toml` of an earlier failure. Only a study with `search` is searched.
    jobs : int or None, default 1
        The number of worker processes; None for all cores.
    time_budget : float, optional
        Seconds, after which the assertion fails as incomplete.
    **overrides
        Keys of the study to replace, such as `seed`, `tolerance`, `fits`, `keep_going` or `search`.

    Returns
    -------
    Results
        Of a run that passed. Those of a failed run are kept in a temporary folder, which the error names.

    Examples
    --------
    >>> results = assert_valid("naive_cqr", tolerance=0.05, search={"fits": 200})
    >>> results.certified_tolerance("naive_cqr") <= 0.05
    True
    """
    __tracebackhide__ = True
    spec = with_methods(load_study(study, **overrides), [method if isinstance(method, str) else _address(method)])
    name = spec.methods[0].name
    objects = None if isinstance(method, str) else {name: method}
    results = run_study(spec, jobs=jobs, time_budget=time_budget, objects=objects, isolate=True)
    if results.exit_status == 0:
        return results
    folder = mkdtemp(prefix="cpsval-")
    save_results(results, Path(folder), worst_case_files(results))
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
