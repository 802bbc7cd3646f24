"""The report of a study."""

from typing import Any

from cpsval.core.assumptions import FACTS
from cpsval.report.environment import render
from cpsval.report.study.comparison import Comparison, falls_short
from cpsval.report.study.findings import findings
from cpsval.report.study.findings.bounds import breaking_point
from cpsval.report.study.grids import grid_of, symbol
from cpsval.report.study.headline import headline
from cpsval.report.study.index import Index, is_enumerated, is_fine
from cpsval.report.study.overview import Overview
from cpsval.report.study.pictures import MOST_PLOTS, band_plots, opening_pictures
from cpsval.report.study.sweeps import SweepView
from cpsval.study.explain import replay_command
from cpsval.study.rates import worst_rate
from cpsval.study.records import MEASURES, Sharpness
from cpsval.study.results import Results


def render_html(results: Results) -> str:
    return render("study.html", **study_context(results))


def render_markdown(results: Results) -> str:
    return render("study.md", **study_context(results))


def study_context(results: Results) -> dict[str, Any]:
    """What the templates of a study's sections need."""
    index = Index(results)
    sweeps = [SweepView(sweep, index) for sweep in results.sweeps]
    overview = Overview(index)
    return {
        "results": results,
        "index": index,
        "conclusion": _conclusion(index),
        "headline": headline(index, overview),
        "overview": overview,
        "lengths": {own.name: length for own in overview.methods if (length := overview.length(own)) is not None},
        "pictures": opening_pictures(index),
        "comparison": Comparison(index),
        "findings": findings(index, sweeps),
        "grids": [
            grid_of(method, index) for method in index.candidates if index.by_method[method.name] or method.contract
        ],
        "sweeps": sweeps,
        "plots": band_plots(index),
        "breaking_point": breaking_point,
        "falls_short": falls_short,
        "is_fine": is_fine,
        "worst_rate": worst_rate,
        "is_enumerated": is_enumerated,
        "measures_in": _measures_in,
        "replay_command": replay_command,
        "symbol": symbol,
        "FACTS": FACTS,
        "MEASURES": MEASURES,
        "MOST_PLOTS": MOST_PLOTS,
    }


def _measures_in(rows: list[Sharpness]) -> set[str]:
    return {key for row in rows for key in row.measures}


def _conclusion(index: Index) -> str:
    results = index.results
    stopped = results.halted or "The time budget stopped the run."
    if results.exit_status == 0:
        if results.searches and not results.checks:
            return "The search found no fault."
        return "All as expected." if index.outcomes["met"] else "No check has an expectation."
    if results.exit_status == 3:
        return "Inconclusive." if results.complete else f"Incomplete. {stopped}"
    cause = (
        "A method breaks the plug-in contract."
        if any(own.contract for own in results.methods)
        else "A method is vacuous."
    )
    cause = "An expectation failed." if index.outcomes["failed"] else cause
    return cause if results.complete else f"{cause} The run is also incomplete. {stopped}"
