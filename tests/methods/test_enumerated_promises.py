"""Mondrian's bounds with late entry, survival so far and competing events, summed over every small sample.

The judge's own enumeration covers the p-values. This one shares no code with it, and covers the public bounds.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, inf, prod

import numpy as np
import pytest

import cpsval

ALPHAS = [Fraction(k, 12) for k in (3, 4, 5, 6, 8, 9)]
AGES = np.array([0.0, 1.0, 2.0])
# The weights of (first time, cause), of censoring times and of entry times. A stay from 0 to 1 and one from 2 to 3
# leave a gap with nobody at risk.
LAWS = {
    "late": ({(1, 1): 2, (2, 1): 1, (3, 1): 1, (4, 1): 1}, {1: 1, 3: 4}, {0: 1, 2: 1}),
    "competing": ({(1, 1): 1, (1, 2): 1, (2, 1): 3, (2, 2): 1, (3, 1): 2}, {1: 1, 2: 1, 3: 2}, {0: 1}),
    "both": ({(1, 1): 1, (1, 2): 1, (2, 1): 4, (3, 1): 2, (3, 2): 1}, {1: 1, 3: 5}, {0: 3, 2: 1}),
    "unseen causes": ({(1, 2): 4, (2, 1): 1, (3, 1): 1}, {3: 1}, {0: 1, 1: 29}),
}


def miss_chances(law, rows, bounds):
    """For each (age, α), the exact chance of an event before the lower bound, and of none by the upper one."""
    firsts = LAWS[law][0]
    seen = Counter()
    for ((first, cause), p), (censoring, q), (entry, r) in product(*(w.items() for w in LAWS[law])):
        if entry < min(first, censoring):
            seen[entry, min(first, censoring), cause * (first <= censoring)] += p * q * r
    competes, early, late = any(cause == 2 for _, cause in firsts), Counter(), Counter()
    for sample in combinations_with_replacement(seen, rows):
        weight = factorial(rows) // prod(map(factorial, Counter(sample).values())) * prod(map(seen.get, sample))
        entry, time, cause = np.array(sample, float).T
        cps = cpsval.MondrianCPS(1).fit(np.zeros(rows), time, cause == 1, entry, cause == 2 if competes else None)
        curves = cps.predict(np.zeros(len(AGES)), survived=AGES)
        for alpha in ALPHAS:
            for age, lower, upper in zip(AGES, *bounds(curves, float(1 - alpha)), strict=True):
                for (first, own), chance in firsts.items():
                    true_time = first if own == 1 else inf
                    early[age, alpha] += weight * chance * bool(age < first and true_time < lower)
                    late[age, alpha] += weight * chance * bool(age < first and true_time > upper)
    total = {age: seen.total() ** rows * sum(w for (first, _), w in firsts.items() if first > age) for age in AGES}
    return [{key: Fraction(count, total[key[0]]) for key, count in side.items()} for side in (early, late)]


def worst(chances):
    return max(chance / alpha for (_, alpha), chance in chances.items())


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("rows", [1, 2, 3, pytest.param(4, marks=pytest.mark.compiled)])
def test_both_bounds_keep_their_promise_exactly(law, rows):
    early, late = miss_chances(law, rows, lambda curves, level: (curves.lower_bound(level), curves.upper_bound(level)))
    assert worst(early) <= 1
    assert worst(late) <= 1
    assert max(worst(early), worst(late)) > 0


def test_bounds_read_off_the_curve_do_not():
    def read_off(curves, level):
        return curves.quantile(1 - level)[:, 0], curves.quantile(level)[:, 0]

    assert worst(miss_chances("late", 3, read_off)[0]) > 1
    # Late entry hides the other cause, so the +1 incidence passes a level that the true one never reaches.
    assert worst(miss_chances("unseen causes", 3, read_off)[1]) > 2
