import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from cpsval import InputError
from cpsval.core.errors import ResourceError
from cpsval.study import load_results, run_study
from cpsval.study.explain import problems
from cpsval.study.replay import replay
from cpsval.study.run.schedule import Schedule
from cpsval.study.store.blocks import STORE_NAME, BlockStore
from cpsval.study.store.folder import claim_folder
from tests.study.helpers import CENSORED, SMALL, OrderStatistic, by_claim, run_one, study

CLAIMS = ["upper_validity", "uniformity", "monotone_curves"]


@pytest.fixture(scope="module")
def two_scenarios():
    return study(scenarios=[SMALL, CENSORED], claims=CLAIMS)


@pytest.fixture(scope="module")
def serial(two_scenarios):
    return run_study(two_scenarios)


def interrupt_after(replicates):
    def on_progress(progress):
        if progress.replicates > replicates:
            raise KeyboardInterrupt

    return on_progress


def test_two_workers_give_the_same_checks(two_scenarios, serial):
    assert run_study(two_scenarios, jobs=2).checks == serial.checks


def test_another_seed_gives_other_checks(two_scenarios, serial):
    assert run_study(two_scenarios.model_copy(update={"seed": 1})).checks != serial.checks


def test_every_method_sees_the_same_draws():
    twins = [{"name": name, "use": "mondrian_cps"} for name in "ab"]
    results = run_study(study(twins, claims=["lower_bound_coverage"], baseline="a"))
    assert results.checks[0].band == results.checks[1].band
    assert {(one.mean, one.error) for one in results.sharpness[1].versus_baseline.values()} == {(0, 0)}


