"""The report of an audit."""

from statistics import fmean
from typing import Any

from cpsval.audit import sentences
from cpsval.audit.results import FEW_GROUPS, FORMER_TESTS, TESTS, TITLES, AuditResults, HeldOut, percent
from cpsval.audit.tables import cutoff_tables, estimate, group_tables, measure_table, share
from cpsval.report.audit.exports import methods_paragraph
from cpsval.report.audit.plots import audit_plots, cutoff_plots, forest_plots, group_curves
from cpsval.report.environment import render
from cpsval.report.formats.checks_csv import checks_csv
from cpsval.report.formats.junit import junit_of

_TONES = {"consistent": "good", "slightly_off": "good", "miscalibrated": "bad", "too_few_events": "warn"}
_IN_BRIEF = {
    "consistent": "no fault found",
    "slightly_off": "slightly off",
    "miscalibrated": "miscalibrated",
    "too_few_events": "too few to tell",
}
_MEANINGS = {
    "observed_expected": "Observed over mean predicted risk; 1 is ideal",
    "intercept": "Shift in log hazard that would mend the level; 0 is ideal",
    "slope": "Below 1, risks are too extreme; above 1, too alike",
    "ici": "Mean gap from the calibration curve; 0 is ideal",
    "e50": "The median of that gap",
    "e90": "Its 90th percentile",
    "emax": "Its largest value",
    "harrell_c": "Pairs ranked rightly; 0.5 is chance",
    "uno_c": "The same, corrected for censoring",
    "auc": "Ranks events by the horizon above the rest",
    "brier": "Mean squared error; lower is better",
    "scaled_brier": "Gain over one risk for all; higher is better",
}
_SCORE_MEANINGS = _MEANINGS | {"slope": "Log hazard ratio per unit; 1 for a right linear predictor"}
_LATE_RECRUITS = (
    " The range for those who left also counts late recruits, unless a column such as the year of entry shows that the "
    "study ended before their horizon. It is then wider than it need be."
)


def render_html(results: AuditResults) -> str:
    by_plots = [(forest_plots(results, one), group_curves(results, one)) for one in results.by]
    plots = {"plots": audit_plots(results), "cutoff_plots": cutoff_plots(results), "by_plots": by_plots}
    return render("audit.html", **plots, **_context(results))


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
        "cutoff_tables": cutoff_tables(results),
        "by_tables": [list(group_tables(results, one)) for one in results.by],
        "meanings": _SCORE_MEANINGS if results.is_of_score else _MEANINGS,
        "undefined": list(dict.fromkeys(why for model in results.models for why in model.undefined.values())),
        "methods": methods_paragraph(results) if results.models else "",
        "limits": _limits(results) + results.recommendation.limits,
        "titles": TITLES,
        "tests": TESTS | FORMER_TESTS,
        "tones": _TONES,
        "in_brief": _IN_BRIEF,
        "estimate": estimate,
        "share": share,
        "percent": percent,
        "bracket": _bracket,
        "mean": fmean,
    }


def _limits(results: AuditResults) -> list[str]:
    data, censoring = results.data, results.censoring
    limits = [
        "Whether censoring depends on the event time, beyond the covariates, cannot be tested with any data. If "
        "subjects leave because they are doing badly, the observed risks are too low."
        + _LATE_RECRUITS
        * bool(results.horizon and results.horizon.sensitivity and results.horizon.sensitivity.left),
        "A column that was measured after the start of follow-up is found only if it nearly gives the outcome away.",
    ]
    if data.curves or any(model.kind != "cox" for model in results.models):
        limits.append("The predictions are taken to be held out. If their model saw these subjects, it is flattered.")
    if censoring.adjusted:
        limits.append(
            "The measures are right if either the model of the outcome or that of being observed is. For subjects who "
            "could not reach the horizon they need the first, so an earlier horizon is safer."
        )
    elif censoring.weighted:
        limits.append("The slope, the calibration curve and both C statistics are not weighted by the censoring model.")
    elif censoring.depends:
        limits.append("Harrell's C and the Brier score are biased by censoring that depends on the covariates.")
    if results.compared_rows:
        limits.append(f"The recalibrations were compared on a sample of {results.compared_rows:,} rows.")
    if data.entry:
        limits.append("The time of entry is taken to be unrelated to the outcome, beyond what the audit allowed for.")
    if data.groups and data.groups < FEW_GROUPS:
        limits.append(f"With only {data.groups} groups, the tests have little power and the intervals are rough.")
    return limits


def _bracket(own: HeldOut) -> str:
    return " to ".join(dict.fromkeys(f"{end:.1%}" for end in own.bracket or ()))
