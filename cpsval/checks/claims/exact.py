"""Checks with no Monte Carlo error: the method's p-values on every small sample, all in one bin.

The samples have late entry and competing events if the scenario has.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

import numpy as np

from cpsval.checks.claims.base import Counterexample, SampleClaim
from cpsval.checks.claims.enumeration import AGES, ASKED_TIMES, LAWS, Extras, max_rows, rational_p_values, samples
from cpsval.checks.harness.queries import AtTimes
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import ROUNDING, Floats
from cpsval.scenarios import Draw

# Larger than any denominator that these samples produce, and small enough to undo rounding.
_LARGEST_DENOMINATOR = 10**6

PValueLaw = dict[tuple[Fraction, Fraction], Fraction]  # the probability of each (upper, lower) pair
Faults = Iterator[Counterexample]


def _p_values(trial: Trial, rows: int, extras: Extras, asked: list[tuple[float, float]]) -> Floats:
    """The method's p-values at each (age, time), as (samples, asked, 2), upper first. An age of 0 is not passed on."""
    time, event, entry, competing = np.array(list(samples(rows, extras)), np.float64).transpose(2, 0, 1).copy()
    covariates = trial.batch.X[0, 0]
    draw = Draw(
        X=np.tile(covariates, (*time.shape, 1)),
        true_time=np.where(competing, np.inf, time),
        censoring_time=np.where(event + competing, np.inf, time),
        time=time,
        event=event == 1,
        entry=entry if "entry" in extras else None,
        competing=competing == 1 if "competing" in extras else None,
    )
    ages, times = (np.tile(column, (len(time), 1)) for column in zip(*asked, strict=True))
    X, survived = np.tile(covariates, (*times.shape, 1)), ages if ages.any() else None
    questions = [AtTimes("p_value", X, times, tail, survived=survived) for tail in ("upper", "lower")]
    return np.stack(trial.fit_elsewhere(draw, *questions), axis=-1)


def _laws_of_p_values(trial: Trial, ages: Iterable[float] = (0.0,)) -> Iterator[tuple[str, PValueLaw]]:
    extras = trial.batch.scenario.spec.extras
    asked = [(age, time) for age in ages for time in ASKED_TIMES if time > age]
    for rows in range(1, max_rows(extras) + 1):
        values = _p_values(trial, rows, extras, asked)
        distinct, which = np.unique(values.view(np.complex128)[..., 0], return_inverse=True)
        pairs = [(_rational(pair.real), _rational(pair.imag)) for pair in distinct.tolist()]
        for name, laws in LAWS.items():
            weights = np.array(laws.weights(rows, extras))
            for age in ages:
                masses = np.zeros(len(pairs), np.int64)
                for time, weight in laws.true_times(extras, age).items():
                    np.add.at(masses, which[:, asked.index((age, time))], weight * weights)
                law: Counter[tuple[Fraction, Fraction]] = Counter()
                for index in np.flatnonzero(masses):
                    law[pairs[index]] += int(masses[index])
                setting = f"With {name} and n = {rows}" + (f", from age {age:g}" if age else "")
                total = law.total()
                yield setting, {pair: Fraction(mass, total) for pair, mass in law.items()}


def _rational(value: float) -> Fraction:
    return Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)


def _formula_faults(trial: Trial) -> Faults:
    for rows in range(1, max_rows(()) + 1):
        values = _p_values(trial, rows, (), [(0.0, time) for time in ASKED_TIMES])
        for sample, by_time in zip(samples(rows), values.tolist(), strict=True):
            for time, computed in zip(ASKED_TIMES, by_time, strict=True):
                for tail, value, exact in zip(
                    ("upper", "lower"), computed, rational_p_values(sample, time), strict=True
                ):
                    if abs(value - exact) > ROUNDING:
                        observed, events = np.array(sample, dtype=np.float64).T[:2]
                        yield Counterexample(
                            f"With times {observed.tolist()} and events {events.astype(int).tolist()}, the {tail} "
                            f"p-value at time {time:g} is {value:.6g}, not {exact}.",
                            {"time": observed, "event": events, "asked_time": np.array([time])},
                        )


def _fault(setting: str, kind: str, level: Fraction, chance: Fraction) -> Counterexample:
    return Counterexample(
        f"{setting}, the {kind} p-value is at most {level} with probability {float(chance):.6g}.",
        {"level": np.array([float(level)]), "probability": np.array([float(chance)])},
    )


def _invalid(setting: str, law: PValueLaw) -> Faults:
    for side, tail in enumerate(("upper", "lower")):
        masses: dict[Fraction, Fraction] = {}
        for pair, mass in law.items():
            masses[pair[side]] = masses.get(pair[side], 0) + mass
        chance = Fraction(0)
        for level in sorted(masses):
            chance += masses[level]
            if chance > level:
                yield _fault(setting, tail, level, chance)


def _not_uniform(setting: str, law: PValueLaw) -> Faults:
    """A smoothed p-value is uniform between 1 − lower and upper, so its law is linear between those ends."""
    changes: list[tuple[Fraction, Fraction | int, Fraction | int]] = []  # where, of the slope, and by a jump
    for (high, lower), mass in law.items():
        low = 1 - lower
        changes += [(low, mass / (high - low), 0), (high, mass / (low - high), 0)] if low < high else [(high, 0, mass)]
    chance = slope = previous = Fraction(0)
    for level, bend, jump in sorted(changes, key=lambda change: change[0]):
        chance += slope * (level - previous) + jump
        slope, previous = slope + bend, level
        if chance != level:
            yield _fault(setting, "smoothed", level, chance)


def _survivor_faults(trial: Trial) -> Faults:
    for setting, law in _laws_of_p_values(trial, AGES):
        yield from _invalid(setting, law)
        if "competing" not in trial.batch.scenario.spec.extras:
            yield from _not_uniform(setting, law)


def _claim(name: str, title: str, statement: str, faults: Callable[[Trial], Faults]) -> SampleClaim:
    def smallest_counterexample(trial: Trial) -> dict[int, Counterexample]:
        first = next(faults(trial), None)
        return dict.fromkeys(range(trial.batch.size), first) if first else {}

    return SampleClaim(
        name=name,
        title=title,
        statement=statement,
        counterexamples=smallest_counterexample,
        replicates=1,
        note=f"Every sample of up to {max_rows(())} rows on three tied times, in rational arithmetic. Late entry and "
        "competing events each take one row off that.",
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
        "Summed over every small sample from five discrete laws, P(p ≤ α) ≤ α in both tails and for every α.",
        lambda trial: (fault for case in _laws_of_p_values(trial) for fault in _invalid(*case)),
    ),
    _claim(
        "exact_uniformity",
        "Smoothed p-values are uniform, by enumeration",
        "Summed over every small sample from five discrete laws, a draw between the two p-values is uniform.",
        lambda trial: (fault for case in _laws_of_p_values(trial) for fault in _not_uniform(*case)),
    ),
    _claim(
        "exact_survivor_validity",
        "P-values are valid given survival so far, by enumeration",
        "From each of three ages, summed over every small sample from five discrete laws, P(p ≤ α) ≤ α in both tails. "
        "Without competing events, a draw between the two p-values is also uniform.",
        _survivor_faults,
    ),
)
