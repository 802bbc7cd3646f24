"""Methods that exit, crash, hang or wander, each in a real worker process."""

import os
import sys
import threading
import time
from contextlib import suppress
from itertools import count

import cloudpickle
import numpy as np
import psutil
import pytest
from click.testing import CliRunner

from cpsval import InputError
from cpsval.checks.harness import current_call
from cpsval.cli import main
from cpsval.study import load_results, run_study
from cpsval.study.run import cluster, worker
from cpsval.study.run.stopping import RunStopped
from cpsval.testing import assert_valid
from tests.study.helpers import LOOSE, SMALL, OrderStatistic, study

STUDY = """
methods = ["mine.py:Mine"]
scenarios = [{name = "small", n_calibration = 20, n_test = 20}]
levels = [0.5]
tolerance = 0.1
min_replicates = 64
slow = false
"""
METHOD = """
import ctypes, os, subprocess, sys, time, numpy as np
def at(place):
    if place == {place!r}:
        {act}
at("import")
class Mine:
    def __init__(self): at("constructor")
    def prepare(self, setting): at("prepare")
    def fit(self, train, calibration, *, rng):
        self.first = calibration.time.min()
        at("fit")
        return self
    def lower_bound(self, X, confidence):
        if self.first < 0.005: at("a rare bound")
        return np.full(len(X), self.first * (confidence < 0.95))
"""
SEGFAULT = "ctypes.memset(0, 0, 1)"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture
def cpsval(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(STUDY)

    def invoke(line, place=None, act=None):
        if place:
            (tmp_path / "mine.py").write_text(METHOD.format(place=place, act=act))
        return CliRunner().invoke(main, line, catch_exceptions=False)

    return invoke


@pytest.mark.parametrize(
    ("place", "act", "status", "said"),
    [
        ("import", "os._exit(0)", 1, "Mine ended its process with exit code 0 in its import or constructor."),
        ("prepare", "raise KeyboardInterrupt", 1, "exit code 1 in prepare, in replicate 0 of small"),
        pytest.param("fit", SEGFAULT, 1, "crashed with SIGSEGV in fit, in replicate 0 of small", marks=posix),
    ],
)
def test_a_method_that_ends_its_process_fails_with_a_report(cpsval, tmp_path, place, act, status, said):
    done = cpsval("validate study.toml --jobs 1 --out out", place, act)
    assert (done.exit_code, said in done.stdout) == (status, True)
    assert said in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_a_rare_exit_is_found_in_the_same_replicate_on_any_number_of_workers_and_replays(cpsval):
    failures = []
    for jobs in (1, 2):
        done = cpsval(f"validate study.toml --jobs {jobs} --out out{jobs}", "a rare bound", "os._exit(0)")
        assert done.exit_code == 1
        failures.append(next(check.failure for check in load_results(f"out{jobs}").checks if check.failure))
    assert failures[0] == failures[1]
    assert failures[0].replicate > 1
    command = next(line.strip().removeprefix("cpsval ") for line in done.stdout.splitlines() if "cpsval replay" in line)
    again = cpsval(command)
    assert (again.exit_code, failures[0].message in again.stdout) == (1, True)
    mended = cpsval("validate study.toml --jobs 1 --out out2", "a rare bound", "pass")
    assert mended.exit_code == 0  # the failed run does not ask for --restart


OTHERS = """
import os, resource, time, psutil
from tests.study.helpers import OrderStatistic
class Right(OrderStatistic): pass
class Exits(Right):
    def fit(self, train, calibration, *, rng):
        return os._exit(0) if calibration.time.min() < 0.005 else super().fit(train, calibration, rng=rng)
class Leaks(Right):
    kept = []
    def fit(self, train, calibration, *, rng):
        if len(self.kept) == 10:
            room = psutil.Process().memory_info().vms + (100 << 20)
            resource.setrlimit(resource.RLIMIT_AS, (room, room))
        self.kept.append(bytes(1 << 22))
        return super().fit(train, calibration, rng=rng)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on a process's memory")
def test_a_crash_or_a_leak_leaves_the_checks_of_other_methods_as_they_were(tmp_path):
    (tmp_path / "others.py").write_text(OTHERS)
    uses = [f"{tmp_path / 'others.py'}:{name}" for name in ("Exits", "Leaks", "Right")]
    keys = {"claims": ["lower_bound_coverage"], "min_replicates": 128, "slow": False}
    results = run_study(study(uses, **keys), out=tmp_path / "out")
    exits, leaks, right = load_results(tmp_path / "out").checks
    assert (exits.failure.fatal, exits.outcome, leaks.failure, results.complete) == (True, "failed", None, False)
    assert "ran out of memory while Leaks was in fit" in results.halted
    alone = run_study(study(uses[2:], **keys), isolate=False).checks[0]
    assert (right.verdict, right.replicates, right.estimate) == ("holds", alone.replicates, alone.estimate)


@pytest.mark.parametrize("claim", ["lower_bound_coverage", "upper_bound_coverage"])
@pytest.mark.parametrize("last_fit", [2, 9])
def test_an_error_in_a_block_that_the_time_budget_cuts_short_is_kept(monkeypatch, last_fit, claim):
    now, fits = [time.time()], count(1)
    monkeypatch.setattr(time, "time", lambda: now[0])

    class RaisesLate(OrderStatistic):
        claims = (claim,)

        def upper_bound(self, X, confidence):
            if next(fits) < last_fit:
                return np.full(len(X), np.inf)
            now[0] += 100
            raise ValueError("seen")

    spec = study(["mine"], levels=[0.1], slow=False, claims=["lower_bound_coverage", "upper_bound_coverage"])
    results = run_study(spec, objects={"mine": RaisesLate}, time_budget=50)
    lower, upper = results.checks
    assert (results.complete, lower.failure, "ValueError: seen" in upper.failure.message) == (False, None, True)
    assert results.exit_status == (1 if claim == "upper_bound_coverage" else 3)


def test_a_hang_is_stopped_with_all_that_it_started(cpsval, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "LONGEST_CALL", 0.5)
    act = "open('pid', 'w').write(str(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid)); "
    monkeypatch.setattr(worker, "read_current_call", once_there(tmp_path / "pid", worker.read_current_call))
    done = cpsval("validate study.toml --jobs 1", "fit", act + "time.sleep(60)")
    assert (done.exit_code, "Mine had been in fit, in replicate 0 of small for" in done.stdout) == (3, True)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        assert child.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([child], timeout=5)[1]


def once_there(path, read):
    """However slow the machine, only the call that is meant to hang is timed."""
    return lambda page: read(page) if path.exists() and path.read_text() else None


def hang():
    current_call.note_failure(current_call.Failure("Mine", "small", 3, ["uniformity"], "earlier"))
    current_call.enter("Mine", "fit", "small", 7, 2)
    time.sleep(60)


def test_a_hang_does_not_outlast_the_time_budget():
    one = worker.Worker()
    try:
        assert one.call(cloudpickle.dumps((abs, [-1])), float("inf")).value == 1
        with pytest.raises(
            RunStopped, match=r"time budget ended.* Mine had been in fit, in replicates 7 to 8 of small"
        ) as caught:
            one.call(cloudpickle.dumps((hang, [])), time.time() + 1)
        assert (one.alive, caught.value.failures[0].message) == (False, "earlier")
    finally:
        one.close()


def test_a_method_may_change_folder_print_and_read(cpsval, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    act = f"os.chdir({str(tmp_path / 'elsewhere')!r}); os.write(1, b'noise'); sys.stdin.read()"
    assert cpsval("validate study.toml --jobs 1 --out out", "fit", act).exit_code == 0
    assert (tmp_path / "out" / "report.html").exists()
    assert not list((tmp_path / "elsewhere").iterdir())


def test_an_import_error_shows_its_traceback(cpsval):
    done = cpsval("validate study.toml --jobs 1", "import", "import not_installed")
    assert done.exit_code == 2
    assert all(part in done.stderr for part in ("Traceback", 'mine.py", line 6', "No module named 'not_installed'"))
    assert "finding.py" not in done.stderr


@posix
def test_a_kill_from_outside_is_not_laid_to_the_method():
    place = current_call.CurrentCall(0.0, 3, 1, "Mine", "small", "fit")
    stopped = RunStopped.died(-9, place)
    assert "killed by SIGKILL while Mine was in fit, in replicate 3 of small" in str(stopped)
    assert (stopped.crashed, RunStopped.died(1, None).crashed) == (False, False)


def test_assert_valid_survives_a_class_that_was_patched_to_exit(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(OrderStatistic, "lower_bound", lambda *_: os._exit(0))
    with pytest.raises(AssertionError, match="exit code 0 in lower_bound, in replicate 0"):
        assert_valid(OrderStatistic, {"scenarios": [SMALL], **LOOSE})


def test_an_object_that_cannot_travel_is_refused():
    method = OrderStatistic()
    method.lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent to a worker"):
        run_study(study(["mine"]), objects={"mine": method}, isolate=True)


@pytest.mark.parametrize("isolate", [False, True])
def test_a_dask_thread_hands_back_values_and_errors(isolate):
    def serve(*call):
        return cluster._serve("run", isolate, float("inf"), cloudpickle.dumps(call))

    try:
        assert serve(abs, [-2]).value == 2
        assert isinstance(serve(int, ["two"]).error, ValueError)
        if isolate:
            assert "ended with exit code 7" in str(serve(os._exit, [7]).error)
    finally:
        cluster._dismiss("run")
        cluster._serving.clear()
