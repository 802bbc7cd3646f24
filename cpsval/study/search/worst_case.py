"""A confirmed failure as a sentence, and as a study file that reruns it."""

import re
from typing import Literal

import tomli_w

from cpsval.study.records import WorstCase
from cpsval.study.results import Results
from cpsval.study.search.dimensions import Point, listed, phrases, scenario_keys
from cpsval.study.search.probe import Probe

_UNUSABLE = re.compile(r"ContractBreach|ValueError: \w+ returned NaN$")


def worst_case(probe: Probe, matters: Point | None, triggers: list[str], file: str) -> WorstCase:
    """`matters` is None if the failure could not be shrunk."""
    check, tally = probe.culprit.check, probe.culprit.tally
    kind: Literal["rate", "error", "counterexample"]
    if tally.failure or not probe.violated:
        kind = "error"
        how = "crashed" if not tally.failure or tally.failure.fatal else "raised an error"
        how = "gave no usable answer" if tally.failure and _UNUSABLE.match(tally.failure.message) else how
        what = f"{check.method} {how} while {check.claim.name} was being checked."
    else:
        kind = "counterexample" if tally.counterexamples else "rate"
        how = "it does not cover" if check.claim.name.endswith("coverage") else "its rates are off"
        what = f"{check.method} fails {check.claim.name}: {'there is a counterexample' if kind != 'rate' else how}."
    conditions = phrases(probe.point if matters is None else matters)
    if not conditions:
        where = "That is so even in the plainest scenario that meets its assumptions."
    elif matters is None:
        where = f"The failing case, which was not simplified, has {listed(conditions)}."
    else:
        where = f"The simplest failing case found has {listed(conditions)}."
    sentence = f"{what} {where}"
    study = probe.study.model_dump(mode="json", exclude_defaults=True)
    study["methods"][0]["claims"] = [check.claim.name]
    return WorstCase(
        scenario=check.scenario,
        claim=check.claim.name,
        sentence=sentence,
        matters=[] if matters is None else conditions,
        kind=kind,
        triggers=triggers,
        file=file,
        study={
            "description": sentence,
            "seed": probe.study.seed,
            **study,
            "scenarios": [{"name": check.scenario, **scenario_keys(probe.point)}],
        },
    )


def worst_case_files(results: Results) -> dict[str, str]:
    """The text of each worst case's study file, by its name."""
    header = "# A regression test. `cpsval validate` on this file exits 1 for as long as the fault is there.\n"
    found = (search.worst_case for search in results.searches)
    return {worst.file: header + tomli_w.dumps(worst.study) for worst in found if worst}
