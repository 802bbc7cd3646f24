"""A whole audit, plain and with the options of an external validation."""

import numpy as np
import pytest

from cpsval import audit_cohort
from simulations.cohort_designs.designs import CohortDesign

CASES = {
    "Audit of a risk": ({}, {}),
    "Audit of a risk, censoring that follows age": ({"dropout_by_age": 0.6}, {}),
    "Audit of a risk, by ten sites and at two cut-offs": ({}, {"by": "site", "cutoff": [0.1, 0.2]}),
}


@pytest.mark.parametrize("rows", [5_000, 50_000])
@pytest.mark.parametrize("operation", CASES)
def test_audit(time_alone, operation, rows):
    features, options = CASES[operation]
    design = CohortDesign(rows, 0.25, dropout=0.5, sites=10, **features)
    frame = design.cohort(np.random.default_rng(0))
    audit_cohort(frame[:1000], **design.options, **options)
    time_alone(operation, f"{rows:,} rows", lambda: audit_cohort(frame, **design.options, **options), slow=True)
