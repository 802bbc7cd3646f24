"""The report's first sentences: can these methods be trusted, and where not?"""

from collections.abc import Iterator

from cpsval.report.formats.escaping import printable
from cpsval.report.study.findings.statement import Statement, claim_title, how_badly, name
from cpsval.report.study.index import Index, notability
from cpsval.report.study.overview import BY_COVARIATES, DEPENDENT, KINDS, Cell, Kind, Overview
from cpsval.study.explain import certificate_lines, search_lines
from cpsval.study.numbers import counted, fixed
from cpsval.study.records import Check, Measured, MethodInfo

_MOST_SENTENCES = 4


def headline(index: Index, overview: Overview) -> list[Statement]:
    results = index.results
    promised = {check.method for check in results.checks if check.expected == "holds"}
    promised |= {search.method for search in results.searches}
    judged = [method for method in index.candidates if method.name in promised or method.contract or method.vacuous]
    if len(judged) == 1:
        return list(_of_one(judged[0], index, overview))[: _MOST_SENTENCES + 1]
    return [*_of_many(judged, index), *_limits(overview, overview.methods, index)][:_MOST_SENTENCES]


def _of_one(method: MethodInfo, index: Index, overview: Overview) -> Iterator[Statement]:
    results, checks = index.results, index.by_method[method.name]
    own = results.model_copy(
        update={"methods": [method], "searches": [one for one in results.searches if one.method == method.name]}
    )
    promised = [check for check in checks if check.expected == "holds"]
    held, broken = sum(check.outcome == "met" for check in promised), _broken(checks)
    title, found = name(method.name), next((one.worst_case for one in own.searches if one.worst_case), None)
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
    if not broken and method.name in overview.cells:
        yield from list(_limits(overview, [method], index))[:1]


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
        yield Statement(f"{text}{', '.join(name(method.name) for method in failing[:5])}{', …' * (len(failing) > 5)}.")
        if worst := _broken(checks):
            where = f"{claim_title(worst, index)} fails for {name(worst.method)} in {name(worst.scenario)}."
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


def _limits(overview: Overview, methods: list[MethodInfo], index: Index) -> Iterator[Statement]:
    """Where nothing was promised: the worst failure under each kind of censoring, the mildest kinds together."""
    mild = tuple(kind for kind in KINDS if kind not in (BY_COVARIATES, DEPENDENT))
    for kinds in ((DEPENDENT,), (BY_COVARIATES,), mild):
        cells = [
            (kind, own[kind]) for own in (overview.cells[m.name] for m in methods) for kind in kinds if kind in own
        ]
        if failure := _worst_failure(cells, index):
            yield failure


def _worst_failure(cells: list[tuple[Kind, Cell]], index: Index) -> Statement | None:
    """A bound that falls short is the easiest failure to picture, so it goes first."""
    short = [(kind, cell.lowest) for kind, cell in cells if cell.falls_short and cell.lowest]
    if short:
        kind, row = min(short, key=lambda pair: pair[1].measures["coverage"].mean)
        text = f"the lower bound of {name(row.method)} covers as little as {_share(row.measures['coverage'])}"
        return Statement(f"{kind.phrase}, {text} where it aims at 90%.", index.anchor(index.scenarios[row.scenario]))
    violated = [(kind, check) for kind, cell in cells for check in cell.violated if check.expected != "holds"]
    if not violated:
        return None
    kind, check = max(violated, key=lambda pair: pair[1].estimate or 0.0)
    text = f"{kind.phrase}, {claim_title(check, index)} can fail for {name(check.method)}. {how_badly(check)}"
    return Statement(text, index.anchor(check))


def _sharpness(method: MethodInfo, index: Index) -> Iterator[Statement]:
    rows = index.sharpness_by_method[method.name]
    for key, words in (
        ("bound_ratio", "Its 90% lower bounds are {} as long as those of the true law"),
        ("trivial_upper_bounds", "{} of its 90% upper bounds are infinite"),
    ):
        if values := sorted((row.measures[key] for row in rows if key in row.measures), key=lambda value: value.mean):
            span = " to ".join(dict.fromkeys(_share(value) for value in (values[0], values[-1])))
            yield Statement(f"{words.format(span)}{', by scenario' * (len(values) > 1)}.", "sharpness", "Sharpness")
            return


def _share(value: Measured) -> str:
    if value.mean > 1 or value.error >= 0.005:
        return f"{fixed(100 * value.mean, 0)}% ± {fixed(max(100 * value.error, 1), 0)}"
    return f"{fixed(100 * value.mean, 1)}% ± {fixed(max(100 * value.error, 0.1), 1)}"


def _broken(checks: list[Check]) -> Check | None:
    failed = (check for check in checks if check.outcome == "failed" and (check.failures or check.expected == "holds"))
    return max(failed, key=notability, default=None)


def _what_happened(check: Check) -> str:
    return printable(check.failure.message) if check.failure else how_badly(check) or check.note
