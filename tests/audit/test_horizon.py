"""Audits of a risk or a score, and what they write."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cpsval import InputError, audit_cohort, metrics
from cpsval.audit import advice
from cpsval.cli import main
from cpsval.report.audit_files import save_audit
from cpsval.study import load_study, run_study
from simulations.audit_rates.cohorts import audit_options, predictions, simulate, true_curves

FRAME, LOG_RISK = simulate(300)
TRUE, HIGH = (1 - true_curves(LOG_RISK + shift).survival_at([20])[:, 0] for shift in (0.0, 1.0))
NAME = r"<b>$\new$ & 50%"


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    FRAME.assign(**{"old": HIGH, NAME: TRUE, "index": LOG_RISK}).to_csv(folder / "data.csv", index=False)
    models = ["--risk", "old", "--risk", NAME, "--score", "index", "--horizon", "20"]
    arguments = ["audit", str(folder / "data.csv"), *models, "--gate", "--out", str(folder / "out")]
    return folder / "out", CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_measures_and_paired_differences_are_those_of_the_metrics(compared):
    table = pd.read_csv(compared[0] / "exports" / "measures.csv", keep_default_na=False)
    table = table.set_index(["model", "minus", "measure"]).sort_index()
    old, new = (metrics.validate_risk(FRAME["time"], FRAME["event"], risk, 20) for risk in (HIGH, TRUE))
    for key, expected in {("old", ""): old.measures, (NAME, "old"): new.minus(old)}.items():
        for name, found in expected.items():
            assert table.loc[(*key, name)].tolist() == pytest.approx([found.estimate, found.low, found.high], abs=1e-6)
    assert sorted(table.loc[("index", "")].index) == ["auc", "harrell_c", "slope", "uno_c"]


def test_each_model_gets_its_finding_and_the_wrong_one_is_mended(compared):
    out, result = compared
    assert result.exit_code == 1
    assert pd.read_csv(out / "checks.csv")["verdict"].tolist() == ["violated", "holds"]
    assert "too high overall" in result.stdout
    assert "Brier score is better" in result.stdout
    assert np.abs(pd.read_csv(out / "risks.csv")["risk"] - TRUE).mean() < np.abs(HIGH - TRUE).mean() / 3
    assert not (out / "bounds.csv").exists()
    assert not (out / "twin.toml").exists()


def test_exports_hold_every_figure_and_keep_names_as_text(compared):
    exports = compared[0] / "exports"
    figures = {f"{stem}.{kind}" for stem in ("calibration", "decision-curve", "score-3") for kind in ("svg", "pdf")}
    assert {path.name for path in exports.iterdir()} == figures | {"measures.csv", "measures.tex", "methods.txt"}
    assert r"\$\textbackslash{}new\$ \& 50\%" in (exports / "measures.tex").read_text(encoding="utf-8")
    assert "<b>" not in (compared[0] / "report.html").read_text(encoding="utf-8")
    methods = (exports / "methods.txt").read_text(encoding="utf-8")
    assert ("Kaplan–Meier" in methods, "paired" in methods, "competing" in methods) == (True, True, False)


def test_a_score_alone_is_turned_into_risks(tmp_path):
    audit = audit_cohort(FRAME.assign(points=10 * LOG_RISK + 3), score="points", horizon=20)
    assert np.abs(audit.risks - TRUE).mean() < 0.04
    assert (audit.results.checks, "no calibration" in repr(audit)) == ([], True)
    assert audit.to_frame().set_index("measure").loc["slope", "estimate"] == pytest.approx(0.1, abs=0.03)
    save_audit(audit, tmp_path)
    assert "Turn the score into risks" in (tmp_path / "summary.md").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="a score has none"):
        audit_cohort(FRAME.assign(points=LOG_RISK), score="points", gate=True)


@pytest.mark.compiled
@pytest.mark.parametrize("options", [{}, {"risk": "risk", "horizon": 20}], ids=["default", "risk"])
def test_neither_row_order_nor_the_seed_moves_anything(options):
    frame = FRAME.assign(risk=HIGH, time=FRAME["time"].round())
    first = audit_cohort(frame, **options)
    second = audit_cohort(frame.sample(frac=1, random_state=1), seed=7, **options)
    for field in ("models", "held_out", "censoring", "written"):
        assert getattr(first.results, field) == getattr(second.results, field)
    for table in ("risks", "curves", *(() if options else ("bounds",))):
        assert getattr(first, table).equals(getattr(second, table).sort_index())


@pytest.mark.compiled
@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("options", [{"entry": 10}, {"competing": True}, {"entry": 2, "competing": True}], ids=str)
def test_late_entry_and_competing_events_reach_the_report(options, given, tmp_path):
    frame, risk = simulate(600, **options)
    truth = predictions(risk, options)
    audit = audit_cohort(frame, curves=truth if given else None, **audit_options(frame))
    assert np.abs(audit.curves[20.0] - truth.survival_at([20])[:, 0]).mean() < 0.05
    assert "csd" not in [own.method for own in audit.results.held_out]
    if list(options) == ["entry"]:
        assert (audit.bounds["lower_bound_90"] >= frame["entry"]).all()
    if given:
        save_audit(audit, tmp_path)
        methods = (tmp_path / "exports" / "methods.txt").read_text(encoding="utf-8")
        assert ("Aalen" in methods, "entry" in methods) == ("competing" in options, "entry" in options)
    with pytest.raises(InputError, match="cannot take"):
        audit_cohort(frame, method="csd", **audit_options(frame))


@pytest.mark.compiled
def test_bounds_stop_where_follow_up_does_and_say_so():
    """Recent recruits are followed for a short time, and the curves know nothing of the wear-out after it."""
    rng = np.random.default_rng(0)
    recent = rng.random(1500) < 0.5
    time, end = np.minimum(rng.exponential(100, 1500), np.where(recent, 4, np.inf)), np.where(recent, 3, 300)
    end = end * rng.uniform(0.5, 1, 1500)
    frame = pd.DataFrame({"recent": recent, "time": np.minimum(time, end), "event": time <= end})
    curves = true_curves(np.full(1500, np.log(0.3)), shape=1.0)
    bounds = audit_cohort(frame, curves=curves, keep="recent").bounds
    assert np.mean(time >= curves.lower_bound(0.9)) < 0.5
    assert np.mean(time >= bounds["lower_bound_90"]) > 0.88
    assert bounds["lower_capped"].tolist() == recent.tolist()
    assert np.isinf(bounds.loc[bounds["upper_capped"], "upper_bound_90"]).all()
    assert bounds.loc[recent, "upper_capped"].all()


@pytest.mark.compiled
def test_the_twin_is_a_study_that_runs_and_is_censored_like_the_cohort(tmp_path):
    save_audit(audit_cohort(FRAME.assign(risk=TRUE), risk="risk", horizon=20, twin=True), tmp_path)
    study = tomllib.loads((tmp_path / "twin.toml").read_text(encoding="utf-8"))
    assert "age" in study["scenarios"][0]["law"]["names"]
    results = run_study(load_study(study | {"methods": ["mondrian_cps"], "max_replicates": 20}))
    assert results.scenarios[0].censored.mean == pytest.approx(1 - FRAME["event"].mean(), abs=0.04)
    with pytest.raises(InputError, match="Leave out --twin"):
        audit_cohort(simulate(100, entry=5)[0], entry="entry", twin=True)


@pytest.mark.compiled
def test_a_large_cohort_compares_methods_on_a_sample_and_is_judged_on_every_row(monkeypatch):
    frame, risk = simulate(1200, by_age=0.5)
    true, high = (1 - true_curves(risk + shift).survival_at([20])[:, 0] for shift in (0.0, 1.0))
    whole = audit_cohort(frame.assign(risk=high), risk="risk", horizon=20).results
    monkeypatch.setattr(advice, "COMPARED_ROWS", 400)
    monkeypatch.setattr(advice, "_COMPARED_EVENTS", 10)
    audit = audit_cohort(frame.assign(risk=high), risk="risk", horizon=20)
    assert (whole.compared_rows, audit.results.compared_rows) == (None, pytest.approx(400, abs=5))
    assert audit.results.audited.tests == whole.audited.tests
    assert np.abs(audit.risks - true).mean() < np.abs(high - true).mean() / 3
