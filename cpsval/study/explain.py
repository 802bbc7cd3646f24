"""Checks in plain sentences, for the terminal, test failures and reports."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import ceil

from cpsval.study.numbers import counted, fixed, measured, rough
from cpsval.study.rates import worst_rate
from cpsval.study.records import MEASURES, Check, ClaimKind, Incident, Search, StudyRecord, WorstCase

_CONCLUSIONS = {0: "All as expected.", 1: "An expectation failed.", 3: "Inconclusive or incomplete."}


def explain(check: Check, folder: str | None = "DIR") -> str:
    """What was found and why it was or was not expected. With `folder`, also how to replay what went wrong."""
    heading = f"{check.method}, {check.claim} in {check.scenario}: {check.verdict.replace('_', ' ')}."
    return f"{heading} {_details(check, folder)}".rstrip()


def _details(check: Check, folder: str | None) -> str:
    sentences = [
        "" if check.failures else worst_rate(check),
        f"Likely cause: {check.cause}" if check.cause else "",
        check.note,
        f"Expected: {check.expected}. {check.why}" if check.expected else "",
    ]
    for incident in filter(None, (check.failure, check.counterexample)):
        sentences.append(f"Replicate {incident.replicate}: {incident.message}")
        if folder is not None:
            sentences.append(f"\n  {replay_command(check, incident, folder)}")
    return " ".join(filter(None, sentences)).replace(" \n", "\n")


def replay_command(check: Check, incident: Incident, folder: str = "DIR") -> str:
    options = ["--method", check.method, "--scenario", check.scenario, "--claim", check.claim]
    return shlex.join(["cpsval", "replay", folder, *options, "--replicate", str(incident.replicate)])


def problems(results: StudyRecord, folder: str | None) -> list[str]:
    """Every reason why the exit status is not 0, gravest first."""
    lines = [f"{method.name} breaks the contract: {breach}" for method in results.methods for breach in method.contract]
    worst = {search.worst_case.scenario: search.worst_case for search in results.searches if search.worst_case}
    failed = [check for check in results.checks if check.outcome == "failed"]
    failed.sort(key=lambda check: (check.scenario in worst, *_gravity(check)), reverse=True)
    # One error in a method fails all of its checks alike.
    distinct: dict[object, Check] = {}
    for check in failed:
        distinct.setdefault((check.method, check.failure.message) if check.failure else id(check), check)
    for check in distinct.values():
        found = worst.get(check.scenario)
        lines.append(_worst_case(found, check, folder) if found else explain(check, folder))
    lines += [f"{method.name} is vacuous. {line}" for method in results.methods for line in method.vacuous]
    if not results.complete:
        return [*lines, results.halted or "The time budget ended before the run did, so it is incomplete."]
    stopped = {method.name: method.stopped for method in results.methods}
    undecided = [check for check in results.checks if check.outcome == "undecided"]
    lines += [explain(check, folder) for check in undecided if not stopped.get(check.method)]
    for name, count in Counter(check.method for check in undecided if stopped.get(check.method) == "fits").items():
        lines.append(f"{name} ran out of fits with {counted(count, 'check')} undecided. Raise --fits or --tolerance.")
    return lines


def _gravity(check: Check) -> tuple[bool, bool, float]:
    """Errors, then rates by how far they surely are off, then counterexamples."""
    return check.failures > 0, check.interval is not None, check.interval[0] if check.interval else check.estimate or 0


def _worst_case(found: WorstCase, check: Check, folder: str | None) -> str:
    rerun = f"\n  To rerun it: {shlex.join(['cpsval', 'validate', f'{folder}/{found.file}'])}" if folder else ""
    return f"{found.sentence}\n  {_details(check, folder)}{rerun}"


def conclusion(results: StudyRecord) -> str:
    outcomes = Counter(check.outcome for check in results.checks)
    return (
        f"{_CONCLUSIONS[results.exit_status]} Expectations: {outcomes['met']} met, {outcomes['failed']} failed, "
        f"{outcomes['undecided']} undecided. {outcomes[None]} more checks only describe."
    )


def search_lines(results: StudyRecord) -> list[str]:
    """What each search covered, and what it did not."""
    return [line for search in results.searches for line in _search_lines(search)]


def _search_lines(search: Search) -> Iterator[str]:
    effort = f"{counted(search.scenarios, 'scenario')} and {counted(search.fits, 'fit')}"
    if search.worst_case:
        yield f"The search of {search.method} took {effort}."
    elif not search.scenarios:
        yield f"The search of {search.method} ended before it had tried a scenario."
    elif search.stopped:
        yield f"The search of {search.method} was stopped after {effort}, so it rules nothing out."
    else:
        yield f"The search found no fault in {search.method}, in {effort}."
    if search.set_aside:
        yield (
            f"It set aside {counted(search.set_aside, 'scenario')} in which the base model has infinite quantiles "
            f"and {search.method} returns NaN."
        )
    for refusal in search.refusals:
        yield f"{search.method} refuses {refusal.form}, which does not fail it. {refusal.how}"
    if search.scenarios and not search.worst_case:
        if search.never_tried:
            yield f"Never tried: {'; '.join(search.never_tried)}."
        for file, lines in search.lines_never_run.items():
            yield f"Lines of {file} that never ran in the search: {lines}."


def certificate_lines(results: StudyRecord) -> list[str]:
    """For each method, how large an excess the run rules out, or why it stopped."""
    lines = []
    kinds: dict[ClaimKind, str] = {"finite_sample": "", "asymptotic": " for its asymptotic claims"}
    for method in results.methods:
        found = {words: results.certified_tolerance(method.name, kind) for kind, words in kinds.items()}
        # Rounding up keeps the statement true.
        certified = [f"{fixed(ceil(one * 1e4) / 1e4)}{words}" for words, one in found.items() if one is not None]
        effort = [counted(count, noun) for count, noun in ((method.fits, "fit"), (method.calls, "call")) if count]
        spent = f" in {' and '.join(effort)}" if effort else ""
        own = [check for check in results.checks if check.method == method.name and check.expected == "holds"]
        if certified and results.complete and all(check.outcome == "met" for check in own):
            lines.append(f"{method.name} is certified{spent} to a tolerance of {', and '.join(certified)}.")
        elif certified:
            lines.append(
                f"{method.name} is not certified. The run rules out{spent} an excess over {', and '.join(certified)}."
            )
        elif own and not results.has_failed(method.name):
            if any(check.outcome == "undecided" for check in own):
                lines.append(f"{method.name} is not certified: the evidence gathered{spent} is too little.")
        elif method.stopped == "first_violation":
            lines.append(f"{method.name} was stopped at its first failure. --keep-going runs all of its checks.")
    return lines


def pace_lines(results: StudyRecord) -> list[str]:
    """For a slow study that is not done, what a call costs and how to need fewer."""
    if results.exit_status != 3 or not results.study.get("slow"):
        return []
    costs = [
        f"A fit and a call of {one.name} take {rough(one.seconds_per_call)} s."
        for one in results.methods
        if one.seconds_per_call
    ]
    advice = "The same command goes on from here. To need fewer calls, give one --confidence or a wider --tolerance."
    return [" ".join([*costs, advice])]


def unpromised_lines(results: StudyRecord) -> list[str]:
    """Violations and errors that leave the exit status alone, but that an author should hear of."""
    scenarios = defaultdict(list)
    for check in results.checks:
        if check.outcome is None and (check.failure or check.verdict == "violated"):
            what = f"failed with {check.failure.message}" if check.failure else "violated"
            scenarios[check.method, check.claim, what].append(check.scenario)
    return [
        f"Not promised, and {what}: {claim} of {method} in {', '.join(names)}."
        for (method, claim, what), names in scenarios.items()
    ]


def sharpness_lines(results: StudyRecord) -> list[str]:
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
