"""A run that ends early, because its time is up or a worker has died, and how its results say so."""

import signal
import time
from typing import Self

from cpsval.checks.harness.current_call import CurrentCall
from cpsval.study.records import Incident
from cpsval.study.results import Results

# Other signals come from outside, as when memory runs out.
_OWN_FAULTS = {"SIGSEGV", "SIGBUS", "SIGABRT", "SIGFPE", "SIGILL", "SIGTRAP"}


class RunStopped(Exception):
    """`crashed` means that the method at `place` is to blame."""

    def __init__(self, message: str, place: CurrentCall | None = None, crashed: bool = False) -> None:
        super().__init__(message)
        self.place, self.crashed = place, crashed

    @classmethod
    def out_of_time(cls, place: CurrentCall | None = None) -> Self:
        where = f" {stuck(place)}." if place else ""
        return cls(f"The time budget ended before the run did, so it is incomplete.{where}", place)

    @classmethod
    def hung(cls, place: CurrentCall) -> Self:
        return cls(f"{stuck(place)}, so the run was stopped. Give a time budget to wait for longer.", place)

    @classmethod
    def died(cls, status: int, place: CurrentCall | None) -> Self:
        name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
        if place and status >= 0:
            return cls(f"{place.method} ended its process with exit code {status} {place}.", place, crashed=True)
        if place and name in _OWN_FAULTS:
            return cls(f"{place.method} crashed with {name} {place}.", place, crashed=True)
        how = f"ended with exit code {status}" if status >= 0 else f"was killed by {name}"
        during = f" while {place.method} was {place}" if place else ""
        return cls(f"A worker process {how}{during}, so the run is incomplete. It may have run out of memory.", place)

    @property
    def method(self) -> str | None:
        return self.place.method if self.place else None

    @property
    def scenario(self) -> str | None:
        return self.place.scenario if self.place else None

    @property
    def replicate(self) -> int | None:
        return self.place.replicate if self.place else None

    def mark(self, results: Results) -> Results:
        """`results` as incomplete. A crash fails the method's open checks in that scenario, or else its contract."""
        results = results.model_copy(update={"complete": False, "halted": str(self)}, deep=True)
        if not (self.crashed and self.place):
            return results
        incident = Incident(replicate=self.place.replicate, message=str(self), fatal=True)
        cut_short = [
            check
            for check in results.checks
            if (check.method, check.scenario, check.verdict) == (self.method, self.scenario, "inconclusive")
        ]
        for check in cut_short:
            check.replicates, check.failures = check.replicates + 1, check.failures + 1
            check.failure, check.note, check.excused = incident, "", False
        if not cut_short:
            next(method for method in results.methods if method.name == self.method).contract.append(str(self))
        results.halted = f"The run stopped when {self}"
        return results


def stuck(place: CurrentCall) -> str:
    return f"{place.method} had been {place} for {time.time() - place.since:,.0f} s"
