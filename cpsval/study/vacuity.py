"""Outputs that keep their promise only by saying nothing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cpsval.study.records import Check, ScenarioInfo, Sharpness

_ENOUGH_ROWS = 100  # with fewer, a trivial bound may be the only valid one
_NEGLIGIBLE = 1e-6


class _Vacuity(NamedTuple):
    claims: tuple[str, ...]
    measure: str
    is_empty: Callable[[float], bool]
    facts: tuple[str, ...]  # under which the data could say more
    sentence: str


_KINDS = (
    _Vacuity(
        ("lower_bound_coverage",),
        "bound_ratio",
        lambda ratio: ratio < _NEGLIGIBLE,
        ("full_follow_up",),
        "Its 90% lower bound is 0, or all but 0, for every subject",
    ),
    _Vacuity(
        ("upper_bound_coverage",),
        "trivial_upper_bounds",
        lambda share: share == 1,
        ("full_follow_up", "continuous_times"),
        "Its 90% upper bound is ∞ for every subject",
    ),
    _Vacuity(
        ("upper_validity", "lower_validity"),
        "mean_p_value",
        lambda mean: mean == 1,
        ("full_follow_up",),
        "Its p-values are 1 for every subject, in both tails",
    ),
)


def vacuous_outputs(
    method: str, checks: Sequence[Check], sharpness: Sequence[Sharpness], scenarios: Sequence[ScenarioInfo]
) -> list[str]:
    """A sentence for each promised output that is empty in every scenario in which the data could say more."""
    promises = {(check.claim, check.scenario) for check in checks if check.method == method and check.expected}
    found = []
    for kind in _KINDS:
        telling = {
            scenario.name
            for scenario in scenarios
            if scenario.n_calibration >= _ENOUGH_ROWS
            and set(kind.facts) <= set(scenario.facts)
            and any((claim, scenario.name) in promises for claim in kind.claims)
        }
        rows = [row.measures for row in sharpness if row.method == method and row.scenario in telling]
        values = [row[kind.measure].mean for row in rows if kind.measure in row]
        if values and all(map(kind.is_empty, values)):
            found.append(f"{kind.sentence}, even with ample rows and follow-up. That is valid, but says nothing.")
    return found
