"""How often the 95% intervals of `validate_risk` hold the true value."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from cpsval import metrics
from simulations.reporting import out_option, plus_minus, progress, table, write

HORIZON, THRESHOLD, ROWS = 3.0, 0.3, 500
PROTOCOL = f"""Each cohort starts with {ROWS} subjects, whose hazard is 0.15·exp(0.7·x). The model that is judged sees x
with noise, and its hazards are 30% too high. Differences are that model's figures minus the true model's. The horizon
is {HORIZON:g}, and net benefit and accuracy are at a threshold of {THRESHOLD:.0%}.

True values come from one large population without censoring or late entry. Harrell's C, the slope and the curve depend
on who is seen, so theirs come from one large cohort of the same setting. The true Emax is that cohort's
curve at each small cohort's own risks. Where censoring follows x, x is given as
`covariates`. The sampled cohorts keep every event and a quarter of the rest, of twice as many subjects."""
_AS_SEEN = ("Harrell's C", "Calibration slope", "ICI", "E50", "E90", "Curve at 0.4", "Difference in Harrell's C")


@dataclass(frozen=True)
class Setting:
    censoring_rate: float = 0.15
    censoring_slope: float = 0.0
    competing_rate: float = 0.0
    late: bool = False
    sampled: float = 1.0  # of the rows without the event
    copies: int = 1  # rows a subject, which share x, and half of the time their event time


SETTINGS = {
    "Plain": Setting(),
    "Heavy censoring": Setting(censoring_rate=0.6),
    "Censoring by x": Setting(censoring_slope=0.6),
    "Competing": Setting(competing_rate=0.15),
    "Late entry": Setting(late=True),
    "Late and competing": Setting(late=True, competing_rate=0.15),
    "Sampled": Setting(sampled=0.25),
    "Groups": Setting(copies=2),
}


def measure(
    setting: Setting, subjects: int, rng: np.random.Generator
) -> tuple[dict[str, metrics.Interval], Any, metrics.CalibrationCurve]:
    """The intervals of one cohort, and the risks and the calibration curve of the model that is judged."""
    subjects = round(subjects / setting.sampled**0.5)
    draws = *rng.normal(size=(2, subjects)), rng.random(subjects) < 0.5, rng.exponential(size=subjects)
    x, noise, alike, shared = (np.repeat(draw, setting.copies) for draw in draws)
    rate, other, rows = 0.15 * np.exp(0.7 * x), setting.competing_rate + 1e-12, len(x)
    exposure = np.where(alike, shared, rng.exponential(size=rows))
    entry = rng.uniform(-1, 2.5, rows).clip(0) * setting.late
    leaving = (setting.censoring_rate + 1e-12) * np.exp(setting.censoring_slope * x)
    ends = np.array([exposure / rate, rng.exponential(1 / other, rows), entry + rng.exponential(1 / leaving)])
    time, cause = ends.min(axis=0), ends.argmin(axis=0)
    chance = np.where(cause == 0, 1.0, setting.sampled)
    seen = (time > entry) & (rng.random(rows) < chance)
    options: dict[str, Any] = {
        "entry": entry[seen] if setting.late else None,
        "competing": cause[seen] == 1 if setting.competing_rate else None,
        "covariates": x[seen] if setting.censoring_slope else None,
        "weights": 1 / chance[seen] if setting.sampled < 1 else None,
        "groups": np.arange(rows) // setting.copies if setting.copies > 1 else None,
        "thresholds": [THRESHOLD],
    }

    hazards = np.array([1.3 * rate * np.exp(0.4 * noise), rate])[:, seen]
    risks = hazards / (hazards + other) * -np.expm1(-(hazards + other) * HORIZON)
    judged, true = (metrics.validate_risk(time[seen], cause[seen] == 0, risk, HORIZON, **options) for risk in risks)
    curve, decision, titles = judged.curve, judged.decision, metrics.MEASURE_TITLES
    assert curve is not None
    assert decision is not None
    band = [float(np.interp(0.4, curve.predicted, line)) for line in (curve.observed, curve.low, curve.high)]
    differences = judged.minus(true)
    at_threshold = {name: getattr(decision, name.lower()) for name in ("Sensitivity", "Specificity", "PPV", "NPV")}
    at_threshold["Difference in net benefit"] = judged.net_benefit_minus(true, [THRESHOLD])
    return (
        {
            **{titles[name]: found for name, found in judged.measures.items()},
            "Curve at 0.4": metrics.Interval(band[0], band[1], band[2]),
            "Net benefit": metrics.Interval(decision.net_benefit[0], decision.low[0], decision.high[0]),
            **{name: metrics.Interval(one.estimate[0], one.low[0], one.high[0]) for name, one in at_threshold.items()},
            **{f"Difference in {titles[name]}": differences[name] for name in ("harrell_c", "uno_c", "auc", "brier")},
        },
        risks[0],
        curve,
    )


def coverage(setting: Setting, replicates: int, population: int, rng: np.random.Generator) -> Any:
    as_seen, _, curve = measure(setting, population, rng)
    everyone = measure(
        replace(setting, censoring_rate=0.0, censoring_slope=0.0, late=False, sampled=1.0), population, rng
    )[0]
    truth = {name: (as_seen if name in _AS_SEEN else everyone)[name].estimate for name in everyone}
    rows = []
    for _ in range(replicates):
        found, risks, _ = measure(setting, ROWS, rng)
        truth["Emax"] = np.abs(curve.at(risks) - risks).max()
        rows.append({name: found[name].low <= value <= found[name].high for name, value in truth.items()})
    held = pd.DataFrame(rows)
    return held.astype(float).agg(["mean", "sem"]).T.apply(lambda row: plus_minus(row["mean"], row["sem"], 3), axis=1)


@click.command()
@out_option("interval_coverage")
@click.option("--replicates", type=click.IntRange(2), default=400, show_default=True)
@click.option("--population", type=click.IntRange(500), default=200_000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, replicates: int, population: int, seed: int) -> None:
    """Measure the coverage of the intervals at a horizon."""
    rng = np.random.default_rng(seed)
    cells = pd.DataFrame(
        {name: coverage(SETTINGS[name], replicates, population, rng) for name in progress(SETTINGS, "Settings")}
    )
    legend = f"Each cell is the share of {replicates:,} cohorts, ± its Monte Carlo error."
    rows = table(["Measure", *cells], cells.reset_index().to_numpy())
    write(out / "summary.md", f"# Coverage of 95% intervals at a horizon\n\n{PROTOCOL}\n\n{legend}\n\n{rows}\n")


if __name__ == "__main__":
    main()
