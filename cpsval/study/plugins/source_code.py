"""Reading a plug-in's own source: which of its branches have run, which lines never did, and the numbers in it."""

import ast
import inspect
import re
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from cpsval.study.plugins.finding import Plugin
from cpsval.study.spec import is_r_script

Branch = tuple[str, int, int]  # a file, and a step from one line to another

_NUMBER = re.compile(r"(?<![\w.])(-?\d[\d_]*\.?\d*(?:[eE][-+]?\d+)?)(?:\s*(\*\*|\^|<<)\s*(\d\d?)\b)?")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_tracing = threading.Lock()  # coverage.py keeps one stack of tracers for all threads


def source_files(plugin: Plugin) -> tuple[str, ...]:
    """The files that define a user's method and the classes that it inherits from. It runs the method's code."""
    if plugin.built_in or is_r_script(plugin.use):
        return () if plugin.built_in else (plugin.use,)
    members = (member for kind in type(plugin.create()).__mro__ for member in vars(kind).values())
    files = {member.__code__.co_filename for member in members if inspect.isfunction(member)}
    package = Path(__file__).parents[2]
    return tuple(sorted(file for file in files if Path(file).is_file() and package not in Path(file).parents))


@contextmanager
def traced(files: tuple[str, ...], branches: set[Branch]) -> Iterator[None]:
    """Adds the branches of these Python files that run meanwhile."""
    if not files or is_r_script(files[0]):
        yield
        return
    tracer = _tracer(files)
    with _tracing:
        with tracer.collect():
            yield
        data = tracer.get_data()
        branches.update((file, *arc) for file in data.measured_files() for arc in data.arcs(file) or ())
        data.purge_files(data.measured_files())


@cache
def _tracer(files: tuple[str, ...]) -> Any:
    import coverage

    patterns = [re.sub(r"[][*?]", "?", file) for file in files]
    tracer = coverage.Coverage(data_file=None, branch=True, config_file=False, include=patterns)
    tracer.set_option("run:disable_warnings", ["no-data-collected", "already-imported", "trace-changed"])
    return tracer


def lines_never_run(files: Sequence[str], branches: Collection[Branch]) -> dict[str, str]:
    """By file name, such as "12, 30-33". Only functions that were entered count: a file may hold other methods."""
    found = {}
    for file in files:
        ran = _lines_run(file, branches)
        functions = [node for node in ast.walk(_tree(file)) if isinstance(node, _FUNCTIONS) and _entered(node, ran)]
        statements = {
            node.lineno
            for function in functions
            for node in ast.walk(function)
            if isinstance(node, ast.stmt) and node is not function and _runs(node) and ran.isdisjoint(_span(node))
        }
        runs = [[line for _, line in run] for _, run in groupby(enumerate(sorted(statements)), lambda x: x[1] - x[0])]
        if runs:
            found[Path(file).name] = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return found


def numbers_in(files: Sequence[str], branches: Collection[Branch]) -> list[float]:
    """Outside comments, and outside the functions and classes that were never entered."""
    numbers: dict[float, None] = {}
    for file in files:
        ran = _lines_run(file, branches)
        nodes = [node for node in ast.walk(_tree(file)) if isinstance(node, (*_FUNCTIONS, ast.ClassDef))]
        # A class with no functions of its own may set a constant for those that it inherits.
        idle = [node for node in nodes if not _entered(node, ran) and not _sets_constants_only(node)]
        skipped = {line for node in idle for line in _span(node)}
        for line, text in enumerate(_text(file).splitlines(), start=1):
            for digits, operator, power in () if line in skipped else _NUMBER.findall(text.partition("#")[0]):
                with suppress(ValueError, OverflowError):
                    number = float(digits)
                    numbers[number * 2 ** int(power) if operator == "<<" else number ** int(power or 1)] = None
    return list(numbers)


def _text(file: str) -> str:
    """Empty if only the workers' machines have the file."""
    with suppress(OSError):
        return Path(file).read_text(encoding="utf-8-sig", errors="replace")
    return ""


def _tree(file: str) -> ast.AST:
    """Empty for R."""
    with suppress(SyntaxError):
        return ast.parse("" if is_r_script(file) else _text(file))
    return ast.parse("")


def _lines_run(file: str, branches: Collection[Branch]) -> set[int]:
    real = str(Path(file).resolve())
    return {line for name, *lines in branches if name == real for line in lines}


def _span(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _entered(node: Any, ran: set[int]) -> bool:
    return any(not ran.isdisjoint(_span(statement)) for statement in node.body)


def _sets_constants_only(node: ast.stmt) -> bool:
    return not any(isinstance(inner, _FUNCTIONS) for inner in ast.walk(node))


def _runs(node: ast.stmt) -> bool:
    """Docstrings and declarations make no code."""
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_annotation = isinstance(node, ast.AnnAssign) and node.value is None
    return not (is_text or is_annotation or isinstance(node, ast.Global | ast.Nonlocal))
