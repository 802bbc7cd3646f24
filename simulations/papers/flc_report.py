"""The Mondrian paper's tables beside ours."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import kstest

from cpsval import metrics
from simulations.papers.cache import Arrays, Results
from simulations.papers.datasets import Cohort
from simulations.papers.flc import CENSORINGS
from simulations.papers.flc_figures import draw_figures
from simulations.papers.flc_protocol import CONFIDENCES, flc_split
from simulations.papers.markdown import failures, mean_and_spread
from simulations.papers.settings import Settings
from simulations.reporting import table, write

SYSTEMS = ("KME", "RSF", "QRF", "QRF, leaves of 20", "CPS", "CPS, events only", "Best", "SC-iPOT")
# Training seconds, testing seconds, KS p-value.
TABLE_1 = {
    "KME": (0.0, 0.02, 0.77),
    "RSF": (43.37, 4.49, 6.95e-174),
    "QRF": (1.39, 0.82, 2.33e-9),
    "CPS": (0.56, 0.07, 0.306),
}
# Error, mean bound and median bound at each confidence.
TABLE_2 = {
    "KME": ((0.0153, 48.0, 48), (0.0523, 487.0, 487), (0.1027, 1195.0, 1195)),
    "RSF": ((0.0390, 402.0, 186), (0.0676, 1344.6, 1110), (0.1362, 2318.3, 2165)),
    "QRF": ((0.0039, 12.3, 5), (0.0444, 510.5, 461), (0.0893, 1352.8, 1370)),
    "CPS": ((0.0094, 78.6, 14), (0.0449, 710.9, 532), (0.0977, 1621.7, 1764)),
}
# C-index, mean and median time to event.
TABLE_3 = {
    "KME": (0.5, 4998.0, 4998),
    "RSF": (0.7234, 4554.6, 4998),
    "QRF": (0.5804, 4655.4, 4715),
    "CPS": (0.6379, 4241.7, 4486),
}
_NOT_IN_PAPER = ("", "", "")

Run = tuple[Arrays, Cohort, Any]  # what a system gave, the test rows and their true times


def _runs(results: Results, censoring: str, system: str) -> list[Run]:
    return [
        (seen, *flc_split(censoring, key[2])[1:])
        for key, seen in results.values.items()
        if key[:2] == (censoring, system)
    ]


def _beside(paper: tuple[Any, ...], ours: list[str]) -> list[Any]:
    return [cell for pair in zip(paper, ours, strict=True) for cell in pair]


def _seconds(runs: list[Run], stage: str) -> str:
    return f"{np.median([seen[f'{stage}_seconds'] for seen, _, _ in runs]):.2f}"


def _uniformity(systems: dict[str, list[Run]]) -> str:
    def row(name: str, runs: list[Run], field: str) -> list[Any]:
        p_values = np.array([kstest(seen[field], "uniform").pvalue for seen, _, _ in runs])
        ours = [_seconds(runs, "fit"), _seconds(runs, "predict"), f"{np.median(p_values):.2g}"]
        return [
            name,
            *_beside(TABLE_1.get(name, _NOT_IN_PAPER), ours),
            f"{np.sum(p_values < 0.05)} of {len(runs)}",
        ]

    rows = [row(name, runs, "p_value") for name, runs in systems.items()]
    rows += [row("CPS, equation 8 unsmoothed", systems["CPS"], "equation_8")] if "CPS" in systems else []
    header = [
        "Training s: paper",
        "ours",
        "Testing s: paper",
        "ours",
        "KS p: paper",
        "ours",
        "KS rejects at 5%",
    ]
    return table(["System", *header], rows)


def _bounds(systems: dict[str, list[Run]], level: int) -> str:
    rows = []
    for name, runs in systems.items():
        bounds = np.array([seen["bounds"][:, level] for seen, _, _ in runs])
        errors = np.mean(np.array([truth for _, _, truth in runs]) < bounds, axis=1)
        ours = [
            mean_and_spread(errors, 4),
            *(mean_and_spread(centre(bounds, axis=1), 0) for centre in (np.mean, np.median)),
        ]
        rows.append([name, *_beside(TABLE_2[name][level] if name in TABLE_2 else _NOT_IN_PAPER, ours)])
    return table(["System", "Error: paper", "ours", "Mean bound: paper", "ours", "Median bound: paper", "ours"], rows)


def _ranking(systems: dict[str, list[Run]]) -> str:
    def concordance(runs: list[Run], field: str) -> str:
        return mean_and_spread([metrics.harrell_c(test.time, test.event, -seen[field]) for seen, test, _ in runs], 4)

    rows = []
    for name, runs in systems.items():
        times = np.array([seen["capped_median"] for seen, _, _ in runs])
        ours = [
            concordance(runs, "capped_median"),
            *(mean_and_spread(centre(times, axis=1), 0) for centre in (np.mean, np.median)),
        ]
        rows.append([name, *_beside(TABLE_3.get(name, _NOT_IN_PAPER), ours), concordance(runs, "restricted_mean")])
    header = [
        "C-index: paper",
        "ours",
        "Mean time: paper",
        "ours",
        "Median time: paper",
        "ours",
        "C-index of the restricted mean",
    ]
    return table(["System", *header], rows)


def write_report(results: Results, settings: Settings, folder: Path) -> None:
    synthetic, original = (
        {system: runs for system in SYSTEMS if (runs := _runs(results, censoring, system))} for censoring in CENSORINGS
    )
    first = {name: runs[0][0] for name, runs in synthetic.items() if name in (*TABLE_1, "SC-iPOT")}
    draw_figures(first, synthetic["KME"][0][1].event, folder)
    choices = Counter((key[0], str(seen["chosen"])) for key, seen in results.values.items() if "chosen" in seen)
    captions = ("Distributions for 50 test rows", "Histograms of p-values", "Distributions of p-values", "By censoring")
    parts = [
        "# Mondrian CPS on FLC",
        f"Made by `python -m simulations.papers`: {settings.flc_splits} splits ({settings.survival_forest_splits} for "
        f"RSF) and {settings.flc_trees} trees a forest. Ours is the mean ± its Monte Carlo error on this cohort, with "
        "the standard deviation over splits in brackets. The paper has one split. Times are in days. "
        "[What reproduces, and why](../reproductions.md).",
        "## Table 1: run times and uniformity, synthetic censoring",
        "Our CPU seconds and KS p-values are medians over splits. RSF's training time includes its predictions. "
        "The p-values of CPS are smoothed; all others are the curve's value at the true time.",
        _uniformity(synthetic),
        "## Table 2: lower bounds, synthetic censoring",
        *(
            f"### {confidence:.0%} confidence\n\n{_bounds(synthetic, level)}"
            for level, confidence in enumerate(CONFIDENCES)
        ),
        "## Table 3: original censoring",
        "The predicted time is the median, capped at the last training event. The last column ranks by the area under "
        "the curve up to that time.",
        _ranking(original),
        "## What the training rows chose as Best",
        table(
            ["Censoring", "Score for Mondrian CPS", "Splits"], [(*key, count) for key, count in sorted(choices.items())]
        ),
        "## Figures, from the first split under synthetic censoring",
        "As in the paper, a p-value here is the predicted chance of an event by the true time.",
        *(f"Figure {n}. {caption}.\n\n![{caption}](figure-{n}.png)" for n, caption in enumerate(captions, 1)),
        failures(results),
    ]
    write(folder / "mondrian.md", "\n\n".join(parts) + "\n")
