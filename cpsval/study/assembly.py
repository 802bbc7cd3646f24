"""Putting the runs of all scenarios together as `Results`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim
from cpsval.core.protocols import NEEDS
from cpsval.kernels.types import Floats
from cpsval.methods.registry import method_title
from cpsval.scenarios.laws.base import KnownLaw
from cpsval.study.judging import Judging
from cpsval.study.plan import PlannedMethod
from cpsval.study.records import MEASURES, ClaimInfo, Measured, MethodInfo, ScenarioInfo, Sharpness, Spread
from cpsval.study.results import Results
from cpsval.study.run.scenario_run import ScenarioRun
from cpsval.study.run.stopping import mark_stops
from cpsval.study.sweeps import summarise_sweeps
from cpsval.study.vacuity import vacuous_outputs

_BATCHES = 16


def assemble(judging: Judging, provenance: dict[str, Any]) -> Results:
    plan, study, scenario_runs = judging.plan, judging.plan.study, judging.rounds.runs
    worst = [hunt.found for hunt in judging.hunts if hunt.found]
    checks = [hunt.check() for hunt in judging.hunts if hunt.found]
    checks += [running.result() for scenario_run in scenario_runs for running in scenario_run.running_checks.values()]
    scenarios = [_scenario_info(run) for run in (*(probe.run for probe in worst), *scenario_runs)]
    sharpness = [row for scenario_run in scenario_runs for row in _sharpness(scenario_run)]
    checked = {check.claim for check in checks}
    results = Results(
        seed=study.seed,
        provenance=provenance,
        name=study.name,
        description=study.description,
        complete=True,
        false_alarm_budget=study.false_alarm_budget,
        baseline=study.baseline if scenario_runs else None,
        study=study.model_dump(mode="json"),
        claims=[
            ClaimInfo(
                name=name,
                title=claim.title,
                statement=claim.statement,
                two_sided=isinstance(claim, RateClaim) and claim.two_sided,
            )
            for name, claim in CLAIMS.items()
            if name in checked
        ],
        methods=[
            _method_info(
                method, judging, [] if method.plugin.built_in else vacuous_outputs(name, checks, sharpness, scenarios)
            )
            for name, method in plan.methods.items()
            if scenario_runs or name in plan.subjects
        ],
        scenarios=scenarios,
        checks=checks,
        sharpness=sharpness,
        sweeps=summarise_sweeps(study, sharpness) if scenario_runs else [],
        searches=[hunt.result() for hunt in judging.hunts],
    )
    mark_stops(results, judging.rounds.stops)
    return results


def _scenario_info(run: ScenarioRun) -> ScenarioInfo:
    name, scenario = run.name, run.plan.scenarios[run.name]
    return ScenarioInfo(
        name=name,
        title=scenario.spec.title,
        description=scenario.description,
        facts=sorted(scenario.facts),
        declared_facts=sorted(scenario.declared_facts),
        censored=Measured(mean=scenario.censored[0], error=scenario.censored[1]),
        n_calibration=scenario.spec.n_calibration,
        n_test=scenario.spec.n_test,
    )


def _method_info(method: PlannedMethod, judging: Judging, vacuous: list[str]) -> MethodInfo:
    declared = method.declarations
    entry = method.entry
    contract = judging.contracts.get(entry.name)
    options = ", ".join(f"{key} = {value}" for key, value in method.entry.options.items())
    return MethodInfo(
        name=entry.name,
        title=entry.title or (method_title(entry.use) if method.plugin.built_in and entry.name == entry.use else ""),
        description=f"{declared.description} Options: {options}.".strip() if options else declared.description,
        control=declared.control,
        needs=[NEEDS[need] for need in declared.needs if need in NEEDS],
        contract=contract.breaches if contract else [],
        vacuous=vacuous,
        fits=judging.fits[method.entry.name],
        calls=judging.session.calls[entry.name],
        seconds_per_call=contract.seconds_per_call if contract else None,
        stopped=judging.stopped.get(method.entry.name),
    )


def _sharpness(scenario_run: ScenarioRun) -> Iterator[Sharpness]:
    baseline = scenario_run.profiles.get(scenario_run.plan.study.baseline or "")
    exact = isinstance(scenario_run.plan.scenarios[scenario_run.name].spec.law, KnownLaw)
    for method, profile in scenario_run.profiles.items():
        values = {name: np.array(profile.measures[name]) for name in MEASURES if name in profile.measures}
        paired = {}
        if baseline and baseline is not profile and baseline.replicates == profile.replicates:
            with np.errstate(invalid="ignore"):
                paired = {
                    name: own - baseline.measures[name] for name, own in values.items() if name in baseline.measures
                }
        if measures := _means(values):
            spread = np.quantile(values["coverage"], [0.05, 0.5, 0.95]) if "coverage" in measures else None
            yield Sharpness(
                method=method,
                scenario=scenario_run.name,
                replicates=profile.replicates,
                measures=measures,
                versus_baseline=_means(paired),
                batch_means={name: batch_means(values[name]) for name in measures},
                trained_once=profile.trained_once,
                coverage_spread=None
                if spread is None
                else Spread(p05=spread[0], p50=spread[1], p95=spread[2], exact=exact),
                seconds_per_replicate=profile.seconds / profile.replicates,
            )


def batch_means(values: Floats) -> list[float]:
    """The means of runs of consecutive replicates, with which two studies are paired. Every replicate is too much."""
    return [float(f"{batch.mean():.6g}") for batch in np.array_split(values, min(_BATCHES, len(values)))]


def _means(measures: dict[str, Floats]) -> dict[str, Measured]:
    """A measure that is infinite or missing in any replicate is left out whole, never averaged over the rest."""
    return {
        name: Measured(mean=values.mean(), error=values.std(ddof=1) / np.sqrt(len(values)))
        for name, values in measures.items()
        if len(values) > 1 and np.isfinite(values).all()
    }
