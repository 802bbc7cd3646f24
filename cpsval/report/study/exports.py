"""A study's methods side by side, as tables and figures for a paper."""

from collections.abc import Iterator

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from cpsval.core.defaults import CONFIDENCE
from cpsval.report.formats.escaping import printable
from cpsval.report.formats.tables import csv_table, latex_table
from cpsval.report.plots.figures import MARKERS, PAPER_STYLE, figure_files
from cpsval.report.plots.files import plot_files
from cpsval.report.plots.plot import COLOURS
from cpsval.report.study.comparison import Comparison, falls_short
from cpsval.report.study.index import Index
from cpsval.report.study.sweeps import SweepView
from cpsval.study.numbers import measured
from cpsval.study.records import MEASURES
from cpsval.study.results import Results

_MOST_SWEEP_PLOTS = 40
_MOST_NAMED_SCENARIOS = 6  # as many as have a look of their own
_IDEALS = {"coverage": CONFIDENCE, "upper_coverage": CONFIDENCE, "bound_ratio": 1.0, "mean_p_value": 0.5}


def export_files(results: Results) -> dict[str, bytes]:
    """Each file's name and contents."""
    index = Index(results)
    comparison = Comparison(index)
    files = {"comparison.csv": _csv(results).encode()}
    if comparison.measures:
        files["comparison.tex"] = "\n".join(_latex(comparison)).encode()
        files |= figure_files(_figure(comparison), "comparison")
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


def _latex(comparison: Comparison) -> Iterator[str]:
    for key in comparison.measures:
        methods, rows = comparison.methods(key), []
        for scenario, values in comparison.rows(key):
            cells = [measured(value) + " †" * falls_short(key, value) if value else "–" for value in values]
            rows.append([scenario.name, *cells])
        caption = f"{MEASURES[key]}, ± one Monte Carlo standard error."
        if key.endswith("coverage"):
            caption += " † marks coverage more than three standard errors below the promise."
        yield latex_table(caption, ["Scenario", *methods], rows)


@matplotlib.rc_context(PAPER_STYLE)
def _figure(comparison: Comparison) -> Figure:
    """A panel a measure, a row a method and a point a scenario, with ± 2 standard errors."""
    keys = comparison.measures[:2]
    methods = list(dict.fromkeys(method for key in keys for method in comparison.methods(key)))
    scenarios = list(dict.fromkeys(scenario.name for key in keys for scenario, _ in comparison.rows(key)))
    named = len(scenarios) <= _MOST_NAMED_SCENARIOS
    offsets = dict(zip(scenarios, np.linspace(-0.35, 0.35, len(scenarios) + 2)[1:-1], strict=True))
    figure = Figure((8, min(40, 1.3 + 0.4 * len(methods))), layout="constrained")
    panels, handles = figure.subplots(1, len(keys), sharey=True, squeeze=False)[0], {}
    for axes, key in zip(panels, keys, strict=True):
        places = np.array([methods.index(method) for method in comparison.methods(key)])
        for scenario, values in comparison.rows(key):
            mean, error = np.array([(value.mean, value.error) if value else (np.nan, 0) for value in values]).T
            look = scenarios.index(scenario.name) if named else 0
            style = {"color": COLOURS[look], "alpha": 1.0 if named else 0.5, "markersize": 4 if named else 2.5}
            bars = axes.errorbar(mean, places + offsets[scenario.name], xerr=2 * error, fmt=MARKERS[look], **style)
            handles[printable(scenario.name)] = bars
        if key in _IDEALS:
            axes.axvline(_IDEALS[key], color="black", linewidth=0.8)
        axes.set_xlabel(MEASURES[key].replace(", ", ",\n", 1))
    panels[0].set_yticks(range(len(methods)), map(printable, methods))
    panels[0].set_ylim(len(methods) - 0.5, -0.5)
    if named:
        figure.legend(handles.values(), handles, loc="outside upper center", ncols=3, frameon=False)
    return figure
