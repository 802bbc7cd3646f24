"""The ways in which a searched scenario can differ from the plainest one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cpsval.scenarios.laws import LAWS
from cpsval.scenarios.laws.published import PublishedLaw

# A scenario, by the dimensions in which it is not plain. Each is named after the scenario key that it sets.
Point = dict[str, Any]


@dataclass(frozen=True)
class Ladder:
    """A number. `text` takes the value; `topic` names all unusual values at once."""

    plain: float
    values: tuple[float, ...]
    chance: float  # that a random scenario leaves the plain value
    text: str
    topic: str = ""
    special: Mapping[float, str] = field(default_factory=dict)  # the values that `text` does not suit
    form: bool = False  # a method may refuse any value but the plain one

    def setting(self, value: float) -> Any:
        return value

    def between(self, value: float) -> list[float]:
        """The steps from the plain value towards `value`, without either."""
        low, high = sorted((self.plain, value))
        return sorted((step for step in self.values if low < step < high), reverse=value < self.plain)

    def phrase(self, value: float) -> str:
        return self.special.get(value) or self.text.format(value)

    def may_be_refused(self, value: float) -> bool:
        """Values beyond the ladder's ends may be too."""
        return self.form or not min(self.plain, *self.values) <= value <= max(self.plain, *self.values)


