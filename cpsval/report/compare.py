"""A comparison of two runs as Markdown, short enough for a pull request."""

from collections.abc import Sequence

from cpsval.report.formats.escaping import markdown_text
from cpsval.report.formats.redaction import without_folders
from cpsval.study.comparison.results import Comparison, Movement

_MOST_ROWS = 40
_LONGEST_CELL = 200
_ORDER = ("worse", "better", "changed")


def comparison_markdown(comparison: Comparison) -> str:
    """Write a comparison as Markdown, with what is worse first.

    Parameters
    ----------
    comparison : Comparison
        From `cpsval.study.compare`.

    Returns
    -------
    str
        What `cpsval compare` prints.

    Examples
    --------
    >>> from cpsval.study import compare, load_study, run_study
    >>> table = {"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}], "claims": [], "min_replicates": 16}
    >>> results = run_study(load_study(table))
    >>> comparison_markdown(compare(results, results))[:19]
    '## Nothing is worse'
    """
    verdicts = sorted(comparison.verdicts, key=lambda row: _ORDER.index(row.direction))
    moved = [row for row in comparison.movements if row.direction in _ORDER]
    moved.sort(key=lambda row: (_ORDER.index(row.direction), "coverage" not in row.measure, -abs(_share(row))))
    parts = [
        f"## {comparison.outcome}",
        comparison.tally,
        *_table(
            "Verdicts",
            ["Method", "Scenario", "Claim", "Old", "New"],
            [[row.direction, row.method, row.scenario, row.claim, row.old, row.new] for row in verdicts],
        ),
        *_table(
            "Coverage and sharpness",
            ["Method", "Scenario", "Measure", "Old", "New", "New − old", "Draws"],
            [_cells(row) for row in moved],
        ),
        "\n".join(f"- {markdown_text(note)}" for note in comparison.notes),
        "Bounds are at 90%, and ± is a Monte Carlo standard error. The chance that noise alone moves any measure into "
        f"this summary is at most about {comparison.false_alarm_budget:g}.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _share(row: Movement) -> float:
    return (row.new - row.old) / row.old if row.old else 1.0


def _cells(row: Movement) -> list[str]:
    step = f"{row.new - row.old:+.3g} ± {row.error:.2g}" + (f" ({_share(row):+.1%})" if row.old else "")
    names = [row.direction, row.method, row.scenario, row.measure]
    return [*names, f"{row.old:.4g}", f"{row.new:.4g}", step.replace("-", "−"), "paired" if row.paired else "unpaired"]


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    if not rows:
        return []
    shown = [[markdown_text(without_folders(cell)[:_LONGEST_CELL]) for cell in row] for row in rows[:_MOST_ROWS]]
    lines = [["Change", *header], ["---"] * (len(header) + 1), *shown]
    more = f"And {len(rows) - _MOST_ROWS:,} more." if len(rows) > _MOST_ROWS else ""
    return [f"### {title}", "\n".join(f"| {' | '.join(line)} |" for line in lines), more]
