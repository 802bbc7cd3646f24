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