@dataclass(frozen=True)
class Choice:
    """One of several parts. `options` maps a label to the part as a study writes it, and to a phrase."""

    plain: str
    options: Mapping[str, tuple[Any, str]]
    chance: float
    topic: str = ""
    form: bool = False

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(self.options)

    def setting(self, value: str) -> Any:
        return self.options[value][0]

    def between(self, value: str) -> list[str]:
        return []

    def phrase(self, value: str) -> str:
        return self.options[value][1]

    def may_be_refused(self, value: str) -> bool:
        return self.form or value in REAL_COVARIATES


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
REAL_COVARIATES = {
    cohort: ({"name": "real_covariates", "cohort": cohort}, f"the covariates of the cohort {cohort!r}")
    for cohort in ("gbsg2", "rossi")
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
DEPENDENT = {
    label: option
    for name in ("gaussian", "clayton")
    for label, option in _both_ways(
        name, "tau", 0.6, "censoring that removes those about to fail", "censoring that removes the healthiest"
    ).items()
}

JUMPS = {
    f"jump-{factor:g}": ({"name": "jump", "factor": factor}, f"a hazard that is multiplied by {factor:g} on leaving")
    for factor in (3, 0.3, 1.5, 0.7, 10, 0.1)
}
INSPECTIONS = {
    f"{schedule}-{gap:g}": (
        {"name": "inspections", "gap": gap, "schedule": schedule},
        f"inspections {gap:g} median lives apart, on a {schedule} schedule",
    )
    for schedule in ("fixed", "random")
    for gap in (0.25, 0.02, 1, 3)
}
_TYPES = ("float32", "int64", "int32")
_HISTORIES = {
    "earlier_call": "an earlier call about other rows",
    "earlier_fit": "an earlier fit of the same instance on other times",
    "other_instance": "a second instance that is fitted in between",
}

DIMENSIONS: dict[str, Ladder | Choice] = {
    "rate": Ladder(0, (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99), 0.65, "{:.0%} censoring", "censoring"),
    "censoring": Choice("exponential", INDEPENDENT | IGNORABLE | DEPENDENT | JUMPS | INSPECTIONS, 0.75),
    "law": Choice("weibull", _OWN_LAWS | REAL_COVARIATES | _named("the published law {!r}", *PUBLISHED_LAWS), 0.5),
    "model": Choice(
        "true",
        _named("a wrong base model ({})", *_WRONG, "overconfident", "omits", "exaggerated")
        | _named("a fitted base model ({})", "cox", "weibull_aft", "forest")
        | _named("an overfitted base model", "memoriser"),
        0.65,
        "wrong base models",
    ),
    "censoring_model": Choice(
        "true",
        _named("a wrong censoring model ({})", *_WRONG)
        | _named("a fitted censoring model ({})", "kaplan_meier", "cox", "forest")
        | _named("an overfitted censoring model", "memoriser"),
        0.5,
        "wrong censoring models",
    ),
    "n_calibration": Ladder(200, (5, 8, 12, 19, 37, 50, 99, 500, 1000, 2001, 5000), 0.85, "{:,} calibration rows"),
    "n_train": Ladder(200, (5, 20, 50, 1000, 5000), 0.25, "{:,} training rows"),
    "n_test": Ladder(100, (1, 10, 1000), 0.1, "{:,} test rows", special={1: "a single test row"}),
    "time_unit": Ladder(1, (1e-6, 1e-4, 0.01, 365, 1e4, 1e7), 0.4, "times multiplied by {:,g}", "other units of time"),
    "ties": Ladder(0, (0.05, 0.25, 1, 3), 0.3, "tied times (in steps of {:g} medians)", "tied times"),
    "round_censoring": Ladder(False, (True,), 0.6, "censoring times that tie with events"),
    "zeros": Ladder(0, (0.02, 0.1, 0.3), 0.17, "{:.0%} of events at time 0", "events at time 0"),
    "cured": Ladder(0, (0.1, 0.3, 0.6), 0.2, "{:.0%} of subjects cured", "cured subjects"),
    "tail": Ladder(1, (2, 3, 5), 0.2, "heavy tails (times to the power {:g})", "heavy tails"),
    "n_covariates": Ladder(2, (1, 5, 20, 50, 100), 0.35, "{:,} covariates", special={1: "a single covariate"}),
    "covariate_levels": Ladder(
        1000, (1, 2, 3, 10), 0.2, "covariates with {} values", "discrete covariates", {1: "all covariates constant"}
    ),
    "noise_covariates": Ladder(0, (3, 20, 98), 0.12, "{:,} useless covariates"),
    "constant_covariates": Ladder(0, (1,), 0.15, "a constant covariate", "constant covariates"),
    "collinear_covariates": Ladder(0, (2,), 0.15, "collinear covariates", "collinear covariates"),
    # The forms of users' data.
    "whole_times": Ladder(False, (True,), 0.02, "times that are whole numbers", form=True),
    "time_type": Choice("float64", _named("times of type {}", *_TYPES), 0.1, "integer or 32-bit times", form=True),
    "covariate_type": Choice(
        "float64", _named("covariates of type {}", *_TYPES), 0.1, "integer or 32-bit covariates", form=True
    ),
    "covariate_unit": Ladder(
        1, (1e-6, 1e-3, 10, 1e3, 1e6), 0.12, "covariates multiplied by {:,g}", "covariates in other units", form=True
    ),
    "covariate_offset": Ladder(
        0, (-1e9, -2000, -5, 5, 2000, 1e9), 0.12, "covariates shifted by {:,g}", "shifted covariates", form=True
    ),
    "missing": Ladder(0, (0.05, 0.2, 0.5), 0.1, "missing values in {:.0%} of rows", "missing values", form=True),
    "codes": Ladder(0, (10, 100, 1000), 0.08, "columns of {:,} codes, most of them rare", "rare codes", form=True),
    "covariate_zeros": Ladder(0, (0.3, 0.7, 0.95), 0.06, "covariates that are 0 in {:.0%} of rows", form=True),
    "untidy_columns": Choice("all", _named("only the {} column untidy", "first", "last"), 0.45),
    "untidy_rows": Choice("high_risk", _named("the low-risk rows as the untidy ones", "low_risk"), 0.5),
    "batches": Ladder(1, (2, 4), 0.06, "the test rows in {} calls", "several calls on one fit", form=True),
    "sorted_rows": Ladder(False, (True,), 0.06, "the test rows in the order of their risk", form=True),
    "history": Choice(
        "none", {key: (key, text) for key, text in _HISTORIES.items()}, 0.08, "other calls and fits first", form=True
    ),
    # These are drawn only for a claim that assumes them.
    "late_entry": Ladder(0, (0.1, 0.3, 0.6, 0.9), 0, "{:.0%} of subjects lost before entry", "late entry"),
    "entry_tau": Ladder(0, (-0.6, 0.6), 0.5, "entry that depends on the event time"),
    "competing": Ladder(0, (0.1, 0.3, 0.6, 0.9), 0, "{:.0%} competing events", "competing events"),
}
COVARIATE_FORMS = ("covariate_type", "covariate_unit", "covariate_offset", "missing", "codes", "covariate_zeros")
SIZES = ("n_train", "n_calibration", "n_test")

# A dimension means nothing while all those that it refines are plain.
_REFINES = {
    "censoring": {"rate"},
    "round_censoring": {"ties"},
    "entry_tau": {"late_entry"},
    "untidy_columns": {*COVARIATE_FORMS} - {"covariate_type"},
    "untidy_rows": {"missing", "codes", "covariate_zeros", "sorted_rows", "history"},
}


def tidy(point: Point) -> Point:
    """Without plain values, and without those that have no effect."""
    point = point | {"whole_times": True} if point.get("time_type", "").startswith("int") else point
    unusual = {name: point[name] for name, one in DIMENSIONS.items() if point.get(name, one.plain) != one.plain}
    return {name: value for name, value in unusual.items() if not _REFINES.get(name, {name}).isdisjoint(unusual)}


def forms_of(point: Point) -> Point:
    """The part of it that a method may refuse."""
    return {name: value for name, value in point.items() if DIMENSIONS[name].may_be_refused(value)}


def phrases(point: Point) -> list[str]:
    return [DIMENSIONS[name].phrase(value) for name, value in point.items()]


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def scenario_keys(point: Point) -> dict[str, Any]:
    """The point as a study writes it."""
    keys: dict[str, Any] = {name: DIMENSIONS[name].plain for name in SIZES}
    if "rate" in point:
        keys["censoring"] = DIMENSIONS["censoring"].plain
    keys |= {name: DIMENSIONS[name].setting(value) for name, value in point.items()}
    if keys.get("censoring") == "permutation":  # it has a rate of its own
        del keys["rate"]
    if "whole_times" in point:
        keys["round_censoring"] = True
    return keys | {"may_refuse": True} if forms_of(point) else keys
