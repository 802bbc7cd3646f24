"""Output folders: one run's files at a time, and nothing lost."""

import pytest

from cpsval import InputError
from cpsval.report import rewrite_report, write_exports, write_report
from cpsval.study import compare, load_results, run_study
from cpsval.study.store import swap
from cpsval.study.store.folder import REPORT_NAMES, claim_folder, write_files
from cpsval.study.store.results_file import save_results
from tests.study.helpers import study

TINY = {"claims": ["lower_bound_coverage"], "max_replicates": 4}


@pytest.fixture(scope="module")
def first():
    return run_study(study(**TINY))


@pytest.fixture(scope="module")
def second():
    return run_study(study(seed=1, **TINY))


def contents(folder):
    paths = [
        path for path in folder.rglob("*") if path.is_file() and path.name not in (".cpsval.lock", ".cpsval-files.json")
    ]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_new_results_take_every_stale_file_with_them_and_no_other(first, tmp_path):
    save_results(first, tmp_path, {"worst-case.toml": "seed = 0", "exports/a.pdf": b"a", "plots/a.svg": "a"})
    write_report(first, tmp_path)
    assert {"worst-case.toml", "exports/a.pdf", *REPORT_NAMES} < contents(tmp_path).keys()
    (tmp_path / "plots" / "notes.txt").write_text("mine")
    run_study(study(seed=1, **TINY), out=tmp_path)
    assert contents(tmp_path).keys() == {"results.json", "plots/notes.txt"}
    assert not (tmp_path / "exports").exists()


def test_a_report_never_stands_beside_other_results(first, second, tmp_path):
    write_exports(first, tmp_path)
    assert (tmp_path / "exports" / "comparison.csv").exists()
    write_report(second, tmp_path)
    assert (load_results(tmp_path).seed, contents(tmp_path).keys()) == (1, {"results.json", *REPORT_NAMES})
    rewrite_report(tmp_path, export=True)
    assert (tmp_path / "exports" / "comparison.csv").exists()


@pytest.mark.parametrize("name", ["summary.md", "results.json"])
def test_write_report_spares_other_peoples_files(first, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        write_report(first, tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("mine", ["exports", "exports/a.csv"])
def test_results_do_not_vouch_for_a_file_that_their_run_did_not_write(first, tmp_path, mine):
    save_results(first, tmp_path)
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    with pytest.raises(InputError, match=f"holds {mine}, which cpsval did not write"):
        write_files(tmp_path, {"exports/a.csv": "theirs"})


def test_an_edited_file_and_the_runs_own_input_are_kept(first, second, tmp_path):
    save_results(first, tmp_path, {"worst-case.toml": "input", "table.tex": "made"})
    (tmp_path / "table.tex").write_text("polished")
    with claim_folder(tmp_path, keep=[tmp_path / "worst-case.toml"]):
        save_results(second, tmp_path)
    assert (tmp_path / "worst-case.toml").read_text() == "input"
    save_results(first, tmp_path)
    assert contents(tmp_path).keys() == {"results.json", "table-edited.tex"}
    assert (tmp_path / "table-edited.tex").read_text() == "polished"


@pytest.mark.parametrize("damage", ["", '{"format": 2, "se', None])
def test_damaged_results_do_not_lock_a_rerun_out_and_an_edited_summary_is_kept(first, second, tmp_path, damage):
    write_report(first, tmp_path)
    (tmp_path / "summary.md").write_text("my notes")
    (tmp_path / "results.json").unlink() if damage is None else (tmp_path / "results.json").write_text(damage)
    write_report(second, tmp_path)
    assert (load_results(tmp_path).seed, (tmp_path / "summary-edited.md").read_text()) == (1, "my notes")
    assert not (tmp_path / "report-edited.html").exists()


def test_results_that_a_later_run_failed_to_replace_never_compare_as_fine(first, tmp_path):
    save_results(first, tmp_path)
    assert compare(first, tmp_path).exit_status == 0
    with pytest.raises(InputError, match="cannot be read"):
        run_study(study(["absent.py:Mine"]), out=tmp_path, isolate=False)
    stale = compare(first, tmp_path)
    assert (stale.exit_status, "wrote no results" in stale.notes[-1]) == (3, True)
    run_study(study(**TINY), out=tmp_path)
    assert compare(first, tmp_path).exit_status == 0


def test_an_error_while_writing_changes_nothing(first, second, tmp_path):
    def half_a_table():
        yield "id,bound\n"
        raise OSError("No space left")

    write_report(first, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(OSError, match="No space"):
        save_results(second, tmp_path, {"checks.csv": half_a_table()})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("moves", range(8))
def test_a_kill_at_any_step_leaves_one_whole_set(first, second, tmp_path, monkeypatch, moves):
    sets = []
    for name, results in (("new", second), ("out", first)):
        save_results(results, tmp_path / name, {"summary.md": name, f"exports/{name}.csv": name})
        sets.append(contents(tmp_path / name))
    allowed, move = iter(range(moves)), swap._move
    with monkeypatch.context() as patch:
        patch.setattr(swap, "_move", lambda *paths: (next(allowed), move(*paths)))
        with pytest.raises(StopIteration):
            save_results(second, tmp_path / "out", {"summary.md": "new", "exports/new.csv": "new"})
    with claim_folder(tmp_path / "out"):
        assert contents(tmp_path / "out") == sets[moves < 4]


def test_a_list_of_files_cannot_reach_outside_its_folder(first, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    save_results(first, tmp_path / "out")
    (tmp_path / "out" / ".cpsval-files.json").write_text('{"../mine.txt": ""}')
    save_results(first, tmp_path / "out")
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_an_audit_cannot_enter_an_unfinished_study(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_study(study(**TINY), out=tmp_path, on_progress=interrupt)
    with pytest.raises(InputError, match="unfinished study"), claim_folder(tmp_path, audit=True):
        pass
