"""An audit's results in plain words, for the terminal and the report alike."""

from cpsval.audit.results import (
    AS_GIVEN,
    FINDINGS,
    LEVEL,
    MOST_DEPENDENCE,
    TITLES,
    AuditResults,
    Breakdown,
    Dropped,
    HeldOut,
    Model,
)
from cpsval.audit.tables import Table, cutoff_tables, estimate, group_tables, share, span
from cpsval.metrics.common.estimate import Interval
from cpsval.metrics.horizon.validation import MEASURE_TITLES
from cpsval.study.numbers import brief, counted, fixed

_FAULTS = {
    "slope": "the error differs between low and high risks",
    "event_count": "the error changes over time",
    "covariates": "the error depends on the covariates",
    "bracket": "too many events come before their 90% lower bound",
}
_KINDS = {
    "curves": "the curves in {source}",
    "cox": "a cross-fitted Cox model",
    "risk": "the risks in the column '{name}'",
    "score": "the score in the column '{name}'",
}
_IMPLAUSIBLE_CONCORDANCE = 0.95
_WORTH_SAYING = 0.01  # of the cohort


def summary_lines(results: AuditResults) -> list[str]:
    data = results.data
    lines = [scope(results), *(f"- {note}" for note in data.notes)]
    lines += [f"- Left out {column.name!r}: {column.treatment}." for column in data.columns if not column.used]
    lines += [f"{headline(results)}.", *(f"- {label}: {text}" for label, text in findings(results))]
    for model in results.models:
        lines.append(f"Measures {when(results)}, with 95% intervals ({model.name}):")
        for name, found in model.measures.items():
            difference = model.differences.get(name)
            paired = f"; minus {results.models[0].name}: {estimate(difference)}" if difference else ""
            lines.append(f"  {MEASURE_TITLES[name]:<23}{estimate(found)}{paired}")
    tables = cutoff_tables(results) + [table for one in results.by for table in group_tables(results, one)]
    lines += [line for table in tables for line in _aligned(table)]
    lines += [f"Recommended: {advice(results)}.", *(f"- {reason}" for reason in results.recommendation.reasons)]
    return lines + [f"- {equation(results)}"] * bool(results.recommendation.equation)


