"""A seeded part of the hunt over cohort designs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cpsval import audit_cohort, metrics
from simulations.cohort_designs.__main__ import main
from simulations.cohort_designs.designs import CohortDesign
from simulations.cohort_designs.hunt import Trial, audited

pytestmark = pytest.mark.compiled


def test_audits_of_random_designs_hold_the_truth():
    designs = [CohortDesign.draw(np.random.default_rng(number), most_rows=3000) for number in range(20)]
    trials = [Trial.run(design, 2, [number]) for number, design in enumerate(designs)]
    held, ratios = (pd.concat([getattr(trial, name) for trial in trials]) for name in ("held", "ratios"))
    assert held.notna().all(axis=None)
    assert held.mean().min() > 0.95 - 3 * np.sqrt(0.95 * 0.05 / len(held))
    assert ratios.mean() == pytest.approx(1, abs=3 * ratios.sem())


def test_the_hunt_suspects_an_audit_that_takes_censoring_as_plain():
    def plain(frame, options):
        return metrics.validate_risk(frame["time"], frame["event"], frame["risk"], options["horizon"]).measures

    design = CohortDesign(2000, 0.2, dropout=1.0, dropout_by_age=1.0)
    assert Trial.run(design, 8, [0], plain).suspicion > 3 > Trial.run(design, 8, [0]).suspicion


def test_the_hunt_measures_what_the_audit_reports():
    design = CohortDesign(500, 0.3, recruiting_years=8.0, sites=8, site_variance=0.05, competing=0.2, sampled=0.5)
    frame = design.cohort(np.random.default_rng(0))
    reported = audit_cohort(frame, **design.options).results.models[0].measures
    assert {
        name: replace(found, standard_error=None) for name, found in audited(frame, design.options).items()
    } == reported


def test_the_command_writes_its_report(tmp_path):
    options = ["--designs", "1", "--cohorts", "2", "--worst", "1", "--most-rows", "100", "--out", tmp_path]
    assert CliRunner().invoke(main, options, catch_exceptions=False).exit_code == 0
    assert "| Anything | 2 |" in (tmp_path / "summary.md").read_text()
