"""Base models of the event time and of the censoring time."""

from cpsval.core.registry import registry
from cpsval.scenarios.models import censoring, distorted, regression, trees
from cpsval.scenarios.models.base import Model

MODELS: dict[str, type[Model]] = registry(
    distorted.TrueModel,
    distorted.Optimistic,
    distorted.Pessimistic,
    distorted.Overconfident,
    distorted.Omits,
    distorted.Exaggerated,
    regression.Cox,
    regression.WeibullAFT,
    trees.Forest,
    trees.Memoriser,
)
CENSORING_MODELS: dict[str, type[censoring.CensoringModel]] = registry(
    censoring.TrueCensoring,
    censoring.OptimisticCensoring,
    censoring.PessimisticCensoring,
    censoring.KaplanMeierCensoring,
    censoring.CoxCensoring,
    censoring.ForestCensoring,
    censoring.MemoriserCensoring,
)
