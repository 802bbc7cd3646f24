import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from cpsval.kernels import draws, search
from cpsval.kernels.rates import power_sums, shares_missed, shares_up_to

seeds = st.integers(0, 10**6).map(np.random.default_rng)


@given(seeds)
def test_shares_agree_with_plain_counting(rng):
    values, groups = 1 - rng.integers(0, 11, (3, 12)) / 10, rng.integers(-1, 3, (1, 3, 12))
    levels = np.array([0.1, 0.3, 0.9])
    shares = shares_up_to(values, levels, groups, 3, 3)
    for replicate, group in np.ndindex(3, 3):
        own = values[replicate, groups[0, replicate] == group].round(9)
        expected = (own[:, None] <= levels).mean(axis=0) if len(own) >= 3 else np.nan
        assert_allclose(shares[replicate, group], expected)
    counted = np.array([True, False, True])
    kept = shares[counted]
    expected = [(~np.isnan(kept)).sum(axis=0), np.nansum(kept, axis=0), np.nansum(kept**2, axis=0)]
    expected += [np.fmin.reduce(kept, initial=1.0), np.fmax.reduce(kept, initial=0.0)]
    assert_allclose(power_sums(shares, counted), expected)


@given(seeds)
def test_a_time_on_its_bound_is_covered(rng):
    bounds, time = rng.choice([0, 1, 2, np.inf], (2, 9, 3)), rng.choice([0, 1, 2, np.inf], (2, 9))
    assert_allclose(shares_missed(bounds, time, 1.0)[:, 0], (time[..., None] < bounds).mean(axis=1))
    assert_allclose(shares_missed(bounds, time, -1.0)[:, 0], (time[..., None] > bounds).mean(axis=1))


@given(st.lists(st.integers(0, 9)), st.integers(-1, 10))
def test_searches_agree_with_plain_counting(entries, value):
    rising = np.array([99, *sorted(entries), -99], np.float64)
    assert search.count_below(rising, 1, len(entries), float(value)) == sum(x < value for x in entries)
    assert search.count_up_to(rising, 1, len(entries), float(value)) == sum(x <= value for x in entries)
    assert search.count_above(rising[::-1].copy(), 1, len(entries), float(value)) == sum(x > value for x in entries)


@pytest.mark.parametrize("law", ["standard_normal", "standard_exponential"])
def test_compiled_draws_are_numpys_own(law):
    ours, numpys = np.random.default_rng(0), np.random.default_rng(0)
    assert_allclose(getattr(draws, law)((500, 500), ours), getattr(numpys, law)((500, 500)), rtol=1e-14)
    assert ours.random() == numpys.random()
