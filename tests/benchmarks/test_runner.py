"""Replicates through the real runner, beside loops that do the same job, and the costs around a run."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

from cpsval.report import write_report
from cpsval.study import load_results, load_study, run_study
from cpsval.study.plan import Plan
from cpsval.study.run.schedule import Schedule

SCENARIO = {"name": "timed", "censoring": "exponential", "rate": 0.5, "n_calibration": 1000, "n_test": 200}
SIZE, BINS = "1,000 + 200 rows, 10 bins", 10


def study(replicates, method="mondrian_cps", claims=("upper_validity",), **scenario):
    keys = {"methods": [method], "scenarios": [SCENARIO | scenario], "claims": claims}
    return load_study(keys, min_replicates=replicates, max_replicates=replicates)


def numpy_p_values(time, event, asked):
    order = np.argsort(time)
    curve = np.append(1.0, np.cumprod(1 - event[order] / np.arange(len(time) + 1, 1, -1)))
    return curve[np.searchsorted(time[order], asked)]


def lifelines_p_values(time, event, asked):
    from lifelines import KaplanMeierFitter

    fitted = KaplanMeierFitter().fit(np.append(time, time.max() + 1), np.append(event, False))
    return fitted.survival_function_at_times(asked).to_numpy()


def loop(replicates, p_values):
    """The runner's draws, exact bins and error rates, with a Python loop over replicates and bins."""
    plan = Plan(study(replicates))
    levels, total = np.array(plan.study.levels), 0
    for batch in batches(plan):
        rows, score = batch.calibration, batch.scenario.model.score
        for own, observed, event, new, asked in zip(
            score(rows.X), rows.time, rows.event, score(batch.X), batch.true_time, strict=True
        ):
            thresholds = np.sort(own)[99:-1:100]
            bins, new_bins = np.searchsorted(thresholds, own), np.searchsorted(thresholds, new)
            bins[np.append(thresholds, np.nan)[bins] == own] = -1
            p = np.empty(len(asked))
            for number in range(BINS):
                members, tested = bins == number, new_bins == number
                p[tested] = p_values(observed[members], event[members], asked[tested])
            total = total + np.searchsorted(np.sort(p), levels + 1e-14) / len(p)
    return (total / replicates - levels).max()


def batches(plan):
    schedule, done = Schedule.of(plan.scenarios["timed"], plan.study), 0
    while done < plan.study.max_replicates:
        for start, size in schedule.round_from(done):
            done = start + size
            yield plan.handles["timed"].batch(start, size)


def draw_only(replicates):
    for batch in batches(Plan(study(replicates))):
        assert batch.calibration.time.size + batch.true_time.size


def runner(replicates, **options):
    return run_study(study(replicates), **options).checks[0].estimate


def seconds_each(function, replicates, timer=time.process_time):
    started = timer()
    function(replicates)
    return (timer() - started) / replicates


@pytest.mark.parametrize(
    ("peer", "function", "replicates", "target"),
    [
        ("a NumPy loop", lambda count: loop(count, numpy_p_values), 5000, 5),
        ("a lifelines loop", lambda count: loop(count, lifelines_p_values), 40, 700),
        ("drawing the data alone", draw_only, 50_000, 0.5),
    ],
    ids=["numpy", "lifelines", "drawing"],
)
def test_replicates(benchmark, table, tmp_path, peer, function, replicates, target):
    if target > 1:
        assert function(8) == pytest.approx(runner(8), abs=1e-12)
    theirs = []
    benchmark.pedantic(
        runner, (50_000,), {"out": tmp_path}, lambda: theirs.append(seconds_each(function, replicates)), rounds=3
    )
    note = "Wall time of a run of 50,000, stored blocks included."
    table.record("One replicate", SIZE, peer, benchmark.stats["min"] / 50_000, min(theirs), target, note)


def test_two_workers(table):
    one, two = (seconds_each(lambda n, j=jobs: runner(n, jobs=j), 600_000, time.perf_counter) for jobs in (1, 2))
    note = "Wall time of a run of 600,000, starting the workers included."
    table.record("One replicate, two workers", SIZE, "one worker", two, one, 1.8, note)


