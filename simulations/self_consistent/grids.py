"""The scenarios of each grid: every law with every base model and every kind of censoring."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cpsval.scenarios import ScenarioSpec
from simulations.self_consistent import laws

WRONG = ("optimistic", "pessimistic", "overconfident", "omits", "exaggerated")
FITTED = ("cox", "weibull_aft", "forest")
CENSORING = {"exponential": 0.3, "uniform": 0.5, "lognormal": 0.7, "covariate": 0.5, "administrative": 0.5}
GRIDS: dict[str, dict[str, Any]] = {
    "fresh": {law.__name__: law() for law in (laws.Fatigue, laws.Skewed, laws.Additive, laws.Bathtub)},
    "design": {law.__name__: law() for law in (laws.Gamma, laws.Gompertz, laws.Frailty, laws.Laplace)},
}


@dataclass(frozen=True)
class Cell:
    labels: dict[str, str]
    spec: ScenarioSpec


def cells() -> Iterator[Cell]:
    for grid, members in GRIDS.items():
        for name, law in members.items():
            for kind, model_name, options in _models(law):
                for censoring, rate in CENSORING.items():
                    # One closing time cannot meet a rate when times are heavily tied.
                    if not (kind == "heavy ties" and censoring == "administrative"):
                        labels = {
                            "grid": grid,
                            "models": kind,
                            "law": name,
                            "model": model_name,
                            "censoring": censoring,
                        }
                        spec = ScenarioSpec.model_validate(
                            {"law": law, "censoring": censoring, "rate": rate, **options}
                        )
                        yield Cell(labels, spec)


def _models(law: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
    yield "true", "true", {"model": "true"}
    yield from (("wrong", name, {"model": name}) for name in WRONG)
    yield "wrong", "hazard too low", {"model": laws.HazardTooLow(law)}
    yield "wrong", "wrong family", {"model": laws.WrongFamily(law)}
    yield from ((name, name, {"model": name}) for name in FITTED)
    yield "heavy ties", "optimistic", {"model": "optimistic", "ties": 0.5, "round_censoring": True}
