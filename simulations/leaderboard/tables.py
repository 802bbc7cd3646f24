"""The leaderboard's tables, as Markdown and as LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass

from cpsval.study.results import BROKEN_COVERAGE, Measured
from simulations.leaderboard.standings import Standings
from simulations.leaderboard.timing import ROWS
from simulations.reporting import plus_minus, table

LOSS_MARGIN = 0.5
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"±": r"$\pm$", "†": r"$\dagger$", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        return f"## {self.title}\n\n{self.caption}\n\n{table(self.header, self.rows)}\n"

    def latex(self) -> str:
        header, *rows = (
            " & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in (self.header, *self.rows)
        )
        lines = [
            r"\begin{table}",
            rf"\caption{{{f'{self.title}. {self.caption}'.translate(_LATEX)}}}",
            rf"\resizebox{{\linewidth}}{{!}}{{\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def _shown(value: Measured | None, digits: int, sign: str = "") -> str:
    return "n/a" if value is None else plus_minus(value.mean, value.error, digits, sign)


def _label(standings: Standings, method: str) -> str:
    needs = next(info.needs for info in standings.results.methods if info.name == method)
    return f"{method} ({'; '.join(needs)})" if needs else method


def validity(standings: Standings) -> Table:
    groups = {"all but dependent censoring": standings.ignorable, **standings.blocks}
    return Table(
        "Validity",
        f"The number of scenarios in which the 90% lower bound covers less than {BROKEN_COVERAGE:.0%}, and in brackets "
        "the lowest coverage. T is the event model: the true law, its log time shifted by 0.5, or a covariate omitted. "
        "C is the censoring model: the true law, or one that expects censoring e times too soon (wrong) or too late "
        "(lenient). Under type II censoring it is the large-sample limit.",
        ["Method", *(f"{block} ({len(names)})" for block, names in groups.items())],
        [
            [
                _label(standings, method),
                *(
                    f"{standings.shortfalls(method, names)} ({_shown(standings.worst(method, names), 4)})"
                    for names in groups.values()
                ),
            ]
            for method in standings.ranked()
        ],
    )


def sharpness(standings: Standings, measure: str, title: str, better: str) -> Table:
    groups = {"all but dependent censoring": standings.ignorable, **standings.blocks}
    groups = {block: names for block, names in groups.items() if set(names) <= set(standings.ignorable)}
    return Table(
        title,
        f"Paired differences from {standings.baseline}, in percent of its value, averaged over the scenarios in which "
        f"both methods cover. {better} is better.",
        ["Method", *groups],
        [
            [method, *(_shown(standings.difference(method, names, measure), 2, "+") for names in groups.values())]
            for method in standings.ranked()
            if method != standings.baseline and standings.difference(method, standings.ignorable, measure)
        ],
    )


def losses(standings: Standings) -> Table:
    return Table(
        f"Where {standings.baseline} loses",
        f"Scenarios without dependent censoring in which it covers less than {BROKEN_COVERAGE:.0%}, or in which a "
        f"method that covers has a pinball loss lower by more than {LOSS_MARGIN}% and by three standard errors.",
        ["Scenario", "Its coverage", "Best method that covers", "That method's coverage", "Its extra loss, %"],
        [
            [
                loss.scenario,
                _shown(standings.coverage(standings.baseline, loss.scenario), 4),
                loss.rival,
                _shown(standings.coverage(loss.rival, loss.scenario), 4),
                _shown(loss.difference, 2, "+"),
            ]
            for loss in standings.losses(LOSS_MARGIN)
        ],
    )


def time(standings: Standings, milliseconds: dict[str, list[Measured]]) -> Table:
    return Table(
        "Time",
        "CPU milliseconds on one core to calibrate and give 200 lower bounds, in batches, with two covariates. "
        "Fitting the models and compiling are left out.",
        ["Method", *(f"{rows:,} calibration rows" for rows in ROWS)],
        [[method, *(_shown(one, 4) for one in milliseconds[method])] for method in standings.ranked()],
    )


def every_scenario(standings: Standings) -> Table:
    methods = standings.ranked()
    return Table(
        "Coverage in every scenario",
        f"A dagger marks coverage below {BROKEN_COVERAGE:.0%}.",
        ["Scenario", *methods],
        [
            [
                name,
                *(
                    _shown(standings.coverage(one, name), 4) + " †" * (not standings.covers(one, name))
                    for one in methods
                ),
            ]
            for names in standings.blocks.values()
            for name in names
        ],
    )
