"""Running a study, from opening its workers to storing its results."""

import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from cpsval.study.assembly import assemble
from cpsval.study.judging import Judging
from cpsval.study.results import Results
from cpsval.study.run.rounds import Progress
from cpsval.study.run.session import open_session
from cpsval.study.run.stopping import OUT_OF_MEMORY, RunStopped
from cpsval.study.search.worst_case import worst_case_files
from cpsval.study.spec import Study
from cpsval.study.store.results_file import provenance, save_results


def run_study(
    study: Study,
    *,
    out: str | Path | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    time_budget: float | None = None,
    restart: bool = False,
    objects: Mapping[str, Any] | None = None,
    isolate: bool | None = None,
    keep: Iterable[Path] = (),
    on_progress: Callable[[Progress], None] | None = None,
    on_results: Callable[[Results, Path], None] | None = None,
) -> Results:
    """Run a study until each of its checks is decided.

    Parameters
    ----------
    study : Study
        From `load_study`.
    out : str or Path, optional
        A folder for `results.json`, which replaces the files of an earlier study there. Finished blocks are kept in
        it, so the same call goes on after an interruption. It refuses to if the study or any code has changed.
    jobs : int or None, default 1
        The number of worker processes; None for all cores. The checks do not depend on it.
    scheduler : str, optional
        The address of a Dask scheduler, to run on instead.
    time_budget : float, optional
        Seconds, after which the run stops and its results are marked incomplete.
    restart : bool, default False
        Whether to discard an unfinished run in `out`.
    objects : mapping, optional
        Methods of the study, by name, as Python classes or instances.
    isolate : bool, optional
        Whether to use a worker process even with one job, so that a method that exits, crashes or hangs is reported.
        By default it is used if the study names a method that is neither built in nor among `objects`. Pass False to
        run a debugger in a method.
    keep : iterable of Path, optional
        Files in `out` that must stay, such as the study's own file if an earlier run wrote it.
    on_progress : callable, optional
        Called with a `Progress` after each block.
    on_results : callable, optional
        Called with the results and `out` while that is still locked, such as `cpsval.report.write_report`.

    Returns
    -------
    Results
        Every check with its verdict, and each method's sharpness.

    Examples
    --------
    >>> from cpsval.study import load_study
    >>> keys = {"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}], "claims": ["lower_bound_coverage"]}
    >>> run_study(load_study(keys, tolerance=0.05)).checks[0].verdict
    'holds'
    """
    started = time.time()
    with open_session(
        study,
        out=out,
        jobs=jobs,
        scheduler=scheduler,
        time_budget=time_budget,
        restart=restart,
        objects=objects,
        isolate=isolate,
        keep=keep,
    ) as session:
        judging = Judging(session, on_progress or (lambda _: None))
        interruption = None
        try:
            judging.run()
        except MemoryError:
            judging.rounds.stops.append(RunStopped.died(OUT_OF_MEMORY, None))
        except KeyboardInterrupt as pressed:
            interruption = pressed
            judging.rounds.stops.append(RunStopped("The run was interrupted, so it is incomplete."))
        facts = provenance() | {"workers": session.backend.workers, "seconds": round(time.time() - started, 1)}
        results = assemble(judging, facts)
        if session.folder:
            save_results(results, session.folder, worst_case_files(results))
            if on_results:
                on_results(results, session.folder)
        if results.complete:
            session.store.discard()
        elif results.exit_status == 1:
            session.store.mark_failed()
        if interruption:
            raise interruption
    return results
