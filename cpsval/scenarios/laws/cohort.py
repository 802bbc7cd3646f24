"""A real cohort as the population."""

import csv
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import Law, Shape, linear

_INDICATORS = {
    "democracy": ("democracy", "Democracy"),
    "presidential": ("regime", "Presidential Dem"),
    "military": ("regime", "Military Dict"),
    "europe": ("un_continent_name", "Europe"),
    "africa": ("un_continent_name", "Africa"),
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


@cache
def _load() -> tuple[Floats, Floats, Floats]:
    """Covariates, times and least-squares slopes. Importing lifelines to read its file would take seconds."""
    path = Path(str(distribution("lifelines").locate_file("lifelines/datasets/dd.csv")))
    text = path.read_text(encoding="utf-8")
    rows = [row for row in csv.DictReader(text.splitlines()) if row["observed"] == "1"]
    X = np.array(
        [
            [(int(row["start_year"]) - 1980) / 10, *(row[key] == value for key, value in _INDICATORS.values())]
            for row in rows
        ]
    )
    time = np.array([float(row["duration"]) for row in rows])
    return X, time, np.linalg.lstsq(X - X.mean(axis=0), np.log(time))[0]
