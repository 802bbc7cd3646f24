"""A sweep as plots and one table."""

from collections.abc import Iterator, Mapping, Sequence

from cpsval.core.defaults import CONFIDENCE
from cpsval.report.plots.plot import MOST_SERIES, Axis, Plot, Series
from cpsval.report.study.index import Index, grouped, parameter_label
from cpsval.study.numbers import brief
from cpsval.study.records import BROKEN_COVERAGE, BreakingPoint, Check, Sweep

_LOG_SPAN = 30
_COVERAGE = {"lower": "coverage", "upper": "upper_coverage"}

# For each line of a plot, the estimate and its interval at each member of the sweep.
Lines = Mapping[str, Mapping[str, tuple[float, float, float]]]


class SweepView:
    """A line is a method in a sweep over scenarios, and a scenario in a sweep over methods."""

    def __init__(self, sweep: Sweep, index: Index) -> None:
        self.sweep, self._index = sweep, index
        over_methods = sweep.over == "method"
        self.line_field = "scenario" if over_methods else "method"
        checks = index.by_method if over_methods else index.by_scenario
        sharpness = index.sharpness_by_method if over_methods else index.sharpness_by_scenario
        self._sharpness = [row for member in sweep.members for row in sharpness[member]]
        self.rows = grouped(
            (check for member in sweep.members for check in checks[member]),
            lambda check: (getattr(check, self.line_field), check.claim),
        )
        # A method that is here only to be compared with lifelines has no business in the plots.
        rated = [line for (line, _), row in self.rows.items() if row[0].kind != "every_sample"]
        measured = [getattr(row, self.line_field) for row in self._sharpness]
        unchecked = set(measured) - {line for line, _ in self.rows}
        self._lines = list(dict.fromkeys(rated + [line for line in measured if line in unchecked]))
        self.breaking_points = [point for point in sweep.breaking_points if point.method in self._lines]
        self._numbers = [value for value in sweep.values if not isinstance(value, str)]
        self._is_numeric = len(self._numbers) == len(sweep.values)
        span = 1 if sweep.parameter.startswith("n_") else _LOG_SPAN  # errors fall with a power of a count
        self._is_log = self._is_numeric and 0 < span * min(self._numbers) <= max(self._numbers)

    def cells(self, row: Sequence[Check]) -> list[Check | None]:
        by_member = {getattr(check, self.sweep.over): check for check in row}
        return [by_member.get(member) for member in self.sweep.members]

    def figures(self) -> Iterator[tuple[Plot, str]]:
        """Each plot with its caption."""
        yield from self._excess_figures()
        for bound in dict.fromkeys(point.bound for point in self.breaking_points) or ["lower"]:
            points = [point for point in self.breaking_points if point.bound == bound]
            for series in self._series(self._measure(_COVERAGE[bound])):
                shown = {one.label for one in series}
                marks = [
                    mark for point in points if self.label(point.method) in shown for mark in self._crossing(point)
                ]
                title = f"Coverage of the 90% {bound} bound"
                plot = Plot(title, self._axis(), Axis("coverage"), series, CONFIDENCE, [BROKEN_COVERAGE], marks)
                yield plot, "Bars are ± 2 standard errors. Dashed: 89%." + " A ring is a breaking point." * bool(marks)
        for series in () if self.breaking_points else self._series(self._measure("bound_ratio")):
            plot = Plot("Sharpness of the 90% lower bound", self._axis(), Axis("ratio to the oracle's"), series, 1.0)
            yield plot, "Bars are ± 2 standard errors."

    def _excess_figures(self) -> Iterator[tuple[Plot, str]]:
        for claim, checks in grouped((c for row in self.rows.values() for c in row), lambda c: c.claim).items():
            lines: dict[str, dict[str, tuple[float, float, float]]] = {}
            for check in checks:
                if check.interval and check.estimate is not None and not check.failures:
                    line = lines.setdefault(getattr(check, self.line_field), {})
                    line[getattr(check, self.sweep.over)] = (check.estimate, *check.interval)
            limits = sorted({check.tolerance for check in checks if check.tolerance})
            for series in self._series(lines):
                plot = Plot(
                    f"Claim: {self._index.claims[claim].title}", self._axis(), Axis("excess"), series, 0.0, limits
                )
                yield plot, f"Bars are intervals. Dashed: tolerance {' and '.join(map(brief, limits))}."

    def _measure(self, key: str) -> Lines:
        lines: dict[str, dict[str, tuple[float, float, float]]] = {}
        for row in self._sharpness:
            if value := row.measures.get(key):
                ends = value.mean - 2 * value.error, value.mean + 2 * value.error
                lines.setdefault(getattr(row, self.line_field), {})[getattr(row, self.sweep.over)] = (value.mean, *ends)
        return lines

    def _series(self, lines: Lines) -> Iterator[list[Series]]:
        """As many lines a plot as can be told apart. A line keeps its look in all of the sweep's plots."""
        position = dict(zip(self.sweep.members, self._positions(), strict=True))
        series = []
        for look, line in enumerate(self._lines):
            if points := sorted((position[member], *point) for member, point in lines.get(line, {}).items()):
                x, y, low, high = zip(*points, strict=True)
                series.append(Series(x, y, low, high, self.label(line), "points", look))
        yield from grouped(series, lambda one: (one.look or 0) // MOST_SERIES).values()

    def label(self, line: str) -> str:
        return self._index.method_label(line) if self.line_field == "method" else self._index.scenario_label(line)

    def _positions(self) -> Sequence[float]:
        return self._numbers if self._is_numeric else range(len(self.sweep.values))

    def _axis(self) -> Axis:
        label = parameter_label(self.sweep.parameter)
        if self._is_numeric and not self._is_log:
            return Axis(label)
        ticks = sorted(zip(self._positions(), map(brief, self.sweep.values), strict=True))
        return Axis(label + " (log scale)" * self._is_log, ticks, self._is_log)

    def _crossing(self, point: BreakingPoint) -> Iterator[tuple[float, float]]:
        if point.value is not None and point.value != self.sweep.values[0]:
            yield point.value, BROKEN_COVERAGE
