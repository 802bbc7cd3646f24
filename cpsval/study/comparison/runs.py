"""Lining up two runs of a study."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cpsval.core.errors import InputError
from cpsval.scenarios import ScenarioSpec
from cpsval.study.comparison.measures import Ruler
from cpsval.study.comparison.results import Comparison, Movement
from cpsval.study.comparison.verdicts import changed_checks, changed_methods, checks_of
from cpsval.study.records import Sharpness
from cpsval.study.results import Results
from cpsval.study.store.folder import is_stale
from cpsval.study.store.results_file import load_results

MARGIN = 0.001
_MOST_NAMED = 10


def compare(old: Results | str | Path, new: Results | str | Path, *, margin: float = MARGIN) -> Comparison:
    """Find which verdicts changed between two runs of a study, and how coverage and sharpness moved.

    Parameters
    ----------
    old, new : Results, str or Path
        Results, or the folders that hold them. Methods and scenarios are matched by name. With one seed for both,
        they share their draws, and far smaller changes show.
    margin : float
        A measure that moves by less than this share of its old value counts as the same, however precisely it is known.

    Returns
    -------
    Comparison
        Its `exit_status` is 1 if anything is worse. The false-alarm budget of `new` covers all measures together.

    Examples
    --------
    >>> from cpsval.study import load_study, run_study
    >>> table = {"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}], "claims": [], "min_replicates": 16}
    >>> old, new = (run_study(load_study(table, seed=seed)) for seed in (1, 2))
    >>> compare(old, new).exit_status
    0
    """
    if not 0 <= margin < 1:
        raise InputError(f"margin is {margin:g}. Give a share from 0 to below 1, such as 0.01 for 1%.")
    stale = [run for run in (old, new) if not isinstance(run, Results) and is_stale(Path(run))]
    old, new = (run if isinstance(run, Results) else load_results(run) for run in (old, new))
    settings = _settings(old), _settings(new)
    scenarios = {name for name, table in settings[1].items() if settings[0].get(name) == table}
    before, after = checks_of(old, scenarios), checks_of(new, scenarios)
    shared = before.keys() & after.keys()
    verdicts = [*changed_checks(before, after), *changed_methods(old, new, shared)]
    earlier = {(row.method, row.scenario): row for row in old.sharpness if row.scenario in scenarios}
    rows = [(earlier[key], row) for row in new.sharpness if (key := (row.method, row.scenario)) in earlier]
    if not (shared or rows or verdicts):
        raise InputError("The two runs share no method in a scenario of the same name and settings.")
    count = sum(len(first.measures.keys() & second.measures.keys()) for first, second in rows)
    ruler = Ruler(new.false_alarm_budget / max(count, 1), margin, old.seed == new.seed)
    mended = {key[:2] for key in shared if (before[key].verdict, after[key].verdict) == ("violated", "holds")}
    movements = [
        movement
        for first, second in rows
        for movement in ruler.movements(first, second, mended=(second.method, second.scenario) in mended)
    ]
    undecided = any((before[key].outcome, after[key].outcome) == ("met", "undecided") for key in shared)
    judged = bool(shared) or any(row.direction != "unjudged" for row in movements)
    dropped = {key[::2] for key in before.keys() - shared if before[key].expected}
    notes = _notes(old, new, scenarios, rows, movements) + _listed("No longer checked", map(" ".join, dropped))
    notes += [f"The latest run in {run} wrote no results, so these are an earlier run's." for run in stale]
    complete = new.complete and judged and not undecided and not stale
    return Comparison(verdicts, movements, notes, len(shared), new.false_alarm_budget, complete)


def _settings(results: Results) -> dict[str, dict[str, Any]]:
    """Each scenario's keys, without those at their defaults, which older results lack, and without folders."""
    return {
        table["name"]: {
            key: value | {"name": re.split(r"[\\/]", value["name"])[-1]} if isinstance(value, dict) else value
            for key, value in table.items()
            if key in ScenarioSpec.model_fields and value != ScenarioSpec.model_fields[key].default
        }
        for table in results.study.get("scenarios", ())
    }


def _notes(
    old: Results, new: Results, scenarios: set[str], rows: list[tuple[Sharpness, Sharpness]], movements: list[Movement]
) -> list[str]:
    methods = {info.name for info in old.methods} ^ {info.name for info in new.methods}
    others = {info.name for info in (*old.scenarios, *new.scenarios)} - scenarios
    unjudged = {f"{row.method} in {row.scenario}" for row in movements if row.direction == "unjudged"}
    one_sided = {
        f"{name} of {second.method}"
        for first, second in rows
        for name in first.measures.keys() ^ second.measures.keys()
    }
    return [
        *(f"The {name} run is incomplete." for name, run in (("old", old), ("new", new)) if not run.complete),
        *_listed("Methods that only one run has", methods),
        *_listed("Scenarios that only one run has, or whose settings differ", others),
        *_listed("Measures that one run lacks, or found infinite, in some scenario", one_sided),
        *_listed("Not judged, since they rest on one training sample and need the same seed in both runs", unjudged),
    ]


def _listed(heading: str, names: Iterable[str]) -> list[str]:
    found = sorted(names)
    more = f", and {len(found) - _MOST_NAMED:,} more" if len(found) > _MOST_NAMED else ""
    return [f"{heading}: {', '.join(found[:_MOST_NAMED])}{more}."] if found else []
