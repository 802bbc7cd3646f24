"""The CSD-iPOT poster's table beside ours, with the ablations and the costs."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind_from_stats

from simulations.papers.base_models import MODELS, MOST_TRAINING_ROWS
from simulations.papers.cache import Results
from simulations.papers.comparison import ABLATIONS, CALIBRATORS, METRICS, PROTOCOLS, UNWEIGHTED, metrics_for
from simulations.papers.datasets import LEAKS, load
from simulations.papers.markdown import failures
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
TIE = 0.001
MAIN = [f"{protocol}/{method}" for protocol in PROTOCOLS for method in CALIBRATORS]


def _scores(results: Results) -> Any:
    """A frame of METRICS with a row per method, data set, model and split."""
    rows = {(method, *key): values for key, scores in results.values.items() for method, values in scores.items()}
    index = pd.MultiIndex.from_tuples(rows, names=["method", "data", "model", "split"])
    return pd.DataFrame(list(rows.values()), index, [*METRICS, UNWEIGHTED]).sort_index()


def tally(ours: Any, theirs: Any) -> str:
    """Wins (significant) / losses (significant) / ties of one lower-is-better score, over data sets × models.

    The test is the released code's: Welch's, unpaired, over the splits on which both scores exist.
    """
    both = (ours - theirs).notna()
    first, second = (side[both].groupby(["data", "model"]).agg(["mean", "std", "count"]) for side in (ours, theirs))
    with np.errstate(all="ignore"):
        significant = ttest_ind_from_stats(*first.to_numpy().T, *second.to_numpy().T, equal_var=False).pvalue < 0.05
    gain, margin = second["mean"] - first["mean"], TIE * second["mean"].abs()
    decided = [f"{end.sum()} ({(end & significant).sum()})" for end in (gain > margin, gain < -margin)]
    return " / ".join([*decided, str((gain.abs() <= margin).sum())])


def _tallies(scores: Any, method: str, rival: str) -> list[str]:
    """For each of METRICS, and for MAE-PO with the baseline's unweighted."""
    ours, theirs = (scores.loc[name] * np.where(scores.columns == "C-index", -1, 1) for name in (method, rival))
    released = tally(ours["MAE-PO"], theirs[UNWEIGHTED]) if rival == "baseline" else "the same"
    return [*(tally(ours[metric], theirs[metric]) for metric in METRICS), released]


def _contests(scores: Any, method: str, rivals: tuple[str, ...]) -> str:
    rows = []
    for rival in rivals:
        if method == "CSD-iPOT":
            rows.append([rival, "**poster**", *POSTER[rival][:-1], "", POSTER[rival][-1]])
        for protocol in PROTOCOLS:
            theirs = rival if rival == "baseline" else f"{protocol}/{rival}"
            rows.append([rival, protocol, *_tallies(scores, f"{protocol}/{method}", theirs)])
    return table(["Against", "Calibration rows", *METRICS, "MAE-PO as released"], rows)


def _contests_by(scores: Any, groups: dict[str, Any], rival: str) -> str:
    rows = [[label, *_tallies(scores[own], "reused/CSD-iPOT", rival)] for label, own in groups.items() if own.any()]
    return table([f"Against {rival.removeprefix('reused/')}", *METRICS, "MAE-PO as released"], rows)


def _ratios(ours: Any, theirs: Any) -> list[str]:
    """Geometric means of ours / theirs over the pairs, with standard errors across data sets."""
    both = ours.notna() & theirs.notna()
    means = [scores[both].groupby(["data", "model"]).mean() for scores in (ours, theirs)]
    logs = np.log(means[0] / means[1])[list(METRICS)].groupby("data").mean()
    ratios = np.exp(logs.mean())
    return [plus_minus(ratio, error, 3) for ratio, error in zip(ratios, ratios * logs.sem(), strict=True)]


def _margin_by_model(scores: Any) -> str:
    margins = 1000 * scores["Cal_margin"].groupby(["model", "method", "data"]).mean()
    methods = ["baseline", *MAIN]
    rows = [
        [model, *(plus_minus(margins[model, method].mean(), margins[model, method].sem(), 1) for method in methods)]
        for model in MODELS
    ]
    return table(["Base model", *methods], rows)


def _undefined(scores: Any) -> str:
    missing = scores.loc[["baseline", *MAIN]].isna().groupby(["data", "model"]).sum()
    rows = [
        (name, model, metric, counts[metric])
        for (name, model), counts in missing.iterrows()
        for metric in metrics_for(name)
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
    models, data = (scores.index.get_level_values(level) for level in ("model", "data"))
    heavy = data.isin([name for name in settings.datasets if load(name).event.mean() < 0.4])
    groups = {model: models == model for model in MODELS} | {"Under 60% censored": ~heavy, "Over 60% censored": heavy}
    parts = [
        "# The CSD-iPOT comparison",
        f"Made by `python -m simulations.papers`: {len(settings.datasets)} data sets × {len(MODELS)} base models × "
        f"{settings.splits} splits, with at most {MOST_TRAINING_ROWS:,} training rows. *Reused* calibrates on the "
        "training and validation rows, as the authors' code does; *held out* on the validation rows alone. SC-iPOT is "
        "self-consistent iPOT. [Every mean and its error](csd-ipot.csv); "
        "[what reproduces, and why](../reproductions.md).",
        "## CSD-iPOT: wins / losses / ties",
        "Brackets count those with p < 0.05 by Welch's test, with no correction for the number of tests. Means within "
        "0.1% tie. Cal_ws is scored on data sets of 1,000 rows or more. *MAE-PO* weighs censored rows on both sides. "
        "*As released* leaves the baseline's unweighted, as the authors' code does.",
        _contests(scores, "CSD-iPOT", ("baseline", "CSD")),
        "The counts on reused rows, by base model and by censoring:",
        _contests_by(scores, groups, "baseline"),
        _contests_by(scores, groups, "reused/CSD"),
        "## Self-consistent iPOT: wins / losses / ties",
        _contests(scores, "SC-iPOT", ("baseline", "CSD", "CSD-iPOT", "KSP")),
        "## Sizes of the effects",
        "Each score over the baseline's: the geometric mean ± its standard error over data sets. Lower is better, "
        "except for the C-index.",
        table(["Method", *METRICS], [[method, *_ratios(scores.loc[method], baseline)] for method in MAIN]),
        "Cal_margin × 1,000: the mean ± its standard error over data sets.",
        _margin_by_model(scores),
        "## Ablations of CSD-iPOT",
        "Each score over that with R = 1000 and 9 levels, on reused rows.",
        table(["Setting", *METRICS], [[name, *_ratios(scores.loc[f"reused/{name}"], reference)] for name in ABLATIONS]),
        "## Time and memory",
        f"To calibrate Weibull curves of {settings.datasets[-1]} on that many resampled rows, and read nine quantiles "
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
