"""Data for the tests of the metrics."""

import numpy as np
from hypothesis import strategies as st

from cpsval import SurvivalCurves
from cpsval.core.curves.base import Curves


class Exponential(Curves):
    """Curves that are not on a grid."""

    def __init__(self, rate):
        self.rate = np.asarray(rate, float)

    def __len__(self):
        return len(self.rate)

    def evaluate(self, times):
        return np.exp(-self.rate[:, None] * np.maximum(times, 0))

    def invert(self, targets):
        return -np.log(targets) / self.rate[:, None]

    def take(self, rows):
        return Exponential(self.rate[rows])


class Subclassed(SurvivalCurves):
    """The same curves, without the fast paths."""


def cohort(rng, rows, censoring_rate=0.5):
    """Covariates, outcomes, and each row's true hazard."""
    X = rng.standard_normal((rows, 3))
    rate = np.exp(0.5 * X[:, 1])
    true_time, censoring = rng.exponential(1 / rate), rng.exponential(1 / censoring_rate, rows)
    return X, np.minimum(true_time, censoring), true_time <= censoring, rate


def with_scores(scores):
    """Times and curves at which the predicted survival is `scores`."""
    return np.ones(len(scores)), SurvivalCurves([1.0], np.array(scores, float)[:, None])


def column(draw, elements, rows):
    return np.array(draw(st.lists(elements, min_size=rows, max_size=rows)))


@st.composite
def outcomes(draw, most=12):
    """Heavy ties, times of 0, and times one ulp apart."""
    rows = draw(st.integers(1, most))
    times = st.sampled_from([0.0, 0.5, 1.0, 1.0 + 2**-52, 2.0, 2.5, 3.0, 4.0, 7.0])
    return column(draw, times, rows), column(draw, st.booleans(), rows)


@st.composite
def predictions(draw):
    """Outcomes with curves that cross, tie, and reach 0."""
    time, event = draw(outcomes())
    grid = draw(st.sampled_from([[0.0, 1.0, 3.0], [0.5, 2.0, 5.0], [1.0, 2.0, 2.75]]))
    values = column(draw, st.sampled_from([0.0, 0.1, 0.3, 0.55, 0.7, 1.0]), 3 * len(time)).reshape(-1, 3)
    kind = draw(st.sampled_from([SurvivalCurves, Subclassed]))
    return time, event, kind(grid, -np.sort(-values), draw(st.sampled_from(["linear", "step"])))


def with_true_risk(rng, rows, horizon=3.0, *, entry=False, competing=False, tied=False):
    """Keyword arguments for the measures at a horizon. `risk` is the true one."""
    rate = 0.15 * np.exp(0.7 * rng.standard_normal(rows))
    other = 0.12 * competing + 1e-12
    start = rng.uniform(-1, 2.5, rows).clip(0) * entry
    ends = np.array([rng.exponential(1 / rate), rng.exponential(1 / other, rows), start + rng.uniform(0, 7, rows)])
    time, risk = ends.min(axis=0), rate / (rate + other) * (1 - np.exp(-(rate + other) * horizon))
    if tied:
        time, start, risk = np.ceil(2 * time) / 2, np.floor(2 * start) / 2, risk.round(1).clip(0.05, 0.95)
    columns = {"time": time, "event": ends.argmin(axis=0) == 0, "risk": risk}
    columns |= {"entry": start} if entry else {}
    columns |= {"competing": ends.argmin(axis=0) == 1} if competing else {}
    return {name: values[time > start] for name, values in columns.items()} | {"horizon": horizon}
