"""Checks with no Monte Carlo error: the method's p-values on every small sample, all in one bin."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from cpsval.checks.claims.base import Counterexample, SampleClaim
from cpsval.checks.claims.enumeration import ASKED_TIMES, LAWS, MAX_ROWS, rational_p_values, samples
from cpsval.checks.harness.queries import AtTimes
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import ROUNDING, Floats
from cpsval.scenarios import Draw

# Larger than any denominator that these samples produce, and small enough to undo rounding.
_LARGEST_DENOMINATOR = 10**6

PValueLaw = dict[tuple[Fraction, Fraction], Fraction]  # the probability of each (upper, lower) pair


def _p_values(trial: Trial, rows: int) -> Floats:
    """The method's p-values as (samples, asked times, 2), upper first. All rows share their covariates."""
    table = np.array(samples(rows), dtype=np.float64)
    time, event = table[..., 0].copy(), table[..., 1] == 1
    covariates = trial.batch.X[0, 0]
    censoring = np.where(event, np.inf, time)
    draw = Draw(
        X=np.tile(covariates, (*time.shape, 1)), true_time=time, censoring_time=censoring, time=time, event=event
    )
    asked = np.tile(ASKED_TIMES, (len(table), 1))
    X = np.tile(covariates, (*asked.shape, 1))
    questions = AtTimes("p_value", X, asked, "upper"), AtTimes("p_value", X, asked, "lower")
    return np.stack(trial.fit_elsewhere(draw, *questions), axis=-1)


def _laws_of_p_values(trial: Trial, rows: int) -> Iterator[tuple[str, PValueLaw]]:
    values = _p_values(trial, rows)
    rational = {value: Fraction(value).limit_denominator(_LARGEST_DENOMINATOR) for value in np.unique(values).tolist()}
    for name, laws in LAWS.items():
        law: PValueLaw = defaultdict(Fraction)
        for by_time, sample_chance in zip(values.tolist(), laws.probabilities(rows), strict=True):
            for time, time_chance in laws.event_law.items():
                upper, lower = by_time[ASKED_TIMES.index(time)]
                law[rational[upper], rational[lower]] += sample_chance * time_chance
        yield f"With {name} and n = {rows}", law


def _formula_faults(trial: Trial, rows: int) -> Iterator[Counterexample]:
    for sample, by_time in zip(samples(rows), _p_values(trial, rows).tolist(), strict=True):
        for time, computed in zip(ASKED_TIMES, by_time, strict=True):
            for tail, value, exact in zip(("upper", "lower"), computed, rational_p_values(sample, time), strict=True):
                if abs(value - exact) > ROUNDING:
                    observed, events = np.array(sample, dtype=np.float64).T
                    yield Counterexample(
                        f"With times {observed.tolist()} and events {events.astype(int).tolist()}, the {tail} p-value "
                        f"at time {time:g} is {value:.6g}, not {exact}.",
                        {"time": observed, "event": events, "asked_time": np.array([time])},
                    )


def _validity_faults(trial: Trial, rows: int) -> Iterator[Counterexample]:
    for setting, law in _laws_of_p_values(trial, rows):
        for side, tail in enumerate(("upper", "lower")):
            for level in sorted({pair[side] for pair in law}):
                chance = sum(mass for pair, mass in law.items() if pair[side] <= level)
                if chance > level:
                    yield Counterexample(
                        f"{setting}, the {tail} p-value is at most {level} with probability {float(chance):.6g}.",
                        {"level": np.array([float(level)]), "probability": np.array([float(chance)])},
                    )


def _uniformity_faults(trial: Trial, rows: int) -> Iterator[Counterexample]:
    """A smoothed p-value is uniform between 1 − lower and upper, so its law is linear between those ends."""
    for setting, law in _laws_of_p_values(trial, rows):
        spans = [(1 - lower, upper, mass) for (upper, lower), mass in law.items() if mass]
        for level in sorted({end for span in spans for end in span[:2]}):
            chance = sum(
                mass if high <= level else mass * (level - low) / (high - low)
                for low, high, mass in spans
                if low < level or high <= level
            )
            if chance != level:
                yield Counterexample(
                    f"{setting}, the smoothed p-value is at most {level} with probability {float(chance):.6g}.",
                    {"level": np.array([float(level)]), "probability": np.array([float(chance)])},
                )


def _claim(
    name: str, title: str, statement: str, faults: Callable[[Trial, int], Iterator[Counterexample]]
) -> SampleClaim:
    sizes = range(1, MAX_ROWS + 1)

    def smallest_counterexample(trial: Trial) -> dict[int, Counterexample]:
        first = next((fault for rows in sizes for fault in faults(trial, rows)), None)
        return dict.fromkeys(range(trial.batch.size), first) if first else {}

    count = sum(len(samples(rows)) for rows in sizes)
    return SampleClaim(
        name=name,
        title=title,
        statement=statement,
        counterexamples=smallest_counterexample,
        replicates=1,
        note=f"All {count} samples of up to {MAX_ROWS} rows on three tied times, in rational arithmetic.",
    )


CLAIMS = (
    _claim(
        "exact_p_values",
        "P-values match their formulas exactly",
        "On every small sample, both p-values equal the +1 Kaplan–Meier formulas computed in fractions.",
        _formula_faults,
    ),
    _claim(
        "exact_validity",
        "P-values are valid, by enumeration",
        "Summed over every small sample from four discrete laws, P(p ≤ α) ≤ α in both tails and for every α.",
        _validity_faults,
    ),
    _claim(
        "exact_uniformity",
        "Smoothed p-values are uniform, by enumeration",
        "Summed over every small sample from four discrete laws, a draw between the two p-values is uniform.",
        _uniformity_faults,
    ),
)
