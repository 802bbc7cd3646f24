"""The base model as it is, and the Mondrian paper's baselines, as plug-ins. None of them is conformal."""

from typing import ClassVar

import numpy as np

from cpsval.core.aalen_johansen import aalen_johansen
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import MAX_TIMES, SurvivalCurves, choose_knots
from cpsval.core.errors import InputError
from cpsval.core.kaplan_meier import kaplan_meier
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Claims, Sample, Setting, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.baselines.quantile_forest import QuantileForest, check_forest
from cpsval.methods.curve_predictor import CurvePredictor

_ROWS_PER_CALL = 1000  # the library tabulates every training time for each


class Uncalibrated:
    """The base model's own curves, with no calibration."""

    batched = True
    claims: ClassVar[Claims] = {
        "lower_bound_coverage": [("true_model",)],
        "upper_bound_coverage": [("true_model",)],
        "calibration": [("true_model", "continuous_times")],
        "subgroup_calibration": [("true_model", "continuous_times")],
        "monotone_curves": [()],
        "monotone_bounds": [()],
    }

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        return CurvePredictor(self.model.curves)


class KaplanMeierPredictor(CurvePredictor):
    def __init__(self, outcomes: Outcomes) -> None:
        table = ProductLimit.by_row(outcomes, plus_one=False)
        super().__init__(lambda X: table.curves(np.arange(len(table.starts) - 1).repeat(X.shape[-2])))
        self.outcomes = outcomes

    def confidence_limit(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        """One end of the pointwise 95% interval: of the survival, or with competing events of the incidence."""
        limits = []
        for replicate, times in enumerate(time):
            rows = self.outcomes[replicate]
            curve = (
                kaplan_meier(rows.time, rows.event, rows.entry)
                if rows.competing is None
                else aalen_johansen(rows.time, rows.event, rows.competing, rows.entry)
            )
            limits.append(curve.confidence_interval(times)[tail == "upper"])
        return np.array(limits)


class KaplanMeierMethod:
    """The plain Kaplan–Meier or Aalen–Johansen curve of the calibration rows, for every subject."""

    batched = True
    needs = ("entry", "competing")
    predictor = KaplanMeierPredictor
    claims: ClassVar[Claims] = dict.fromkeys(
        ["km_agreement", "km_interval_agreement", "monotone_curves"],
        ((), ("late_entry",), ("competing_events",), ("late_entry", "competing_events")),
    )

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        return self.predictor(calibration.outcomes)


class _ForestMethod:
    """A forest grown once per scenario on the training rows. It does not see the calibration rows."""

    claims: ClassVar[Claims] = {
        "monotone_curves": [()],
        "lower_bound_coverage": [],
        "upper_bound_coverage": [],
        "calibration": [],
    }
    predictor: CurvePredictor

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        return self.predictor


class RandomSurvivalForestMethod(_ForestMethod):
    """Random survival forest from scikit-survival, uncalibrated."""

    def __init__(self, n_estimators: int = 100, min_samples_leaf: int = 15) -> None:
        try:
            from sksurv.ensemble import RandomSurvivalForest
        except ModuleNotFoundError:
            raise InputError(
                'The random survival forest needs scikit-survival. In a clone of cpsval, run: pip install ".[papers]"'
            ) from None
        self.forest = RandomSurvivalForest(**check_forest(n_estimators, min_samples_leaf))

    def prepare(self, setting: Setting) -> None:
        # The library needs an event and two distinct times. Without them the forest is taken to be its root.
        if not setting.train.event.any() or np.ptp(setting.train.time) == 0:
            root = kaplan_meier(setting.train.time, setting.train.event)
            self.predictor = CurvePredictor(lambda X: root.curves(X[..., 0].size))
            return
        self.forest.set_params(random_state=int(setting.rng.integers(2**32)))
        self.forest.fit(setting.train.X, setting.train.outcomes.structured())
        self.predictor = CurvePredictor(self._curves)

    def _curves(self, X: Floats) -> Curves:
        knots, interpolation = choose_knots(self.forest.is_event_time_, MAX_TIMES)
        rows = X.reshape(-1, X.shape[-1])
        parts = np.array_split(rows, -(-len(rows) // _ROWS_PER_CALL))
        survival = np.vstack(
            [self.forest.predict_survival_function(part, return_array=True)[:, knots] for part in parts]
        )
        return SurvivalCurves(self.forest.unique_times_[knots], survival, interpolation)


class QuantileForestMethod(_ForestMethod):
    """Censored quantile regression forest, uncalibrated."""

    def __init__(self, n_estimators: int = 100, min_samples_leaf: int = 15, n_neighbours: int = 200) -> None:
        self.forest = QuantileForest(n_estimators, min_samples_leaf, n_neighbours)

    def prepare(self, setting: Setting) -> None:
        self.forest.random_state = int(setting.rng.integers(2**32))
        self.forest.fit(setting.train.X, setting.train.time, setting.train.event)
        self.predictor = CurvePredictor(self.forest.predict_curves)
