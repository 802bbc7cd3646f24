"""Event laws. To add one, subclass `Law` (or `LogTimeLaw`) in a new file and list it here."""

from cpsval.core.registry import registry
from cpsval.scenarios.laws import cohort, published, regression, twin
from cpsval.scenarios.laws.base import Law

LAWS: dict[str, type[Law]] = registry(
    regression.Weibull,
    regression.LogNormal,
    regression.LogLogistic,
    regression.Heteroscedastic,
    regression.Crossing,
    regression.Cure,
    regression.Discrete,
    cohort.PatientCohort,
    cohort.RealCovariates,
    twin.Twin,
    published.Candes1,
    published.Candes2,
    published.Gui1,
    published.Gui2,
    published.Gui3,
    published.Gui4,
    published.Gui5,
    published.Gui6,
    published.Sesia1,
    published.Sesia2,
    published.NyangwesoWang,
)
