"""Which call of which method a process is in, and the errors of its present block.

A worker keeps both in a file, which outlives a crash, a hang or the end of the time budget.
"""

import json
import mmap
import struct
import time
from dataclasses import astuple, dataclass
from pathlib import Path

_LAYOUT = struct.Struct("dqq800s800s64s")  # names have up to 200 characters
_NO_CALL = bytes(_LAYOUT.size)
BLANK = bytes(1 << 16)  # the call, and then the failures as JSON
LOADING = "its import or constructor"
_page: bytearray | mmap.mmap = bytearray(BLANK)


@dataclass(frozen=True)
class CurrentCall:
    since: float  # by `time.time()`
    replicate: int
    replicates: int  # more than one for a batched method
    method: str
    scenario: str  # empty while the method is first loaded
    call: str

    def __str__(self) -> str:
        if not self.scenario:
            return f"in {self.call}"
        last = self.replicate + self.replicates - 1
        which = f"replicate {last}" if last == self.replicate else f"replicates {self.replicate} to {last}"
        return f"in {self.call}, in {which} of {self.scenario}"


@dataclass(frozen=True)
class Failure:
    """An error of a method, and the claims whose questions it left unanswered."""

    method: str
    scenario: str
    replicate: int
    claims: list[str]
    message: str


def enter(method: str, call: str, scenario: str = "", replicate: int = 0, replicates: int = 1) -> None:
    _LAYOUT.pack_into(_page, 0, time.time(), replicate, replicates, method.encode(), scenario.encode(), call.encode())


def leave() -> None:
    _page[: _LAYOUT.size] = _NO_CALL


def note_failure(failure: Failure) -> None:
    text = json.dumps([astuple(one) for one in (*read_failures(), failure)]).encode() + b"\0"
    if _LAYOUT.size + len(text) <= len(BLANK):
        _page[_LAYOUT.size : _LAYOUT.size + len(text)] = text


def forget_failures() -> None:
    _page[_LAYOUT.size] = 0


def keep_in(path: Path) -> None:
    """From now on, write to this file, which holds `BLANK`."""
    global _page
    with path.open("r+b") as file:
        _page = mmap.mmap(file.fileno(), 0)


def read_current_call(path: Path) -> CurrentCall | None:
    """None if the process is in no method's code."""
    since, replicate, replicates, *texts = _LAYOUT.unpack_from(path.read_bytes())
    method, scenario, call = (text.rstrip(b"\0").decode(errors="replace") for text in texts)
    return CurrentCall(since, replicate, replicates, method, scenario, call) if method else None


def read_failures(path: Path | None = None) -> list[Failure]:
    """Those of the process that keeps `path`, or else of this one."""
    text = (path.read_bytes() if path else _page)[_LAYOUT.size :].partition(b"\0")[0]
    try:
        return [Failure(*fields) for fields in json.loads(text)]
    except ValueError:  # there are none, or the process was killed as it wrote
        return []
