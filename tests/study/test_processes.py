"""Real processes: a killed run, a crashed worker, and a Dask cluster on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from cpsval import InputError
from cpsval.study import load_results, load_study, run_study
from cpsval.study.run import backends, cluster
from tests.study.helpers import study

STUDY = """
methods = ["mine.py:Mine"]
scenarios = [{name = "small", n_calibration = 20, n_test = 20}]
levels = [0.5]
min_replicates = 3000
slow = false
tolerance = 0.1
"""
SLOW = """
import time, numpy as np
class Mine:
    def fit(self, train, calibration, *, rng):
        time.sleep(0.0005)
        self.bound = np.sort(calibration.time)[rng.integers(3)]
        return self
    def lower_bound(self, X, confidence):
        return np.full(len(X), self.bound * (1 - confidence))
"""


@pytest.fixture(scope="module")
def slow_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow")
    (folder / "mine.py").write_text(SLOW)
    (folder / "study.toml").write_text(STUDY)
    return folder / "study.toml", run_study(load_study(folder / "study.toml")).checks


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_same_command_goes_on_after_a_kill(slow_study, tmp_path, name):
    how = getattr(signal, name)
    path, checks = slow_study
    command = [sys.executable, "-m", "cpsval", "validate", path, "--out", tmp_path, "--jobs", "2"]
    # A job in a shell's background inherits an ignored Ctrl-C.
    as_in_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **as_in_a_terminal) as first:
        assert "checks settled" in first.stderr.readline()
        os.killpg(first.pid, how)
        said = first.stderr.read()
    assert "Traceback" not in said
    assert first.returncode == (3 if how == signal.SIGINT else -how)
    assert not load_results(tmp_path).complete if how == signal.SIGINT else not (tmp_path / "results.json").exists()
    subprocess.run(command, check=True, capture_output=True)
    assert load_results(tmp_path).checks == checks


def test_a_cluster_gives_the_same_checks_although_a_worker_is_killed(slow_study, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    (path, checks), address = slow_study, free_address()
    with ExitStack() as processes:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = processes.enter_context(
                subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
            )
            processes.callback(process.kill)
            assert any("Scheduler at" in line or "Registered to" in line for line in process.stderr)
            return process

        dask("scheduler", "--host", address)
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "_FIRST_WORKER_SECONDS", 0.2)
            with pytest.raises(InputError, match="has no workers"):
                run_study(load_study(path), scheduler=address)
        workers = [dask("worker", address, "--host", "127.0.0.1", "--nthreads", "2", "--no-nanny") for _ in range(2)]

        def sabotage(progress):
            if progress.replicates > 100:
                workers[0].kill()
                (path.parent / "mine.py").unlink(missing_ok=True)  # workers get its text, not its path

        try:
            results = run_study(load_study(path), scheduler=address, on_progress=sabotage)
        finally:
            (path.parent / "mine.py").write_text(SLOW)
        (tmp_path / "exits.py").write_text("import os\nclass Exits:\n def fit(self, *_, rng): os._exit(0)")
        crashed = run_study(study([f"{tmp_path / 'exits.py'}:Exits"]), scheduler=address)
        assert workers[1].poll() is None
    assert "Exits ended its process with exit code 0 in fit, in replicate 0 of small" in crashed.summary()
    assert results.checks == checks
    assert results.provenance["workers"] == 4


def test_an_unreachable_scheduler_is_bad_input(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        run_study(study(), scheduler=free_address())


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\.\[cluster\]"):
        run_study(study(), scheduler="tcp://127.0.0.1:1")


def test_all_cores_means_workers_only_once_a_run_proves_slow(monkeypatch):
    monkeypatch.setattr(backends, "_cores", lambda: 2)
    monkeypatch.setattr(backends, "_WORTH_WORKERS", 1e9)
    spec = study(claims=["upper_validity"])
    short = run_study(spec, jobs=None)
    monkeypatch.setattr(backends, "_WORTH_WORKERS", 0)
    long = run_study(spec, jobs=None)
    assert (short.provenance["workers"], long.provenance["workers"], long.checks) == (1, 2, short.checks)
