"""Running functions on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import cloudpickle

from cpsval.core.errors import InputError, ResourceError
from cpsval.study.plugins.loaded_code import CodeWatch
from cpsval.study.run.backends import Backend, Pending, Pool, Replies
from cpsval.study.run.serving import Reply, answer
from cpsval.study.run.stopping import RunStopped
from cpsval.study.run.worker import Worker

_CONNECT_SECONDS = 20
_FIRST_WORKER_SECONDS = 30

# On a Dask worker: for each thread, the run that it last served, and what it keeps for that run.
_serving: dict[int, tuple[str, Worker | CodeWatch]] = {}


@contextmanager
def open_cluster(address: str, isolate: bool, deadline: float) -> Iterator[Backend]:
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
    run, replies = uuid4().hex, Replies()

    def submit(function: Callable[..., Any], *arguments: Any) -> Pending:
        future = client.submit(_serve, run, isolate, deadline, cloudpickle.dumps((function, arguments)), pure=False)
        return Pending(lambda: replies.value(future.result()), future.release)

    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"The scheduler at {address} has no workers. Run `dask worker {address}`.") from None
        workers = sum(client.nthreads().values())
        try:
            yield Pool(submit, workers, replies.newly_loaded)
        except (distributed.KilledWorker, distributed.CancelledError, distributed.comm.CommClosedError) as error:
            raise ResourceError(f"The cluster lost a block: {error}") from None
        finally:
            with suppress(OSError):
                client.run(_dismiss, run, on_error="ignore")


def _serve(run: str, isolate: bool, deadline: float, request: bytes) -> Reply:
    """A method gets a process for each run, so it can neither harm a Dask worker nor find old modules loaded there."""
    earlier, kept = _serving.get(threading.get_ident(), (None, None))
    if earlier != run or kept is None or (isinstance(kept, Worker) and not kept.alive):
        if isinstance(kept, Worker):
            kept.close()
        kept = Worker() if isolate else CodeWatch()
        _serving[threading.get_ident()] = run, kept
    if isinstance(kept, CodeWatch):
        return answer(request, kept)
    try:
        return kept.call(request, deadline)
    except RunStopped as stopped:
        return Reply(None, stopped, {})


def _dismiss(run: str) -> None:
    for served, kept in list(_serving.values()):
        if served == run and isinstance(kept, Worker):
            kept.close()
