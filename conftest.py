import os
import sys

import pytest

# Numba reads this once, on import, which comes before pytest has parsed its options. Workers inherit it.
if "--no-jit" in sys.argv:
    os.environ["NUMBA_DISABLE_JIT"] = "1"
os.environ["MPLBACKEND"] = "agg"


def pytest_addoption(parser):
    parser.addoption("--no-jit", action="store_true", help="Run the kernels as Python, so that coverage sees them.")


@pytest.fixture(autouse=True)
def _doctests_write_elsewhere(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
