"""Mondrian CPS behind the batched plug-in protocol."""

import numpy as np

from cpsval.core.assumptions import CAUTIOUS, CAUTIOUS_CLAIMS, with_complications
from cpsval.core.curves.base import Curves
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.core.protocols import TAKES, Claims, Sample, Setting, Tail
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.curve_predictor import CurvePredictor, shaped_as_asked
from cpsval.methods.mondrian.bins import BinCount, Binning, Bins, check_binning
from cpsval.methods.mondrian.calibrator import MondrianCurves


class MondrianPredictor(CurvePredictor):
    """A batch of fitted systems behind the plug-in protocol."""

    def __init__(self, method: "MondrianMethod", bins: Bins, table: ProductLimit, rng: np.random.Generator) -> None:
        super().__init__(lambda X: MondrianCurves(table, bins.assign(method.score(X)).reshape(-1)))
        self.bins, self.table, self.rng = bins, table, rng

    def stratum(self, X: Floats) -> Ints:
        curves = self.curves(X)
        assert isinstance(curves, StratumCurves)
        return curves.stratum.reshape(X.shape[:-1])

    def groups(self, X: Floats) -> Ints:
        return self.stratum(X) % self.bins.per_set

    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        return self.table.p_values(self.stratum(X), time, tail)

    def smoothed_p_value(self, X: Floats, time: Floats) -> Floats:
        return self.table.p_values(self.stratum(X), time, "upper", self.rng)

    def interval(self, X: Floats, confidence: float | Floats) -> tuple[Floats, Floats]:
        each = (1.0 + confidence) / 2
        return self.lower_bound(X, each), self.upper_bound(X, each)


class RestartingPredictor(MondrianPredictor):
    """It also answers for subjects who have `survived` so far, and allows for a `dependence` of censoring."""

    def p_value(
        self, X: Floats, time: Floats, tail: Tail, survived: Floats | None = None, dependence: float = 1.0
    ) -> Floats:
        return self.table.p_values(self.stratum(X), time, tail, None, survived, dependence)

    def smoothed_p_value(self, X: Floats, time: Floats, survived: Floats | None = None) -> Floats:
        return self.table.p_values(self.stratum(X), time, "upper", self.rng, survived)

    def lower_bound(
        self, X: Floats, confidence: float | Floats, survived: Floats | None = None, dependence: float = 1.0
    ) -> Floats:
        bounds = self._given(X, survived, dependence).lower_bounds(np.atleast_1d(confidence))
        return shaped_as_asked(bounds, X, confidence)

    def upper_bound(
        self, X: Floats, confidence: float | Floats, survived: Floats | None = None, dependence: float = 1.0
    ) -> Floats:
        bounds = self._given(X, survived, dependence).upper_bounds(np.atleast_1d(confidence))
        return shaped_as_asked(bounds, X, confidence)

    def interval(self, X: Floats, confidence: float | Floats, dependence: float = 1.0) -> tuple[Floats, Floats]:
        each = (1.0 + confidence) / 2
        return self.lower_bound(X, each, None, dependence), self.upper_bound(X, each, None, dependence)

    def _given(self, X: Floats, survived: Floats | None, dependence: float) -> Curves:
        curves = MondrianCurves(self.table, self.stratum(X).reshape(-1), dependence)
        return curves if survived is None else curves.restart(survived.reshape(-1))


class MondrianMethod:
    """Censored Mondrian CPS on the base model's score."""

    batched = True
    predictor: type[MondrianPredictor] = MondrianPredictor

    def __init__(self, n_bins: BinCount = "auto", binning: Binning = "exact") -> None:
        check_binning(n_bins, binning)
        self.n_bins, self.binning = n_bins, binning

    @property
    def claims(self) -> Claims:
        # The paper's thresholds are calibration rows, which are not exchangeable with a test row.
        promised = [("independent_censoring",)] if self.binning == "exact" else []
        # A curve's steps are at most 0.01 high with the 100 or more rows of an automatic bin.
        fine_steps = [("no_censoring", "large_calibration")] if self.n_bins == "auto" else []
        return {
            **dict.fromkeys(["upper_validity", "lower_validity", "uniformity", "bin_uniformity"], promised),
            **dict.fromkeys(["lower_bound_coverage", "upper_bound_coverage", "interval_coverage"], promised),
            "product_uniformity": [()] if promised else [],
            **dict.fromkeys(["product_identity", "product_dominance", "km_plus_one_agreement"], ((),)),
            **dict.fromkeys(["monotone_curves", "monotone_p_values", "monotone_bounds"], ((),)),
            **dict.fromkeys(["exact_p_values", "exact_validity", "exact_uniformity"], ((),)),
            **dict.fromkeys(["calibration", "bin_calibration"], fine_steps),
        }

    def prepare(self, setting: Setting) -> None:
        self.score = setting.model.score

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> MondrianPredictor:
        score = self.score(calibration.X)
        bins = Bins.of(score, self.n_bins, self.binning)
        return self.predictor(self, bins, self.tabulate(bins, score, calibration), rng)

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        return bins.tabulate(score, calibration.outcomes)


class RestartingMondrian(MondrianMethod):
    """Censored Mondrian CPS on the base model's score, with all that `MondrianCPS` can allow for."""

    needs = TAKES
    predictor = RestartingPredictor

    @property
    def claims(self) -> Claims:
        exact = self.binning == "exact"
        valid = with_complications(("independent_censoring",), entry=True, competing=True) * exact
        uniform = with_complications(("independent_censoring",), entry=True, competing=False) * exact
        late = [(), ("late_entry",)]
        always = [*late, ("competing_events",), ("late_entry", "competing_events")]
        promises = ["lower_validity", "upper_validity", "lower_bound_coverage", "upper_bound_coverage"]
        return {
            **super().claims,
            **dict.fromkeys(CAUTIOUS_CLAIMS, valid + CAUTIOUS * exact),
            **dict.fromkeys([f"survivor_{name}" for name in promises], valid),
            **dict.fromkeys(["uniformity", "bin_uniformity", "survivor_uniformity"], uniform),
            **dict.fromkeys(["km_plus_one_agreement", "monotone_curves", "monotone_bounds"], always),
            **dict.fromkeys(["exact_validity", "exact_survivor_validity"], always),
            "exact_uniformity": late,
        }


class EventsOnlyMondrian(MondrianMethod):
    """Mondrian CPS on a least-squares score that is trained on the uncensored rows only."""

    def prepare(self, setting: Setting) -> None:
        X, time = setting.train.X[setting.train.event], setting.train.time[setting.train.event]
        slopes = np.linalg.lstsq(np.column_stack([np.ones(len(X)), np.asarray_chkfinite(X)]), time)[0][1:]
        # Not a matrix product, whose rounding depends on a row's position: equal rows must get equal scores.
        self.score = lambda X: np.einsum("...d,d->...", X, slopes)
