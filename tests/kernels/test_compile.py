"""The ways in which Numba is known to go wrong, each in a fresh interpreter with the JIT on."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cpsval

HEADER = "from cpsval.kernels.compile import kernel\n"


def run(code, folder, **variables):
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "0", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    command = [sys.executable, "-c", code]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_kernels_work_where_no_cache_can_be_written(tmp_path):
    # A file in a folder's place blocks even root.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "lonely.py").write_text(f"{HEADER}@kernel\ndef answer(): return 42\n")
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "__pycache__" / "below"))
    code = "from lonely import answer; print(answer(), answer.stats.cache_path)"
    assert run(code, tmp_path, **blocked) == ["42", "None"]


def test_a_cached_caller_sees_an_edit_to_its_callee(tmp_path):
    (tmp_path / "caller.py").write_text(f"{HEADER}from callee import inner\n@kernel\ndef outer(): return inner()\n")
    code = "from caller import outer; print(outer(), sum(outer.stats.cache_hits.values()))"
    (tmp_path / "callee.py").write_text(f"{HEADER}@kernel\ndef inner(): return 1\n")
    assert [run(code, tmp_path) for _ in range(2)] == [["1", "0"], ["1", "1"]]
    (tmp_path / "callee.py").write_text(f"{HEADER}@kernel\ndef inner(): return 2\n")
    assert run(code, tmp_path) == ["2", "0"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_kernels_work_after_fork(tmp_path):
    code = """
import multiprocessing, cpsval
def median(rows): return cpsval.kaplan_meier(range(rows), [1] * rows).quantile(0.5)[0]
median(3)
with multiprocessing.get_context("fork").Pool(2) as pool: print(*pool.map(median, [3, 5]))
"""
    assert run(code, tmp_path) == ["1.0", "2.0"]


def test_kernels_work_from_several_threads():
    def bounds(seed):
        score, time = np.random.default_rng(seed).random((2, 2000))
        return cpsval.MondrianCPS().fit(score, time, time < 0.8).lower_bound(score).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bounds, range(8))) == [bounds(seed) for seed in range(8)]


def test_the_array_level_classes_load_no_heavy_library(tmp_path):
    code = """
import sys, cpsval
cpsval.kaplan_meier, cpsval.MondrianCPS, cpsval.CSDiPOT, cpsval.SelfConsistentIPOT, cpsval.metrics
print("loaded:", *{"lifelines", "matplotlib", "sklearn", "pandas"} & set(sys.modules))
"""
    assert run(code, tmp_path) == ["loaded:"]
