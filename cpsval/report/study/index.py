"""Ways into the results, built once so that a report takes time in proportion to its checks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Literal, TypeVar

from cpsval.study.numbers import brief
from cpsval.study.records import Check, MethodInfo, ScenarioInfo, Sweep
from cpsval.study.results import Results

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
_PARAMETERS = {
    "n_calibration": "calibration rows",
    "n_train": "training rows",
    "n_test": "test rows",
    "n_bins": "bins",
    "n_levels": "levels",
    "rate": "censored share",
    "censoring.tau": "Kendall's τ",
    "entry_tau": "Kendall's τ of entry",
}


def parameter_label(parameter: str) -> str:
    return _PARAMETERS.get(parameter) or parameter.replace("_", " ").replace(".", " ")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> defaultdict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def is_enumerated(check: Check) -> bool:
    """Whether the check goes through every small sample, so that its replicates mean nothing."""
    return check.claim.startswith("exact_")


def is_unexpected(check: Check) -> bool:
    return check.outcome in ("failed", "undecided")


def is_fine(checks: Iterable[Check | None]) -> bool:
    """Whether a reader who asks for the failures alone can skip these checks."""
    return not any(
        check and (check.verdict == "violated" or check.failures or is_unexpected(check)) for check in checks
    )


def notability(check: Check) -> tuple[bool, bool, bool, bool, bool, float]:
    """Larger for a check that a reader should see sooner."""
    surprise = check.outcome == "failed", is_unexpected(check)
    verdict = check.verdict == "violated", check.verdict == "inconclusive"
    return *surprise, *verdict, check.expected is not None, check.estimate or 0.0


class Index:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.claims = {claim.name: claim for claim in results.claims}
        self.methods = {method.name: method for method in results.methods}
        self.scenarios = {scenario.name: scenario for scenario in results.scenarios}
        self.controls = [method for method in results.methods if method.control]
        self.candidates = [method for method in results.methods if not method.control]
        promised = {check.method for check in results.checks if check.expected == "holds"}
        promised |= {search.method for search in results.searches}
        self.judged = [own for own in self.candidates if own.name in promised or own.contract or own.vacuous]
        self.by_method = grouped(results.checks, lambda check: check.method)
        self.by_scenario = grouped(results.checks, lambda check: check.scenario)
        self.sharpness_by_method = grouped(results.sharpness, lambda row: row.method)
        self.sharpness_by_scenario = grouped(results.sharpness, lambda row: row.scenario)
        self.outcomes = Counter(check.outcome for check in results.checks)
        self.sweep_of = {(sweep.over, member): sweep for sweep in results.sweeps for member in sweep.members}
        lists: dict[str, Iterable[object]] = {
            "check": results.checks,
            "method": results.methods,
            "scenario": results.scenarios,
            "sweep": results.sweeps,
        }
        self._anchors = {
            id(record): f"{kind}-{number}"
            for kind, records in lists.items()
            for number, record in enumerate(records, 1)
        }

    def anchor(self, record: Check | MethodInfo | ScenarioInfo | Sweep) -> str:
        """A position, never a user's name: "check-7" is the seventh row of `checks.csv`."""
        return self._anchors[id(record)]

    def method_label(self, name: str) -> str:
        """What a reader sees. Commands take the name."""
        return self._label(self.methods[name], "method")

    def scenario_label(self, name: str) -> str:
        return self._label(self.scenarios[name], "scenario")

    def _label(self, record: MethodInfo | ScenarioInfo, kind: Literal["method", "scenario"]) -> str:
        sweep = self.sweep_of.get((kind, record.name))
        if sweep is None:
            return record.title or record.name
        value = brief(sweep.values[sweep.members.index(record.name)])
        return f"{record.title or sweep.name} ({parameter_label(sweep.parameter)}: {value})"

    def by_method_in(self, scenario: ScenarioInfo) -> dict[str, list[Check]]:
        return grouped(self.by_scenario[scenario.name], lambda check: check.method)
