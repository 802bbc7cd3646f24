"""Where functions run: in this process, or in local worker processes."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import LifoQueue
from threading import Lock
from typing import Any

import cloudpickle

from cpsval.core.arrays import check_count
from cpsval.study.plugins.loaded_code import Code, CodeWatch
from cpsval.study.run.serving import Reply
from cpsval.study.run.stopping import stuck
from cpsval.study.run.worker import Worker

MAX_JOBS = 1024
TASKS_AHEAD = 16  # per worker, so that one slow block does not leave the others idle
_WORTH_A_MENTION = 5  # seconds in one call of a method
_WORTH_WORKERS = 2.0  # CPU seconds, which is about what they take to start and to load their kernels


@dataclass(frozen=True)
class Pending:
    result: Callable[[], Any]  # waits for it
    cancel: Callable[[], object] = lambda: None


@dataclass
class Backend:
    submit: Callable[..., Pending]  # takes a function and its arguments
    workers: int
    ahead: int  # tasks to submit beyond the one that is awaited
    newly_loaded: Callable[[], list[Code]]  # the code that workers have loaded since the last call
    in_process: bool = False


def open_local(jobs: int | None, isolate: bool, deadline: float) -> AbstractContextManager[Backend]:
    """`jobs=None` uses every core. With `isolate`, nothing runs in this process."""
    if not isolate and jobs in (1, None):
        return nullcontext(_this_process()) if jobs == 1 else _processes_if_slow(deadline)
    return _processes(_cores() if jobs is None else check_count("jobs", jobs, 1, MAX_JOBS), deadline)


def _this_process() -> Backend:
    watch = CodeWatch()
    return Backend(
        lambda function, *arguments: Pending(partial(function, *arguments)),
        1,
        0,
        lambda: [watch.newly_loaded()],
        in_process=True,
    )


@contextmanager
def _processes_if_slow(deadline: float) -> Iterator[Backend]:
    """A short run is over before workers would be ready."""
    here, due = _this_process(), time.process_time() + _WORTH_WORKERS

    def submit(*call: Any) -> Pending:
        if time.process_time() >= due:
            vars(backend).update(vars(held.enter_context(_processes(_cores(), deadline)) if _cores() > 1 else here))
            return backend.submit(*call)
        return here.submit(*call)

    with ExitStack() as held:
        backend = replace(here, submit=submit)
        yield backend


def _cores() -> int:
    from loky import cpu_count  # it heeds affinity and a container's quota

    return cpu_count()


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
        yield Backend(submit, count, TASKS_AHEAD * count, replies.newly_loaded)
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
