"""A worker process, seen from inside: it answers requests until its parent goes."""

import os
import pickle
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from traceback import format_exc, print_exc
from typing import IO, Any

from cpsval.checks.harness import current_call
from cpsval.core.garbage import collect_garbage_rarely
from cpsval.study.plugins.loaded_code import Code, CodeWatch, watch_executed_files
from cpsval.study.run.stopping import OUT_OF_MEMORY

_LENGTH_BYTES = 8


@dataclass(frozen=True)
class Reply:
    value: Any
    error: Exception | None
    code: Code  # loaded since this worker's last reply


def answer(request: bytes, watch: CodeWatch) -> Reply:
    """`request` is a pickled function with its arguments."""
    try:
        function, arguments = pickle.loads(request)
        reply = Reply(function(*arguments), None, watch.newly_loaded())
    except MemoryError:
        raise
    except Exception as error:
        error.add_note(f"In a worker:\n{format_exc()}")
        reply = Reply(None, error, watch.newly_loaded())
    current_call.leave()
    current_call.forget_failures()
    return reply


def serve(page: str) -> None:
    # A method that prints or reads must not get at the pipes.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    collect_garbage_rarely()
    current_call.keep_in(Path(page))
    requests: SimpleQueue[bytes] = SimpleQueue()
    import_module("cpsval.study.run.task")  # while the parent is still planning
    Thread(target=_listen, args=[incoming, requests, Path(page)], daemon=True).start()
    watch_executed_files()
    watch = CodeWatch()
    try:
        while True:
            write_message(outgoing, pickle.dumps(answer(requests.get(), watch)))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except BrokenPipeError:
        pass
    except BaseException:  # such as a KeyboardInterrupt that a method raised
        print_exc()
    finally:
        os._exit(1)  # without waiting for a method's threads


def write_message(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def read_message(pipe: IO[bytes]) -> bytes | None:
    """None once the other end has gone."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    message = pipe.read(length)
    return message if length and len(message) == length else None


def _listen(pipe: IO[bytes], requests: SimpleQueue[bytes], page: Path) -> None:
    """In a thread of its own, so that even a hung worker leaves when its parent is killed."""
    while request := read_message(pipe):
        requests.put(request)
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    shutil.rmtree(page.parent, ignore_errors=True)
    os._exit(0)
