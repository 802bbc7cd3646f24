"""From a study to the list of its checks, each with its expectation and the standard that it is held to."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy as np

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim, SampleClaim
from cpsval.core.assumptions import CAUTIOUS_CLAIMS
from cpsval.core.errors import InputError
from cpsval.evidence.verdict import Standard
from cpsval.methods.calibrator_plugin import method_class
from cpsval.methods.registry import method_names
from cpsval.scenarios import Scenario
from cpsval.study.plugins.declarations import Declarations
from cpsval.study.plugins.finding import Plugin, anchored
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.records import ClaimKind, Expectation
from cpsval.study.spec import DEFAULT_LEVELS, TOLERANCE, MethodEntry, ScenarioEntry, SearchSpec, Study

MAX_CHECKS = 200_000
# Every-sample claims and sharpness get the study's minimum of replicates, but need no more than these.
_ENOUGH_SAMPLES, _ENOUGH_FOR_SHARPNESS = 256, 1024


@dataclass(frozen=True)
class PlannedMethod:
    entry: MethodEntry
    plugin: Plugin
    declarations: Declarations


@dataclass(frozen=True)
class PlannedCheck:
    method: str
    scenario: str
    claim: RateClaim | SampleClaim
    kind: ClaimKind
    expected: Expectation | None
    why: str
    required: bool  # whether a missing output fails the expectation, or only lifts it
    limit: int  # of replicates


def declarations_of(name: str, plugin: Plugin) -> Declarations:
    """Read in this process, which runs the method's code."""
    method = plugin.create()
    try:
        return Declarations.of(method)
    except InputError as error:
        raise InputError(f"The method {name!r} declares something unknown. {error}") from None


Declare = Callable[[str, Plugin], Declarations]


