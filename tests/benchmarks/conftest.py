"""Fixtures that time operations and fill the table, written to $CPSVAL_BENCHMARK_TABLE or reports/benchmarks.md."""

import os
import time
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from tests.benchmarks.table import Table


@pytest.hookimpl(trylast=True)
def pytest_generate_tests(metafunc):
    if {"race", "time_alone"} & set(metafunc.fixturenames):
        metafunc.definition.parent.add_marker(
            pytest.mark.benchmark(timer=time.process_time, min_time=0.001, max_time=0.3, min_rounds=3)
        )
    if "race" in metafunc.fixturenames:
        # pytest-benchmark times one function a test. Parametrising last keeps a row's two tests side by side.
        metafunc.parametrize("side", ["peer", "cpsval"])


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def table(pytestconfig):
    """Call `table.record(operation, size, peer, our_seconds, peer_seconds, target)` or `table.record_alone(...)`."""
    results = Table()
    yield results
    path = Path(os.environ.get("CPSVAL_BENCHMARK_TABLE", pytestconfig.rootpath / "reports" / "benchmarks.md"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(results.markdown(), encoding="utf-8")


@pytest.fixture(scope="session")
def peer_results():
    return {}


@pytest.fixture
def race(benchmark, side, table, peer_results):
    """Time two functions without arguments, and record their row if their answers agree to within `rtol`.

    A `slow` peer is called once. Where the peer has another convention, `expected` gives its answer under ours.
    """

    def run(operation, size, ours, peer, theirs, target, *, rtol=1e-9, slow=False, note="", expected=None):
        row = benchmark.group = f"{operation}; {size}; {peer}"
        if side == "peer":
            peer_results[row] = _least_time(benchmark, theirs, once=slow)
            return
        if row not in peer_results:
            pytest.skip("the peer was not timed")
        answer, peer_seconds = peer_results.pop(row)
        np.testing.assert_allclose(ours(), answer if expected is None else expected(), rtol=rtol, atol=1e-12)
        note = f"{note} Peer timed once.".strip() if slow else note
        table.record(operation, size, peer, _least_time(benchmark, ours)[1], peer_seconds, target, note)

    return run


@pytest.fixture
def time_alone(benchmark, table):
    """Time a function without arguments that has no peer. A `slow` one is called once, so compile it first."""

    def run(operation, size, function, *, slow=False):
        benchmark.group = "without a peer"
        seconds = _least_time(benchmark, function, once=slow)[1]
        table.record_alone(f"{operation} (timed once)" if slow else operation, size, seconds)

    return run


def _least_time(benchmark, function, *, once=False):
    if once:
        return benchmark.pedantic(function), benchmark.stats["min"]
    function()  # compiles
    return benchmark(function), benchmark.stats["min"]
