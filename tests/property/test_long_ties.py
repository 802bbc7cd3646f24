"""Long runs of one time take a path of their own through the Kaplan–Meier kernels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpsval import kaplan_meier
from tests.naive import metrics as naive

RUNS = st.lists(st.sampled_from([0, 1, 2, 15, 16, 17, 18, 32, 33, 50]), min_size=1, max_size=8).filter(any)


@given(RUNS, st.booleans())
def test_runs_of_any_length_give_the_product_limit(lengths, conformal):
    run = np.repeat(np.arange(len(lengths)), lengths)
    time, event = (run // 2).astype(float), run % 2 == 0
    curve = kaplan_meier(time, event, conformal=conformal)
    pooled = (np.append(time, 9.0), np.append(event, False)) if conformal else (time, event)
    assert curve.times.tolist() == np.unique(time[event]).tolist()
    assert curve.survival == pytest.approx([naive.survival(*pooled, at) for at in curve.times], abs=1e-15)
    assert curve.survival_at(np.arange(5)) == pytest.approx([naive.survival(*pooled, at) for at in range(5)], abs=1e-15)
    assert (np.diff(curve.table.survival) <= 0).all()
