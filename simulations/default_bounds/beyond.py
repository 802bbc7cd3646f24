"""The default bounds for a regressor's riskiest subjects, under dependent censoring, and from inspections."""

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import Ridge

from cpsval import ConformalSurvival
from simulations.default_bounds.models import WeibullRegression
from simulations.default_bounds.populations import Floats

ROWS, NEW_ROWS = 1000, 4000
NOISES = {
    "log-normal": lambda n, rng: rng.lognormal(0, 0.6, n),
    "Weibull": lambda n, rng: rng.weibull(2, n),
    "log-logistic": lambda n, rng: np.exp(0.35 * rng.logistic(size=n)),
}
_SHAPE = 2.0


def riskiest_tenth(noise: str, rows: int, replicate: int) -> list[float]:
    """The coverage of the riskiest tenth and of everyone, by the default and then by Mondrian CPS."""
    rng = np.random.default_rng([rows, replicate])
    X = rng.normal(size=(rows + NEW_ROWS, 4))
    time = np.exp(0.9 * X[:, 0]) * NOISES[noise](len(X), rng)
    end = rng.exponential(3, rows)
    found = []
    for method in ("auto", "mondrian_cps"):
        model = ConformalSurvival(Ridge(), method).fit(X[:rows], np.minimum(time[:rows], end), time[:rows] <= end)
        covered = time[rows:] >= model.lower_bound(X[rows:])
        found += [covered[X[rows:, 0] < -1.28].mean(), covered.mean()]
    return found


def dependent(method: str, factor: float, replicate: int) -> list[float]:
    """Leaving multiplies the hazard by `factor`.

    The lower bound's coverage at dependence 1 and `factor`, the latter's mean over the oracle's, and the coverage at ∞.
    """
    rng = np.random.default_rng(replicate)
    X, scale = _subjects(rng)
    end = scale * rng.exponential(0.5, len(X))
    hazard, at_leaving = rng.exponential(size=len(X)), (end / scale) ** _SHAPE
    time = scale * np.minimum(hazard, at_leaving + (hazard - at_leaving).clip(0) / factor) ** (1 / _SHAPE)
    model = ConformalSurvival(WeibullRegression(), method).fit(
        X[:ROWS], np.minimum(time, end)[:ROWS], (time <= end)[:ROWS]
    )
    bounds = [model.lower_bound(X[ROWS:], dependence=each) for each in (1.0, factor, np.inf)]
    ignored, stated, naive = (np.mean(time[ROWS:] >= bound) for bound in bounds)
    return [ignored, stated, bounds[1].mean() / (np.quantile(time / scale, 0.1) * scale[ROWS:].mean()), naive]


def inspected(method: str, schedule: str, gap: float, replicate: int) -> list[float]:
    """Visits are `gap` median lives apart, on average if random.

    The coverage of the lower and the upper bound, and that of the lower if `last_ok` is left out.
    """
    rng = np.random.default_rng(replicate)
    X, scale = _subjects(rng)
    time = scale * rng.weibull(_SHAPE, len(X))
    shape = ROWS, round(8 / gap)
    visits = gap * np.median(time) * (np.ones(shape) if schedule == "fixed" else rng.uniform(0.2, 1.8, shape))
    visits = np.column_stack([np.zeros(ROWS), visits.cumsum(axis=1)])
    made = rng.integers(1, shape[1] + 1, ROWS)
    passed = np.minimum((visits < time[:ROWS, None]).sum(axis=1) - 1, made)
    last_ok, found = (visits[np.arange(ROWS), visit] for visit in (passed, np.minimum(passed + 1, made)))
    told, untold = (
        ConformalSurvival(WeibullRegression(), method).fit(X[:ROWS], found, passed < made, last_ok=given)
        for given in (last_ok, None)
    )
    new, truth = X[ROWS:], time[ROWS:]
    covered = truth >= told.lower_bound(new), truth <= told.upper_bound(new), truth >= untold.lower_bound(new)
    return [float(np.mean(each)) for each in covered]


def _subjects(rng: Generator) -> tuple[Floats, Floats]:
    X = rng.normal(size=(ROWS + NEW_ROWS, 3))
    return X, np.exp(X @ [0.4, -0.2, 0.0])
