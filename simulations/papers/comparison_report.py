"""The CSD-iPOT poster's table beside ours, with the ablations and the costs."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simulations.papers.base_models import MODELS
from simulations.papers.cache import Results
from simulations.papers.comparison import ABLATIONS, CALIBRATORS, METRICS, PROTOCOLS, metrics_for
from simulations.papers.datasets import LEAKS, load
from simulations.papers.markdown import failures
from simulations.papers.paired import contest
from simulations.papers.settings import Settings
from simulations.reporting import plus_minus, table, write

# Wins / losses / ties of CSD-iPOT, in the order of METRICS.
POSTER = {
    "baseline": (
        "7 (0) / 22 (0) / 75",
        "95 (50) / 9 (1) / 0",
        "64 (29) / 5 (1) / 0",
        "63 (14) / 23 (0) / 18",
        "54 (8) / 17 (0) / 33",
    ),
    "CSD": (
        "11 (1) / 26 (0) / 67",
        "68 (37) / 36 (20) / 0",
        "51 (26) / 18 (7) / 0",
        "53 (15) / 35 (11) / 16",
        "39 (8) / 39 (4) / 26",
    ),
}
TEST_TO_TRAIN = 1 / 9
MAIN = [f"{protocol}/{method}" for protocol in PROTOCOLS for method in CALIBRATORS]


def _scores(results: Results) -> Any:
    """A frame of METRICS with a row per method, data set, model and split."""
    rows = {(method, *key): values for key, scores in results.values.items() for method, values in scores.items()}
    index = pd.MultiIndex.from_tuples(rows, names=["method", "data", "model", "split"])
    return pd.DataFrame(list(rows.values()), index, METRICS).sort_index()


def tally(ours: Any, theirs: Any, metric: str) -> str:
    """Wins (significant) / losses (significant) / ties over the pairs of a data set and a model."""
    pairs = pd.DataFrame({"ours": ours[metric], "theirs": theirs[metric]}) * (-1 if metric == "C-index" else 1)
    count = Counter(
        contest(cell["ours"], cell["theirs"], TEST_TO_TRAIN) for _, cell in pairs.groupby(["data", "model"])
    )
    decided = [f"{count[end, False] + count[end, True]} ({count[end, True]})" for end in ("Win", "Lose")]
    return " / ".join([*decided, str(count["Tie", False])])


def _contests(scores: Any, method: str, rivals: tuple[str, ...]) -> str:
    rows = []
    for rival in rivals:
        rows += [[rival, "poster", *POSTER[rival]]] if method == "CSD-iPOT" else []
        for protocol in PROTOCOLS:
            theirs = scores.loc[rival if rival == "baseline" else f"{protocol}/{rival}"]
            rows.append(
                [rival, protocol, *(tally(scores.loc[f"{protocol}/{method}"], theirs, metric) for metric in METRICS)]
            )
    return table(["Against", "Calibration rows", *METRICS], rows)


def _ratios(ours: Any, theirs: Any, across: str = "data") -> list[str]:
    """Geometric means of ours / theirs over the pairs, with standard errors across data sets or models."""
    both = ours.notna() & theirs.notna()
    means = [scores[both].groupby(["data", "model"]).mean() for scores in (ours, theirs)]
    logs = np.log(means[0] / means[1]).groupby(across).mean()
    ratios = np.exp(logs.mean())
    return [plus_minus(ratio, error, 3) for ratio, error in zip(ratios, ratios * logs.sem(), strict=True)]


def _margin_by(scores: Any, level: str, title: str, labels: dict[str, str]) -> str:
    across = "model" if level == "data" else "data"
    column, rows = METRICS.index("Cal_margin"), []
    for name, label in labels.items():
        own = scores[scores.index.get_level_values(level) == name]
        if len(own):
            rows.append([label, *(_ratios(own.loc[method], own.loc["baseline"], across)[column] for method in MAIN)])
    return table([title, *MAIN], rows)


def _undefined(scores: Any) -> str:
    missing = scores.loc[["baseline", *MAIN]].isna().groupby(["data", "model"]).sum()
    rows = [
        (name, model, metric, counts[metric])
        for (name, model), counts in missing.iterrows()
        for metric in metrics_for(len(load(name)))
        if counts[metric]
    ]
    return table(["Data set", "Base model", "Metric", "Scores undefined"], rows) if rows else "Every score exists."


def _cohorts(names: tuple[str, ...]) -> str:
    rows = []
    for name in names:
        cohort = load(name)
        links = [
            cohort.X.corrwith(pd.Series(outcome), method="spearman").abs() for outcome in (cohort.event, cohort.time)
        ]
        strongest = [f"`{link.idxmax()}` {link.max():.2f}" for link in links]
        dropped = ", ".join(f"`{column}`" for column in LEAKS[name])
        rows.append(
            [name, f"{len(cohort):,}", cohort.X.shape[1], f"{1 - cohort.event.mean():.0%}", dropped, *strongest]
        )
    return table(
        ["Data set", "Rows", "Columns", "Censored", "Dropped as leaks", "Closest to event", "Closest to time"], rows
    )


def write_report(results: Results, costs: Results, settings: Settings, folder: Path) -> None:
    scores = _scores(results)
    baseline, reference = scores.loc["baseline"], scores.loc["reused/CSD-iPOT"]
    summary = scores.loc[["baseline", *MAIN]].groupby(["method", "data", "model"]).agg(["mean", "sem"])
    summary.set_axis(summary.columns.map(" ".join), axis=1).to_csv(folder / "csd-ipot.csv", float_format="%.4g")
    censored = sorted((1 - load(name).event.mean(), name) for name in settings.datasets)
    parts = [
        "# The CSD-iPOT comparison",
        f"Made by `python -m simulations.papers`: {len(settings.datasets)} data sets × {len(MODELS)} base models × "
        f"{settings.splits} splits. *Held out* calibrates on the validation rows; *reused* adds the training rows, as "
        "the authors' code does. SC-iPOT is self-consistent iPOT. [Every mean and its error](csd-ipot.csv); "
        "[what reproduces, and why](../../docs/reproductions.md).",
        "## CSD-iPOT: wins / losses / ties",
        "Brackets count those with p < 0.05 by the corrected resampled t-test, with no correction for the number of "
        "tests. Means within 0.1% tie. Cal_ws is scored on data sets of 1,000 rows or more.",
        _contests(scores, "CSD-iPOT", ("baseline", "CSD")),
        "## Self-consistent iPOT: wins / losses / ties",
        _contests(scores, "SC-iPOT", ("baseline", "CSD", "CSD-iPOT")),
        "## Sizes of the effects",
        "Each score over the baseline's: the geometric mean ± its standard error over data sets. Lower is better, "
        "except for the C-index.",
        table(["Method", *METRICS], [[method, *_ratios(scores.loc[method], baseline)] for method in MAIN]),
        "The same for Cal_margin alone, by base model:",
        _margin_by(scores, "model", "Base model", {model: model for model in MODELS}),
        "And by data set, with standard errors over base models:",
        _margin_by(scores, "data", "Data set (censored)", {name: f"{name} ({share:.0%})" for share, name in censored}),
        "## Ablations of CSD-iPOT",
        "Each score over that with R = 1000 and 9 levels, on reused rows.",
        table(["Setting", *METRICS], [[name, *_ratios(scores.loc[f"reused/{name}"], reference)] for name in ABLATIONS]),
        "## Time and memory",
        f"To calibrate Cox curves of {settings.datasets[-1]} on that many resampled rows, and read nine quantiles "
        "for as many more. Time is the least CPU time of five runs; memory is the peak that `tracemalloc` sees.",
        table(
            ["Method", "Rows", "ms", "MB"],
            [
                (method, f"{rows:,}", f"{cost['seconds'] * 1e3:.1f}", f"{cost['bytes'] / 1e6:.2f}")
                for (method, rows), cost in costs.values.items()
            ],
        ),
        "## Data",
        "The last two columns screen for leaks: the kept column with the largest |Spearman correlation|.",
        _cohorts(settings.datasets),
        failures(results, costs),
        "A score that does not exist on a split is left out of that pair's comparisons, on both sides.",
        _undefined(scores),
    ]
    write(folder / "csd-ipot.md", "\n\n".join(parts) + "\n")