def test_an_interrupted_run_goes_on_without_repeating_its_blocks(two_scenarios, serial, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        run_study(two_scenarios, out=tmp_path, on_progress=interrupt_after(40))
    from cpsval.study.run import session

    starts, run_task = [], session.run_task
    monkeypatch.setattr(session, "run_task", lambda task: starts.append(task.start) or run_task(task))
    assert run_study(two_scenarios, out=tmp_path).checks == serial.checks == load_results(tmp_path).checks
    assert min(starts) >= 20
    assert not (tmp_path / STORE_NAME).exists()


def test_a_full_disk_stops_the_run_and_loses_nothing(two_scenarios, serial, tmp_path, monkeypatch):
    put = BlockStore.put

    def put_on_a_small_disk(self, *block):
        self._connection.execute("PRAGMA max_page_count = 40")
        put(self, *block)

    with monkeypatch.context() as patch:
        patch.setattr(BlockStore, "put", put_on_a_small_disk)
        with pytest.raises(ResourceError, match="disk is full"):
            run_study(two_scenarios, out=tmp_path)
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as kept:
        assert kept.execute("SELECT count(*) FROM blocks").fetchone()[0]
    assert run_study(two_scenarios, out=tmp_path).checks == serial.checks


def test_an_unfinished_run_of_another_study_is_refused(two_scenarios, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_study(two_scenarios, out=tmp_path, on_progress=interrupt_after(10))
    other = study(scenarios=[SMALL, {**CENSORED, "rate": 0.3}], claims=CLAIMS, seed=4)
    with pytest.raises(InputError, match=r"seed was 0 and is now 4; scenarios\.2\.rate was 0\.5 and is now 0\.3"):
        run_study(other, out=tmp_path)
    assert run_study(other, out=tmp_path, restart=True).seed == 4


def test_an_edited_plugin_does_not_resume(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("from tests.study.helpers import OrderStatistic as Mine")
    with pytest.raises(KeyboardInterrupt):
        run_study(study([f"{path}:Mine"]), out=tmp_path, on_progress=interrupt_after(4))
    path.write_text("from tests.study.helpers import TooLate as Mine")
    with pytest.raises(InputError, match="the code of Mine was"):
        run_study(study([f"{path}:Mine"]), out=tmp_path)


@pytest.mark.parametrize(
    ("name", "message"), [("summary.md", "did not write"), ("results.json", "did not write"), (STORE_NAME, "damaged")]
)
def test_other_peoples_files_are_never_touched(two_scenarios, tmp_path, name, message):
    (tmp_path / name).write_text('{"format": 1, "mine": true}')
    with pytest.raises(InputError, match=message):
        run_study(two_scenarios, out=tmp_path)
    assert (tmp_path / name).read_text() == '{"format": 1, "mine": true}'


def test_a_folder_has_one_writer_and_must_be_a_folder(two_scenarios, tmp_path):
    with claim_folder(tmp_path), pytest.raises(InputError, match="Another cpsval run"):
        run_study(two_scenarios, out=tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        run_study(two_scenarios, out=tmp_path / "file")


def test_a_time_budget_marks_the_run_incomplete_and_it_can_go_on(two_scenarios, serial, tmp_path):
    stopped = run_study(two_scenarios, out=tmp_path, time_budget=1e-9)
    assert (stopped.complete, stopped.exit_status) == (False, 3)
    assert {check.verdict for check in stopped.checks} == {"inconclusive"}
    assert "incomplete" in problems(stopped, None)[0]
    assert run_study(two_scenarios, out=tmp_path).checks == serial.checks


def test_replicates_go_only_to_undecided_checks():
    checks = by_claim(run_study(study(claims=CLAIMS, tolerance=0.05)))
    assert 16 == checks["monotone_curves"].replicates < checks["upper_validity"].replicates
    assert checks["upper_validity"].replicates < checks["uniformity"].replicates


def test_running_out_of_replicates_is_inconclusive_and_says_how_many_more():
    results = run_one(OrderStatistic, tolerance=0.01, max_replicates=50)
    check = by_claim(results)["lower_bound_coverage"]
    assert (check.verdict, check.replicates, results.exit_status) == ("inconclusive", 50, 3)
    assert "more replicates would decide" in problems(results, None)[0]


def test_the_budget_is_split_among_the_checks_that_can_raise_a_false_alarm():
    fixed = {"max_replicates": 16, "false_alarm_budget": 0.02}
    shared = by_claim(run_study(study(claims=CLAIMS, **fixed)))["upper_validity"]
    alone = run_study(study(claims=["upper_validity"], **fixed | {"false_alarm_budget": 0.01})).checks[0]
    assert shared.interval[0] == alone.interval[0]
    assert shared.interval[1] < alone.interval[1]  # `holds` gets the whole budget


def test_blocks_tile_the_replicates():
    schedule, blocks = Schedule(largest=16, first_look=50, limit=999), [(0, 0)]
    while sum(blocks[-1]) < 999:
        blocks += schedule.round_from(sum(blocks[-1]))
    starts, sizes = np.array(blocks[1:]).T
    assert starts.tolist() == [0, *sizes.cumsum()[:-1]]
    assert (sizes.sum(), sizes.max(), 50 in starts) == (999, 16, True)
    assert all(schedule.block_of(start + size - 1) == (start, size) for start, size in blocks[1:])


def test_a_counterexample_is_stored_and_replays(tmp_path):
    results = run_study(study(["wobbling_outputs"], [CENSORED]), out=tmp_path)
    example = by_claim(results)["monotone_curves"].counterexample
    assert example.data["values"][1] > example.data["values"][0]
    rerun = replay(load_results(tmp_path), "wobbling_outputs", "censored", example.replicate, "monotone_curves")
    assert (rerun.went_wrong, rerun.lines[1]) == (True, f"monotone_curves: {example.message}")


def test_stored_results_are_strict_json_and_checked_on_reading(two_scenarios, tmp_path):
    run_study(two_scenarios, out=tmp_path)
    path = tmp_path / "results.json"
    stored = json.loads(path.read_text(encoding="utf-8"), parse_constant=pytest.fail)
    for change, message in [
        ({"format": 4}, "format 4"),
        ({"checks": [{}]}, "damaged at checks.0"),
        ({"data": {}}, "an audit"),
    ]:
        path.write_text(json.dumps(stored | change))
        with pytest.raises(InputError, match=message):
            load_results(tmp_path)
