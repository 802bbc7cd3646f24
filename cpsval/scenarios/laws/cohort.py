"""Real cohorts: as the whole population, or as the source of covariates."""

import csv
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Literal

import numpy as np

from cpsval.core.curves.parametric import WeibullCurves
from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import Law, LogTimeLaw, Shape, linear

_INDICATORS = {
    "democracy": ("democracy", "Democracy"),
    "presidential": ("regime", "Presidential Dem"),
    "military": ("regime", "Military Dict"),
    "europe": ("un_continent_name", "Europe"),
    "africa": ("un_continent_name", "Africa"),
}

_RECORDED = {  # the column of times, and the covariates
    "gbsg2": ("time", ["pnodes", "progrec", "age", "tsize", "estrec"]),
    "rossi": ("week", ["prio", "age", "fin", "race", "wexp", "mar", "paro"]),
}


class PatientCohort(Law):
    """Real years in office of heads of government, resampled from the completed terms of lifelines' `dd` data.

    The data are those of Cheibub, Gandhi and Vreeland, "Democracy and Dictatorship Revisited" (2010). S(t | x) is
    unknown, so a least-squares fit of log time stands in for the true risk.
    """

    name = "cohort"
    facts = frozenset({"tied_times"})

    @property
    def covariates(self) -> list[str]:
        return ["start_decade", *_INDICATORS]

    def draw(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        X, time, _ = _load()
        rows = rng.integers(len(time), size=shape)
        return X.take(rows, axis=0), time.take(rows)

    def location(self, X: Floats) -> Floats:
        return linear(X, _load()[2])


class RealCovariates(LogTimeLaw):
    """Weibull regression on a real cohort's covariates as they were recorded: skewed counts, ages and indicators.

    The rows are resampled from lifelines' `gbsg2` (Schumacher and others, 1994) or `rossi` (Rossi, Berk and Lenihan,
    1980). The times are simulated, so S(t | x) is known.
    """

    name = "real_covariates"
    family = WeibullCurves

    cohort: Literal["gbsg2", "rossi"] = "gbsg2"

    @property
    def covariates(self) -> list[str]:
        return _RECORDED[self.cohort][1]

    def draw_covariates(self, shape: Shape, rng: np.random.Generator) -> Floats:
        X = _recorded(self.cohort)[0]
        return X.take(rng.integers(len(X), size=shape), axis=0)

    def location(self, X: Floats) -> Floats:
        _, slopes, centre = _recorded(self.cohort)
        return linear(np.arcsinh(X), slopes) - centre

    def scale(self, X: Floats) -> float:
        return 0.7


def _rows(name: str) -> list[dict[str, str]]:
    """Importing lifelines to read its file would take seconds."""
    path = Path(str(distribution("lifelines").locate_file(f"lifelines/datasets/{name}.csv")))
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@cache
def _recorded(cohort: str) -> tuple[Floats, Floats, float]:
    """Covariates; least-squares slopes on their arcsinh, scaled so that the location spreads by 1; and its mean."""
    time, covariates = _RECORDED[cohort]
    table = np.array([[float(row[key]) for key in (time, *covariates)] for row in _rows(cohort)])
    squeezed = np.arcsinh(table[:, 1:])
    slopes = np.linalg.lstsq(squeezed - squeezed.mean(axis=0), np.log(table[:, 0]))[0]
    slopes /= np.std(squeezed @ slopes)
    return table[:, 1:], slopes, float(np.mean(squeezed @ slopes))


@cache
def _load() -> tuple[Floats, Floats, Floats]:
    """Covariates, times and least-squares slopes."""
    rows = [row for row in _rows("dd") if row["observed"] == "1"]
    X = np.array(
        [
            [(int(row["start_year"]) - 1980) / 10, *(row[key] == value for key, value in _INDICATORS.values())]
            for row in rows
        ]
    )
    time = np.array([float(row["duration"]) for row in rows])
    return X, time, np.linalg.lstsq(X - X.mean(axis=0), np.log(time))[0]
