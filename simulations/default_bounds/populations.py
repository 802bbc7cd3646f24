"""Populations written to be hard. T and C are independent given X in all of them.

They are not held out: the guard's search for pairs of covariates was added because the checkerboard defeated it.

Each takes six covariates, uniform on [0, 1], and a generator, and returns the event times and the censoring times.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import ndtri

Floats = NDArray[np.float64]
Times = tuple[Floats, Floats]
Population = Callable[[Floats, Generator], Times]
COLUMNS = 6
WRITTEN: dict[str, Population] = {}


def population(draw: Population) -> Population:
    WRITTEN[draw.__name__.replace("_", " ")] = draw
    return draw


def _weibull(scale: Floats | float, shape: Floats | float, X: Floats, rng: Generator) -> Floats:
    return scale * rng.weibull(shape, len(X))


def _noise(spread: Floats | float, X: Floats, rng: Generator) -> Floats:
    return np.exp(spread * rng.standard_normal(len(X)))


def _site(X: Floats, values: list[float]) -> Floats:
    return np.array(values)[(X[:, 5] * len(values)).astype(int)]


@population
def step_in_both(X: Floats, rng: Generator) -> Times:
    high = X[:, 0] > 0.65
    return np.where(high, 6, 2) * _noise(0.3, X, rng), np.where(high, 2.5, 5) * _noise(0.2, X, rng)


@population
def staircase(X: Floats, rng: Generator) -> Times:
    stair = np.floor(4 * X[:, 1])
    return _weibull(1 + np.minimum(stair, 2), 3, X, rng), (4 - stair) * rng.uniform(0.5, 1.2, len(X))


@population
def corner_lost_early(X: Floats, rng: Generator) -> Times:
    corner = (X[:, 0] > 0.5) & (X[:, 1] > 0.5)
    time = _weibull(np.where(corner, 1.5, np.exp(1.5 * (X[:, 0] + X[:, 1]))), 2.5, X, rng)
    return time, np.where(corner, 0.4, 8) * rng.uniform(0.6, 1, len(X))


@population
def checkerboard(X: Floats, rng: Generator) -> Times:
    dark = (X[:, 2] > 0.5) ^ (X[:, 3] > 0.5)
    return _weibull(np.where(dark, 2, 4), 2, X, rng), np.where(dark, 0.5, 6) * rng.uniform(0.5, 1.5, len(X))


@population
def bend_down(X: Floats, rng: Generator) -> Times:
    time = np.exp(2.5 * X[:, 0] - 5 * np.maximum(X[:, 0] - 0.7, 0)) * _noise(0.35, X, rng)
    return time, 9 * np.exp(-3 * X[:, 0] ** 2) * _noise(0.3, X, rng)


@population
def u_shaped_risk(X: Floats, rng: Generator) -> Times:
    return _weibull(np.exp(1.5 - 8 * (X[:, 0] - 0.5) ** 2), 2, X, rng), _weibull(6 * np.exp(-2 * X[:, 0]), 1, X, rng)


@population
def waves(X: Floats, rng: Generator) -> Times:
    return np.exp(np.sin(7 * X[:, 0])) * _noise(0.5, X, rng), 1.5 * np.exp(np.cos(7 * X[:, 0])) * _noise(0.4, X, rng)


@population
def saturating_dose(X: Floats, rng: Generator) -> Times:
    dose = X[:, :3].sum(axis=1)
    return _weibull(np.exp(2 * np.minimum(dose, 1.4) - 2), 3, X, rng), np.exp(3 - 1.6 * dose) * _noise(0.2, X, rng)


@population
def five_sites(X: Floats, rng: Generator) -> Times:
    return _weibull(_site(X, [2, 3, 4, 2, 2.5]) * np.exp(X[:, 0]), 2, X, rng), _site(X, [8, 6, 5, 0.6, 0.9])


@population
def twelve_sites(X: Floats, rng: Generator) -> Times:
    time = _weibull(_site(X, [3, 1, 4, 2, 6, 2, 5, 1.5, 3, 7, 2, 4]), 1.8, X, rng)
    return time, _site(X, [5, 0.4, 7, 3, 0.8, 6, 9, 0.5, 2, 8, 0.7, 4]) * rng.uniform(0.7, 1, len(X))


@population
def one_site_never_censors(X: Floats, rng: Generator) -> Times:
    complete = X[:, 5] < 0.4
    time = np.where(complete, _weibull(3, 1, X, rng), np.minimum(_weibull(30, 1, X, rng), _weibull(1.6, 8, X, rng)))
    return time, np.where(complete, np.inf, 0.9)


@population
def sites_differ_in_dropout(X: Floats, rng: Generator) -> Times:
    fixed = X[:, 5] > 0.5
    time = np.where(fixed, np.minimum(_weibull(25, 1, X, rng), _weibull(1.7, 9, X, rng)), _weibull(12, 1, X, rng))
    return time, np.where(fixed, 1.0, _weibull(1.5, 1, X, rng))


@population
def eras_improve_then_worsen(X: Floats, rng: Generator) -> Times:
    return _weibull(np.exp(2 - 4 * np.abs(X[:, 4] - 0.6)), 2.5, X, rng), 10 * (1.01 - X[:, 4])


@population
def recruitment_speeds_up(X: Floats, rng: Generator) -> Times:
    date = np.sqrt(X[:, 4])
    time = np.exp(1.5 * np.minimum(date, 0.6) + X[:, 0] - 0.5) * _noise(0.3, X, rng)
    return time, np.minimum(7 * (1.03 - date), _weibull(12, 1, X, rng))


@population
def new_product_era(X: Floats, rng: Generator) -> Times:
    new = X[:, 4] > 0.75
    time = np.where(new, np.minimum(_weibull(60, 1, X, rng), _weibull(2, 5, X, rng)), _weibull(9, 1.2, X, rng))
    return time, 5 * (1.02 - X[:, 4])


@population
def bathtub(X: Floats, rng: Generator) -> Times:
    time = np.minimum(_weibull(400 * np.exp(X[:, 0]), 0.5, X, rng), _weibull(4, 7, X, rng))
    return time, rng.uniform(1, 2.5, len(X))


@population
def wear_out_by_load(X: Floats, rng: Generator) -> Times:
    time = np.minimum(_weibull(50, 1, X, rng), _weibull(1 + 2 * np.minimum(X[:, 0], 0.5), 8, X, rng))
    return time, np.full(len(X), 1.4)


@population
def wear_out_with_stray_times(X: Floats, rng: Generator) -> Times:
    stray = rng.random(len(X)) < 0.004
    time = np.minimum(_weibull(45, 1, X, rng), _weibull(2.2, 6, X, rng))
    return np.where(stray, 80.0, time), np.where(stray, 50.0, rng.uniform(0.8, 1.1, len(X)))


@population
def wear_out_in_whole_months(X: Floats, rng: Generator) -> Times:
    time = np.minimum(_weibull(300 * np.exp(X[:, 1]), 1, X, rng), _weibull(30, 6, X, rng))
    return np.ceil(time), np.where(X[:, 2] > 0.5, 12.0, 24.0)


@population
def cure(X: Floats, rng: Generator) -> Times:
    cured = rng.random(len(X)) < 0.15 + 0.6 * X[:, 0]
    return np.where(cured, np.inf, _weibull(1, 1.5, X, rng)), _weibull(2 + 4 * X[:, 1], 2, X, rng)


@population
def cure_seen_late(X: Floats, rng: Generator) -> Times:
    cured = rng.random(len(X)) < 0.35
    return np.where(cured, np.inf, _weibull(np.exp(X[:, 0] - 1), 1.3, X, rng)), np.full(len(X), 0.5)


@population
def early_deaths_then_plateau(X: Floats, rng: Generator) -> Times:
    frail = rng.random(len(X)) < 0.2 + 0.5 * X[:, 1]
    return np.where(frail, _weibull(0.3, 1.2, X, rng), _weibull(40, 1, X, rng)), 0.4 + X[:, 2]


@population
def spread_grows(X: Floats, rng: Generator) -> Times:
    return 2 * _noise(0.15 + 1.2 * X[:, 0], X, rng), _weibull(8 * np.exp(-2.5 * X[:, 0]), 1.5, X, rng)


@population
def the_sick_drop_out(X: Floats, rng: Generator) -> Times:
    risk = 0.7 * ndtri(X[:, 0]) + 0.5 * ndtri(X[:, 1]) * ndtri(X[:, 2])
    return _weibull(np.exp(-risk), 1.5, X, rng), _weibull(0.8 * np.exp(-1.3 * risk), 1, X, rng)
