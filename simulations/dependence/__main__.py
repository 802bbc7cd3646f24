"""Write reports/dependence."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Sample, Setting, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.calibrator_plugin import method_class
from cpsval.methods.registry import method_title
from cpsval.scenarios import Scenario, ScenarioSpec, build_scenario
from cpsval.study import load_study
from simulations.dependence.enumeration import Enumeration
from simulations.reporting import out_option, plus_minus, progress, table, write

SIZES = ((1, 5), (2, 5), (3, 5), (5, 4), (9, 3), (19, 2), (39, 2))  # rows and stretches
FACTORS = (1.2, 3.0, 20.0)
JUMPS: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("mondrian_cps", "subjects alike", {"law": {"name": "lognormal", "coefficients": [0.01]}, "covariate_levels": 1}),
    ("mondrian_cps", "two covariates", {}),
    ("mondrian_cps", "80% censored", {"rate": 0.8}),
    ("guarded_default", "two covariates", {"model": "optimistic"}),
    ("guarded_default", "80% censored", {"model": "optimistic", "rate": 0.8}),
)
GAMMAS = np.geomspace(1, 64, 37)
CONFIDENCE = np.array([0.9])
TEST_ROWS, BATCHES = 100, 10


def enumerated(sizes: int, laws: int, rng: np.random.Generator) -> Iterator[list[Any]]:
    for rows, stretches in progress(SIZES[:sizes], "Enumerating"):
        patterns = [False] * stretches, [True] * stretches, [stretch % 2 == 1 for stretch in range(stretches)]
        tails: tuple[Tail, Tail] = "lower", "upper"
        for tail in tails:
            sign = 1 if tail == "lower" else -1
            right = max(
                Enumeration(rows, tied, tail, factor**sign, factor).worst(laws, rng)
                for factor in FACTORS
                for tied in patterns
            )
            wrong = [Enumeration(rows, patterns[0], tail, 3.0**sign, told).worst(laws, rng) for told in (2.0, 1.0)]
            yield [rows, stretches, tail, *(f"{round(excess, 12) + 0.0:+.1e}" for excess in (right, *wrong))]


class Fits:
    """A method fitted on many calibration sets, with new subjects for each."""

    def __init__(self, method: str, scenario: Scenario, replicates: int, rng: np.random.Generator) -> None:
        draw = scenario.draw(replicates, scenario.spec.n_calibration, rng)
        X = scenario.draw_subjects(replicates, TEST_ROWS, rng)[0]
        plugin = method_class(method)()
        plugin.prepare(Setting(scenario.train, scenario.model, scenario.censoring_model, None, rng))
        parts: list[Any] = [slice(None)] if getattr(plugin, "batched", False) else list(range(replicates))
        samples = (Sample(draw.X[part], draw.time[part], draw.event[part]) for part in parts)
        self.fitted = [
            (plugin.fit(scenario.train, sample, rng=rng), X[part]) for part, sample in zip(parts, samples, strict=True)
        ]
        truth = scenario.truth(X)
        assert truth is not None
        self.truth = truth

    def bound(self, tail: str, dependence: float) -> Floats:
        return np.vstack([getattr(fit, f"{tail}_bound")(X, 0.9, dependence=dependence) for fit, X in self.fitted])

    def coverage(self, tail: str, bound: Floats) -> Floats:
        after = self.truth.evaluate(bound.reshape(-1, 1)).reshape(bound.shape).mean(axis=1)
        return after if tail == "lower" else 1 - after

    def lower_measures(self, dependence: float) -> list[str]:
        bound = self.bound("lower", dependence)
        oracle = self.truth.lower_bound(0.9).reshape(bound.shape)
        return [_mean(self.coverage("lower", bound)), _mean(bound.mean(axis=1) / oracle.mean(axis=1))]


def _mean(values: Floats, decimals: int = 3) -> str:
    return plus_minus(values.mean(), values.std(ddof=1) / np.sqrt(len(values)), decimals)


def jumps(replicates: int, rng: np.random.Generator) -> Iterator[list[Any]]:
    for (method, population, keys), factor in progress(list(product(JUMPS, (1.0, 2.0, 5.0, 0.5))), "Jumps"):
        spec = ScenarioSpec.model_validate(
            {"law": "lognormal", "censoring": {"name": "jump", "factor": factor}, **keys}
        )
        scenario = build_scenario(spec, rng)
        fits = Fits(method, scenario, replicates // (4 if method == "guarded_default" else 1), rng)
        cells = (cell for told in (scenario.dependence, 1.0, np.inf) for cell in fits.lower_measures(told))
        yield [method_title(method), population, f"times {factor:g}", *cells]


def copulas(replicates: int, rng: np.random.Generator) -> Iterator[list[Any]]:
    for entry in load_study("standard").scenarios:
        if (tau := getattr(entry.censoring, "tau", 0)) and not entry.title:
            tail = "lower" if tau > 0 else "upper"
            fits = Fits("mondrian_cps", build_scenario(entry, rng), replicates, rng)
            coverage = np.column_stack([fits.coverage(tail, fits.bound(tail, each)) for each in GAMMAS])
            needed = [np.interp(0.9, part.mean(axis=0), GAMMAS) for part in np.array_split(coverage, BATCHES)]
            yield [entry.name, tail, _mean(coverage[:, 0]), _mean(np.array(needed), 2)]


def uneven_schedules(replicates: int, rng: np.random.Generator) -> Iterator[list[Any]]:
    """Times are exponential. The second clock puts censorings before the events tied with them."""
    shape, look = (replicates, 1000), 0.13
    true_time, rarely = rng.standard_exponential(shape), rng.random(shape) < 0.5
    dropout = np.where(rng.random(shape) < 0.8, 0.01, np.inf)
    end = np.where(rarely & (dropout < look), 0.0, dropout)
    found = np.where(rarely, np.ceil(true_time / look) * look, true_time)
    event = true_time <= end
    time = np.where(event, found, end)
    last_ok = np.where(event & rarely, np.maximum(found - look, 0.0), time)
    for name, outcomes in (
        ("The worst case over the gaps", Outcomes(time, event, last_ok=last_ok)),
        ("Kaplan–Meier on last_ok", Outcomes(np.where(event, np.nextafter(last_ok, np.inf), time), event)),
    ):
        bound = ProductLimit.by_row(outcomes, plus_one=True).lower_bounds(CONFIDENCE)[:, 0]
        yield [name, _mean(np.exp(-bound))]


_REPORT = """# Bounds under dependent censoring, and from inspections

