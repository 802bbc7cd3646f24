"""An audit's tables, figures and methods paragraph, as files for a paper."""

from cpsval.audit.results import TESTS, AuditResults
from cpsval.audit.sentences import equation, listed, when
from cpsval.audit.tables import GROUP_COLUMNS, cutoff_tables, group_rows, group_tables, measure_rows, measure_table
from cpsval.report.audit.plots import audit_plots, cutoff_plots, forest_plots, group_curves
from cpsval.report.formats.escaping import printable
from cpsval.report.formats.tables import csv_table, latex_table
from cpsval.study.numbers import brief, counted

_INTERCEPT_AND_EMAX = (
    " Emax is the largest such distance, and the intercept is the shift on that scale which makes the mean risk right."
)


def export_files(results: AuditResults) -> dict[str, bytes]:
    """Results of format 1 have no horizon, and so only a figure. No file is named after a user's text."""
    from cpsval.report.plots.files import plot_files  # the page needs the paragraph alone

    plots = audit_plots(results) | cutoff_plots(results)
    for number, breakdown in enumerate(results.by, 1):
        own = forest_plots(results, breakdown) | group_curves(results, breakdown)
        plots |= {f"by-{number}-{stem}": plot for stem, plot in own.items()}
    files = {name: content for stem, plot in plots.items() for name, content in plot_files(plot, stem).items()}
    if not results.models:
        return files
    rows = measure_rows(results)
    header, table = measure_table(results)
    texts = {
        "measures.csv": csv_table(list(rows[0]), (row.values() for row in rows)),
        "measures.tex": latex_table(f"Performance {when(results)}, with 95% intervals.", header, table.values()),
        "methods.txt": printable(methods_paragraph(results)) + "\n",
    }
    by = [table for breakdown in results.by for table in group_tables(results, breakdown)]
    for stem, tables in (("cutoffs", cutoff_tables(results)), ("by", by)):
        if tables:
            texts[f"{stem}.tex"] = "\n".join(
                latex_table(f"{one.caption}, with 95% intervals.", one.header, one.rows, label=f"{stem}-{number}")
                for number, one in enumerate(tables, 1)
            )
    if results.by:
        texts["by.csv"] = csv_table(GROUP_COLUMNS, group_rows(results))
    return files | {name: text.encode() for name, text in texts.items()}


def methods_paragraph(results: AuditResults) -> str:
    """Only what this audit did."""
    data, horizon, kinds = results.data, results.horizon, {model.kind for model in results.models}
    assert horizon is not None
    estimator = "the Aalen–Johansen estimator" if data.competing else "the Kaplan–Meier estimator"
    regression = "Fine–Gray model" if data.competing else "Cox model"
    if results.censoring.adjusted:
        regression = "complementary log-log regression of the doubly robust outcome"
    sentences = [
        f"Predictions of the event {when(results)} were validated on {counted(data.rows, 'row')}, with "
        f"{counted(horizon.events, 'event')} by then. Follow-up was cut at that horizon."
    ]
    if "cox" in kinds:
        sentences.append("They came from a ridge Cox model of the covariates, cross-fitted in ten folds.")
    if data.competing:
        sentences.append("A competing event counted as a known non-event.")
    if data.entry:
        given = f", and risks were conditional on being event-free at time {horizon.start:.3g}" if horizon.start else ""
        sentences.append(f"Subjects were at risk only after their entry{given}.")
    if horizon.dropped:
        sentences.append(
            f"Another {counted(horizon.dropped.rows, 'row')} had no prediction. They were left out, and their observed "
            "risk was compared with the others'."
        )
    if data.weight:
        sentences.append(f"Rows were weighted by the sampling weights in {data.weight}.")
    if results.censoring.adjusted:
        following = ["censoring"] * results.censoring.depends + ["entry"] * results.censoring.entry_depends
        sentences.append(
            f"Since {listed(following)} depended on the covariates, the measures used a doubly robust (augmented "
            "inverse-probability-weighted) outcome, from Cox models of the outcome and of being observed on the "
            f"covariates and predictions. An estimated {horizon.unreachable:.0%} could not reach the horizon."
        )
    elif results.censoring.weighted:
        sentences.append(
            "Since censoring depended on the covariates, the observed risk, the AUC, the Brier scores and net benefit "
            "were weighted by the inverse probability of censoring, from a Cox model of the covariates and predictions."
        )
    else:
        sentences.append(f"The observed risk, and the weights for censoring, came from {estimator}.")
    if kinds != {"score"}:
        sentences += [
            "Calibration was assessed by the ratio of observed to mean predicted risk, by the slope of "
            f"log(−log(1 − risk)) in a {regression}, and by a curve from that model on a restricted cubic spline with "
            "three knots. The mean, median and 90th percentile of its distance from the predictions are the ICI, E50 "
            "and E90." + _INTERCEPT_AND_EMAX * any("intercept" in model.measures for model in results.models),
            f"Miscalibration was tested at {_times(results)} with censoring-weighted residuals "
            f"({'; '.join(TESTS[name].lower() for name in results.audited.tests)}), with Bonferroni's correction.",
            "Overall accuracy was measured by the Brier score and its scaled form, and clinical value by net benefit.",
        ]
    if "score" in kinds:
        sentences.append(f"A score's slope was its coefficient in a {regression}.")
    sentences.append("Discrimination was measured by Harrell's C, Uno's C and the cumulative/dynamic AUC.")
    sentences += _options(results)
    paired = ", and were paired for differences between models" if len(results.models) > 1 else ""
    grouped = f" They allowed for clustering by {data.group}." if data.group else ""
    sentences.append(f"The 95% intervals are large-sample ones, without resampling{paired}.{grouped}")
    return " ".join([*sentences, f"The analysis used cpsval {results.provenance['cpsval']}."])


def _options(results: AuditResults) -> list[str]:
    assert results.horizon is not None
    sentences = []
    if cutoffs := results.models[0].cutoffs:
        risks = listed([f"{100 * cutoff.risk:.6g}%" for cutoff in cutoffs])
        sentences.append(
            f"Sensitivity, specificity and the predictive values were estimated for a risk above {risks}, allowing for "
            "censoring, as was the ROC curve."
        )
    if results.by:
        sentences.append(
            f"The measures were also taken within each value of {listed([by.column for by in results.by])}."
        )
    if any(pooled for by in results.by for pooled in by.pooled):
        sentences.append(
            "Groups with at least ten events were pooled by random effects (restricted maximum likelihood, with "
            "Knapp–Hartung intervals), on the log scale for observed/expected and the logit scale for C and the AUC. "
            "The prediction interval for a new group allowed for uncertainty in the between-group variance."
        )
    if (sensitivity := results.horizon.sensitivity) and sensitivity.left:
        factor = brief(sensitivity.dependence)
        sentences.append(
            "In a sensitivity analysis for informative censoring, those censored before the horizon were given from "
            f"1/{factor} to {factor} times the hazard of those who stayed."
        )
    if results.recommendation.equation:
        sentences.append(f"A Cox model fitted to this cohort gave the updated model: {equation(results)}.")
    return sentences


def _times(results: AuditResults) -> str:
    times = results.audited.curve.times
    return (
        f"time {brief(times[0])}" if len(times) == 1 else f"{len(times)} times from {times[0]:.4g} to {times[-1]:.4g}"
    )
