"""Reading a study from TOML."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cpsval.core.errors import InputError, check_choice, unknown_name
from cpsval.study.plugins.finding import anchored
from cpsval.study.spec import Expect, MethodEntry, ScenarioEntry, StrictModel, Study
from cpsval.study.sweeps import expand_sweeps

BUILT_IN = ("quick", "standard", "full", "plugin")
_TABLES: dict[str, type[StrictModel]] = {"methods": MethodEntry, "scenarios": ScenarioEntry, "expect": Expect}


def load_study(source: str | Path | Mapping[str, Any], **overrides: Any) -> Study:
    """Read and check a study.

    Parameters
    ----------
    source : str, Path or mapping
        A built-in name ("quick", "standard", "full" or "plugin"), a TOML file, or a file's keys in a mapping. Methods
        and parts named as `file.py:Name` are looked for beside the file, or else in the current folder.
    **overrides
        Top-level keys, such as `seed`, that replace those of `source`.

    Returns
    -------
    Study
        With its sweeps expanded, ready for `run_study`. A bad study raises `InputError`, which names the keys at fault.

    Examples
    --------
    >>> swept = {"name": "censored", "censoring": "uniform", "sweep": {"parameter": "rate", "values": [0.2, 0.6]}}
    >>> study = load_study({"methods": ["mondrian_cps"], "scenarios": [swept]}, seed=7)
    >>> [scenario.name for scenario in study.scenarios], study.seed
    (['censored@0.2', 'censored@0.6'], 7)
    """
    label, folder = "The study", Path()
    if isinstance(source, Mapping):
        table = dict(source)
    elif source in BUILT_IN:
        table = _built_in(str(source))
    else:
        label, folder = str(source), Path(source).parent
        table = {"name": Path(source).stem, **_read(Path(source))}
    if (parent := table.pop("extends", None)) is not None:
        check_choice("study to extend", parent, BUILT_IN)
        table = _built_in(parent) | table
    try:
        study = Study.model_validate(expand_sweeps(table | overrides), context={"folder": folder})
    except ValidationError as error:
        problems = "\n".join(f"  {_describe(problem)}" for problem in _causes(error)[:10])
        raise InputError(f"{label} is not valid:\n{problems}") from None
    methods = tuple(method.model_copy(update={"use": anchored(method.use, folder)}) for method in study.methods)
    return study.model_copy(update={"methods": methods})


def _built_in(name: str) -> dict[str, Any]:
    table = tomllib.loads((files("cpsval.study") / "builtin" / f"{name}.toml").read_text(encoding="utf-8"))
    return (_built_in(table.pop("extends")) if "extends" in table else {}) | table


def _read(path: Path) -> dict[str, Any]:
    if path.name.partition(":")[0].endswith(".py"):
        raise InputError(f"{path} is no study. To check a method, use --method {path.name.partition(':')[0]}:Name.")
    if not path.is_file():
        raise InputError(f"There is no file {path}. {unknown_name('built-in study', str(path), BUILT_IN)}")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as TOML in UTF-8: {error}") from None


def _causes(error: ValidationError) -> list[Any]:
    """Without the complaint that a list is too short merely because its entries were refused."""
    problems = error.errors()
    return [problem for problem in problems if problem["type"] != "too_short" or not problem["input"]]


def _describe(problem: Any) -> str:
    place = problem["loc"]
    where = " ".join(f"#{step + 1}" if isinstance(step, int) else step for step in place)
    if problem["type"] == "extra_forbidden":
        keys = _TABLES.get(place[0], Study).model_fields if len(place) > 1 else ["extends", *Study.model_fields]
        message = str(unknown_name("key", place[-1], ("sweep" if key == "member_of" else key for key in keys)))
    elif problem["type"] == "tuple_type":
        message = (
            f"Give a list, or tables that each start with [[{place[-1]}]]." if place[-1] in _TABLES else "Give a list."
        )
    elif problem["type"] in ("value_error", "missing"):
        message = problem["msg"].removeprefix("Value error, ")
    else:
        message = f"{problem['msg']}, not {problem['input']!r:.60}"
    return f"{where}: {message}" if where else message
