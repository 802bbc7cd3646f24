"""Findings about the run as a whole: surprises, the exact checks and the negative controls."""

from collections.abc import Iterator

from cpsval.report.escaping import printable
from cpsval.report.evidence import is_unexpected
from cpsval.report.findings.statement import Finding, Statement, capped, how_badly, name, names
from cpsval.report.index import Index, grouped, is_enumerated
from cpsval.report.numbers import counted
from cpsval.study.explain import explain, problems, replay_command

_MOST_PROBLEMS, _MOST_NAMES = 5, 4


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
        yield Finding(
            heading, capped(statements, _MOST_PROBLEMS, "verdicts"), "bad" if results.exit_status == 1 else "warn"
        )


def exact_checks(index: Index) -> Iterator[Finding]:
    decided = [c for c in index.results.checks if is_enumerated(c) and c.verdict in ("holds", "violated")]
    if not decided:
        return
    statements = []
    groups = grouped(decided, lambda check: (index.methods[check.method].control, check.verdict))
    for (control, verdict), checks in sorted(groups.items()):
        for own in [checks] if control else grouped(checks, lambda check: check.method).values():
            who = names((check.method for check in own), "method", _MOST_NAMES)
            what = names((check.claim for check in own), "claim", _MOST_NAMES)
            example = f" {name(own[0].method)}, for one: {how_badly(own[0])}" if verdict == "violated" else ""
            text = f"{what}, for {'the controls ' * control}{who}.{example}"
            statements.append(Statement(text, index.anchor(own[0]), "Holds" if verdict == "holds" else "Refuted"))
    yield Finding(Statement(f"The exact checks have no Monte Carlo error. {decided[0].note}".strip()), statements)


def controls(index: Index) -> Iterator[Finding]:
    if not index.controls:
        return
    checks = [check for control in index.controls for check in index.by_method[control.name]]
    due = [check for check in checks if check.expected == "violated"]
    flagged = [check for check in due if check.outcome == "met"]
    caught = {check.method for check in flagged}
    statements = [
        Statement(f"They are wrong on purpose. Checks that should flag them and do: {len(flagged):,} of {len(due):,}.")
    ]
    if sized := [check for check in flagged if check.interval]:
        subtlest = min(sized, key=lambda check: check.estimate or 0.0)
        text = f"The smallest error caught is that of {name(subtlest.method)} on {name(subtlest.claim)}."
        statements.append(Statement(f"{text} {how_badly(subtlest)}", index.anchor(subtlest)))
    tested = {check.method for check in due}
    others = grouped((control.name for control in index.controls if control.name not in caught), tested.__contains__)
    for was_tested, missed in others.items():
        label = "Not caught" if was_tested else "Not tested, as no scenario of the study suits"
        statements.append(Statement(f"{names(missed, 'control', len(missed))}.", "controls", label))
    text = (
        f"{len(caught):,} of {counted(len(index.controls), 'negative control')} {'is' if len(caught) == 1 else 'are'}"
    )
    yield Finding(Statement(f"{text} caught.", "controls"), statements, "warn" if others else "")
