"""Checks in plain sentences, for the terminal, test failures and reports."""

import shlex
from collections import defaultdict

from cpsval.study.numbers import brief, fixed, interval, measured
from cpsval.study.results import MEASURES, Check, Incident, Results


def explain(check: Check, folder: str | None = "DIR") -> str:
    """What was found and why it was or was not expected. With `folder`, also how to replay what went wrong."""
    sentences = [
        "" if check.failures else worst_rate(check),
        check.note,
        f"Expected: {check.expected}. {check.why}" if check.expected else "",
    ]
    for incident in filter(None, (check.failure, check.counterexample)):
        sentences.append(f"Replicate {incident.replicate}: {incident.message}")
        if folder is not None:
            sentences.append(f"\n  {replay_command(check, incident, folder)}")
    heading = f"{check.method}, {check.claim} in {check.scenario}: {check.verdict.replace('_', ' ')}."
    return " ".join([heading, *filter(None, sentences)]).replace(" \n", "\n")


def replay_command(check: Check, incident: Incident, folder: str = "DIR") -> str:
    options = ["--method", check.method, "--scenario", check.scenario, "--claim", check.claim]
    return shlex.join(["cpsval", "replay", folder, *options, "--replicate", str(incident.replicate)])


def problems(results: Results, folder: str | None) -> list[str]:
    """Every reason why the exit status is not 0, gravest first."""
    lines = [f"{method.name} breaks the contract: {breach}" for method in results.methods for breach in method.contract]
    failed = sorted((check for check in results.checks if check.outcome == "failed"), key=_gravity, reverse=True)
    # One error in a method fails all of its checks alike.
    distinct = {(check.method, check.failure.message) if check.failure else id(check): check for check in failed[::-1]}
    lines += [explain(check, folder) for check in sorted(distinct.values(), key=_gravity, reverse=True)]
    if not results.complete:
        lines.append(results.halted or "The time budget ended before the run did, so it is incomplete.")
    elif undecided := [check for check in results.checks if check.outcome == "undecided"]:
        lines += [explain(check, folder) for check in undecided]
    return lines


def _gravity(check: Check) -> tuple[bool, float]:
    return check.failures > 0, check.estimate or 0.0


def worst_rate(check: Check) -> str:
    """Where the check's rate is furthest on the wrong side of its level, if it has rates."""
    if not (check.band and check.interval) or check.estimate is None:
        return ""
    band = check.band
    level, gap = band.levels[band.worst], band.estimate[band.worst]
    where = f" ({band.group})" if band.group else ""
    size = f"too {'low' if gap < 0 else 'high'} by" if check.estimate > 0 else "an excess of"
    return (
        f"At level {brief(level)}{where} the rate is {fixed(level + gap, 3)}: {size} "
        f"{fixed(check.estimate)} {interval(check.interval)}."
    )


def unpromised_lines(results: Results) -> list[str]:
    """Violations that leave the exit status alone, but that an author should hear of."""
    scenarios = defaultdict(list)
    for check in results.checks:
        if check.verdict == "violated" and check.outcome is None:
            scenarios[check.method, check.claim].append(check.scenario)
    return [
        f"Not promised, and violated: {claim} of {method} in {', '.join(names)}."
        for (method, claim), names in scenarios.items()
    ]


def sharpness_lines(results: Results) -> list[str]:
    """For each method, the range over scenarios of the measure that best shows how blunt it is."""
    lines = []
    for method in results.methods:
        rows = [row.measures for row in results.sharpness if row.method == method.name]
        for key in ("bound_ratio", "trivial_upper_bounds", "mean_p_value", "brier_score"):
            if values := sorted((row[key] for row in rows if key in row), key=lambda value: value.mean):
                ends = " to ".join(dict.fromkeys(measured(value) for value in (values[0], values[-1])))
                lines.append(f"Sharpness of {method.name}. {MEASURES[key]}: {ends}.")
                break
    return lines
