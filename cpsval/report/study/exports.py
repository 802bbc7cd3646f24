"""A study's methods side by side, as tables and figures for a paper."""

from collections.abc import Iterator
from statistics import median

from cpsval.core.defaults import CONFIDENCE
from cpsval.report.formats.tables import csv_table, latex_table
from cpsval.report.plots.files import plot_files
from cpsval.report.plots.plot import MOST_SERIES, Axis, Plot, Series
from cpsval.report.study.comparison import Comparison, falls_short
from cpsval.report.study.index import Index, grouped
from cpsval.report.study.sweeps import SweepView
from cpsval.study.numbers import decimals_for, measured
from cpsval.study.records import MEASURES
from cpsval.study.results import Results

_MOST_SWEEP_PLOTS = 40
_TABLES = {
    "lower-bounds": ("coverage", "bound_ratio", "mean_bound"),
    "upper-bounds": ("upper_coverage", "trivial_upper_bounds"),
    "curves": ("brier_score",),
    "p-values": ("mean_p_value",),
}
_HEADINGS = {
    "coverage": "Coverage",
    "bound_ratio": "Length",
    "mean_bound": "Length",
    "upper_coverage": "Coverage",
    "trivial_upper_bounds": "Infinite",
    "brier_score": "Brier score",
    "mean_p_value": "Mean p-value",
}
_AXES = {"bound_ratio": "Length ÷ the oracle's"}
_IDEALS = {"coverage": CONFIDENCE, "upper_coverage": CONFIDENCE, "bound_ratio": 1.0, "mean_p_value": 0.5}


def export_files(results: Results) -> dict[str, bytes]:
    """Each file's name and contents."""
    index = Index(results)
    comparison = Comparison(index)
    files = {"comparison.csv": _csv(results).encode()}
    if comparison.measures:
        files["comparison.tex"] = "\n".join(_latex(comparison, index)).encode()
    for key, stem in zip(comparison.measures, ("comparison", "comparison-sharpness"), strict=False):
        files |= plot_files(_plot(comparison, index, key), stem)
    plots = [plot for sweep in results.sweeps for plot, _ in SweepView(sweep, index).figures()]
    for number, plot in enumerate(plots[:_MOST_SWEEP_PLOTS], 1):
        files |= plot_files(plot, f"sweep-{number}")
    return files


def _csv(results: Results) -> str:
    keys = [key for key in MEASURES if any(key in row.measures for row in results.sharpness)]
    header = ["method", "scenario", "replicates", *(name for key in keys for name in (key, f"{key}_error"))]
    rows = []
    for row in results.sharpness:
        pairs = [(value.mean, value.error) if (value := row.measures.get(key)) else (None, None) for key in keys]
        rows.append([row.method, row.scenario, row.replicates, *(number for pair in pairs for number in pair)])
    return csv_table(header, rows)


def _latex(comparison: Comparison, index: Index) -> Iterator[str]:
    """A bound's coverage and its length share a table, since neither means much alone."""
    for label, keys in _TABLES.items():
        keys = tuple(key for key in keys if key in comparison.measures)
        if not keys:
            continue
        methods = comparison.methods(keys[0])
        scenarios = [scenario.name for scenario, _ in comparison.rows(keys[0])]
        columns = [_column(index, method, scenarios, key) for method in methods for key in keys]
        caption = ". ".join(f"{_HEADINGS[key]}: {MEASURES[key][0].lower()}{MEASURES[key][1:]}" for key in keys)
        caption += ". After ± comes one Monte Carlo standard error."
        if keys[0].endswith("coverage"):
            caption += " † marks coverage more than three standard errors below the promise."
        header = ["Scenario", *(_HEADINGS[key] for _ in methods for key in keys)]
        rows = zip(map(index.scenario_label, scenarios), *columns, strict=True)
        yield latex_table(caption, header, rows, label=label, groups=list(map(index.method_label, methods)))


def _column(index: Index, method: str, scenarios: list[str], key: str) -> list[str]:
    """All of a measure's figures have the same decimals: those that its median error allows."""
    errors = [row.measures[key].error for row in index.results.sharpness if key in row.measures]
    decimals = decimals_for(median(errors) or 0.001)
    values = {row.scenario: row.measures.get(key) for row in index.sharpness_by_method[method]}
    return [
        "† " * falls_short(key, value) + measured(value, decimals=decimals) if (value := values.get(scenario)) else "–"
        for scenario in scenarios
    ]


def _plot(comparison: Comparison, index: Index, key: str) -> Plot:
    """A row a method and a point a scenario, with ± 2 standard errors. Many scenarios share one look."""
    rows = list(comparison.rows(key))
    points = grouped(
        (
            (scenario.name, place, value.mean, value.mean - 2 * value.error, value.mean + 2 * value.error)
            for scenario, values in rows
            for place, value in enumerate(values)
            if value
        ),
        lambda point: index.scenario_label(point[0]) if len(rows) <= MOST_SERIES else "",
    )
    series = []
    for label, own in points.items():
        _, place, mean, low, high = zip(*own, strict=True)
        series.append(Series(place, mean, low, high, label, "points"))
    methods = Axis("", list(enumerate(map(index.method_label, comparison.methods(key)))))
    return Plot(MEASURES[key], methods, Axis(_AXES.get(key, _HEADINGS[key])), series, _IDEALS.get(key), sideways=True)
