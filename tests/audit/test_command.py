import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cpsval import InputError, SurvivalCurves
from cpsval.audit import audit_cohort
from cpsval.audit.results import AuditResults, CensoringTest
from cpsval.cli import main
from cpsval.metrics.common.estimate import Interval
from cpsval.report import report_files
from cpsval.report.audit.page import render_markdown
from cpsval.report.audit_files import save_audit
from simulations.audit_rates.cohorts import simulate, true_curves

FRAME, RISK = simulate(300)
IDS = ["007", "7", "NA", "=1+1", "'=1+1", "-5", 'a,"b"', *(f"patient{row}" for row in range(293))]
GRID = np.arange(4, 84, 4)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    """An audit of curves that are far too optimistic, with markup for a column's name."""
    folder = tmp_path_factory.mktemp("audit")
    frame = FRAME.assign(key=IDS, cause=np.where(FRAME["event"], "heart", "")).rename(columns={"age": "<i>age|</i>"})
    frame.to_csv(folder / "data.csv", index=False, sep=";", decimal=",")
    true_curves(RISK - 1.2).to_frame(GRID).assign(key=IDS)[::-1].to_csv(folder / "curves.csv", index=False)
    options = ["--curves", folder / "curves.csv", "--id", "key", "--out", folder / "out", "--gate"]
    return folder / "out", run("audit", folder / "data.csv", *options)


def test_the_gate_fails_miscalibrated_curves(gated):
    out, result = gated
    assert result.exit_code == 1
    assert "are miscalibrated" in result.stdout
    assert "Left out 'cause'" in result.stdout
    assert (out / "junit.xml").read_text(encoding="utf-8").count("<failure") == 1


def test_the_written_curves_are_nearer_the_truth(gated):
    written = pd.read_csv(gated[0] / "calibrated_curves.csv", index_col=0)
    truth, given = (true_curves(risk).survival_at(GRID) for risk in (RISK, RISK - 1.2))
    assert written.columns.tolist() == list(map(str, GRID))
    assert np.abs(written.to_numpy() - truth).mean() < np.abs(given - truth).mean() / 3


@pytest.mark.parametrize("name", ["bounds.csv", "calibrated_curves.csv"])
def test_ids_are_safe_and_can_be_had_back(gated, name):
    ids = pd.read_csv(gated[0] / name, dtype=str, keep_default_na=False)["key"]
    assert not ids.str.startswith("=").any()
    assert ids.str.removeprefix("'").tolist() == IDS


def test_results_hold_no_subject(gated):
    text = (gated[0] / "results.json").read_text(encoding="utf-8")
    stored = json.loads(text)
    assert (stored["data"]["rows"], stored["data"]["events"]) == (300, FRAME["event"].sum())
    assert "patient" not in text
    assert str(gated[0].parent) not in text
    assert not any(f"{value:.12f}"[:-1] in text for value in FRAME["marker"])


def test_the_report_is_rebuilt_from_results_alone(gated, tmp_path):
    (tmp_path / "results.json").write_bytes((gated[0] / "results.json").read_bytes())
    assert run("report", tmp_path).exit_code == 0
    for name in ("report.html", "summary.md"):
        assert (tmp_path / name).read_bytes() == (gated[0] / name).read_bytes()
        assert "<i>" not in (tmp_path / name).read_text(encoding="utf-8")
    assert "&lt;i&gt;age|" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("concordance", "sentence"),
    [(None, "C is undefined"), (Interval(estimate=0.99, low=0.98, high=1), "without a leak")],
)
def test_the_report_warns(gated, concordance, sentence):
    results = AuditResults.model_validate_json((gated[0] / "results.json").read_bytes())
    results.models[0].measures = {"harrell_c": concordance} if concordance else {}
    results.censoring = CensoringTest(p_value=1e-5, columns=["site"])
    text = render_markdown(results)
    assert sentence in text
    assert "most clearly on site" in text
    assert "biased by censoring" in text


def test_inputs_and_other_files_are_not_written_over(gated, tmp_path):
    result = run("audit", gated[0].parent / "data.csv", "--curves", gated[0] / "bounds.csv", "--out", gated[0])
    assert (result.exit_code, "its own input" in result.stderr) == (2, True)
    (tmp_path / "bounds.csv").write_text("mine")
    assert run("audit", gated[0].parent / "data.csv", "--out", tmp_path).exit_code == 2
    assert (tmp_path / "bounds.csv").read_text() == "mine"


