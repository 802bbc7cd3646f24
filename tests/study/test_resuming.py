"""A resumed run says so, and never mixes old code with new."""

import importlib
import sys

import pytest

from cpsval import InputError
from cpsval.study import load_results, run_study
from cpsval.study.plugins.pickled_method import fingerprint
from cpsval.study.store.blocks import open_store
from tests.study.helpers import OrderStatistic, study

METHOD = """
import runpy
from tests.study.helpers import OrderStatistic
by_path = runpy.run_path(__file__.replace("mine.py", "script.py"))
class Mine(OrderStatistic):
    def fit(self, train, calibration, *, rng):
        import late_helper
        self.shift = late_helper.SHIFT + by_path["SHIFT"]
        return super().fit(train, calibration, rng=rng)
"""


def interrupt(progress):
    if progress.replicates > 4:
        raise KeyboardInterrupt


def test_an_edit_to_anything_that_a_plugin_loads_is_refused_until_it_is_undone(tmp_path, caplog):
    helpers = [tmp_path / "late_helper.py", tmp_path / "script.py"]
    (tmp_path / "mine.py").write_text(METHOD)
    for path in helpers:
        path.write_text("SHIFT = 0")
    spec, out = study([f"{tmp_path / 'mine.py'}:Mine"]), tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        run_study(spec, out=out, on_progress=interrupt)
    for path in helpers:
        path.write_text("SHIFT = 4")
    with pytest.raises(InputError, match=r"has changed: .*late_helper\.py; .*script\.py\. Pass --restart"):
        run_study(spec, out=out)
    assert not caplog.text
    for path in helpers:
        path.write_text("SHIFT = 0")
    assert run_study(spec, out=out).exit_status == 0
    assert "Resuming the unfinished run" in caplog.text


def test_a_module_that_was_edited_after_it_was_loaded_counts_as_the_old_code(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "notebook_helper.py").write_text("SHIFT = 0")
    module = importlib.import_module("notebook_helper")
    try:
        for edit in ("SHIFT = 10", None):
            with pytest.raises(KeyboardInterrupt):
                run_study(study(), out=tmp_path, on_progress=interrupt, restart=True)
            if edit:
                (tmp_path / "notebook_helper.py").write_text(edit)
        importlib.reload(module)
        with pytest.raises(InputError, match=r"notebook_helper\.py"):
            run_study(study(), out=tmp_path)
    finally:
        del sys.modules["notebook_helper"]


def test_an_interrupted_search_is_reported_and_not_said_to_have_found_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_study(study(["mine"], search=True), objects={"mine": OrderStatistic}, out=tmp_path, on_progress=interrupt)
    results = load_results(tmp_path)
    assert (results.exit_status, results.searches[0].stopped) == (3, True)
    assert "found no fault" not in results.summary()


def test_two_workers_may_not_load_different_versions(tmp_path):
    with open_store(tmp_path, {}) as store:
        store.note_code({"helper": ("helper.py", "1")})
        store.note_code({"helper": ("helper.py", "1"), "other": ("other.py", "1")})
        with pytest.raises(InputError, match=r"has changed: helper\.py\."):
            store.note_code({"helper": ("helper.py", "2")})


def in_a_notebook(rank):
    cell = f"def rank(): return {rank}\nclass Mine:\n def fit(self, *_, rng): return rank()"
    exec(cell, names := {"__name__": "__main__"})
    return names["Mine"]


def test_an_object_is_known_by_its_code_and_its_attributes():
    assert fingerprint(in_a_notebook(1)) == fingerprint(in_a_notebook(1)) != fingerprint(in_a_notebook(2))
    shifted = OrderStatistic()
    shifted.shift = 1
    assert fingerprint(OrderStatistic()) == fingerprint(OrderStatistic()) != fingerprint(shifted)
    shifted.stream = (step for step in range(3))
    assert fingerprint(shifted) != fingerprint(shifted)
