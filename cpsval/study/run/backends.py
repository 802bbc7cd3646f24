"""Where functions run: in this process, or in local worker processes."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from queue import LifoQueue
from threading import Lock
from typing import Any, Protocol

import cloudpickle
from numba.core.event import install_timer

from cpsval.core.arrays import check_count
from cpsval.study.plugins.loaded_code import Code, CodeWatch
from cpsval.study.run.serving import Reply
from cpsval.study.run.stopping import RunStopped, stuck
from cpsval.study.run.worker import Worker

MAX_JOBS = 1024
_WORTH_A_MENTION = 5  # seconds in one call of a method
_WORTH_WORKERS = 2.0  # seconds, which is about what they take to start and to load their kernels


@dataclass(frozen=True)
class Pending:
    result: Callable[[], Any]  # waits for it
    cancel: Callable[[], object] = lambda: None


class Backend(Protocol):
    @property
    def workers(self) -> int: ...

    @property
    def in_process(self) -> bool: ...

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Pending: ...

    def newly_loaded(self) -> list[Code]:
        """The code that workers have loaded since the last call."""


@dataclass(frozen=True)
class Pool:
    """Workers in other processes."""

    submit: Callable[..., Pending]
    workers: int
    newly_loaded: Callable[[], list[Code]]
    in_process = False


class ThisProcess:
    """With `open_pool`, it hands the work over once the run proves long: a short one ends before workers are ready."""

    def __init__(self, open_pool: Callable[[], Backend] | None = None) -> None:
        self._watch = CodeWatch()
        self._open_pool = open_pool
        self._seconds = 0.0
        self._pool: Backend | None = None

    @property
    def workers(self) -> int:
        return self._pool.workers if self._pool else 1

    @property
    def in_process(self) -> bool:
        return self._pool is None

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Pending:
        if self._open_pool and not self._pool and self._seconds >= _WORTH_WORKERS:
            self._pool = self._open_pool()
        return (
            self._pool.submit(function, *arguments) if self._pool else Pending(partial(self._run, function, arguments))
        )

    def _run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        started = time.process_time()
        compiling: list[float] = []
        with install_timer("numba:compiler_lock", compiling.append):
            value = function(*arguments)
        if not compiling:  # which workers would only do again
            self._seconds += time.process_time() - started
        return value

    def newly_loaded(self) -> list[Code]:
        return self._pool.newly_loaded() if self._pool else [self._watch.newly_loaded()]


@contextmanager
def open_local(jobs: int | None, isolate: bool, deadline: float) -> Iterator[Backend]:
    """`jobs=None` uses every core. With `isolate`, nothing runs in this process."""
    count = _cores() if jobs is None else check_count("jobs", jobs, 1, MAX_JOBS)
    with ExitStack() as held:

        def open_pool() -> Backend:
            return held.enter_context(_processes(count, deadline))

        if isolate or (jobs is not None and count > 1):
            yield open_pool()
        else:
            yield ThisProcess(open_pool if count > 1 else None)


def _cores() -> int:
    from joblib import cpu_count  # it heeds affinity and a container's quota

    return int(cpu_count())


class Replies:
    """Takes workers' replies apart, in any thread."""

    def __init__(self) -> None:
        self._code: list[Code] = []

    def value(self, reply: Reply) -> Any:
        if reply.code:
            self._code.append(reply.code)
        if reply.error:
            raise reply.error
        return reply.value

    def newly_loaded(self) -> list[Code]:
        return [self._code.pop() for _ in range(len(self._code))]


def _wait_for(future: Future[Any]) -> Any:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(timeout=0.2)  # on Windows, Ctrl-C cannot end a wait that has no timeout
    return future.result()


@contextmanager
def _processes(count: int, deadline: float) -> Iterator[Backend]:
    replies, workers, lock = Replies(), [], Lock()
    idle: LifoQueue[Worker] = LifoQueue()  # the last one used has the most loaded
    closed = False

    def start() -> Worker:
        with lock:
            if closed:
                raise CancelledError
            workers.append(Worker())
            return workers[-1]

    def call(request: bytes) -> Any:
        if time.time() > deadline:
            raise RunStopped.out_of_time()
        worker = idle.get()
        try:
            worker = worker if worker.alive else start()
            return replies.value(worker.call(request, deadline))
        finally:
            idle.put(worker)

    def submit(function: Callable[..., Any], *arguments: Any) -> Pending:
        future = threads.submit(call, cloudpickle.dumps((function, arguments)))
        return Pending(partial(_wait_for, future), future.cancel)

    threads = ThreadPoolExecutor(count)
    try:
        for _ in range(count):
            idle.put(start())
        yield Pool(submit, count, replies.newly_loaded)
    except KeyboardInterrupt as interruption:
        for place in [worker.current_call for worker in workers if worker.alive]:
            if place and time.time() > place.since + _WORTH_A_MENTION:
                interruption.add_note(f"{stuck(place)}.")
        raise
    finally:
        with lock:
            closed = True
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()
