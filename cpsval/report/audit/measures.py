"""The table of measures, and the paragraph that says how they were computed."""

from cpsval.audit.results import TESTS, AuditResults
from cpsval.audit.sentences import estimate, when
from cpsval.metrics import MEASURE_TITLES
from cpsval.study.numbers import brief, counted

MEANINGS = {
    "observed_expected": "Observed over mean predicted risk; 1 is ideal",
    "intercept": "Shift that the log hazards need; 0 is ideal",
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
SCORE_MEANINGS = MEANINGS | {"slope": "Log hazard ratio per unit; 1 for a right linear predictor"}


def measure_table(results: AuditResults) -> tuple[list[str], dict[str, list[str]]]:
    """The header, and each measure's row: a column for each model, and then for each paired difference."""
    first, *others = results.models
    columns = [(model.name, model.measures) for model in results.models]
    columns += [(f"{model.name} − {first.name}", model.differences) for model in others]
    rows = {
        name: [title, *(estimate(found[name]) if name in found else "–" for _, found in columns)]
        for name, title in MEASURE_TITLES.items()
        if any(name in found for _, found in columns)
    }
    return ["Measure", *(name for name, _ in columns)] if others else ["Measure", "Estimate (95% interval)"], rows


def methods_paragraph(results: AuditResults) -> str:
    """Only what this audit did."""
    data, horizon, kinds = results.data, results.horizon, {model.kind for model in results.models}
    assert horizon is not None
    estimator = "the Aalen–Johansen estimator" if data.competing else "the Kaplan–Meier estimator"
    regression = "Fine–Gray model" if data.competing else "Cox model"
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
    if results.censoring.weighted:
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
            "and E90.",
            f"Miscalibration was tested at {_times(results)} with censoring-weighted residuals "
            f"({'; '.join(TESTS[name].lower() for name in results.audited.tests)}), with Bonferroni's correction.",
            "Overall accuracy was measured by the Brier score and its scaled form, and clinical value by net benefit.",
        ]
    if "score" in kinds:
        sentences.append(f"A score's slope was its coefficient in a {regression}.")
    sentences.append("Discrimination was measured by Harrell's C, Uno's C and the cumulative/dynamic AUC.")
    paired = ", and were paired for differences between models" if len(results.models) > 1 else ""
    grouped = f" They allowed for clustering by {data.group}." if data.group else ""
    sentences.append(f"The 95% intervals are large-sample ones, without resampling{paired}.{grouped}")
    return " ".join([*sentences, f"The analysis used cpsval {results.provenance['cpsval']}."])


def _times(results: AuditResults) -> str:
    times = results.audited.curve.times
    return (
        f"time {brief(times[0])}" if len(times) == 1 else f"{len(times)} times from {times[0]:.4g} to {times[-1]:.4g}"
    )
