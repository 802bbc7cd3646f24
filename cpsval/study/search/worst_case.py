"""A confirmed failure as a sentence, and as a study file that reruns it."""

import tomli_w

from cpsval.study.records import WorstCase
from cpsval.study.results import Results
from cpsval.study.search.dimensions import scenario_keys
from cpsval.study.search.probe import Probe


def worst_case(probe: Probe, matters: list[str] | None, file: str) -> WorstCase:
    """`matters` is None if the failure could not be shrunk."""
    check = probe.culprit.check
    if matters is None:
        where = "in a scenario that was not reduced to a plainer one"
    elif matters:
        where = "only with " + " and ".join(filter(None, [", ".join(matters[:-1]), matters[-1]]))
    else:
        where = "even in the plainest scenario that meets its assumptions"
    sentence = f"{check.method} fails {check.claim.name} {where}."
    study = probe.study.model_dump(mode="json", exclude_defaults=True)
    study["methods"][0]["claims"] = [check.claim.name]
    return WorstCase(
        scenario=check.scenario,
        claim=check.claim.name,
        sentence=sentence,
        matters=matters or [],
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
