"""An audit's figures as tables: tidy ones for frames and CSV, and printed ones for the terminal, page and paper."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from cpsval.audit.results import CUTOFF_TITLES, AuditResults, Breakdown
from cpsval.metrics.common.estimate import Interval
from cpsval.metrics.horizon.validation import MEASURE_TITLES
from cpsval.study.numbers import brief, fixed

GROUP_COLUMNS = ["column", "group", "model", "measure", "estimate", "low", "high"]
_SHOWN_BY_GROUP = ("observed_expected", "slope", "harrell_c", "auc")


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]
    footer: int = 0  # how many of the last rows sum up the others


def measure_rows(results: AuditResults) -> list[dict[str, Any]]:
    """`minus` names the model that a paired difference is from."""
    rows = []
    for model in results.models:
        own = dict(model.measures)
        paired = dict(model.differences)
        for cutoff in model.cutoffs:
            own |= {f"{name}@{cutoff.risk:g}": found for name, found in cutoff.measures.items()}
            paired |= {f"net_benefit@{cutoff.risk:g}": cutoff.gain} if cutoff.gain else {}
        rows += [
            {"model": model.name, "minus": minus, "measure": name}
            | dict(zip(GROUP_COLUMNS[-3:], _parts(found), strict=True))
            for minus, measures in (("", own), (results.models[0].name, paired))
            for name, found in measures.items()
        ]
    return rows


def group_rows(results: AuditResults) -> Iterator[list[Any]]:
    """With the columns `GROUP_COLUMNS`."""
    for breakdown in results.by:
        for place, model in enumerate(results.models):
            found: list[tuple[str, str, Any]] = []
            for group in breakdown.groups:
                own = group.models[place]
                plain = {
                    "rows": group.rows,
                    "events": group.events,
                    "observed": group.observed,
                    "expected": own.expected,
                }
                found += [(group.label, *item) for item in (plain | own.measures).items() if item[1] is not None]
            for name, pooled in breakdown.pooled[place].items():
                found += [("(pooled)", name, pooled.mean), ("(new group)", name, pooled.new_group)]
                found.append(("(spread)", name, pooled.spread))
            yield from ([breakdown.column, label, model.name, name, *_parts(value)] for label, name, value in found)


def _parts(found: Interval | float) -> tuple[Any, Any, Any]:
    return (found.estimate, found.low, found.high) if isinstance(found, Interval) else (found, None, None)


def measure_table(results: AuditResults) -> tuple[list[str], dict[str, list[str]]]:
    """The header, and each measure's row: a column for each model, and then for each paired difference."""
    first, *others = results.models
    columns = [(model.name, model.measures) for model in results.models]
    columns += [(f"{model.name} − {first.name}", model.differences) for model in others]
    rows = {
        name: [title, *(_cell(found.get(name)) for _, found in columns)]
        for name, title in MEASURE_TITLES.items()
        if any(name in found for _, found in columns)
    }
    return ["Measure", *(name for name, _ in columns)] if others else ["Measure", "Estimate (95% interval)"], rows


def cutoff_tables(results: AuditResults) -> list[Table]:
    """One for each model of risks."""
    tables = []
    for model in results.models:
        rows = [
            [title, *(_cell(cutoff.measures.get(name)) for cutoff in model.cutoffs)]
            for name, title in CUTOFF_TITLES.items()
        ]
        if model.gain:
            rows.append([f"Gain over {results.models[0].name}", *(_cell(cutoff.gain) for cutoff in model.cutoffs)])
        if model.cutoffs:
            header = ["Risk above", *(f"{100 * cutoff.risk:.6g}%" for cutoff in model.cutoffs)]
            tables.append(Table(f"At each cut-off ({model.name})", header, rows))
    return tables


def group_tables(results: AuditResults, breakdown: Breakdown) -> Iterator[Table]:
    """One for each model."""
    for place, (model, pooled) in enumerate(zip(results.models, breakdown.pooled, strict=True)):
        names = [name for name in _SHOWN_BY_GROUP if name in model.measures]
        rows = []
        for group in breakdown.groups:
            own = group.models[place]
            risks = [group.observed.estimate if group.observed else None, own.expected]
            cells = [_cell(own.measures.get(name), 2) for name in names]
            cells[0] = group.unmeasured or cells[0]
            counts = brief(group.rows), brief(group.events)
            rows.append([group.label, *counts, *("–" if risk is None else share(risk) for risk in risks), *cells])
        summaries = [pooled.get(name) for name in names]
        footer = {
            "Pooled": [_cell(one.mean if one else None, 2) for one in summaries],
            "Spread τ": [fixed(one.spread, 2) if one else "–" for one in summaries],
            "A new group": [span(one.new_group) if one else "–" for one in summaries],
        }
        rows += [[label, "", "", "", "", *cells] for label, cells in footer.items() if pooled]
        header = [breakdown.column, "Rows", "Events", "Observed", "Predicted", *map(MEASURE_TITLES.__getitem__, names)]
        yield Table(f"By {breakdown.column} ({model.name})", header, rows, len(footer) * bool(pooled))


def _cell(found: Interval | None, decimals: int = 3) -> str:
    return estimate(found, decimals) if found else "–"


def span(found: Interval) -> str:
    return f"{fixed(found.low, 2)} to {fixed(found.high, 2)}"


def share(value: float) -> str:
    return f"{value:.{1 if value >= 0.01 else 2}%}"


def estimate(found: Interval | None, decimals: int = 3) -> str:
    """With more decimals, if the interval would otherwise show no width."""
    if found is None:
        return "undefined"
    decimals += sum(0 < found.high - found.low < 2 * 10.0 ** -(decimals + more) for more in range(3))
    return f"{fixed(found.estimate, decimals)} ({fixed(found.low, decimals)} to {fixed(found.high, decimals)})"
