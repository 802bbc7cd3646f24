"""Finished units of work, filed under a digest of the code, libraries and arguments that made them."""

import ast
import inspect
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np

import cpsval
from simulations.reporting import progress

Arrays = dict[str, Any]

_PACKAGE, _HERE = Path(cpsval.__file__).parent, Path(__file__).parent
_LIBRARIES = {
    "lifelines",
    "numba",
    "numpy",
    "pandas",
    "pycox",
    "scikit-learn",
    "scikit-survival",
    "scipy",
    "SurvSet",
    "torch",
}

# All that the poster's base models run on. Those fits are the slow ones, and survive any change to cpsval.
MODEL_CODE = tuple(_HERE / f"{name}.py" for name in ("base_models", "datasets", "networks"))
ALL_CODE = (
    *(_HERE / f"{name}.py" for name in ("datasets", "flc_protocol")),
    *(
        path
        for layer in ("core", "kernels", "methods", "metrics", "wrapping")
        for path in sorted(_PACKAGE.glob(f"{layer}/**/*.py"))
    ),
)


@cache
def _digest(files: tuple[Path, ...]) -> str:
    """Of the code's syntax trees, so that comments and layout do not count."""
    libraries = sorted({(found.name, found.version) for found in distributions() if found.name in _LIBRARIES})
    trees = [ast.dump(ast.parse(path.read_bytes())) for path in files]
    return sha256(repr((sys.version, libraries, trees)).encode()).hexdigest()


@dataclass(frozen=True)
class Job:
    """`work(*arguments)`, which depends on `code` and its own file. The result of `source` is passed first."""

    key: tuple[Any, ...]  # how the reports look it up
    code: tuple[Path, ...]
    work: Callable[..., Arrays]
    arguments: tuple[Any, ...]
    source: "Job | None" = None

    @property
    def digest(self) -> str:
        code = _digest((*self.code, Path(inspect.getfile(self.work))))
        described = (code, self.work.__name__, self.arguments, self.source and self.source.digest)
        return sha256(repr(described).encode()).hexdigest()[:32]

    def result(self, folder: Path) -> Arrays:
        path = folder / f"{self.digest}.npz"
        if not path.exists():
            inputs = [self.source.result(folder)] if self.source else []
            arrays = self.work(*inputs, *self.arguments)
            folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}.npz")
            np.savez(partial, **arrays)
            partial.replace(path)
        with np.load(path) as stored:
            return dict(stored)


@dataclass
class Results:
    """What each job gave, or the error that it raised. Errors are not cached, so a later run tries again."""

    values: dict[tuple[Any, ...], Arrays] = field(default_factory=dict)
    failures: dict[tuple[Any, ...], str] = field(default_factory=dict)


def run_jobs(title: str, jobs: Iterable[Job], folder: Path) -> Results:
    results = Results()
    for job in progress(list(jobs), title):
        try:
            results.values[job.key] = job.result(folder)
        except Exception as error:
            results.failures[job.key] = f"{type(error).__name__}: {error}"
            print(f"{title}: {job.key} failed. {results.failures[job.key]}", file=sys.stderr)
    return results
