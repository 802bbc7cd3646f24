"""Rerunning one replicate of a stored study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from traceback import format_exception

import numpy as np

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim, SampleClaim
from cpsval.checks.harness.queries import MissingOutput
from cpsval.checks.harness.trial import Trial
from cpsval.core.arrays import check_count
from cpsval.core.errors import InputError, check_choice
from cpsval.study.loading import load_study
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.results import Results
from cpsval.study.run.schedule import Schedule
from cpsval.study.run.session import open_session
from cpsval.study.run.stopping import RunStopped
from cpsval.study.spec import Study


@dataclass(frozen=True)
class Replay:
    lines: list[str]
    went_wrong: bool  # the method failed, or gave a counterexample
    arrays: dict[str, np.ndarray]  # the replicate's rows

    def save(self, path: Path) -> None:
        try:
            with path.open("xb") as file:
                np.savez(file, allow_pickle=False, **self.arrays)
        except OSError as error:
            raise InputError(f"{path} cannot be created: {error.strerror}.") from None


def replay(
    results: Results,
    method: str,
    scenario: str,
    replicate: int,
    claim: str | None = None,
    isolate: bool | None = None,
    study: Study | None = None,
) -> Replay:
    """Draw the replicate again, and put it to the method's code as it is now. `isolate` is as for `run_study`.

    Give the `study` itself if a scenario has a Python object that its stored results cannot rebuild.
    """
    study = study or load_study(results.study_of(scenario))
    check_choice("method", method, [entry.name for entry in study.methods])
    check_choice("scenario", scenario, [entry.name for entry in study.scenarios])
    alone = tuple(entry for entry in study.methods if entry.name == method)
    with open_session(study.model_copy(update={"methods": alone, "expect": ()}), isolate=isolate) as session:
        plan = session.plan
        claims = tuple(check.claim.name for check in plan.checks if check.scenario == scenario)
        if not claims:
            raise InputError(f"The study checks nothing of {method!r} in {scenario!r}.")
        schedule = Schedule.of(plan.scenarios[scenario], study)
        start, size = schedule.block_of(check_count("replicate", replicate, 0, schedule.limit - 1))
        handle = replace(plan.handles[scenario], levels=plan.levels_of(method))
        row = replicate - start
        rerun = partial(_findings, handle, start, size, row, method, plan.methods[method].plugin, claims)
        try:
            [findings] = session.map(rerun, [claim])
        except RunStopped as stopped:
            findings = {claim or ", ".join(claims): (str(stopped), True)}
    batch = handle.batch(start, size)
    arrays = {"test_X": batch.X[row], "test_true_time": batch.true_time[row]}
    for role, draw in (("train", batch.draw_train(size)), ("calibration", batch.calibration)):
        arrays |= {f"{role}_{key}": array[row] for key, array in vars(draw).items() if array is not None}
    events = arrays["calibration_event"]
    header = f"{method} in {scenario}, replicate {replicate}: {len(events)} calibration rows, {events.sum()} events."
    return Replay([header, *_grouped(findings)], any(wrong for _, wrong in findings.values()), arrays)


def _findings(
    handle: ScenarioHandle,
    start: int,
    size: int,
    row: int,
    method: str,
    plugin: Plugin,
    claims: tuple[str, ...],
    shown: str | None,
) -> dict[str, tuple[str, bool]]:
    if shown is not None:
        check_choice("claim", shown, claims)
    asks = ((name, ask) for name in claims for ask in CLAIMS[name].asks)
    trial = Trial(handle.candidate(method, plugin), handle.batch(start, size), asks, only=row)
    return {name: _finding(CLAIMS[name], trial, row) for name in claims if shown in (None, name)}


def _finding(claim: RateClaim | SampleClaim, trial: Trial, row: int) -> tuple[str, bool]:
    trial.errors = {}
    try:
        if isinstance(claim, RateClaim):
            finding = _largest_error(claim, trial, row), False
        else:
            example = claim.counterexamples(trial).get(row)
            finding = (example.message, True) if example else ("no counterexample", False)
    except MissingOutput as missing:
        return f"not applicable without {missing}", False
    if row in trial.errors:
        return "the method failed\n" + "".join(format_exception(trial.errors[row])).rstrip(), True
    return finding


def _largest_error(claim: RateClaim, trial: Trial, row: int) -> str:
    levels, rates = claim.nominal(trial.batch.levels), claim.rates(trial)[row]
    excess = np.nan_to_num(np.abs(rates - levels) if claim.two_sided else rates - levels, nan=-np.inf)
    group, level = np.unravel_index(excess.argmax(), excess.shape)
    return f"worst rate {rates[group, level]:.4g} at level {levels[level]:g} (one replicate decides nothing)"


def _grouped(findings: dict[str, tuple[str, bool]]) -> Iterator[str]:
    """Claims with the same finding share a line, so that a traceback appears once."""
    for finding in dict.fromkeys(findings.values()):
        yield f"{', '.join(name for name in findings if findings[name] == finding)}: {finding[0]}"