Made by `python -m simulations.dependence`. Simulated figures are means of {replicates:,} calibration sets of
1,000 rows, ± a standard error. Coverage comes from the true law. Bounds are at 90% confidence.

## Exact miss rates in one bin

Each cell is the largest P(p ≤ α) − α that was found, over every α. Above 0 is a broken promise. For a given law it is
exact: a sum over every sample. A law is a row of stretches of time, with events tied or continuous in each, and
leaving at each end. {laws} laws are drawn for each Γ of {factors} and each of three patterns of ties, and an optimiser
then works on the worst. Leavers have the most harmful hazard that Γ allows. The last two columns show what the same
search finds when Γ is 3 and the method is told less.

{exact}

## A jump in the hazard on leaving

Event times are log-normal, and half of the rows are censored unless the row says otherwise. The ratio is the mean lower
bound over the mean of each subject's true 10% quantile. Γ = ∞ is the naive bound. Subjects who are alike share one bin,
and otherwise there are ten. The guarded default starts from a model that is too optimistic, and gets a quarter as
many sets.

{jumps}

## The Γ that each copula needs

The smallest Γ at which Mondrian CPS covers 90%, in the scenarios of the standard study.
Each name ends in Kendall's tau.

{copulas}

## Inspections on uneven schedules

Half of the subjects are watched all the time, and half are inspected every 0.13 mean lives. Independently of that and
of the event, 80% drop out at 0.01. Kaplan–Meier on `last_ok` lets censored rows leave first at a tie.

{uneven}
"""


@click.command()
@out_option("dependence")
@click.option("--replicates", type=click.IntRange(BATCHES), default=400, show_default=True)
@click.option("--laws", type=click.IntRange(1), default=100, show_default=True, help="For each enumeration.")
@click.option("--sizes", type=click.IntRange(1), default=len(SIZES), show_default=True, help="How many to enumerate.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, replicates: int, laws: int, sizes: int, seed: int) -> None:
    """Measure the bounds that take `dependence` and `last_ok`."""
    rngs = np.random.default_rng(seed).spawn(4)
    measures = [f"{told}: {measure}" for told in ("True Γ", "Γ = 1", "Γ = ∞") for measure in ("coverage", "ratio")]
    text = _REPORT.format(
        replicates=replicates,
        laws=laws,
        factors=", ".join(f"{factor:g}" for factor in FACTORS),
        exact=table(["Rows", "Stretches", "Tail", "True Γ", "Told 2", "Told 1"], enumerated(sizes, laws, rngs[0])),
        jumps=table(["Method", "Population", "Hazard on leaving", *measures], jumps(replicates, rngs[1])),
        copulas=table(["Scenario", "Bound", "Coverage at Γ = 1", "Γ needed"], copulas(replicates, rngs[2])),
        uneven=table(["Rule", "Coverage of the lower bound"], uneven_schedules(replicates, rngs[3])),
    )
    write(out / "summary.md", text)


if __name__ == "__main__":
    main()
