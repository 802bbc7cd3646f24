"""A worker process, seen from outside. A method may end it, crash it, hang it or change its folder, and harm no more.

A process pool would not do: when one of its workers dies it cannot tell which, and it cannot stop one that hangs.
"""

import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any

import psutil

from cpsval.checks.harness.current_call import BLANK, CurrentCall, read_current_call, read_failures
from cpsval.study.plugins.loaded_code import SCRATCH_VARIABLE
from cpsval.study.run.serving import read_message, write_message
from cpsval.study.run.stopping import RunStopped

LONGEST_CALL = 3600  # seconds for one call of a method, in a run with no time budget
_GRACE = 1.0  # seconds past the deadline, in which a method that is merely slow can return
_POLL = 0.1
_ENVIRONMENT = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# Ctrl-C is left to the parent before any slow import. A fresh interpreter neither inherits threads, as a fork would,
# nor reruns the caller's script.
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[2:];"
    "from cpsval.study.run.serving import serve; serve(sys.argv[1])"
)


class Worker:
    """It takes one request at a time."""

    def __init__(self) -> None:
        self._scratch = TemporaryDirectory(prefix="cpsval-worker-", ignore_cleanup_errors=True)
        self._page = Path(self._scratch.name, "current_call")
        self._page.write_bytes(BLANK)
        paths = [str(Path(path).absolute()) for path in [*sys.path, "."]]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "faulthandler", "-c", _PROGRAM, str(self._page), *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT | {SCRATCH_VARIABLE: self._scratch.name},
        )
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def current_call(self) -> CurrentCall | None:
        return read_current_call(self._page)

    def call(self, request: bytes, deadline: float) -> Any:
        """What `serving.answer` gives for `request`. If the process dies or overruns, `RunStopped` says where."""
        assert self._process.stdin
        with suppress(OSError):  # a dead process is noticed below
            write_message(self._process.stdin, request)
        while True:
            # A child of the method may hold the pipe open, so its end is not the only sign of death.
            with suppress(Empty):
                if reply := self._replies.get(timeout=_POLL):
                    return pickle.loads(reply)
            alive, place = self.alive, self.current_call
            if not alive:
                stopped = RunStopped.died(self._process.returncode, place)
            elif time.time() > deadline + _GRACE:
                stopped = RunStopped.out_of_time(place)
            elif place and deadline == float("inf") and time.time() > place.since + LONGEST_CALL:
                stopped = RunStopped.hung(place)
            else:
                continue
            self.kill()
            raise stopped.having_seen(read_failures(self._page))

    def kill(self) -> None:
        """With any process that a method has started."""
        children: list[psutil.Process] = []
        with suppress(psutil.Error):
            children = psutil.Process(self._process.pid).children(recursive=True) if self.alive else []
        for process in [self._process, *children]:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()

    def close(self) -> None:
        assert self._process.stdin
        self.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._scratch.cleanup()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while reply := read_message(pipe):
                self._replies.put(reply)
        self._replies.put(None)