def test_memory_is_flat(table, tmp_path):
    def peak_bytes(replicates):
        path = tmp_path / f"{replicates}.toml"
        path.write_text(
            f"methods = ['mondrian_cps']\nclaims = ['upper_validity']\nmin_replicates = {replicates}\n"
            f"max_replicates = {replicates}\nscenarios = [{{name = 'small', n_calibration = 100, n_test = 20}}]"
        )
        return cpsval("validate", path, "--jobs", "1", "--out", tmp_path / "out")[1]

    peak_bytes(20_000)  # compiling takes more memory than running
    sizes = peak_bytes(10_000_000), peak_bytes(1_000_000)
    table.record("Peak memory, 10 million replicates", "100 + 20 rows", "1 million", *sizes, None, unit="B")


class Idle:
    def fit(self, train, calibration, *, rng):
        return self

    def p_value(self, X, time, tail):
        return np.ones(len(X))


def test_plugin_overhead(table):
    tiny = {"n_calibration": 20, "n_test": 20}
    each = seconds_each(lambda count: run_study(study(count, "idle", **tiny), objects={"idle": Idle}), 50_000)
    table.record_alone("One replicate of a plug-in that does nothing", "20 + 20 rows", each)


class IdleBound:
    def fit(self, train, calibration, *, rng):
        self.rows = len(train.time)
        return self

    def lower_bound(self, X, confidence):
        return np.zeros(len(X))


IDLE_BOUND_IN_R = """
fit <- function(train, calibration) length(train$time)
lower_bound <- function(fitted, X, confidence) numeric(nrow(X))
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs Rscript")
def test_r_bridge(table, tmp_path):
    (tmp_path / "idle.R").write_text(IDLE_BOUND_IN_R)

    def seconds(method):
        def run(count):
            spec = study(count, method, ["lower_bound_coverage"], n_train=1000)
            run_study(spec, objects={"python": IdleBound}, isolate=False)

        run(8)
        return min(seconds_each(run, 2000, time.perf_counter) for _ in range(3))

    added = seconds(str(tmp_path / "idle.R")) - seconds("python")
    table.record_alone("Wall time that the bridge to R adds to a replicate", "1,000 + 1,000 + 200 rows", added)


def test_scheduler_cost(table):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    spec = study(100_000)
    blocks = len(list(batches(Plan(spec))))
    with distributed.LocalCluster(**options) as cluster:
        run_study(study(8), scheduler=cluster.scheduler_address)
        started, wall = time.process_time(), time.perf_counter()
        run_study(spec, scheduler=cluster.scheduler_address)
        coordinating, working = time.process_time() - started, time.perf_counter() - wall
    table.record_alone("Dask: CPU time of the scheduler and the client, per block", SIZE, coordinating / blocks)
    table.record_alone("Dask: a worker's time per block, for one fast method and claim", SIZE, working / blocks)


# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run([sys.executable, "-m", "cpsval", *sys.argv[1:]], check=True, capture_output=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def cpsval(*arguments, **variables):
    """The wall time and the peak memory of a command."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, arguments)], env=os.environ | variables)
    return [float(number) for number in printed.split()]


def test_commands(table, tmp_path):
    table.record_alone("`cpsval --help`", "", min(cpsval("--help")[0] for _ in range(3)))
    quick = ("validate", "quick", "--out", tmp_path / "quick")
    cold, *warm = (cpsval(*quick, NUMBA_CACHE_DIR=str(tmp_path / "cache"))[0] for _ in range(6))
    table.record_alone("`cpsval validate quick`, cold compile cache", "all cores", cold)
    table.record_alone("`cpsval validate quick`, warm compile cache (median of 5)", "all cores", np.median(warm))
    table.record_alone("`cpsval validate standard`", "all cores", cpsval("validate", "--out", tmp_path / "standard")[0])
    results = load_results(tmp_path / "standard")
    table.record_alone(
        "Writing its report", "", seconds_each(lambda _: write_report(results, tmp_path / "standard"), 1)
    )
