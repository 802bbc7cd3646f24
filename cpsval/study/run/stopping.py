"""Work that ends early, because its time is up or a worker has died, and how the results say so."""

import signal
import time
from collections.abc import Sequence
from typing import Self

from cpsval.checks.harness.current_call import CurrentCall, Failure
from cpsval.study.results import Results

OUT_OF_MEMORY = 86  # a worker's exit code
# Other signals come from outside, as when memory runs out.
_OWN_FAULTS = {"SIGSEGV", "SIGBUS", "SIGABRT", "SIGFPE", "SIGILL", "SIGTRAP"}


class RunStopped(Exception):
    """`crashed` means that the method at `place` is to blame. `failures` were seen in blocks that were then lost."""

    def __init__(self, message: str, place: CurrentCall | None = None, crashed: bool = False) -> None:
        super().__init__(message)
        self.place = place
        self.crashed = crashed
        self.failures: list[Failure] = []

    @classmethod
    def out_of_time(cls, place: CurrentCall | None = None) -> Self:
        where = f" {stuck(place)}." if place else ""
        return cls(f"The time budget ended before the run did, so it is incomplete.{where}")

    @classmethod
    def hung(cls, place: CurrentCall) -> Self:
        return cls(f"{stuck(place)}, so it was stopped. Give a time budget to wait for longer.", place)

    @classmethod
    def died(cls, status: int, place: CurrentCall | None) -> Self:
        name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
        during = f" while {place.method} was {place}" if place else ""
        if status == OUT_OF_MEMORY:
            return cls(f"A process ran out of memory{during}, so the run is incomplete.", place)
        if place and status >= 0:
            return cls(f"{place.method} ended its process with exit code {status} {place}.", place, crashed=True)
        if place and name in _OWN_FAULTS:
            return cls(f"{place.method} crashed with {name} {place}.", place, crashed=True)
        how = f"ended with exit code {status}" if status >= 0 else f"was killed by {name}"
        return cls(f"A worker process {how}{during}, so the run is incomplete. It may have run out of memory.", place)

    def having_seen(self, failures: list[Failure]) -> Self:
        self.failures += failures
        return self

    @property
    def method(self) -> str | None:
        """The method whose checks must end. None if the whole run must."""
        return self.place.method if self.place else None

    @property
    def scenario(self) -> str | None:
        return self.place.scenario if self.place else None


def mark_stops(results: Results, stops: Sequence[RunStopped]) -> None:
    """A crash fails its method, through the contract if no check shows it. Any other stop leaves the run incomplete."""
    shown = {check.failure.message for check in results.checks if check.failure and check.outcome == "failed"}
    for stop in stops:
        if stop.crashed and str(stop) not in shown:
            next(method for method in results.methods if method.name == stop.method).contract.append(str(stop))
    results.halted = " ".join(str(stop) for stop in stops if not stop.crashed)
    results.complete = not results.halted


def stuck(place: CurrentCall) -> str:
    return f"{place.method} had been {place} for {time.time() - place.since:,.0f} s"
