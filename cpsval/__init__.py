"""Statistical validation and benchmarking for conformal survival prediction."""

from typing import TYPE_CHECKING

from cpsval.core.lazy import lazy_names

if TYPE_CHECKING:
    from cpsval import metrics as metrics
    from cpsval import testing as testing
    from cpsval.audit.run import audit_cohort as audit_cohort
    from cpsval.core.curves import Curves as Curves
    from cpsval.core.errors import InputError as InputError
    from cpsval.core.errors import UndefinedError as UndefinedError
    from cpsval.core.grid_curves import SurvivalCurves as SurvivalCurves
    from cpsval.core.kaplan_meier import kaplan_meier as kaplan_meier
    from cpsval.methods.adapters import predict_curves as predict_curves
    from cpsval.methods.conformal_survival import ConformalSurvival as ConformalSurvival
    from cpsval.methods.csd import CSD as CSD
    from cpsval.methods.csd_ipot import CSDiPOT as CSDiPOT
    from cpsval.methods.mondrian import MondrianCPS as MondrianCPS
    from cpsval.methods.quantile_forest import QuantileForest as QuantileForest
    from cpsval.methods.self_consistent import SelfConsistentIPOT as SelfConsistentIPOT

__version__ = "0.1.0"

# Loaded on first use, so that `import cpsval` and `cpsval --help` do not wait for Numba or scikit-learn.
_HOMES = {
    "CSD": "methods.csd",
    "CSDiPOT": "methods.csd_ipot",
    "ConformalSurvival": "methods.conformal_survival",
    "Curves": "core.curves",
    "InputError": "core.errors",
    "MondrianCPS": "methods.mondrian",
    "QuantileForest": "methods.quantile_forest",
    "SelfConsistentIPOT": "methods.self_consistent",
    "SurvivalCurves": "core.grid_curves",
    "UndefinedError": "core.errors",
    "audit_cohort": "audit.run",
    "kaplan_meier": "core.kaplan_meier",
    "predict_curves": "methods.adapters",
}
_SUBMODULES = ("metrics", "testing")
__all__ = [*_HOMES, *_SUBMODULES]
__getattr__ = lazy_names(__name__, _HOMES, _SUBMODULES)


def __dir__() -> list[str]:
    return __all__
