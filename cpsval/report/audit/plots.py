"""The figures of an audit."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cpsval.audit.results import AS_GIVEN, TITLES, AuditResults, Breakdown, Curve, HeldOut, Histogram, Model
from cpsval.audit.sentences import when
from cpsval.metrics.horizon.validation import MEASURE_TITLES
from cpsval.report.plots.layout import round_ticks
from cpsval.report.plots.plot import Axis, Plot, Series
from cpsval.study.numbers import brief

_THRESHOLD = "Threshold of risk above which to treat"


def audit_plots(results: AuditResults) -> dict[str, Plot]:
    """By the stem of each one's file."""
    risks = [(look, model) for look, model in enumerate(results.models) if model.kind != "score"]
    plots = {"calibration": _calibration(risks, results)} if risks else {}
    for look, model in enumerate(results.models):
        if model.kind == "score" and model.calibration:
            plots[f"score-{look + 1}"] = _score(model, model.calibration, look, results)
    if risks and results.horizon:
        plots["decision-curve"] = _decisions(risks, results.horizon.treat_all)
    if len(results.audited.curve.levels) > 1 and not results.is_of_score:
        plots["over-time"] = _over_time([own for own in results.held_out if own.method in (AS_GIVEN, results.written)])
    return plots


def cutoff_plots(results: AuditResults) -> dict[str, Plot]:
    plots = {}
    series = [Series(*model.roc, label=model.name, look=look) for look, model in enumerate(results.models) if model.roc]
    if series:
        marks = [
            (1 - own["specificity"].estimate, own["sensitivity"].estimate)
            for own in (cutoff.measures for model in results.models for cutoff in model.cutoffs)
            if "sensitivity" in own and "specificity" in own
        ]
        axes = Axis("1 − specificity", _percent_ticks(1.0)), Axis("Sensitivity", _percent_ticks(1.0))
        plots["roc"] = Plot(f"ROC curve {when(results)}", *axes, series, marks=marks, diagonal=True, tall=True)
    if gains := [(look, model.name, model.gain) for look, model in enumerate(results.models) if model.gain]:
        shown = _thresholds_shown(gains[0][2].x, [model for model in results.models if model.decision])
        shown = min(shown, 90)  # nearer to certainty, the noise would fill the picture
        series = [
            Series(gain.x[:shown], gain.y[:shown], gain.low[:shown], gain.high[:shown], name, look=look)
            for look, name, gain in gains
        ]
        axes = (
            Axis(_THRESHOLD, _percent_ticks(series[0].x[-1])),
            Axis(f"Net benefit minus that of {results.models[0].name}"),
        )
        plots["net-benefit-gain"] = Plot("Gain in net benefit", *axes, series, reference=0.0, tall=True)
    return plots


def forest_plots(results: AuditResults, breakdown: Breakdown) -> dict[str, Plot]:
    """A group without measures keeps its row, empty."""
    plots = {}
    for name, ideal in (("observed_expected", 1.0), ("harrell_c", None)):
        labels = [group.label for group in breakdown.groups]
        labels += ["Pooled", "A new group"] * any(name in pooled for pooled in breakdown.pooled)
        series = []
        for look, (model, pooled) in enumerate(zip(results.models, breakdown.pooled, strict=True)):
            found = [group.models[look].measures.get(name) for group in breakdown.groups]
            found += [pooled[name].mean, pooled[name].new_group] if name in pooled else []
            points = [(row, one.estimate, one.low, one.high) for row, one in enumerate(found) if one]
            if points := [point for point in points if not ideal or point[2] > 0]:
                rows, values, low, high = zip(*points, strict=True)
                series.append(Series(rows, values, low, high, model.name * (len(results.models) > 1), "scatter", look))
        if series:
            axes = Axis(breakdown.column, list(enumerate(labels))), Axis(MEASURE_TITLES[name], log=bool(ideal))
            title = f"{MEASURE_TITLES[name]} by {breakdown.column}"
            plots[name.replace("_", "-")] = Plot(title, *axes, series, ideal, sideways=True)
    return plots


