"""Findings about the 90% bounds: where they break, and how blunt they are."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cpsval.report.study.findings.statement import Finding, Statement, leading, method_name, name
from cpsval.report.study.index import Index
from cpsval.report.study.sweeps import SweepView
from cpsval.study.numbers import brief, measured, rough
from cpsval.study.records import BreakingPoint, Sharpness, Sweep

_LEADING = 2
_NOTABLE_SHARE = 0.05
# The first of these that a method has stands for its sharpness. Each says which way is blunter.
_SHARPNESS = {
    "bound_ratio": ("the ratio of its 90% lower bound to the oracle's", -1),
    "mean_p_value": ("the mean p-value of the true time (0.5 is sharp, 1 says nothing)", 1),
    "brier_score": ("its Brier score", 1),
    "pinball_loss": ("the pinball loss of its 90% lower bound", 1),
}
_TRIVIAL = {"trivial_bounds": "lower bounds that are 0", "trivial_upper_bounds": "upper bounds that are ∞"}


def breaking_point(point: BreakingPoint, sweep: Sweep) -> str:
    """Where coverage falls below 89%. It names the values that were simulated, as all between is interpolation."""
    first, last = brief(sweep.values[0]), brief(sweep.values[-1])
    if point.value is None:
        doubt = "" if point.earliest is None else ", though within two standard errors of it"
        return f"stays at or above 89% at every value from {first} to {last}{doubt}"
    if point.value == sweep.values[0]:
        doubt = "" if point.latest == point.value else ", though within two standard errors of it"
        return f"is below 89% already at the first value, {first}{doubt}"
    pairs = pairwise(map(float, sweep.values))
    before, after = next(pair for pair in pairs if min(pair) <= point.value <= max(pair))
    earliest, latest = ("beyond the sweep" if end is None else rough(end) for end in (point.earliest, point.latest))
    return (
        f"falls below 89% between {brief(before)} and {brief(after)}, at {rough(point.value)} by linear "
        f"interpolation ({earliest} to {latest} for ± 2 standard errors)"
    )


def breaking_points(views: Sequence[SweepView], index: Index) -> Iterator[Finding]:
    points = [(point, view.sweep) for view in views for point in view.breaking_points]
    # The finest sweeps come first, as they locate the point best.
    broken = sorted((pair for pair in points if pair[0].value is not None), key=lambda pair: -len(pair[1].values))
    statements = [
        Statement(
            f"Along {name(sweep.parameter)} in {name(sweep.name)}, the {point.bound} bound of "
            f"{method_name(point.method, index)} {breaking_point(point, sweep)}.",
            index.anchor(sweep),
        )
        for point, sweep in broken
    ]
    if points:
        text = f"Breaking points: {len(broken)} of {len(points)} bounds at 90% fall below 89% coverage along a sweep."
        yield Finding(Statement(text, "sweeps"), leading(statements, _LEADING))


def bluntness(index: Index) -> Iterator[Finding]:
    """The methods whose rates were checked in the most scenarios come first."""

    def reach(method: str) -> int:
        return len({check.scenario for check in index.by_method[method] if check.kind != "every_sample"})

    statements = []
    for method in sorted((method.name for method in index.candidates), key=reach, reverse=True):
        if sentences := list(_bluntness(index.sharpness_by_method[method], index.results.baseline)):
            statements.append(Statement(f"{method_name(method, index)}: {' '.join(sentences)}", "sharpness"))
    if statements:
        heading = Statement("Sharpness: a valid method can still be blunt.")
        yield Finding(heading, leading(statements, _LEADING), fine=True)


def _bluntness(rows: Sequence[Sharpness], baseline: str | None) -> Iterator[str]:
    for key, (words, blunter) in _SHARPNESS.items():
        if ranked := _ranked(rows, key, blunter):
            middle, worst = ranked[(len(ranked) - 1) // 2], ranked[-1]
            paired = middle.versus_baseline.get(key)
            against = f" ({measured(paired, signed=True)} against {name(baseline)})" if paired and baseline else ""
            typical = f"{words} is {_in_scenario(middle, key)}{against}"
            if middle.measures[key] == worst.measures[key]:
                yield f"{typical}."
            else:
                yield f"{typical}, its median scenario, and {_in_scenario(worst, key)} at its bluntest."
            break
    for key, words in _TRIVIAL.items():
        if (ranked := _ranked(rows, key, 1)) and ranked[-1].measures[key].mean >= _NOTABLE_SHARE:
            yield f"The share of its {words} reaches {_in_scenario(ranked[-1], key)}."


def _ranked(rows: Sequence[Sharpness], key: str, sign: int) -> list[Sharpness]:
    return sorted((row for row in rows if key in row.measures), key=lambda row: sign * row.measures[key].mean)


def _in_scenario(row: Sharpness, key: str) -> str:
    return f"{measured(row.measures[key])} in {name(row.scenario)}"
