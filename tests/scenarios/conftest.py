import numba
import numpy as np
import pytest

from cpsval.scenarios import ScenarioSpec, build_scenario, pilot


@pytest.fixture
def build(monkeypatch):
    if numba.config.DISABLE_JIT:
        monkeypatch.setattr(pilot, "_ROWS", 1 << 14)
    return lambda seed=0, **keys: build_scenario(ScenarioSpec(**keys), np.random.default_rng(seed))


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def twin():
    """A law and a mechanism."""
    table = {"name": "twin", "coefficients": [0.5, -0.3], "times": [1, 2, 4], "cumulative_hazard": [0.4, 1.0, 2.5]}
    return {**table, "rows": [[0, 1], [1, 0], [2, 2]]}, {**table, "cumulative_hazard": [0.1, 0.3, 0.6]}