def group_curves(results: AuditResults, breakdown: Breakdown) -> dict[str, Plot]:
    """Each group's calibration curves, all on the same axes."""
    by_group = [
        [
            _line(own.calibration, model.name * (len(results.models) > 1), look)
            for look, (model, own) in enumerate(zip(results.models, group.models, strict=True))
            if own.calibration and model.kind != "score"
        ]
        for group in breakdown.groups
    ]
    x, y = _calibration_axes(results, [one for series in by_group for one in series], 0.0)
    return {
        f"calibration-{number}": Plot(
            group.label,
            x,
            replace(y, label=f"{y.label}, {breakdown.column} = {group.label}"),
            series,
            diagonal=True,
            tall=True,
        )
        for number, (group, series) in enumerate(zip(breakdown.groups, by_group, strict=True), 1)
        if series
    }


def _calibration(models: list[tuple[int, Model]], results: AuditResults) -> Plot:
    """A model that predicts the same for everyone is one point."""
    assert results.horizon is not None
    seen = results.horizon.observed
    series = []
    for look, model in models:
        label = model.name * (len(results.models) > 1)
        point = Series([model.expected or 0.0], [seen.estimate], [seen.low], [seen.high], label, "points", look)
        series.append(_line(model.calibration, label, look) if model.calibration else point)
    spread = models[0][1].spread
    axes = _calibration_axes(results, series, min(1.0, spread.edges[-1]))
    return Plot("Calibration", *axes, series, diagonal=True, bars=_bars(spread), tall=True)


def _calibration_axes(results: AuditResults, series: list[Series], least: float) -> tuple[Axis, Axis]:
    ticks = _percent_ticks(max([least, *(value for one in series for value in (*one.x, *one.high))]))
    return Axis(f"Predicted risk {when(results)}", ticks), Axis("Observed risk", ticks)


def _score(model: Model, curve: Curve, look: int, results: AuditResults) -> Plot:
    axes = Axis(model.name), Axis(f"Observed risk {when(results)}", _percent_ticks(max(curve.high)))
    return Plot(
        f"Risk at each value of {model.name}", *axes, [_line(curve, "", look)], bars=_bars(model.spread), tall=True
    )


def _decisions(models: list[tuple[int, Model]], treat_all: list[float]) -> Plot:
    """Up to the highest risks, and down to a little below treating nobody."""
    curves = [(look, model.name, model.decision) for look, model in models if model.decision]
    thresholds = curves[0][2].x
    shown = _thresholds_shown(thresholds, [model for _, model in models])
    top = max(1e-9, *(value for *_, curve in curves for value in curve.high))
    floor = -0.2 * top

    def cut(values: Sequence[float]) -> list[float]:
        return [max(value, floor) for value in values[:shown]]

    series = [
        Series(curve.x[:shown], cut(curve.y), cut(curve.low), cut(curve.high), f"Treat by {name}", look=look)
        for look, name, curve in curves
    ]
    everyone = [value for value in treat_all[:shown] if value >= floor]
    series.append(Series(thresholds[: len(everyone)], everyone, label="Treat everyone", look=5))
    x = Axis(_THRESHOLD, _percent_ticks(thresholds[:shown][-1]))
    heights = [(tick, brief(tick)) for tick in round_ticks(floor, top) if tick >= floor]
    return Plot("Decision curve", x, Axis("Net benefit", heights), series, reference=0.0, tall=True)


def _thresholds_shown(thresholds: list[float], models: list[Model]) -> int:
    highest = max(model.spread.edges[-1] for model in models)
    return max(5, sum(threshold <= highest for threshold in thresholds) + 1)


def _over_time(shown: list[HeldOut]) -> Plot:
    series = []
    for look, own in enumerate(shown):
        curve = own.curve
        gaps = [level - seen for seen, level in zip(curve.observed, curve.levels, strict=True)]
        low, high = ([gap + z * noise for gap, noise in zip(gaps, curve.noise, strict=True)] for z in (-1.96, 1.96))
        x = curve.times or curve.levels
        series.append(Series(x, gaps, low, high, TITLES[own.method], "points" if curve.times else "line", look))
    x_axis = Axis("Time" if shown[0].curve.times else "Predicted survival")
    return Plot(
        "Calibration over time", x_axis, Axis("Observed minus predicted risk"), series, reference=0.0, tall=True
    )


def _line(curve: Curve, label: str, look: int) -> Series:
    return Series(curve.x, curve.y, curve.low, curve.high, label, look=look)


def _bars(spread: Histogram) -> list[tuple[float, float, float]]:
    return [(*edges, count) for edges, count in zip(pairwise(spread.edges), spread.counts, strict=True)]


def _percent_ticks(highest: float) -> list[tuple[float, str]]:
    return [(tick, f"{100 * tick:.6g}%") for tick in round_ticks(0.0, highest or 1.0)]
