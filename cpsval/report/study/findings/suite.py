"""Findings about the run as a whole: surprises, the exact checks and the negative controls."""

from collections.abc import Iterator

from cpsval.report.formats.escaping import printable
from cpsval.report.study.findings.statement import (
    Finding,
    Statement,
    claim_title,
    claim_titles,
    how_badly,
    leading,
    method_name,
    name,
    names,
)
from cpsval.report.study.index import Index, grouped, is_enumerated, is_unexpected
from cpsval.study.explain import explain, problems, replay_command

_LEADING_PROBLEMS = 4


def unexpected(index: Index) -> Iterator[Finding]:
    results = index.results
    sources = {explain(check, None): check for check in results.checks if is_unexpected(check)}
    statements = []
    for line in problems(results, None):
        if check := sources.get(line):
            incidents = filter(None, (check.failure, check.counterexample))
            commands = [replay_command(check, incident) for incident in incidents]
            statements.append(Statement(printable(line), index.anchor(check), commands=commands))
        else:
            statements.append(Statement(printable(line)))
    if statements:
        heading = Statement(f"Why the exit status is {results.exit_status}")
        yield Finding(heading, leading(statements, _LEADING_PROBLEMS), "bad" if results.exit_status == 1 else "warn")


def exact_checks(index: Index) -> Iterator[Finding]:
    decided = [c for c in index.results.checks if is_enumerated(c) and c.verdict in ("holds", "violated")]
    on_controls = grouped(decided, lambda check: index.methods[check.method].control)
    if not (judged := on_controls[False]):
        return
    statements = []
    for (method, verdict), checks in grouped(judged, lambda check: (check.method, check.verdict)).items():
        text = f"{claim_titles(checks, index)}, for {method_name(method, index)}. {how_badly(checks[0])}".strip()
        label = "Holds" if verdict == "holds" else "Refuted"
        statements.append(Statement(text, index.anchor(checks[0]), label, checks[0].note))
    if refuted := [check for check in on_controls[True] if check.verdict == "violated"]:
        text = f"{names(check.method for check in refuted)}."
        statements.append(Statement(text, index.anchor(refuted[0]), "Negative controls that they refute"))
    held = sum(check.verdict == "holds" for check in judged)
    yield Finding(
        Statement(f"Exact checks, with no Monte Carlo error: {held:,} of {len(judged):,} hold."),
        statements,
        fine=held == len(judged),
    )


def controls(index: Index) -> Iterator[Finding]:
    if not index.controls:
        return
    checks = [check for control in index.controls for check in index.by_method[control.name]]
    due = [check for check in checks if check.expected == "violated"]
    flagged = [check for check in due if check.outcome == "met"]
    caught = {check.method for check in flagged}
    statements = [
        Statement(
            f"They are wrong on purpose, and {len(flagged):,} of the {len(due):,} checks aimed at them flag them."
        )
    ]
    if sized := [check for check in flagged if check.interval]:
        subtlest = min(sized, key=lambda check: check.estimate or 0.0)
        text = f"The smallest error caught is that of {name(subtlest.method)} on {claim_title(subtlest, index)}."
        statements.append(Statement(f"{text} {how_badly(subtlest)}", index.anchor(subtlest)))
    fates = {check.method: "Undecided" for check in due} | {c.method: "Missed" for c in due if c.outcome == "failed"}
    uncaught = (control.name for control in index.controls if control.name not in caught)
    others = grouped(uncaught, lambda control: fates.get(control, "Not tested by any check"))
    statements += [Statement(f"{names(group)}.", "controls", fate) for fate, group in others.items()]
    heading = Statement(f"Negative controls: {len(caught):,} of {len(index.controls):,} are caught.", "controls")
    yield Finding(heading, statements, "warn" if others else "", [own.name for own in index.controls], not others)
