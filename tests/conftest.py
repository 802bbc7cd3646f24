import numba
import pytest
from hypothesis import HealthCheck, settings

# No deadline: the first example pays for compiling.
settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if numba.config.DISABLE_JIT and item.get_closest_marker("compiled"):
        pytest.skip("too slow with the JIT off")
