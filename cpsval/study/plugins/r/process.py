"""One R process, to which calls go with their arrays as raw doubles, so that nothing is rounded."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

import numpy as np

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.study.plugins.loaded_code import SCRATCH_VARIABLE, note_script

_VALUES, _TEXT, _FAILURE, _REQUEST, _FILES = range(5)  # the kinds of reply, as in bridge.R
_LAST_LINES = 12
_NEEDS_ESCAPE = re.compile(r"[^\w ./-]", re.ASCII)
_HOW_TO_INSTALL = (
    "It needs R 4.1 or later, and `Rscript` is not on the PATH. Install R: `sudo apt install r-base-core` on Debian "
    "or Ubuntu, `brew install r` on macOS, or from https://cran.r-project.org on Windows."
)


class RError(Exception):
    """R raised an error, or its process ended."""


class Call:
    """The arrays of one request. `code` gives the R expression for a value."""

    def __init__(self) -> None:
        self.arrays: list[Floats] = []

    def code(self, value: Any) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, str):
            return '"' + _NEEDS_ESCAPE.sub(lambda found: f"\\U{{{ord(found[0]):x}}}", value) + '"'
        if isinstance(value, dict):
            return f"list({', '.join(self.named(value))})"
        if isinstance(value, list):
            is_vector = value and not any(isinstance(item, list | dict) for item in value)
            return f"{'c' if is_vector else 'list'}({', '.join(map(self.code, value))})"
        array = np.asarray(value)
        self.arrays.append(np.asarray(array.T, np.float64, order="C"))
        numbers = f"a[[{len(self.arrays)}]]" + (" != 0" if array.dtype == bool else "")
        if array.ndim and array.dtype.kind == "i" and np.abs(array).max(initial=0) < 2**31:
            numbers = f"as.integer({numbers})"
        return f"covariates({numbers}, {len(array)}L)" if array.ndim == 2 else numbers

    def named(self, values: dict[str, Any]) -> list[str]:
        return [f"{self.code(name)} = {self.code(value)}" for name, value in values.items()]

    def message(self, code: str) -> bytes:
        text = code.encode()
        header = np.array([len(text), len(self.arrays), *(array.size for array in self.arrays)], np.int32)
        return b"".join([header.tobytes(), text, *(array.tobytes() for array in self.arrays)])


class RProcess:
    """It talks over a loopback socket: R has no binary standard streams on Windows, and methods may print."""

    def __init__(self, folder: Path) -> None:
        if not (program := shutil.which("Rscript")):
            raise InputError(_HOW_TO_INSTALL)
        self.ended: RError | None = None
        self._said: deque[str] = deque(maxlen=_LAST_LINES)
        token = secrets.token_hex()
        with socket.create_server(("127.0.0.1", 0)) as server:
            variables = {"CPSVAL_PORT": str(server.getsockname()[1]), "CPSVAL_TOKEN": token}
            if SCRATCH_VARIABLE in os.environ:
                variables["TMPDIR"] = os.environ[SCRATCH_VARIABLE]
            self._process = subprocess.Popen(
                [program, str(Path(__file__).with_name("bridge.R"))],
                cwd=folder if folder.is_dir() else None,  # where a project's .Rprofile is
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is not the method's failure
            )
            self._echo = Thread(target=_echo, args=[self._process.stderr, self._said], daemon=True)
            self._echo.start()
            self._socket = self._accept(server, token.encode())
        self._replies = self._socket.makefile("rb")
        self._close = weakref.finalize(self, _close, self._process, self._replies, self._socket)

    def ask(self, message: bytes, serve: Callable[[Floats], bytes] | None = None) -> Any:
        """R's answer: an array, or text. `serve` answers what R asks for meanwhile, such as the training rows."""
        if self.ended:
            raise self.ended
        try:
            self._socket.sendall(message)
            while True:
                kind, dimensions, size = map(int, self._read(3))
                numbers = self._read(dimensions + size)
                if kind == _VALUES:
                    return numbers[dimensions:].reshape(tuple(map(int, numbers[:dimensions])) or size, order="F")
                if kind == _REQUEST and serve:
                    self._socket.sendall(serve(numbers))
                    continue
                text = numbers.astype(np.uint8).tobytes().decode(errors="replace")
                if kind != _FILES:
                    break
                for path in text.splitlines():
                    note_script(path)
        except BaseException as error:  # after which the two ends are out of step
            self.ended = self._last_words() if isinstance(error, OSError) else RError("R was interrupted")
            self._close()
            raise (self.ended if isinstance(error, OSError) else error) from None
        if kind == _TEXT:
            return text
        first, _, calls = text.partition("\n")
        failure = RError(first)
        if calls:
            failure.add_note(f"Calls in R, the most recent last:\n{calls}")
        raise failure

    def _read(self, count: int) -> Floats:
        numbers = np.empty(count)
        if count and self._replies.readinto(numbers.data) < numbers.nbytes:
            raise ConnectionError
        return numbers

    def _accept(self, server: socket.socket, token: bytes) -> socket.socket:
        server.settimeout(0.1)
        while self._process.poll() is None:
            with suppress(TimeoutError):
                connection = server.accept()[0]
                connection.settimeout(30)
                if connection.recv(len(token)) == token:
                    connection.settimeout(None)
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    return connection
                connection.close()
        raise InputError(f"It needs R 4.1 or later, which did not start. {self._last_words()}")

    def _last_words(self) -> RError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self._echo.join(1)
        # After a crash, R lists its calls below the cause.
        said = " ".join(self._said).partition("Traceback:")[0].strip()
        return RError(f"R ended with status {self._process.returncode}" + (f": {said}" if said else ""))


def _echo(pipe: IO[bytes], kept: deque[str]) -> None:
    with pipe:
        for line in pipe:
            text = line.decode(errors="replace")
            sys.stderr.write(text)
            if text.strip() and "Traceback:" not in kept:
                kept.append(text.strip())


def _close(process: subprocess.Popen[bytes], *streams: Any) -> None:
    """R leaves when its connection closes, and removes its temporary folder."""
    for stream in streams:
        stream.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)
    process.kill()
    process.wait()
