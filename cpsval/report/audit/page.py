"""The report of an audit."""

from statistics import fmean
from typing import Any

from cpsval.audit.results import (
    AS_GIVEN,
    FINDINGS,
    TESTS,
    TITLES,
    AuditResults,
    CensoringTest,
    Counts,
    Estimate,
    HeldOut,
    OverTime,
    percent,
)
from cpsval.report.environment import render
from cpsval.report.formats.checks_csv import checks_csv
from cpsval.report.formats.escaping import printable
from cpsval.report.formats.junit import junit_of
from cpsval.report.plots.plot import Axis, Plot, Series
from cpsval.report.plots.svg import round_ticks
from cpsval.study.numbers import brief, counted, fixed

_TONES = {"consistent": "good", "slightly_off": "good", "miscalibrated": "bad", "too_few_events": "warn"}
_IN_BRIEF = {
    "consistent": "no fault found",
    "slightly_off": "slightly off",
    "miscalibrated": "miscalibrated",
    "too_few_events": "too few events",
}
_IMPLAUSIBLE_CONCORDANCE = 0.95


def render_html(results: AuditResults) -> str:
    return render("audit.html", plots=_plots(results), **_context(results))


def render_markdown(results: AuditResults) -> str:
    return render("audit.md", **_context(results))


def render_csv(results: AuditResults) -> str:
    return checks_csv(results.checks, set())


def render_junit(results: AuditResults) -> str:
    return junit_of("audit", results.checks, results.exit_status, {})


def terminal_lines(results: AuditResults) -> list[str]:
    data, advice = results.data, results.recommendation
    lines = [
        _scope(results),
        *(f"- {note}" for note in data.notes),
        *(f"- Left out {column.name!r}: {column.treatment}." for column in data.columns if not column.used),
        f"{FINDINGS[results.audited.finding]} ({_p(results.audited.p_value)}).",
        *(f"- {sentence}" for sentence in _findings(results)),
        f"Recommended: {TITLES[advice.method]}.",
        *(f"- {reason}" for reason in advice.reasons),
    ]
    return [printable(line) for line in lines]


def _context(results: AuditResults) -> dict[str, Any]:
    return {
        "results": results,
        "audited": results.audited,
        "scope": _scope(results),
        "headline": FINDINGS[results.audited.finding],
        "findings": _findings(results),
        "untestable": _untestable(results),
        "titles": TITLES,
        "tests": TESTS,
        "tones": _TONES,
        "in_brief": _IN_BRIEF,
        "p": _p,
        "estimate": _estimate,
        "percent": percent,
        "bracket": _bracket,
        "mean": fmean,
    }


def _scope(results: AuditResults) -> str:
    data = results.data
    used = counted(sum(column.used for column in data.columns), "covariate")
    audited = f"the curves in {data.curves}" if data.curves else "a cross-fitted Cox model"
    return (
        f"{counted(data.rows, 'row')}, {counted(data.events, 'event')} and {used} from {data.source} "
        f"(time: {data.time}; event: {data.event}). Audited: {audited}."
    )


def _findings(results: AuditResults) -> list[str]:
    own, subgroup = results.audited, results.audited.subgroup
    sentences = [
        f"Discrimination: Harrell's C is {_estimate(own.concordance, 3)}.",
        f"Calibration: {_counts(own.counts)}. Predicted and observed survival differ by up to {own.curve.gap:.3f}.",
        f"Worst subgroup: {subgroup.description}. On {counted(subgroup.rows, 'row')} that played no part in finding "
        f"it, {_counts(subgroup)}, {_p(subgroup.p_value)}."
        if subgroup
        else "Worst subgroup: the rows are too few, or too alike, to find one.",
        f"Coverage: {_bracket(own)} of these subjects reach their 90% lower bound, whatever the censoring.",
        f"Censoring: {_censoring(results.censoring)}",
    ]
    if own.concordance and own.concordance.value > _IMPLAUSIBLE_CONCORDANCE:
        sentences[0] += " That is rare without a leak: check that every column was known at the start."
    return sentences


def _untestable(results: AuditResults) -> list[str]:
    limits = [
        "Whether censoring depends on the event time, beyond the covariates, cannot be tested with any data. If "
        "subjects leave because they are doing badly, only the range of coverage stays true.",
        "A column that was measured after the start of follow-up is found only if it nearly gives the outcome away.",
    ]
    if results.data.curves:
        limits.append("The curves are taken to be held out. If their model saw these subjects, they are flattered.")
    if results.censoring.depends:
        limits.append("Harrell's C and the Brier score are biased by censoring that depends on the covariates.")
    return limits


def _counts(counts: Counts) -> str:
    return (
        f"{counted(counts.observed, 'event')} where {fixed(counts.expected, 1)} were predicted, "
        f"a ratio of {_estimate(counts.ratio, 2)}"
    )


def _censoring(test: CensoringTest) -> str:
    if test.p_value is None:
        return "not tested, as that needs covariates, and ten rows censored before the end of follow-up."
    if not test.depends:
        return f"no sign that it depends on the covariates ({_p(test.p_value)})."
    named = f", most clearly on {', '.join(test.columns[:5])}" if test.columns else ""
    return f"it depends on the covariates ({_p(test.p_value)}){named}."


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.{3 if value < 0.1 else 2}f}"


def _estimate(estimate: Estimate | None, decimals: int) -> str:
    if estimate is None:
        return "undefined"
    return f"{fixed(estimate.value, decimals)} ({fixed(estimate.low, decimals)} to {fixed(estimate.high, decimals)})"


def _bracket(own: HeldOut) -> str:
    return " to ".join(dict.fromkeys(f"{end:.1%}" for end in own.bracket))


def _plots(results: AuditResults) -> list[Plot]:
    """The audited predictions and the written ones, on the same axes."""
    shown = [own for own in results.held_out if own.method in (AS_GIVEN, results.written) and own.curve.levels]
    series = {TITLES[own.method]: _series(own.curve, look) for look, own in enumerate(shown)}
    heights = [0.0, *(height for line in series.values() for height in (*line.low, *line.high))]
    ticks = [(tick, brief(tick)) for tick in round_ticks(min(heights), max(heights))]
    axes = Axis("Predicted survival"), Axis("Observed minus predicted survival", ticks)
    return [Plot(title, *axes, [line], reference=0.0) for title, line in series.items()]


def _series(curve: OverTime, look: int) -> Series:
    gaps = [seen - level for seen, level in zip(curve.observed, curve.levels, strict=True)]
    low, high = ([gap + z * noise for gap, noise in zip(gaps, curve.noise, strict=True)] for z in (-1.96, 1.96))
    return Series([1.0, *curve.levels], [0.0, *gaps], [0.0, *low], [0.0, *high], look=look)
