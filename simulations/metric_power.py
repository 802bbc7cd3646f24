"""Size and power of the calibration tests as censoring rises: python -m simulations.metric_power"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from cpsval import Curves, metrics
from simulations.reporting import out_option, plus_minus, progress, table, write

Floats = NDArray[np.float64]

ROWS, COLUMNS, DIRECTIONS, LEVEL = 500, 3, 100, 0.05
CENSORED = (0.0, 0.2, 0.5, 0.8)
TESTS = ("D-calibration", "Event-count test", "Cal_ws")
# Each model's cumulative hazard is (ratio · true cumulative hazard) ** shape.
MODELS: dict[str, Callable[[Floats], tuple[Any, float]]] = {
    "true": lambda X: (1.0, 1.0),
    "hazard 25% too high": lambda X: (1.25, 1.0),
    "overconfident": lambda X: (1.0, 1.2),
    "wrong in a subgroup": lambda X: (np.where(X[:, 1] > ndtri(2 / 3), 1.8, 0.75), 1.0),
}
PROTOCOL = f"""\
Each replicate has {ROWS} rows with {COLUMNS} standard normal covariates. Event times are exponential with rate
exp(X₁/2), and censoring is exponential and independent. The overconfident model raises the cumulative hazard to the
power 1.2. The model that is wrong in a subgroup has 1.8 times the hazard in the top third of X₂, and 0.75 times it
elsewhere. Cal_ws searches {DIRECTIONS} directions. Figures are means ± their Monte Carlo standard errors."""


class Weibull(Curves):
    """Exact curves, so that no grid adds an error of its own."""

    def __init__(self, rate: Floats, shape: float) -> None:
        self.rate, self.shape = rate, shape

    def __len__(self) -> int:
        return len(self.rate)

    def evaluate(self, times: Floats) -> Floats:
        return np.exp(-((self.rate[:, None] * np.maximum(times, 0.0)) ** self.shape))

    def invert(self, targets: Floats) -> Floats:
        return (-np.log(targets)) ** (1 / self.shape) / self.rate[:, None]

    def take(self, rows: Any) -> "Weibull":
        return Weibull(self.rate[rows], self.shape)


def censoring_rate(share: float) -> float:
    """The rate of exponential censoring that censors this share of rows."""
    log_rates = ndtri((np.arange(10_000) + 0.5) / 10_000) / 2
    return np.exp(brentq(lambda guess: expit(guess - log_rates).mean() - share, -9, 9)) if share else 0.0


def simulate(share: float, replicates: int, rng: np.random.Generator) -> list[dict[str, Any]]:
    """One record for each replicate and model. All models see the same data."""
    records, censoring = [], censoring_rate(share)
    for _ in progress(range(replicates), f"{share:.0%} censored"):
        X = rng.standard_normal((ROWS, COLUMNS))
        rate = np.exp(X[:, 0] / 2)
        # The first of two exponential times, and which of the two it is, are independent.
        time, event = rng.exponential(1 / (rate + censoring)), rng.random(ROWS) < rate / (rate + censoring)
        for model, error in MODELS.items():
            ratio, shape = error(X)
            data = time, event, Weibull(ratio * rate, shape)
            slab = metrics.cal_ws(*data, X, n_directions=DIRECTIONS, random_state=rng)
            p_values = metrics.d_calibration(*data).p_value, metrics.event_count_test(*data).p_value, slab.p_value
            rejected = {test: p_value <= LEVEL for test, p_value in zip(TESTS, p_values, strict=True)}
            scores = {"Cal_ws × 1,000": 1000 * slab.score, "Null level × 1,000": 1000 * slab.null_level}
            records.append({"Model": model, "Censored": f"{share:.0%}", **rejected, **scores})
    return records


def summarise(records: list[dict[str, Any]]) -> pd.DataFrame:
    """A tidy table: the mean of each quantity, and its standard error."""
    long = pd.DataFrame(records).melt(["Model", "Censored"], var_name="quantity")
    long = long.astype({"Model": pd.CategoricalDtype(list(MODELS)), "value": float})
    groups = long.groupby(["Model", "Censored", "quantity"], observed=True)["value"]
    return groups.agg(mean="mean", standard_error="sem", replicates="size")


def markdown(summary: pd.DataFrame) -> str:
    cells = summary.apply(lambda row: plus_minus(row["mean"], row["standard_error"], 3), axis=1).unstack()
    wide = cells[[*TESTS, "Cal_ws × 1,000", "Null level × 1,000"]].reset_index()
    replicates = summary["replicates"].iloc[0]
    legend = f"The first three columns of figures are rejection rates at {LEVEL:.0%}, in {replicates:,} replicates."
    return (
        f"# Size and power of the calibration tests\n\n{PROTOCOL}\n\n{legend}\n\n{table(list(wide), wide.to_numpy())}\n"
    )


@click.command()
@out_option("metric_power")
@click.option("--replicates", type=click.IntRange(2), default=2000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, replicates: int, seed: int) -> None:
    """Measure the size and power of D-calibration, the event-count test and Cal_ws."""
    generators = zip(CENSORED, np.random.default_rng(seed).spawn(len(CENSORED)), strict=True)
    summary = summarise([record for share, rng in generators for record in simulate(share, replicates, rng)])
    write(out / "rates.csv", summary.to_csv(float_format="%.5g", lineterminator="\n"))
    write(out / "summary.md", markdown(summary))


if __name__ == "__main__":
    main()
