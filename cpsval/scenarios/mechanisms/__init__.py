"""The censoring ladder. To add a rung, subclass `Mechanism` in a new file and list it here."""

from cpsval.core.registry import registry
from cpsval.scenarios.mechanisms import copula, covariate, independent, inspections, leaving
from cpsval.scenarios.mechanisms.base import Mechanism

MECHANISMS: dict[str, type[Mechanism]] = registry(
    independent.NoCensoring,
    independent.Exponential,
    independent.Uniform,
    independent.LogNormal,
    independent.Permutation,
    independent.Administrative,
    independent.Staggered,
    independent.TypeII,
    covariate.Covariate,
    covariate.Score,
    covariate.Positivity,
    copula.Clayton,
    copula.Gaussian,
    leaving.Jump,
    inspections.Inspections,
    covariate.Published,
    covariate.Twin,
)
