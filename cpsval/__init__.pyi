from . import metrics as metrics
from . import testing as testing
from .audit.run import audit_cohort as audit_cohort
from .core.aalen_johansen import aalen_johansen as aalen_johansen
from .core.curves.base import Curves as Curves
from .core.curves.grid import SurvivalCurves as SurvivalCurves
from .core.errors import InputError as InputError
from .core.errors import UndefinedError as UndefinedError
from .core.kaplan_meier import kaplan_meier as kaplan_meier
from .methods.baselines.quantile_forest import QuantileForest as QuantileForest
from .methods.csd.ipot import CSDiPOT as CSDiPOT
from .methods.csd.shifted_quantiles import CSD as CSD
from .methods.mondrian.calibrator import MondrianCPS as MondrianCPS
from .methods.rivals.ksp import KSP as KSP
from .methods.self_consistent.calibrator import SelfConsistentIPOT as SelfConsistentIPOT
from .wrapping.adapters import predict_curves as predict_curves
from .wrapping.conformal_survival import ConformalSurvival as ConformalSurvival

__version__: str
