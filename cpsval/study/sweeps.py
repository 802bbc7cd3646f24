"""Sweeps: one entry of a study that stands for many, and the point along it at which a bound breaks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal

import numpy as np
from pydantic import Field

from cpsval.core.errors import InputError
from cpsval.study.records import BROKEN_COVERAGE, BreakingPoint, Measured, Sharpness, Sweep
from cpsval.study.spec import MAX_ENTRIES, Entry, StrictModel, Study

_COVERAGE_MEASURES: dict[Literal["lower", "upper"], str] = {"lower": "coverage", "upper": "upper_coverage"}


class _Varied(StrictModel):
    parameter: str
    values: list[int | float | str] = Field(min_length=1, max_length=MAX_ENTRIES)


class _Swept(StrictModel, extra="ignore"):
    name: str
    sweep: _Varied


def expand_sweeps(table: dict[str, Any]) -> dict[str, Any]:
    """Replace each entry that has a `sweep` with one entry a value. A method's parameter is one of its options."""
    expanded = dict(table)
    for key, prefix in (("scenarios", []), ("methods", ["options"])):
        if isinstance(table.get(key), list):
            members = (member for entry in table[key] for member in _members(entry, prefix))
            expanded[key] = list(islice(members, MAX_ENTRIES + 1))
            if len(expanded[key]) > MAX_ENTRIES:
                raise InputError(f"The study has more than {MAX_ENTRIES:,} {key}, sweeps included. Split it.")
    return expanded


def _members(entry: Any, prefix: list[str]) -> Iterator[Any]:
    if not isinstance(entry, dict) or "sweep" not in entry:
        yield entry
        return
    swept = _Swept.model_validate(entry)
    shared = {key: value for key, value in entry.items() if key != "sweep"}
    for value in swept.sweep.values:
        member = _with_value(shared, [*prefix, *swept.sweep.parameter.split(".")], value)
        member_of = {"sweep": swept.name, "parameter": swept.sweep.parameter, "value": value}
        yield {
            **({"use": swept.name} if prefix else {}),
            **member,
            "name": f"{swept.name}@{value}",
            "member_of": member_of,
        }


def _with_value(table: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    table = table if isinstance(table, dict) else {"name": table}  # "clayton" is short for {name = "clayton"}
    return {**table, path[0]: _with_value(table.get(path[0], {}), path[1:], value)}


def summarise_sweeps(study: Study, sharpness: Sequence[Sharpness]) -> list[Sweep]:
    sweeps = [*_sweeps("scenario", study.scenarios), *_sweeps("method", study.methods)]
    measures = {(row.method, row.scenario): row.measures for row in sharpness}
    for sweep in sweeps:
        if (sweep.over, sweep.parameter) != ("scenario", "censoring.tau"):
            continue
        for method in study.methods:
            for bound, key in _COVERAGE_MEASURES.items():
                coverage = [measures.get((method.name, member), {}).get(key) for member in sweep.members]
                if all(coverage):
                    crossings = [_crossing(sweep.values, list(filter(None, coverage)), z) for z in (0, -2, 2)]
                    named = dict(zip(("value", "earliest", "latest"), crossings, strict=True))
                    sweep.breaking_points.append(BreakingPoint(method=method.name, bound=bound, **named))
    return sweeps


def _sweeps(over: Literal["scenario", "method"], entries: Sequence[Entry]) -> Iterator[Sweep]:
    members = defaultdict(list)
    for entry in entries:
        if entry.member_of:
            members[entry.member_of.sweep, entry.member_of.parameter].append((entry.member_of.value, entry.name))
    for (name, parameter), pairs in members.items():
        values, names = zip(*pairs, strict=True)
        yield Sweep(name=name, over=over, parameter=parameter, values=list(values), members=list(names))


def _crossing(values: Sequence[Any], coverage: Sequence[Measured], standard_errors: float) -> float | None:
    heights = np.array([one.mean + standard_errors * one.error for one in coverage])
    broken = np.flatnonzero(heights < BROKEN_COVERAGE)
    if not len(broken):
        return None
    around = [broken[0], max(broken[0] - 1, 0)]
    return float(np.interp(BROKEN_COVERAGE, heights[around], np.asarray(values)[around]))