class Plan:
    """Building one refuses a bad study before any replicate runs.

    `given` maps method names to Python objects, or to methods that another plan has already read.
    """

    def __init__(
        self, study: Study, given: Mapping[str, Any] | None = None, declare: Declare = declarations_of
    ) -> None:
        if not study.methods:
            raise InputError("The study has no methods. Add [[methods]] to it, or pass --method.")
        self.methods = {
            entry.name: _plan_method(entry, (given or {}).get(entry.name), declare) for entry in study.methods
        }
        judged = [method for method in self.methods.values() if method.entry.claims != ()]
        asked = tuple(
            entry
            for entry in study.scenarios
            if not entry.only_if_asked or any(_may_run(method, entry) for method in judged)
        )
        self.study = study = study.model_copy(update={"scenarios": asked})
        self.sharpness_replicates = min(study.first_look, _ENOUGH_FOR_SHARPNESS)
        pairs = (
            (method, entry)
            for entry in study.scenarios
            for method in self.methods.values()
            if entry.matches(method.entry.scenarios) and _may_run(method, entry)
        )
        self.pairs = list(islice(pairs, MAX_CHECKS + 1))
        self._refuse_if_too_large()
        self.handles = {entry.name: ScenarioHandle.of(entry, study) for entry in study.scenarios}
        self.scenarios = {name: handle.scenario() for name, handle in self.handles.items()}
        self.checks = [check for pair in self.pairs for check in self._checks(*pair)]
        self._rate_checks = sum(isinstance(check.claim, RateClaim) for check in self.checks)
        self._gated = {check.method for check in self.checks if check.expected}
        if study.search is None or study.search.certify:
            self._refuse_idle_methods()
        elif not any(map(self.searchable_claims, self.methods)):
            raise InputError("No method makes a claim that can be searched. Pass --method, or declare its claims.")
        self._refuse_unused_expectations()

    def standard(self, check: PlannedCheck) -> Standard:
        """The false-alarm budget is split evenly among the checks that can raise a false alarm.

        A run passes only if every check holds, so to pass wrongly it must clear its one worst check. Each may
        therefore use the whole budget for `holds`.
        """
        assert isinstance(check.claim, RateClaim)
        asymptotic = check.kind == "asymptotic"
        tolerance = self.study.asymptotic_tolerance if asymptotic else self.study.tolerance
        if check.expected == "violated" and not asymptotic:
            tolerance = min(tolerance, TOLERANCE)  # a loose one would clear a control before its fault showed
        return Standard(
            levels=check.claim.nominal(np.array(self.levels_of(check.method))),
            two_sided=check.claim.two_sided,
            allowed=tolerance if asymptotic else 0.0,
            tolerance=tolerance,
            error_probability=(self.study.false_alarm_budget - self.study.search_budget) / self._rate_checks,
            holds_probability=self.study.false_alarm_budget,
        )

    def levels_of(self, name: str) -> tuple[float, ...]:
        """A built-in control keeps the default levels, since its fault may not show at those that a user chose."""
        method = self.methods[name]
        return DEFAULT_LEVELS if method.declarations.control and method.plugin.built_in else self.study.levels

    @cached_property
    def subjects(self) -> set[str]:
        """The methods that are here to be checked, unlike controls and a baseline without claims."""
        return {check.method for check in self.checks if not self.methods[check.method].declarations.control}

    def searchable_claims(self, name: str) -> list[str]:
        """Those that the method makes somewhere, except the costly ones that get only a few replicates."""
        declarations = self.methods[name].declarations
        return [
            claim.name
            for claim in map(CLAIMS.__getitem__, () if declarations.control else self._listed(self.methods[name]))
            if declarations.claims.get(claim.name)
            and (declarations.declared or claim.implied)
            and not (isinstance(claim, SampleClaim) and claim.replicates)
        ]

    def excuses(self, check: PlannedCheck) -> bool:
        """Whether an error in this check leaves the exit status alone: a plug-in may refuse what it never promised."""
        return not check.expected and check.method in self._gated and not self.methods[check.method].plugin.built_in

    def _listed(self, method: PlannedMethod) -> Sequence[str]:
        declarations = method.declarations
        lists = (method.entry.claims, None if declarations.control else self.study.claims, declarations.usual_claims)
        return next(listed for listed in lists if listed is not None)

    def _claims(self, method: PlannedMethod, entry: ScenarioEntry) -> list[str]:
        declarations, names = method.declarations, self._listed(method)
        if declarations.control and method.entry.claims is None:
            return [name for name in names if declarations.expectation(name, self.scenarios[entry.name].facts)[0]]
        # Smoothed, restarted and exact p-values have no meaning under a bounded dependence, or with inspections.
        usual = CAUTIOUS_CLAIMS if {"dependence", "last_ok"}.intersection(entry.extras) else CLAIMS
        allowed = usual if entry.claims is None else entry.claims
        names = _checkable(names, self.levels_of(method.entry.name))
        return [
            name
            for name in CLAIMS
            if name in names and name in allowed and entry.matches(self.study.only_in.get(name, "*"))
        ]

    def _checks(self, method: PlannedMethod, entry: ScenarioEntry) -> Iterator[PlannedCheck]:
        study, declarations = self.study, method.declarations
        scenario: Scenario = self.scenarios[entry.name]
        for name in self._claims(method, entry):
            claim, (expected, why) = CLAIMS[name], declarations.expectation(name, scenario.facts)
            required = declarations.declared
            if not (required or claim.implied):
                expected, why = None, "The method does not declare this claim."
            for expect in study.expect:
                if name in expect.claims and expect.covers(method.entry, entry):
                    expected, why, required = expect.verdict, expect.why, True
            kind: ClaimKind
            if isinstance(claim, SampleClaim):
                kind, limit = "every_sample", claim.replicates or min(study.first_look, _ENOUGH_SAMPLES)
            else:
                kind = "asymptotic" if claim.asymptotic or declarations.asymptotic else "finite_sample"
                described = max(study.first_look, min(study.max_described_replicates, study.max_replicates))
                described = study.first_look if study.fits else described
                limit = study.max_replicates if expected else described
            yield PlannedCheck(method.entry.name, entry.name, claim, kind, expected, why, required, limit)

    def _refuse_if_too_large(self) -> None:
        """Before any scenario is built. A control's claims depend on its facts, so they all count."""
        sizes = (
            len(self._listed(method) if method.declarations.control else self._claims(method, entry)) or 1
            for method, entry in self.pairs
        )
        if any(total > MAX_CHECKS for total in accumulate(sizes)):
            raise InputError(f"The study has more than {MAX_CHECKS:,} checks. Split it.")

    def _refuse_idle_methods(self) -> None:
        """A control, or a user's method, that states claims and is held to none would pass without being tested."""
        for name, method in self.methods.items():
            stated = method.declarations
            is_judged = stated.control or (stated.declared and not method.plugin.built_in)
            if is_judged and method.entry.claims is None and any(stated.claims.values()) and name not in self._gated:
                raise InputError(
                    f"The study would check nothing that {name!r} claims: no scenario meets the assumptions in "
                    f"{dict(stated.claims)}. Add one that does, or list the method's `claims` in the study."
                )

    def _refuse_unused_expectations(self) -> None:
        for number, expect in enumerate(self.study.expect, start=1):
            checked = {
                check.claim.name
                for check in self.checks
                if expect.covers(self.methods[check.method].entry, self.handles[check.scenario].entry)
            }
            for name in _checkable(expect.claims, self.study.levels):
                if name not in checked:
                    raise InputError(
                        f"expect #{number} names {name!r}, which the study does not check for that method and "
                        "scenario. Add it to `claims`."
                    )


