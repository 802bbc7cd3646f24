"""Drawing scenarios from all that a claim's assumptions allow."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from cpsval.core.errors import InputError, check_choice
from cpsval.study.search.dimensions import (
    COVARIATE_FORMS,
    DIMENSIONS,
    IGNORABLE,
    INDEPENDENT,
    INSPECTIONS,
    JUMPS,
    PUBLISHED_LAWS,
    Ladder,
    Point,
    tidy,
)

Allows = Callable[[Any], bool]

_LEVELS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5)
_ODD_LEVELS = 2
_PUBLISHED_WEIGHT = 0.25  # they are many, and alike


def _among(*allowed: Any) -> Allows:
    return lambda value: value in allowed


_JUMPED = ("bounded_dependence", "leavers_fail_sooner", "leavers_fail_later")
_INSPECTED = {"inspections", "shared_inspections"}
_CLEAN_COVARIATES = {name: _among(DIMENSIONS[name].plain) for name in COVARIATE_FORMS}
# Values that cannot give a fact are not drawn. This only saves time: the built scenario's own facts decide.
_NARROWS: dict[str, dict[str, Allows]] = {
    "no_censoring": {"rate": _among(0), "cured": _among(0)},
    "heavy_censoring": {"rate": lambda rate: rate >= 0.5},
    "independent_censoring": {"censoring": _among("exponential", *INDEPENDENT, *INSPECTIONS)},
    "ignorable_censoring": {"censoring": _among("exponential", *INDEPENDENT, *INSPECTIONS, *IGNORABLE)},
    **{fact: {"rate": bool, "censoring": _among(*JUMPS)} for fact in _JUMPED},
    **{fact: {"rate": bool, "censoring": _among(*INSPECTIONS)} for fact in _INSPECTED},
    "tied_censoring": {"rate": bool, "ties": bool, "round_censoring": bool},
    "full_follow_up": {"rate": lambda rate: rate <= 0.5, "cured": _among(0)},
    "continuous_times": dict.fromkeys(("ties", "zeros", "cured", "whole_times"), _among(0))
    | {"time_type": _among("float64", "float32")},
    "tied_times": {"ties": bool},
    "true_model": {"model": _among("true"), **_CLEAN_COVARIATES},
    "shared_model_error": _CLEAN_COVARIATES,
    "smooth_model": _CLEAN_COVARIATES,
    "overfitted_model": {"model": _among("memoriser")},
    "true_censoring_model": {"censoring_model": _among("true")},
    "small_calibration": {"n_calibration": lambda rows: rows <= 50},
    "large_calibration": {"n_calibration": lambda rows: rows >= 1000},
    "late_entry": {"late_entry": bool},
    "independent_entry": {"late_entry": bool, "entry_tau": _among(0), "zeros": _among(0)},
    "competing_events": {"competing": bool},
}


class Space:
    """`limits` confines a dimension to a range [least, most], or to a list of labels."""

    def __init__(self, limits: Mapping[str, Sequence[Any]]) -> None:
        self._values: dict[str, list[Any]] = {name: [one.plain, *one.values] for name, one in DIMENSIONS.items()}
        self._limits = limits
        for name, limit in limits.items():
            check_choice("key of the search's limits", name, DIMENSIONS)
            self._values[name] = _within(name, self._values[name], limit)

    def allows(self, point: Point) -> bool:
        # A mechanism is no part of a scenario without censoring.
        judged = (name for name in self._limits if name != "censoring" or "rate" in point)
        return all(_is_within(name, point.get(name, DIMENSIONS[name].plain), self._limits[name]) for name in judged)

    def avoid(self, name: str, unwanted: Allows) -> None:
        """Draw no more of these values, unless the limits leave no others."""
        self._values[name] = [value for value in self._values[name] if not unwanted(value)] or self._values[name]

    def draw(self, assumed: Sequence[str], boldness: float, rng: np.random.Generator) -> Point:
        """A point that may well have the `assumed` facts. `boldness` scales the chance of each unusual value."""
        return tidy(
            {
                name: self._value(name, assumed, rng.random() < boldness * one.chance, boldness > 0, rng)
                for name, one in DIMENSIONS.items()
            }
        )

    def neighbour(self, point: Point, assumed: Sequence[str], rng: np.random.Generator) -> Point:
        """`point` with about a quarter of its dimensions drawn anew."""
        other = self.draw(assumed, 1.0, rng)
        sources = {name: other if rng.random() < 0.25 else point for name in DIMENSIONS}
        return tidy({name: source[name] for name, source in sources.items() if name in source})

    def _value(self, name: str, assumed: Sequence[str], unusual: bool, bold: bool, rng: np.random.Generator) -> Any:
        tests = [_NARROWS[fact][name] for fact in assumed if name in _NARROWS.get(fact, ())]
        if name == "censoring" and _INSPECTED.isdisjoint(assumed):
            tests.append(lambda label: label not in INSPECTIONS)
        plain = DIMENSIONS[name].plain
        values = [value for value in self._values[name] if all(test(value) for test in tests)]
        others = [value for value in values if value != plain]
        if not others or (plain in values and not unusual):
            return plain
        if not bold:
            return others[0]
        weights = np.array([_PUBLISHED_WEIGHT if value in PUBLISHED_LAWS else 1.0 for value in others])
        return others[rng.choice(len(others), p=weights / weights.sum())]


def draw_levels(rng: np.random.Generator) -> tuple[float, ...]:
    """The usual levels, and a few that a table of them would lack."""
    return (*_LEVELS, *(rng.integers(2, 50, _ODD_LEVELS) / 100).tolist())


def _is_within(name: str, value: Any, limit: Sequence[Any]) -> bool:
    return bool(limit[0] <= value <= limit[1] if isinstance(DIMENSIONS[name], Ladder) else value in limit)


def _within(name: str, values: list[Any], limit: Sequence[Any]) -> list[Any]:
    if not isinstance(DIMENSIONS[name], Ladder):
        for label in limit:
            check_choice(f"{name} in the search's limits", label, values)
    elif len(limit) != 2 or not all(isinstance(end, int | float) for end in limit):
        raise InputError(f"The search's limit on {name} is {list(limit)}. Give [least, most].")
    kept = [value for value in values if _is_within(name, value, limit)]
    if not kept:
        raise InputError(f"The search's limit on {name} leaves none of the values that it draws: {values}.")
    return kept
