"""For each method: what holds where its assumptions are met, and where and how badly it fails."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cpsval.report.study.findings.statement import (
    Finding,
    Statement,
    claim_title,
    claim_titles,
    how_badly,
    leading,
    listed,
    method_name,
    name,
    names,
)
from cpsval.report.study.index import Index, grouped, is_fine
from cpsval.study.numbers import brief, counted
from cpsval.study.records import Check, Expectation, MethodInfo

_LEADING_FAILURES, _MOST_SCENARIOS = 3, 2
# Excesses of different kinds are not comparable. A broken finite-sample guarantee matters most.
_KINDS = ("finite_sample", "asymptotic", "every_sample")
_MANNERS: dict[Expectation | None, str] = {
    "holds": "unexpectedly",
    "violated": "as expected",
    None: "where nothing was promised",
}


def method_findings(index: Index) -> Iterator[Finding]:
    """The members of a sweep over methods share a finding, and so do the methods that never fail, if several."""

    def family(method: MethodInfo) -> str:
        sweep = index.sweep_of.get(("method", method.name))
        title = f"{name(sweep.name)}, over {name(sweep.parameter)}," if sweep else method_name(method.name, index)
        return f"{title} (which {listed(method.needs)})" if method.needs else title

    flawless = []
    for title, methods in grouped(index.candidates, family).items():
        checks = [check for method in methods for check in index.by_method[method.name]]
        held = [check for check in checks if check.outcome == "met" and check.verdict == "holds"]
        heading = Statement(f"{title} {_tally(checks)}", index.anchor(methods[0]))
        owners = [method.name for method in methods]
        finding = Finding(heading, [*_held(held, index), *_violations(checks, index)], "", owners, is_fine(checks))
        if held and all(check.verdict != "violated" and check.outcome in ("met", None) for check in checks):
            flawless.append((finding, Statement(f"{title} holds: {_where(held, index)}.", heading.anchor)))
        elif checks:
            yield finding
    if len(flawless) > 1:
        heading = Statement(
            f"{len(flawless)} methods hold wherever they should, and violate nothing in their scenarios."
        )
        yield Finding(
            heading, [short for _, short in flawless], "", [own for one, _ in flawless for own in one.methods], True
        )
    else:
        yield from (finding for finding, _ in flawless)


def _tally(checks: Sequence[Check]) -> str:
    count = Counter((check.expected, check.verdict) for check in checks if not check.failures)
    promised, held = sum(check.expected == "holds" for check in checks), count["holds", "holds"]
    if not promised:
        opening = "has no check here that should hold."
    elif held == promised > 1:
        opening = f"holds in all {held:,} checks where it should."
    else:
        opening = f"is shown to hold in {held:,} of {counted(promised, 'check')} where it should."
    violations = [f"{count[key, 'violated']:,} {words}" for key, words in _MANNERS.items() if count[key, "violated"]]
    others = {
        "Errors": sum(check.failures > 0 for check in checks),
        "Undecided": sum(check.outcome == "undecided" for check in checks),
        "Expected to fail, yet holding": count["violated", "holds"],
    }
    sentences = [opening, f"Violated: {listed(violations)}." if violations else ""]
    return " ".join(filter(None, sentences + [f"{words}: {number:,}." for words, number in others.items() if number]))


def _where(checks: Sequence[Check], index: Index) -> str:
    claims, scenarios = [check.claim for check in checks], [check.scenario for check in checks]
    distinct = len(set(scenarios))
    places = names(scenarios) if distinct <= _MOST_SCENARIOS else counted(distinct, "scenario")
    # Not every claim need have been checked in every scenario, and the sentence must not say so.
    if len(set(zip(claims, scenarios, strict=True))) < distinct * len(set(claims)):
        return f"{claim_titles(checks, index)}, in {len(checks):,} checks across {places}"
    return f"{claim_titles(checks, index)} in {places}"


def _held(checks: Sequence[Check], index: Index) -> list[Statement]:
    """One statement for each set of assumptions. The one with the most rate checks leads."""
    statements = []
    groups = grouped(checks, lambda check: (check.why, check.tolerance)).values()
    for group in sorted(groups, key=lambda group: (group[0].tolerance is not None, len(group)), reverse=True):
        first = group[0]
        margin = "no counterexample" if first.tolerance is None else f"an excess of at most {brief(first.tolerance)}"
        closest = max(group, key=lambda check: check.interval[1] if check.interval else 0.0)
        statements.append(
            Statement(f"{_where(group, index)}, with {margin}.", index.anchor(closest), "Holds", first.why)
        )
    return leading(statements, 1)


def _violations(checks: Sequence[Check], index: Index) -> Iterator[Statement]:
    violated = [check for check in checks if check.verdict == "violated" and not check.failures]
    by_expectation = grouped(sorted(violated, key=lambda check: _KINDS.index(check.kind)), lambda check: check.expected)
    for expected, manner in _MANNERS.items():
        label = f"Violated, {manner}"
        # Expected failures have a few reasons, each worth telling. The others show the worst of each kind of claim.
        groups = grouped(by_expectation[expected], lambda c: c.why if c.expected == "violated" else c.kind)
        statements = (_worst(group, label, index) for group in groups.values())
        yield from leading(statements, _LEADING_FAILURES if expected else 1)


def _worst(checks: Sequence[Check], label: str, index: Index) -> Statement:
    worst = max(checks, key=lambda check: (check.interval is not None, check.estimate or 0.0))
    varying = [
        f"{word} {claim_title(worst, index) if field == 'claim' else name(getattr(worst, field))}"
        for field, word in (("claim", "on"), ("scenario", "in"), ("method", "for"))
        if len({getattr(check, field) for check in checks}) > 1
    ]
    pointer = f"; {'worst' if worst.interval else 'for one,'} {' '.join(varying)}" if varying else ""
    return Statement(f"{_where(checks, index)}{pointer}. {how_badly(worst)}", index.anchor(worst), label, worst.why)
