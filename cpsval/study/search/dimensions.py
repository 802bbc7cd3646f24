"""The ways in which a searched scenario can differ from the plainest one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cpsval.scenarios.laws import LAWS
from cpsval.scenarios.laws.published import PublishedLaw

# A scenario, by the dimensions in which it is not plain. Each is named after the scenario key that it sets.
Point = dict[str, Any]


@dataclass(frozen=True)
class Ladder:
    """A number. The phrases take the nearest value at which the failure was not seen."""

    plain: float
    values: tuple[float, ...]
    chance: float  # that a random scenario leaves the plain value
    above: str
    below: str = ""
    at_all: str = ""  # where even the first step fails

    def setting(self, value: float) -> Any:
        return value

    def between(self, value: float) -> list[float]:
        """The steps from the plain value towards `value`, without either."""
        low, high = sorted((self.plain, value))
        return sorted((step for step in self.values if low < step < high), reverse=value < self.plain)

    def phrase(self, value: float, passed: float) -> str:
        if passed == self.plain and self.at_all:
            return self.at_all
        return (self.above if value > self.plain else self.below).format(passed)


@dataclass(frozen=True)
class Choice:
    """One of several parts. `options` maps a label to the part as a study writes it, and to a phrase."""

    plain: str
    options: Mapping[str, tuple[Any, str]]
    chance: float

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(self.options)

    def setting(self, value: str) -> Any:
        return self.options[value][0]

    def between(self, value: str) -> list[str]:
        return []

    def phrase(self, value: str, passed: str) -> str:
        return self.options[value][1]


def _named(phrase: str, *names: str) -> dict[str, tuple[Any, str]]:
    return {name: (name, phrase.format(name)) for name in names}


def _both_ways(name: str, option: str, size: float, up: str, down: str) -> dict[str, tuple[Any, str]]:
    return {f"{name}+": ({"name": name, option: size}, up), f"{name}-": ({"name": name, option: -size}, down)}


_WRONG = ("optimistic", "pessimistic")
_OWN_LAWS = {
    **_named("the law {!r}", "lognormal", "loglogistic", "heteroscedastic", "crossing", "cure", "discrete", "cohort"),
    "sharp": ({"name": "lognormal", "sigma": 0.02}, "covariates that all but fix the event time"),
    "narrow": ({"name": "lognormal", "coefficients": [0.15, 0.1], "sigma": 0.25}, "event times that vary little"),
}
PUBLISHED_LAWS = tuple(name for name, law in LAWS.items() if issubclass(law, PublishedLaw))
INDEPENDENT = _named(
    "the censoring {!r}", "uniform", "lognormal", "administrative", "staggered", "type_ii", "permutation"
)
IGNORABLE = {
    **_both_ways("covariate", "strength", 1.5, *["censoring that depends on a covariate"] * 2),
    **_both_ways("score", "strength", 1.5, "high risks censored sooner", "low risks censored sooner"),
    **{
        f"positivity-{side}": ({"name": "positivity", "side": side}, "a subgroup that is censored almost at once")
        for side in ("high", "low")
    },
}
_DEPENDENT = {
    label: option
    for name in ("gaussian", "clayton")
    for label, option in _both_ways(
        name, "tau", 0.6, "censoring that removes those about to fail", "censoring that removes the healthiest"
    ).items()
}

DIMENSIONS: dict[str, Ladder | Choice] = {
    "rate": Ladder(0, (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99), 0.65, "over {:.0%} censoring", at_all="censoring"),
    "censoring": Choice("exponential", INDEPENDENT | IGNORABLE | _DEPENDENT, 0.75),
    "law": Choice("weibull", _OWN_LAWS | _named("the published law {!r}", *PUBLISHED_LAWS), 0.5),
    "model": Choice(
        "true",
        _named("a wrong base model ({})", *_WRONG, "overconfident", "omits", "exaggerated")
        | _named("a fitted base model ({})", "cox", "weibull_aft", "forest")
        | _named("an overfitted base model", "memoriser"),
        0.65,
    ),
    "censoring_model": Choice(
        "true",
        _named("a wrong censoring model ({})", *_WRONG)
        | _named("a fitted censoring model ({})", "kaplan_meier", "cox", "forest")
        | _named("an overfitted censoring model", "memoriser"),
        0.5,
    ),
    "n_calibration": Ladder(
        200,
        (5, 8, 12, 19, 37, 50, 99, 500, 1000, 2001, 5000),
        0.85,
        "more than {:,} calibration rows",
        "fewer than {:,} calibration rows",
    ),
    "n_train": Ladder(
        200, (5, 20, 50, 1000, 5000), 0.25, "more than {:,} training rows", "fewer than {:,} training rows"
    ),
    "n_test": Ladder(100, (1, 10, 1000), 0.08, "more than {:,} test rows", "fewer than {:,} test rows"),
    "time_unit": Ladder(
        1,
        (1e-6, 1e-4, 0.01, 365, 1e4, 1e7),
        0.4,
        "times more than {:,g} times as large",
        "times less than {:g} times as large",
    ),
    "ties": Ladder(0, (0.05, 0.25, 1, 3), 0.3, "times rounded to steps of over {:g} medians", at_all="tied times"),
    "round_censoring": Ladder(False, (True,), 0.6, "", at_all="censoring times that tie with events"),
    "zeros": Ladder(0, (0.02, 0.1, 0.3), 0.17, "over {:.0%} of events at time 0", at_all="events at time 0"),
    "cured": Ladder(0, (0.1, 0.3, 0.6), 0.2, "over {:.0%} of subjects cured", at_all="subjects who are cured"),
    "tail": Ladder(1, (2, 3, 5), 0.2, "very heavy tails (a power above {:g})", at_all="heavy tails"),
    "n_covariates": Ladder(2, (1, 5, 20, 50, 100), 0.35, "more than {} covariates", "a single covariate"),
    "covariate_levels": Ladder(
        1000, (1, 2, 3, 10), 0.2, "", "covariates with fewer than {} values", at_all="discrete covariates"
    ),
    "noise_covariates": Ladder(0, (3, 20, 98), 0.12, "more than {} useless covariates", at_all="useless covariates"),
    "constant_covariates": Ladder(0, (1,), 0.15, "", at_all="a constant covariate"),
    "collinear_covariates": Ladder(0, (2,), 0.15, "", at_all="collinear covariates"),
    # These are drawn only for a claim that assumes them.
    "late_entry": Ladder(0, (0.1, 0.3, 0.6, 0.9), 0, "over {:.0%} of subjects lost before entry", at_all="late entry"),
    "entry_tau": Ladder(0, (-0.6, 0.6), 0.5, "", at_all="entry that depends on the event time"),
    "competing": Ladder(0, (0.1, 0.3, 0.6, 0.9), 0, "over {:.0%} competing events", at_all="competing events"),
}

# A dimension means nothing while the one that it refines is plain.
_REFINES = {"censoring": "rate", "round_censoring": "ties", "entry_tau": "late_entry"}
_ALWAYS_WRITTEN = ("n_train", "n_calibration", "n_test")


def tidy(point: Point) -> Point:
    """Without plain values, and without those that have no effect."""
    unusual = {name: point[name] for name, one in DIMENSIONS.items() if point.get(name, one.plain) != one.plain}
    return {name: value for name, value in unusual.items() if _REFINES.get(name, name) in unusual}


def scenario_keys(point: Point) -> dict[str, Any]:
    """The point as a study writes it."""
    keys: dict[str, Any] = {name: DIMENSIONS[name].plain for name in _ALWAYS_WRITTEN}
    if "rate" in point:
        keys["censoring"] = DIMENSIONS["censoring"].plain
    keys |= {name: DIMENSIONS[name].setting(value) for name, value in point.items()}
    if keys.get("censoring") == "permutation":  # it has a rate of its own
        del keys["rate"]
    return keys
