from fractions import Fraction
from math import inf

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import cpsval
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from tests.naive import risk_sets as naive

TIMES = [0, 0.5, 1, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 12]


@st.composite
def cohorts(draw):
    late, competing = draw(st.booleans()), draw(st.booleans())
    row = st.tuples(st.integers(0, 5) if late else st.just(-1), st.integers(1, 5), st.integers(0, 1 + competing))
    rows = [(entry, entry + stay, cause) for entry, stay, cause in draw(st.lists(row, min_size=1, max_size=25))]
    entry, time, cause = np.array(rows, float).T
    return rows, Outcomes(time, cause == 1, entry if late else None, cause == 2 if competing else None)


@given(cohorts(), st.integers(0, 4))
def test_the_estimators_agree_with_their_definitions(cohort, age):
    rows, seen = cohort
    free, first, second = np.array([naive.state(rows, t) for t in TIMES], float).T
    assert_allclose(cpsval.kaplan_meier(seen.time, seen.ended, seen.entry).survival_at(TIMES), free, atol=1e-14)
    estimate = cpsval.aalen_johansen(seen.time, seen.event, seen.ended & ~seen.event, seen.entry)
    assert_allclose(estimate.incidence_at(TIMES), first, atol=1e-14)
    assert_allclose(estimate.event_free_at(TIMES), 1 - first - second, atol=1e-14)
    assert estimate.times.tolist() == sorted({time for _, time, cause in rows if cause == 1})
    if age < seen.time.max():
        later = estimate.curves().given(age)
        expected = [1 - float(naive.state(rows, t, age)[1]) for t in TIMES]
        assert_allclose(later.survival_at(TIMES[::-1])[0], expected[::-1], atol=1e-14)
        assert_allclose(later.restricted_mean(7), sum(1 - float(naive.state(rows, t, age)[1]) for t in range(7)))


@given(cohorts(), st.none() | st.integers(0, 11), st.integers(1, 19))
def test_mondrian_agrees_with_its_definition(cohort, survived, twentieths):
    rows, seen = cohort
    cps = cpsval.MondrianCPS(1).fit(np.zeros(len(rows)), seen.time, seen.event, seen.entry, seen.competing)
    age = survived if survived is not None else -1 if seen.entry is None else 0
    competing, alpha = seen.competing is not None, Fraction(twentieths, 20)
    times = [t for t in [*TIMES, inf] if t > age]
    for tail, expected in [
        ("lower", [naive.lower_p(rows, t, age) for t in times]),
        ("upper", [naive.upper_p(rows, t, age, competing) for t in times]),
    ]:
        computed = cps.p_value(np.zeros(len(times)), times, tail, survived=survived)
        assert_allclose(computed, np.array(expected, float), atol=1e-14)
    assert cps.lower_bound(0, float(1 - alpha), survived) == naive.lower_bound(rows, alpha, age)
    assert cps.upper_bound(0, float(1 - alpha), survived) == naive.upper_bound(rows, alpha, age, competing)


@given(cohorts(), st.randoms(use_true_random=False))
def test_strata_do_not_disturb_each_other(cohort, random):
    rows, seen = cohort
    stratum = np.array([random.randrange(4) for _ in rows])
    curves = ProductLimit.by_stratum(seen, stratum, 5, plus_one=True).curves(np.arange(5))
    later, confidences = curves.restart(np.full(5, 2.0)), np.array([0.5, 0.75, 0.25])
    for own in range(5):
        part = [row for row, label in zip(rows, stratum, strict=True) if label == own]
        for age, computed in [(-1, curves), (2, later)]:
            expected = [1 - float(naive.state(part, t, age, plus=1)[1]) for t in TIMES]
            assert_allclose(computed.evaluate(np.array([TIMES], float))[own], expected, atol=1e-14)
        assert later.lower_bounds(confidences)[own].tolist() == [naive.lower_bound(part, 1 - c, 2) for c in confidences]
