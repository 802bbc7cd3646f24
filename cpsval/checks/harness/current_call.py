"""Which call of which method a process is in. A worker keeps this in a file, which outlives a crash or a hang."""

import mmap
import struct
import time
from dataclasses import dataclass
from pathlib import Path

_LAYOUT = struct.Struct("dqq800s800s64s")  # names have up to 200 characters
BLANK = bytes(_LAYOUT.size)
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


def enter(method: str, call: str, scenario: str = "", replicate: int = 0, replicates: int = 1) -> None:
    _LAYOUT.pack_into(_page, 0, time.time(), replicate, replicates, method.encode(), scenario.encode(), call.encode())


def leave() -> None:
    _page[:] = BLANK


def keep_in(path: Path) -> None:
    """From now on, write to this file, which holds `BLANK`."""
    global _page
    with path.open("r+b") as file:
        _page = mmap.mmap(file.fileno(), 0)


def read_current_call(path: Path) -> CurrentCall | None:
    """None if the process is in no method's code."""
    since, replicate, replicates, *texts = _LAYOUT.unpack(path.read_bytes())
    method, scenario, call = (text.rstrip(b"\0").decode(errors="replace") for text in texts)
    return CurrentCall(since, replicate, replicates, method, scenario, call) if method else None