def _checkable(claims: Sequence[str], levels: Sequence[float]) -> list[str]:
    """Bounds cannot cross if only one is asked for."""
    return [name for name in claims if name != "monotone_bounds" or sum(level <= 0.5 for level in levels) > 1]


def _may_run(method: PlannedMethod, entry: ScenarioEntry) -> bool:
    return not entry.only_if_asked or set(entry.extras) <= set(method.declarations.needs)


def _plan_method(entry: MethodEntry, given: Any, declare: Declare) -> PlannedMethod:
    if isinstance(given, PlannedMethod):
        return replace(given, entry=entry)
    plugin = Plugin.find(entry.use, entry.options) if given is None else Plugin(entry.use, entry.options, given=given)
    return PlannedMethod(entry, plugin, declare(entry.name, plugin))


def _is_built_in_control(entry: MethodEntry) -> bool:
    return entry.use in method_names() and hasattr(method_class(entry.use), "breaks")


def with_methods(study: Study, uses: Iterable[str]) -> Study:
    """The study with these methods in place of its own. Its built-in controls and its baseline stay."""
    entries = [MethodEntry.model_validate(anchored(use, Path())) for use in dict.fromkeys(uses)]
    names = {entry.name for entry in entries}
    if len(names) < len(entries):
        raise InputError("Two methods have the same class name. List them in a study file, each with its own `name`.")
    kept = [
        entry
        for entry in study.methods
        if entry.name not in names and (entry.name == study.baseline or _is_built_in_control(entry))
    ]
    # The baseline is there to compare sharpness with; its own claims are not in question.
    kept = [entry.model_copy(update={"claims": ()}) if entry.name == study.baseline else entry for entry in kept]
    return Study.model_validate(dict(study) | {"methods": (*entries, *kept), "expect": ()})


def search_alone(study: Study) -> Study:
    """The study's search without its own scenarios. With a cap on fits, the search goes on until that is spent."""
    search = study.search or SearchSpec()
    search = search.model_copy(update={"certify": False, "fits": study.fits or search.fits})
    description = "A search for the scenario in which each method keeps its promises worst."
    return study.model_copy(update={"name": "search", "description": description, "search": search})
