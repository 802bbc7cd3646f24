"""The benchmark results as Markdown."""

import os
import platform
from dataclasses import dataclass, field
from importlib.metadata import distributions
from pathlib import Path

from cpsval import __version__
from simulations.reporting import table

PACKAGES = (
    "cpsval",
    "numpy",
    "numba",
    "scipy",
    "statsmodels",
    "survival",
    "pycox",
    "survivaleval",
    "crepes",
    "lifelines",
)
UNITS = {"s": ((1, "s"), (1e-3, "ms"), (1e-6, "µs")), "B": ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"))}


@dataclass
class Table:
    rivals: list[list[str]] = field(default_factory=list)
    alone: list[list[str]] = field(default_factory=list)

    def record(self, operation, size, peer, ours, theirs, target, note="", unit="s"):
        """A row of rivals, in seconds or (`unit="B"`) bytes. `target` is the least ratio theirs / ours, or None."""
        ratio = theirs / ours
        judged = ["", ""] if target is None else [f"{target:g}×", "met" if ratio >= target else "**missed**"]
        measured = [_amount(ours, unit), _amount(theirs, unit), f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"]
        self.rivals.append([operation, str(size), peer, *measured, *judged, note])

    def record_alone(self, operation, size, seconds):
        """A timing that has no peer."""
        self.alone.append([operation, str(size), _amount(seconds, "s")])

    def markdown(self):
        installed = {package.name.lower(): package.version for package in distributions()}
        installed["cpsval"] = __version__  # an editable install keeps the version that it was installed at
        versions = ", ".join(f"{name} {installed[name]}" for name in PACKAGES if name in installed)
        columns = ["Operation", "Size", "Peer", "cpsval", "The peer", "Ratio", "Target", "Result", "Note"]
        return "\n\n".join(
            [
                "# Benchmarks",
                f"Made by `tox -e bench` on {_processor()}, {os.cpu_count()} cores, {platform.system()}, "
                f"Python {platform.python_version()}, with {versions}.",
                "Unless its note says otherwise, a figure is the least CPU time of repeated calls on one thread, after "
                "compiling. Calls start from plain arrays, so input checks are included. Times are Weibull and half "
                "are censored; curves have 100 points. A row is recorded only if the two answers agree. "
                "Whole commands are timed by the wall clock.",
                "## Against peers",
                table(columns, self.rivals),
                "## Without a peer",
                table(["Operation", "Size", "Time"], self.alone) + "\n",
            ]
        )


def _amount(value, unit):
    scale, name = next((pair for pair in UNITS[unit] if value >= 0.9995 * pair[0]), UNITS[unit][-1])
    return f"{value / scale:.3g} {name}"


def _processor():
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    return names[0].partition(": ")[2] if names else platform.machine()
