"""Small studies and ten-line methods for the tests of the runner and the command line."""

import numpy as np

from cpsval.study import load_study, run_study

SMALL = {"name": "small", "n_calibration": 20, "n_test": 20, "n_train": 30}
CENSORED = {**SMALL, "name": "censored", "censoring": "exponential", "rate": 0.5}
LOOSE = {"tolerance": 0.1, "asymptotic_tolerance": 0.1, "min_replicates": 16, "levels": [0.1, 0.5]}
LOOSE["slow"] = False  # however busy the machine


def study(methods=("mondrian_cps",), scenarios=(SMALL,), **keys):
    return load_study({"methods": list(methods), "scenarios": list(scenarios), **LOOSE, **keys})


def run_one(method, scenarios=(SMALL,), **keys):
    return run_study(study(["mine"], scenarios, **keys), objects={"mine": method})


def by_claim(results, scenario=None):
    return {check.claim: check for check in results.checks if scenario in (None, check.scenario)}


class OrderStatistic:
    """A valid lower bound."""

    shift = 0

    def fit(self, train, calibration, *, rng):
        self.times = np.sort(np.append(calibration.time, 0.0))
        return self

    def lower_bound(self, X, confidence):
        rank = int((1 - confidence) * len(self.times)) + self.shift
        return np.full(len(X), self.times[min(rank, len(self.times) - 1)])


class TooLate(OrderStatistic):
    shift = 4


class Fragile(OrderStatistic):
    def fit(self, train, calibration, *, rng):
        if calibration.time.min() < 0.02:
            raise ZeroDivisionError("<too early>")
        return super().fit(train, calibration, rng=rng)
