"""The cohorts on which everything is timed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cpsval import SurvivalCurves

SHAPE = 1.5


@dataclass
class Cohort:
    """Weibull times, half of them censored. With `ties`, times and risks take about 100 values each."""

    rows: int
    ties: bool = False
    seed: int = 0

    def __post_init__(self):
        rng = np.random.default_rng(self.seed)
        self.X = rng.standard_normal((self.rows, 10))
        self.log_hazard = self.X[:, 0]
        true_time = rng.weibull(SHAPE, self.rows) * np.exp(-self.log_hazard / SHAPE)
        censoring = rng.weibull(SHAPE, self.rows)
        self.time, self.event = np.minimum(true_time, censoring), true_time <= censoring
        self.risk = self.log_hazard.copy()
        if self.ties:
            self.time, self.risk = np.ceil(self.time * 32) / 32, np.round(self.risk * 16) / 16
        # No point of the grid is an observed time: there, peers differ on who is still at risk.
        self.grid = np.linspace(0.99 * self.time.min(), 1.01 * self.time.max(), 100)

    @property
    def size(self):
        return f"{self.rows:,}, ties" if self.ties else f"{self.rows:,}"

    @cached_property
    def survival(self):
        return np.exp(-np.exp(self.log_hazard)[:, None] * self.grid**SHAPE)

    def curves(self, interpolation="linear"):
        return SurvivalCurves(self.grid, self.survival, interpolation)