def _aligned(table: Table) -> list[str]:
    widths = [max(map(len, cells)) for cells in zip(table.header, *table.rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (table.header, *table.rows)]
    return [f"{table.caption}:", *(f"  {line}" for line in lines)]


def scope(results: AuditResults) -> str:
    data = results.data
    roles = {"time": data.time, "event": data.event, "entry": data.entry, "group": data.group, "weight": data.weight}
    parts = [counted(data.rows, "row"), counted(data.events, "event")]
    if data.competing:
        parts.append(counted(data.competing, "competing event"))
    used = counted(sum(column.used for column in data.columns), "covariate")
    columns = "; ".join(f"{role}: {name}" for role, name in roles.items() if name)
    # Format 1 lists no models.
    models = [(model.kind, model.name) for model in results.models] or [("curves" if data.curves else "cox", "")]
    audited = "; ".join(_KINDS[kind].format(name=name, source=data.curves) for kind, name in models)
    return f"{', '.join(parts)} and {used} from {data.source} ({columns}). Audited: {audited}."


def when(results: AuditResults) -> str:
    """The unit of time is unknown, so its column's name has to tell it."""
    horizon, column = results.horizon, results.data.time
    assert horizon is not None
    if column.lower() in ("days", "weeks", "months", "years", "hours"):
        return f"by {brief(horizon.time)} {column.lower()[: -1 if horizon.time == 1 else None]}"
    return f"by time {brief(horizon.time)}"


def headline(results: AuditResults) -> str:
    if results.is_of_score:
        return "A score ranks subjects, but has no calibration to test"
    return (f"{results.models[0].name}: " if len(results.models) > 1 else "") + _finding(results.audited)


def _finding(own: HeldOut) -> str:
    finding = FINDINGS[own.finding]
    if own.faults and set(own.faults) <= {"subgroup", "covariates"}:
        finding = f"No error shows overall, but {finding.lower()} for some kinds of subject"
    return f"{finding} ({p_value(own.p_value)})"


def advice(results: AuditResults) -> str:
    method = results.recommendation.method
    if results.is_of_score:
        return "Turn the score into risks by a Cox model" + ("" if method == AS_GIVEN else f", then {TITLES[method]}")
    if method == AS_GIVEN:
        return "Leave the predictions as they are"
    added = next(own.added for own in results.held_out if own.method == method)
    return f"Recalibrate ({TITLES[method]})" + (f", adding {listed(added)} to the predictors" if added else "")


def equation(results: AuditResults) -> str:
    return f"Risk {when(results)} = {results.recommendation.equation}"


def findings(results: AuditResults) -> list[tuple[str, str]]:
    """A label and its sentences, for each thing that a reader asks first."""
    own, found = results.audited, []
    first = results.models[0] if results.models else None
    if not results.is_of_score:
        found.append(("Calibration", " ".join([_calibration(results, first), *_faults(own)])))
    found.append(("Discrimination", _discrimination(first.measures.get("harrell_c") if first else own.concordance)))
    if first and first.decision and results.horizon:
        found.append(("Decisions", _decisions(first, results.horizon.treat_all)))
    if not results.is_of_score:
        found.append(("Subgroups", _subgroup(own)))
    found += [(f"Another model: {model.name}", _comparison(results, model)) for model in results.models[1:]]
    found += [(f"By {one.column}", _between_groups(one)) for one in results.by]
    if results.horizon and results.horizon.dropped:
        found.append(("Missing predictions", _dropped(results.horizon.dropped)))
    return [*found, ("Censoring", " ".join([_censoring(results), *_unreachable(results), *_if_informative(results)]))]


def _calibration(results: AuditResults, first: Model | None) -> str:
    if first is None or results.horizon is None:
        counts = results.audited.counts
        return f"{counted(counts.observed, 'event')} where {fixed(counts.expected, 1)} were predicted."
    given = f", among those event-free at {results.horizon.start:.3g}," if results.horizon.start else ""
    found = first.measures.get("slope")
    slope = f" The slope is {estimate(found, 2)}, against an ideal of 1." if found else ""
    return (
        f"The risk {when(results)}{given} was {share(results.horizon.observed.estimate)}, "
        f"where {share(first.expected or 0.0)} was predicted.{slope}"
    )


def _faults(own: HeldOut) -> list[str]:
    ratio, faults = own.counts.ratio, [_FAULTS[name] for name in own.faults if name in _FAULTS]
    if "total" in own.faults:
        faults.insert(0, f"the predicted risks are too {'high' if ratio and ratio.estimate < 1 else 'low'} overall")
    return [f"The tests show that {'; '.join(faults)}."] if faults else []


def _discrimination(concordance: Interval | None) -> str:
    if concordance is None:
        return "Harrell's C is undefined."
    text = (
        f"In {concordance.estimate:.0%} of pairs, the subject with the earlier event was ranked as the higher risk. "
        f"That is Harrell's C, {estimate(concordance)}."
    )
    if concordance.estimate > _IMPLAUSIBLE_CONCORDANCE:
        text += " That is rare without a leak: check that every column was known at the start."
    return text


def _decisions(model: Model, treat_all: list[float]) -> str:
    assert model.decision is not None
    longest: list[float] = []
    run: list[float] = []
    for threshold, benefit, everyone in zip(model.decision.x, model.decision.y, treat_all, strict=True):
        run = [*run, threshold] if benefit > max(everyone, 0.0) + 1e-5 * threshold else []
        longest = max(longest, run, key=len)
    if len(longest) < 3:
        return "Over no range of thresholds do these risks beat both treating everyone and treating nobody."
    return (
        f"At thresholds of risk from {100 * longest[0]:.3g}% to {100 * longest[-1]:.3g}%, treating by these risks has "
        "a higher estimated net benefit than treating everyone or nobody."
    )


def _subgroup(own: HeldOut) -> str:
    if (worst := own.subgroup) is None:
        return "The rows are too few, or too alike, to compare subgroups."
    if worst.p_value * len(own.tests) >= LEVEL:
        return f"None stands out clearly. The furthest off is {worst.description} ({p_value(worst.p_value)})."
    where = f"Where {worst.description} ({counted(worst.rows, 'row')})"
    if worst.ratio is None:
        return f"{where}, no event was predicted ({p_value(worst.p_value)})."
    rest = "" if worst.elsewhere is None else f", against {worst.elsewhere:.2f} elsewhere"
    return (
        f"{where}, events came at {worst.ratio.estimate:.2f} times the predicted rate{rest} ({p_value(worst.p_value)})."
    )


def _comparison(results: AuditResults, model: Model) -> str:
    sentences = [f"{_finding(model.tested)}."] if model.tested else []
    for name, sign in (("auc", 1), ("brier", -1)):
        if difference := model.differences.get(name):
            clear = difference.low > 0 or difference.high < 0
            verdict = (
                ("better than" if sign * difference.estimate > 0 else "worse than") if clear else "within chance of"
            )
            sentences.append(f"Its {MEASURE_TITLES[name]} is {verdict} the first model's:")
            sentences.append(f"the difference is {estimate(difference)}.")
    return " ".join(sentences)


def _between_groups(breakdown: Breakdown) -> str:
    sentences = []
    pooled = breakdown.pooled[0]
    shown = [name for name in ("observed_expected", "harrell_c") if name in pooled]
    if shown:
        ranges = " and ".join(f"{MEASURE_TITLES[name]} from {span(pooled[name].new_group)}" for name in shown)
        sentences.append(f"In a new group like these, expect {ranges}.".replace("Observed", "observed"))
    else:
        sentences += [
            f"{group.label}: {MEASURE_TITLES[name]} is {estimate(found, 2)}."
            for group in breakdown.groups
            for name, found in group.models[0].measures.items()
            if name == ("harrell_c" if group.models[0].expected is None else "observed_expected")
        ]
    if lacking := sum(bool(group.unmeasured) for group in breakdown.groups):
        sentences.append(f"Events or follow-up were too few to measure {lacking} of {len(breakdown.groups)} groups.")
    return " ".join(sentences)


def _dropped(dropped: Dropped) -> str:
    counts = f"Left out: {counted(dropped.rows, 'row')}, with {counted(dropped.events, 'event')} by the horizon."
    if dropped.observed is None or dropped.difference is None:
        return f"{counts} That is too little to estimate their risk."
    gap = dropped.difference
    clear = gap.low > 0 or gap.high < 0
    verdict = f"{'higher' if gap.estimate > 0 else 'lower'} than" if clear else "within chance of"
    return (
        f"{counts} Their risk was {share(dropped.observed.estimate)}, which is {verdict} the others': "
        f"the difference is {estimate(gap)}."
    )


def _censoring(results: AuditResults) -> str:
    test = results.censoring
    if test.p_value is None:
        text = "Dependence on the covariates was not tested: that needs some, and ten rows censored early."
    elif test.depends:
        named = f", most clearly on {', '.join(test.columns[:5])}" if test.columns else ""
        text = f"It depends on the covariates ({p_value(test.p_value)}){named}."
    else:
        text = f"No sign that it depends on the covariates ({p_value(test.p_value)})."
    text += " The time of entry depends on them." * test.entry_depends
    text += " A model of censoring therefore weighs the observed risks and the scores." * test.weighted
    return text + " The measures allow for that." * test.adjusted


def _unreachable(results: AuditResults) -> list[str]:
    if results.horizon is None or results.horizon.unreachable < _WORTH_SAYING:
        return []
    return [
        f"About {results.horizon.unreachable:.0%} of the cohort could not reach the horizon, and for them the rest of "
        "the way rests on a working model."
    ]


def _if_informative(results: AuditResults) -> list[str]:
    if results.horizon is None or (found := results.horizon.sensitivity) is None or not found.left:
        return []
    supposing = (
        f"If the {counted(found.left, 'row')} that left early had up to {brief(found.dependence)} times more or less "
        f"hazard than those who stayed, the observed risk is {' to '.join(map(share, found.observed))}"
    )
    model = results.models[0]
    ratio = model.measures.get("observed_expected")
    if model.tipping is None or ratio is None:
        return [f"{supposing}."]
    change = "lose" if ratio.low <= 1 <= ratio.high else "reach"
    if model.tipping.dependence is None:
        tipping = f"No factor up to {brief(MOST_DEPENDENCE)} would make that ratio's interval {change} 1."
    else:
        tipping = f"It would take a factor of {model.tipping.dependence:.3g} for that ratio's interval to {change} 1."
    ratios = " to ".join(fixed(value, 2) for value in model.tipping.ratios)
    return [f"{supposing}, and observed/expected {ratios}.", tipping]


def listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.{3 if value < 0.1 else 2}f}"
