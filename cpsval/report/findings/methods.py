"""For each method: what holds where its assumptions are met, and where and how badly it fails."""

from collections.abc import Iterator, Sequence

from cpsval.report.findings.statement import Finding, Statement, capped, how_badly, listed, name, names
from cpsval.report.index import Index, grouped
from cpsval.report.numbers import brief, counted
from cpsval.study.results import Check, MethodInfo

_MOST_REASONS = 4
_MOST_CLAIMS, _MOST_SCENARIOS = 8, 2
_KINDS = {"finite_sample": "finite-sample", "asymptotic": "asymptotic"}


def method_findings(index: Index) -> Iterator[Finding]:
    """The members of a sweep over methods share a finding, and so do the methods that never fail, if several."""

    def family(method: MethodInfo) -> str:
        sweep = index.sweep_of.get(("method", method.name))
        return f"{name(sweep.name)}, over {name(sweep.parameter)}" if sweep else name(method.name)

    unviolated = []
    for title, methods in grouped(index.candidates, family).items():
        checks = [check for method in methods for check in index.by_method[method.name]]
        if not checks:
            continue
        labelled = title + (f" ({listed(methods[0].needs)})" if methods[0].needs else "")
        heading = Statement(f"{labelled}: {_tally(checks)}", index.anchor(methods[0]))
        held = [check for check in checks if check.outcome == "met" and check.verdict == "holds"]
        finding = Finding(heading, [*_held(held, index), *_violations(checks, index)])
        if held and not any(check.verdict == "violated" or check.outcome not in ("met", None) for check in checks):
            unviolated.append((finding, Statement(f"{heading.text} {_where(held)}.", heading.anchor)))
        else:
            yield finding
    if len(unviolated) > 1:
        heading = Statement(f"{len(unviolated)} methods violate no claim in the scenarios that they were given.")
        yield Finding(heading, [short for _, short in unviolated])
    else:
        yield from (finding for finding, _ in unviolated)


def _tally(checks: Sequence[Check]) -> str:
    promised = [check for check in checks if check.expected == "holds"]
    held = sum(check.outcome == "met" for check in promised)
    if not promised:
        return "none of its checks here is expected to hold."
    return f"{held:,} of {counted(len(promised), 'check')} {'holds' if held == 1 else 'hold'} where expected to."


def _where(checks: Sequence[Check]) -> str:
    claims = names((check.claim for check in checks), "claim", _MOST_CLAIMS)
    scenarios = {check.scenario for check in checks}
    everywhere = len({(check.claim, check.scenario) for check in checks}) == len(scenarios) * len(
        {check.claim for check in checks}
    )
    places = names((check.scenario for check in checks), "scenario", _MOST_SCENARIOS)
    # Not every claim need have been checked in every scenario, and the sentence must not say so.
    return f"{claims} in {places}" if everywhere else f"{claims}, in {len(checks):,} checks across {places}"


def _held(checks: Sequence[Check], index: Index) -> list[Statement]:
    statements = []
    for group in sorted(grouped(checks, lambda check: check.why).values(), key=len, reverse=True):
        tolerances = {_KINDS[check.kind]: brief(check.tolerance) for check in group if check.tolerance is not None}
        within = listed([f"{value} ({kind})" for kind, value in tolerances.items()]) if tolerances else ""
        closest = max(group, key=lambda check: check.interval[1] if check.interval else -1.0)
        text = f"{_where(group)}{f', with an excess of at most {within}' if within else ''}. {group[0].why}"
        statements.append(Statement(text, index.anchor(closest), "Holds"))
    return capped(statements, _MOST_REASONS - 1, "verdicts")


def _violations(checks: Sequence[Check], index: Index) -> Iterator[Statement]:
    violated = [check for check in checks if check.verdict == "violated" and not check.failures]
    for expected, label in (("holds", "Fails unexpectedly"), ("violated", "Fails as expected"), (None, "Also fails")):
        # Described failures have too many reasons to list, so each kind of claim shows its worst.
        groups = grouped(
            (check for check in violated if check.expected == expected),
            lambda check: check.why if check.expected == "violated" else check.kind,
        )
        shown = label if expected else f"{label}, with no expectation"
        yield from capped([_worst(group, shown, index) for group in groups.values()], _MOST_REASONS, "verdicts")


def _worst(checks: Sequence[Check], label: str, index: Index) -> Statement:
    worst = max(checks, key=lambda check: (check.interval is not None, check.estimate or 0.0))
    varying = [field for field in ("method", "claim", "scenario") if len({getattr(c, field) for c in checks}) > 1]
    which = ", ".join(name(getattr(worst, field)) for field in varying)
    pointer = f" {'The worst' if worst.interval else 'One'} is {which}." if which else ""
    return Statement(f"{_where(checks)}.{pointer} {how_badly(worst)} {worst.why}".strip(), index.anchor(worst), label)
