"""The report of an audit."""

from statistics import fmean
from typing import Any

from cpsval.audit import sentences
from cpsval.audit.migration import FORMER_TESTS
from cpsval.audit.results import TESTS, TITLES, AuditResults, HeldOut, percent
from cpsval.report.audit.measures import MEANINGS, SCORE_MEANINGS, measure_table, methods_paragraph
from cpsval.report.audit.plots import audit_plots
from cpsval.report.environment import render
from cpsval.report.formats.checks_csv import checks_csv
from cpsval.report.formats.junit import junit_of

_TONES = {"consistent": "good", "slightly_off": "good", "miscalibrated": "bad", "too_few_events": "warn"}
_IN_BRIEF = {
    "consistent": "no fault found",
    "slightly_off": "slightly off",
    "miscalibrated": "miscalibrated",
    "too_few_events": "too few events",
}
_FEW_GROUPS = 30


def render_html(results: AuditResults) -> str:
    return render("audit.html", plots=audit_plots(results), **_context(results))


def render_markdown(results: AuditResults) -> str:
    return render("audit.md", **_context(results))


def render_csv(results: AuditResults) -> str:
    return checks_csv(results.checks, set())


def render_junit(results: AuditResults) -> str:
    return junit_of("audit", results.checks, results.exit_status, {})


def _context(results: AuditResults) -> dict[str, Any]:
    header, measures = measure_table(results) if results.models else ([], {})
    return {
        "results": results,
        "audited": results.audited,
        "say": sentences,
        "header": header,
        "measures": measures,
        "meanings": SCORE_MEANINGS if results.is_of_score else MEANINGS,
        "undefined": list(dict.fromkeys(why for model in results.models for why in model.undefined.values())),
        "methods": methods_paragraph(results) if results.models else "",
        "limits": _limits(results) + results.recommendation.limits,
        "titles": TITLES,
        "tests": TESTS | FORMER_TESTS,
        "tones": _TONES,
        "in_brief": _IN_BRIEF,
        "percent": percent,
        "bracket": _bracket,
        "mean": fmean,
    }


def _limits(results: AuditResults) -> list[str]:
    data, censoring = results.data, results.censoring
    limits = [
        "Whether censoring depends on the event time, beyond the covariates, cannot be tested with any data. If "
        "subjects leave because they are doing badly, the observed risks are too low.",
        "A column that was measured after the start of follow-up is found only if it nearly gives the outcome away.",
    ]
    if data.curves or any(model.kind != "cox" for model in results.models):
        limits.append("The predictions are taken to be held out. If their model saw these subjects, it is flattered.")
    if censoring.weighted:
        limits.append("The slope, the calibration curve and both C statistics are not weighted by the censoring model.")
    elif censoring.depends:
        limits.append("Harrell's C and the Brier score are biased by censoring that depends on the covariates.")
    if results.compared_rows:
        limits.append(f"The recalibrations were compared on a sample of {results.compared_rows:,} rows.")
    if data.entry:
        limits.append("The time of entry is taken to be unrelated to the outcome and to the predictions.")
    if data.groups and data.groups < _FEW_GROUPS:
        limits.append(f"With only {data.groups} groups, the tests have little power and the intervals are rough.")
    return limits


def _bracket(own: HeldOut) -> str:
    return " to ".join(dict.fromkeys(f"{end:.1%}" for end in own.bracket or ()))
