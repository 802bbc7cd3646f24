"""Where tasks run: in this process, in local worker processes, or on a Dask cluster."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from cpsval.core.arrays import check_count
from cpsval.core.errors import InputError, RunStopped
from cpsval.study.run.task import Task, run_task

MAX_JOBS = 1024
_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 30
_IDLE_SECONDS = 60  # after which the workers of a killed run leave by themselves
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9",  # loky would take a worker's compiled kernels and fitted models for a leak
}
_TASKS_AHEAD = 16  # per worker, so that one slow block does not leave the others idle

Pending = Callable[[], str | None]  # waits for a task's result


@dataclass(frozen=True)
class Backend:
    submit: Callable[[Task], Pending]
    workers: int
    ahead: int  # tasks to submit beyond the one that is awaited


@contextmanager
def open_backend(jobs: int | None, scheduler: str | None) -> Iterator[Backend]:
    """`jobs=None` uses every core."""
    if scheduler is not None:
        yield from _cluster(scheduler)
    elif jobs == 1:
        yield Backend(lambda task: partial(run_task, task), 1, 0)
    else:
        yield from _processes(jobs)


def _processes(jobs: int | None) -> Iterator[Backend]:
    # Unlike the standard library's pool, loky neither forks a threaded process nor reruns the caller's script.
    import loky

    workers = loky.cpu_count() if jobs is None else check_count("jobs", jobs, 1, MAX_JOBS)
    leave_ctrl_c_to_parent = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)  # runs before any slow import
    pool = loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, env=_WORKER_ENVIRONMENT, initializer=leave_ctrl_c_to_parent
    )
    try:
        yield Backend(lambda task: pool.submit(run_task, task).result, workers, _TASKS_AHEAD * workers)
    except BrokenExecutor:
        raise RunStopped("A worker process died: it was killed, ran out of memory, or a method crashed it.") from None
    finally:
        pool.shutdown(kill_workers=True)


def _cluster(address: str) -> Iterator[Backend]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            'A scheduler needs the cluster extra. In a clone of cpsval: pip install ".[cluster]"'
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`. ({error})"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"The scheduler at {address} has no workers. Run `dask worker {address}`.") from None
        workers = sum(client.nthreads().values())
        try:
            yield Backend(
                lambda task: client.submit(run_task, task, pure=False).result, workers, _TASKS_AHEAD * workers
            )
        except (distributed.KilledWorker, distributed.CancelledError, distributed.comm.CommClosedError) as error:
            raise RunStopped(f"The cluster lost a block: {error}") from None
