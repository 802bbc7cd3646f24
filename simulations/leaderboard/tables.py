"""The leaderboard's summary tables. The figures for each scenario are in the study's exports."""

from collections.abc import Sequence

from cpsval.study.records import BROKEN_COVERAGE, Measured
from simulations.leaderboard.standings import Standings
from simulations.leaderboard.timing import ROWS
from simulations.reporting import plus_minus, table

LOSS_MARGIN = 0.5


def _section(title: str, caption: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return f"## {title}\n\n{caption}\n\n{table(header, rows)}\n"


def _shown(value: Measured | None, digits: int, sign: str = "") -> str:
    return "n/a" if value is None else plus_minus(value.mean, value.error, digits, sign)


def _label(standings: Standings, method: str) -> str:
    needs = next(info.needs for info in standings.results.methods if info.name == method)
    return f"{method} ({'; '.join(needs)})" if needs else method


def validity(standings: Standings) -> str:
    groups = {"all but dependent censoring": standings.ignorable, **standings.blocks}
    return _section(
        "Validity",
        f"The number of scenarios in which the 90% lower bound falls short, then the number that are undecided, and in "
        f"brackets its lowest coverage. It falls short where the 95% interval of its coverage lies below "
        f"{BROKEN_COVERAGE:.0%}, and covers where it lies above. Otherwise the scenario is undecided. "
        "T is the event model: the true law, its log time shifted by 0.5, or a covariate omitted. "
        "C is the censoring model: the true law, or one that expects censoring e times too soon (wrong) or too late "
        "(lenient). Under type II censoring it is the large-sample limit.",
        ["Method", *(f"{block} ({len(names)})" for block, names in groups.items())],
        [
            [
                _label(standings, method),
                *(
                    f"{standings.shortfalls(method, names)} short, {standings.undecided(method, names)} undecided "
                    f"({_shown(standings.worst(method, names), 4)})"
                    for names in groups.values()
                ),
            ]
            for method in standings.ranked()
        ],
    )


def sharpness(standings: Standings, measure: str, title: str, better: str) -> str:
    groups = {"all but dependent censoring": standings.ignorable, **standings.blocks}
    groups = {block: names for block, names in groups.items() if set(names) <= set(standings.ignorable)}
    return _section(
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


def losses(standings: Standings) -> str:
    return _section(
        f"Where {standings.baseline} loses",
        f"Scenarios without dependent censoring in which it falls short, or in which a "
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


def time(standings: Standings, milliseconds: dict[str, list[Measured]]) -> str:
    return _section(
        "Time",
        "CPU milliseconds on one core to calibrate and give 200 lower bounds, with two covariates, in batches where a "
        "method takes them. "
        "Fitting the models and compiling are left out.",
        ["Method", *(f"{rows:,} calibration rows" for rows in ROWS)],
        [[method, *(_shown(one, 3) for one in milliseconds[method])] for method in standings.ranked()],
    )