def test_a_tiny_cohort_without_covariates_is_inconclusive(tmp_path):
    audit = audit_cohort(FRAME.loc[:29, ["time", "event"]], gate=True, method="mondrian_cps")
    save_audit(audit, tmp_path)
    assert (audit.results.exit_status, audit.results.written) == (3, "mondrian_cps")
    assert audit.results.audited.concordance.estimate == 0.5
    assert "too few events" in repr(audit)
    assert pd.read_csv(tmp_path / "bounds.csv")["row"].tolist() == list(range(1, 31))


@pytest.mark.compiled
@pytest.mark.parametrize(
    "frame",
    [
        simulate(200, follow_up=np.inf)[0],
        simulate(200, step=30)[0],
        simulate(400, follow_up=4, by_age=1.0)[0],
        FRAME.assign(time=FRAME["time"] // 10),
        FRAME.assign(time=np.where(FRAME["event"], 0, FRAME["time"])),
        FRAME.assign(time=FRAME["time"] * 1e9, again=2 * FRAME["age"], total=FRAME["age"] + FRAME["marker"]),
        FRAME[:24].assign(**{f"x{n}": x for n, x in enumerate(np.random.default_rng(0).random((40, 24)))}),
    ],
    ids=["uncensored", "tied", "few events", "zeros", "every event at 0", "collinear", "wide"],
)
def test_awkward_cohorts_complete(frame):
    audit = audit_cohort(frame, twin=True)
    assert report_files(audit.results)
    assert audit.results.exit_status == 0
    assert len(audit.results.twin) == len(audit.results.held_out) - 1
    assert (np.diff(audit.curves, axis=1) <= 1e-12).all()
    assert (audit.bounds.iloc[:, 0] <= audit.bounds.iloc[:, 2]).all()


@pytest.mark.compiled
def test_a_saved_variant_gives_the_same_audit(tmp_path):
    frame = FRAME.round(2)
    text = frame.rename(columns=str.upper).iloc[:, ::-1].to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "data.csv").write_text(f"Cohort;;;\n\n{text}\n", encoding="utf-8-sig")
    plain, saved = audit_cohort(frame), audit_cohort(tmp_path / "data.csv")
    pd.testing.assert_frame_equal(plain.curves.set_axis(plain.subjects), saved.curves)
    assert [own.tests for own in plain.results.held_out] == [own.tests for own in saved.results.held_out]


def test_bad_options():
    with pytest.raises(InputError, match="Did you mean 'csd_ipot'"):
        audit_cohort(FRAME, method="csdipot")
    with pytest.raises(ImportError):
        from cpsval.audit import nothing  # noqa: F401


def test_a_frame_gets_its_own_index_back_and_the_file_its_ids(tmp_path):
    frame = FRAME.assign(id=range(1, 301)).sample(frac=1, random_state=0)
    audit = audit_cohort(frame)
    assert audit.bounds.index.equals(frame.index)
    save_audit(audit, tmp_path)
    assert pd.read_csv(tmp_path / "bounds.csv")["id"].tolist() == frame["id"].tolist()


def test_curves_in_another_order_than_the_frame_are_refused():
    shuffled = true_curves(RISK).to_frame(GRID).sample(frac=1, random_state=0)
    with pytest.raises(InputError, match="different pandas indexes"):
        audit_cohort(FRAME, curves=SurvivalCurves(GRID, shuffled))


def test_curves_with_a_column_per_subject_say_how_to_save_them():
    with pytest.raises(InputError, match=r"sf\.T\.rename_axis"):
        audit_cohort(FRAME.assign(id=range(300)), curves=true_curves(RISK).to_frame(GRID).T)


def test_an_audit_and_a_study_do_not_share_a_folder(gated, tmp_path):
    assert "results of an audit" in run("validate", "quick", "--out", gated[0]).stderr
    (tmp_path / "results.json").write_text('{"provenance": {"cpsval": "0.1.0"}}')
    (tmp_path / "bounds.csv").write_text("mine")
    assert "results of a study" in run("audit", gated[0].parent / "data.csv", "--out", tmp_path).stderr
    assert (tmp_path / "bounds.csv").read_text() == "mine"
