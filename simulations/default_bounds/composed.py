"""Populations put together at random, on which the guard was not designed. T and C are independent given X."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from simulations.default_bounds.populations import COLUMNS, Floats, Population, Times

# How one or two covariates move a log time, given eight numbers that are uniform on [0, 1].
_EFFECTS: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "step": lambda x, other, u: (x > 0.15 + 0.7 * u[0]) - 0.5,
    "bend": lambda x, other, u: 2 * np.minimum(x, 0.3 + 0.4 * u[0]) - 0.7,
    "sites": lambda x, other, u: 1.5 * (u[(8 * x).astype(int)] - 0.5),
    "eras": lambda x, other, u: 0.5 * np.log(1.05 - x) + 0.4,
    "band": lambda x, other, u: (np.abs(x - 0.3 - 0.4 * u[0]) < 0.15) - 0.3,
    "product": lambda x, other, u: 3 * (x - u[0]) * (other - 0.5),
}
_EVENTS: dict[str, Callable[[int, Generator], Floats]] = {
    "log-normal": lambda n, rng: rng.lognormal(0, 0.4, n),
    "heavy tails": lambda n, rng: np.exp(0.5 * rng.logistic(size=n)),
    "wear-out": lambda n, rng: np.minimum(rng.exponential(12, n), 1.5 * rng.weibull(7, n)),
    "cure": lambda n, rng: np.where(rng.random(n) < 0.4, np.inf, 0.7 * rng.weibull(1.6, n)),
}
_ENDS: dict[str, Callable[[int, Generator], Floats]] = {
    "fixed": lambda n, rng: np.ones(n),
    "uniform": lambda n, rng: rng.uniform(0.2, 1.8, n),
    "exponential": lambda n, rng: rng.exponential(1.3, n),
}


def _compose(number: int) -> tuple[str, Population]:
    design = np.random.default_rng([2027, number])
    event, end = list(_EVENTS)[number % len(_EVENTS)], list(_ENDS)[number % len(_ENDS)]
    shapes = design.choice(list(_EFFECTS), 4).tolist()
    columns = np.array([design.choice(COLUMNS, 2, replace=False) for _ in shapes])
    columns[2] = columns[0]  # one covariate moves both times
    numbers, follow_up = design.random((4, 8)), design.uniform(0.7, 1.5)
    sizes = design.uniform(0.6, 1.4, 4) * design.choice([-1, 1], 4)

    def draw(X: Floats, rng: Generator) -> Times:
        parts = zip(sizes, shapes, columns, numbers, strict=True)
        moves = [size * _EFFECTS[shape](X[:, pair[0]], X[:, pair[1]], own) for size, shape, pair, own in parts]
        time = np.exp(moves[0] + moves[1]) * _EVENTS[event](len(X), rng)
        return time, follow_up * np.exp(moves[2] + moves[3]) * _ENDS[end](len(X), rng)

    return f"{number + 1}. T {event} by {shapes[0]} and {shapes[1]}; C {end} by {shapes[2]} and {shapes[3]}", draw


COMPOSED = dict(map(_compose, range(24)))
