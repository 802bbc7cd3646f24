"""The report's first sentences: can these methods be trusted, and where not?"""

from collections.abc import Iterator

from cpsval.report.formats.escaping import printable
from cpsval.report.study.findings.statement import Statement, claim_title, how_badly, listed, method_name, name
from cpsval.report.study.index import Index, notability
from cpsval.report.study.overview import COVERS, PROMISED, SHORT, Overview
from cpsval.study.explain import certificate_lines, search_lines
from cpsval.study.numbers import counted, share
from cpsval.study.records import Check, MethodInfo


def headline(index: Index, overview: Overview) -> list[Statement]:
    verdict = _of_one(index.judged[0], index) if len(index.judged) == 1 else _of_many(index.judged, index)
    return [*verdict, *_safe_methods(overview, index)]


def _of_one(method: MethodInfo, index: Index) -> Iterator[Statement]:
    results, checks = index.results, index.by_method[method.name]
    own = results.model_copy(
        update={"methods": [method], "searches": [one for one in results.searches if one.method == method.name]}
    )
    promised = [check for check in checks if check.expected == "holds"]
    held, broken = sum(check.outcome == "met" for check in promised), _broken(checks)
    title = method_name(method.name, index)
    found = next((one.worst_case for one in own.searches if one.worst_case), None)
    if method.contract:
        yield Statement(f"{title} could not be judged: {printable(method.contract[0])}", label="Verdict")
    elif broken:
        yield Statement(f"{title} does not keep its promises.", label="Verdict")
        opening = (
            printable(found.sentence) if found else f"{claim_title(broken, index)} fails in {name(broken.scenario)}."
        )
        worst = next((check for check in checks if found and check.scenario == found.scenario), broken)
        cause = f" Likely cause: {printable(worst.cause)}" if worst.cause else ""
        yield Statement(f"{opening} {_what_happened(worst)}{cause}", index.anchor(worst), "Worst case")
    elif method.vacuous:
        yield Statement(
            f"{title} is valid only because it says nothing. {printable(method.vacuous[0])}", label="Verdict"
        )
    elif promised and held == len(promised):
        text = f"{title} keeps its promises in {'all ' * (held > 1)}{counted(held, 'check')}."
        yield Statement(" ".join([text, *map(printable, certificate_lines(own))]), label="Verdict")
    else:
        shown = f": {held:,} of {counted(len(promised), 'check')} hold so far" if promised else ""
        yield Statement(f"{title} is neither cleared nor caught{shown}.", label="Verdict")
    if own.searches and not found:
        yield Statement(printable(" ".join(search_lines(own))), label="Worst case")
    yield from _sharpness(method, index)


def _of_many(judged: list[MethodInfo], index: Index) -> Iterator[Statement]:
    checks = [check for method in judged for check in index.by_method[method.name]]
    failing = [
        method for method in judged if method.contract or method.vacuous or _broken(index.by_method[method.name])
    ]
    promised = [check for check in checks if check.expected == "holds"]
    held = sum(check.outcome == "met" for check in promised)
    caught = sum(any(check.outcome == "met" for check in index.by_method[own.name]) for own in index.controls)
    controls = f" The checks catch {caught:,} of {counted(len(index.controls), 'method')} made wrong on purpose."
    controls = controls if index.controls else ""
    if failing:
        text = f"Of {counted(len(judged), 'method')}, {len(failing):,} cannot be trusted: "
        yield Statement(
            f"{text}{', '.join(method_name(method.name, index) for method in failing[:5])}{', …' * (len(failing) > 5)}."
        )
        if worst := _broken(checks):
            where = (
                f"{claim_title(worst, index)} fails for {method_name(worst.method, index)} in {name(worst.scenario)}."
            )
            yield Statement(f"{where} {_what_happened(worst)}", index.anchor(worst))
    elif promised and held == len(promised):
        text = f"Where their assumptions are met, all {len(judged):,} methods keep their promises, in {held:,} checks."
        yield Statement(text + controls)
    elif promised:
        yield Statement(
            f"No promise is shown broken, but only {held:,} of {len(promised):,} checks hold so far.{controls}"
        )
    else:
        yield Statement("No method promises anything in these scenarios, so this study only describes.")


def _safe_methods(overview: Overview, index: Index) -> Iterator[Statement]:
    """The grid's answer in words."""
    short = {own.name: sum(cell.state == SHORT for cell in overview.column(own)) for own in overview.methods}
    if not any(short.values()):
        return
    rows = len(overview.scenarios)
    counts = [f"{count} for {method_name(own, index)}" for own, count in short.items() if count]
    text = f"Of the {rows} settings below, the 90% lower bound falls short in {listed(counts)}."
    if never := [method_name(own.name, index) for own in overview.methods if _always_covers(own, overview)]:
        text += f" It covers in all of them for {listed(never)}."
    yield Statement(text)


def _always_covers(method: MethodInfo, overview: Overview) -> bool:
    return sum(cell.state in (PROMISED, COVERS) for cell in overview.column(method)) == len(overview.scenarios)


def _sharpness(method: MethodInfo, index: Index) -> Iterator[Statement]:
    rows = index.sharpness_by_method[method.name]
    for key, words in (
        ("bound_ratio", "Its 90% lower bounds are {} as long as those of the true law"),
        ("trivial_upper_bounds", "{} of its 90% upper bounds are infinite"),
    ):
        if values := sorted((row.measures[key] for row in rows if key in row.measures), key=lambda value: value.mean):
            span = " to ".join(dict.fromkeys(share(value) for value in (values[0], values[-1])))
            yield Statement(f"{words.format(span)}{', by scenario' * (len(values) > 1)}.", "sharpness", "Sharpness")
            return


def _broken(checks: list[Check]) -> Check | None:
    failed = (check for check in checks if check.outcome == "failed" and (check.failures or check.expected == "holds"))
    return max(failed, key=notability, default=None)


def _what_happened(check: Check) -> str:
    return printable(check.failure.message) if check.failure else how_badly(check) or check.note
