"""How often the audit's tests reject at 5%: `python -m tests.audit.rates [REPLICATES]`."""

import sys

import numpy as np

from cpsval.audit.censoring import censoring_test
from cpsval.audit.results import LEVEL, TESTS
from tests.audit.cohorts import as_cohort, judged, simulate, true_curves


def blind(risk, frame):
    return risk - 0.5 * (frame["site"] == "south") + 0.2


# A name, the options of the cohort, and how the audited log risk differs from the true one.
PREDICTIONS = [
    ("True curves, 60 rows", {"rows": 60}, lambda risk, frame: risk),
    ("True curves", {}, lambda risk, frame: risk),
    ("True curves, no censoring", {"follow_up": np.inf}, lambda risk, frame: risk),
    ("True curves, 77% censored, by age", {"follow_up": 11, "by_age": 0.5}, lambda risk, frame: risk),
    ("True curves, about 9 distinct times", {"step": 12}, lambda risk, frame: risk),
    ("The default model", {}, None),
    ("Hazard 25% too high", {}, lambda risk, frame: risk + np.log(1.25)),
    ("Log risk 1.4 times too large", {}, lambda risk, frame: 1.4 * risk),
    ("Blind to one site", {}, blind),
    ("Blind to one site, 2,000 rows", {"rows": 2000}, blind),
]
CENSORING = [
    ("Independent, 60 rows", {"rows": 60}),
    ("Independent", {}),
    ("Independent, about 9 distinct times", {"step": 12}),
    ("Hazard ratio 1.35 per SD of age", {"by_age": 0.3}),
]


def share(p_values):
    rate = np.mean(np.array(p_values) < LEVEL)
    return f"{100 * rate:.1f} ± {100 * np.sqrt(rate * (1 - rate) / len(p_values)):.1f}"


def main(replicates=400):
    print("| Predictions |", " | ".join(TESTS), "| together |")
    for number, (name, options, change) in enumerate(PREDICTIONS):
        found = []
        for seed in range(replicates):
            frame, risk = simulate(**{"rows": 500, **options}, seed=[number, seed])
            found.append(judged(frame, change and true_curves(change(risk, frame), options.get("step")), seed))
        cells = [share([own.tests.get(test, 1.0) for own in found]) for test in TESTS]
        print(f"| {name} |", " | ".join(cells), f"| {share([own.p_value for own in found])} |", flush=True)
    for number, (name, options) in enumerate(CENSORING):
        frames = (simulate(**{"rows": 500, **options}, seed=[number, seed, 1])[0] for seed in range(replicates))
        tests = [censoring_test(as_cohort(frame), np.arange(len(frame))) for frame in frames]
        print(f"| {name} | {share([1.0 if test.p_value is None else test.p_value for test in tests])} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
