"""Which verdicts changed between two runs."""

from collections.abc import Collection, Iterator

from cpsval.study.comparison.results import Direction, VerdictChange
from cpsval.study.records import Check, MethodInfo
from cpsval.study.results import Results

Key = tuple[str, str, str]


def checks_of(results: Results, scenarios: Collection[str]) -> dict[Key, Check]:
    return {(one.method, one.scenario, one.claim): one for one in results.checks if one.scenario in scenarios}


def changed_checks(old: dict[Key, Check], new: dict[Key, Check]) -> Iterator[VerdictChange]:
    for key in sorted(old.keys() & new.keys()):
        before, after = old[key], new[key]
        # A check that only describes drifts in and out of "inconclusive" by chance.
        is_noise = not (before.outcome or after.outcome) and "inconclusive" in (before.verdict, after.verdict)
        if _state(before) != _state(after) and not is_noise:
            yield VerdictChange(*key, _state(before), _state(after), _direction(before, after))


def changed_methods(old: Results, new: Results, shared: Collection[Key]) -> Iterator[VerdictChange]:
    """Failures that no shared check shows: a breach, a vacuous output, or a scenario that the search found."""
    earlier = {info.name: info for info in old.methods}
    for info in new.methods:
        if info.name in earlier:
            before, after = _faults(old, earlier[info.name], shared), _faults(new, info, shared)
            for kind in sorted(before.keys() ^ after.keys()):
                states = before.get(kind, "no fault"), after.get(kind, "no fault")
                yield VerdictChange(info.name, "", kind, *states, "worse" if kind in after else "changed")


def _faults(results: Results, info: MethodInfo, shared: Collection[Key]) -> dict[str, str]:
    listed = {"contract": info.contract, "vacuous output": info.vacuous}
    return {kind: " ".join(sentences) for kind, sentences in listed.items() if sentences} | {
        one.claim: f"{_state(one)} in {one.scenario}"
        for one in results.checks
        if one.method == info.name and one.outcome == "failed" and (one.method, one.scenario, one.claim) not in shared
    }


def _state(check: Check) -> str:
    if check.failures and not check.excused:
        return "raises"
    verdict = check.verdict.replace("_", " ")
    if check.expected is None:
        return f"{verdict} (not promised)"
    return f"{verdict} (should be violated)" if check.expected == "violated" else verdict


def _direction(before: Check, after: Check) -> Direction:
    if before.outcome == "failed":
        return "better" if after.outcome == "met" else "changed"
    lost_output = before.outcome == "met" and after.verdict == "not_applicable"
    return "worse" if after.outcome == "failed" or lost_output else "changed"
