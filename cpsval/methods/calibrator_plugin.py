"""Any calibrator behind the plug-in protocol, a replicate a call."""

from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from cpsval.core.protocols import Sample, Setting
from cpsval.kernels.types import Floats
from cpsval.methods.calibrator import Calibrator, Predictions
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.registry import PLUGINS, calibrator_class


class CalibratorMethod:
    kind: ClassVar[type[Calibrator]]
    asymptotic = True

    def __init__(self, **options: Any) -> None:
        self.calibrator = self.kind(**options)
        self.claims = self.calibrator.claims

    def prepare(self, setting: Setting) -> None:
        self.setting = setting

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        seen = self.setting.train.outcomes
        fitted = self.calibrator.calibrate(self._predictions(calibration.X), calibration.outcomes, seen)
        return CurvePredictor(lambda X: fitted.recalibrate(self._predictions(X)))

    def _predictions(self, X: Floats) -> Predictions:
        model = self.setting.model
        return Predictions(lambda: model.curves(X), lambda: model.score(X), lambda: X)


def plugin_for(kind: type[Calibrator]) -> type:
    return type(kind.__name__, (CalibratorMethod,), {"kind": kind, "__doc__": kind.__doc__})


def method_class(name: str) -> type:
    """The class that follows the plug-in protocol."""
    place = PLUGINS[name].place if name in PLUGINS else calibrator_class(name).plugin
    return resolve_name(f"cpsval.{place}") if place else plugin_for(calibrator_class(name))
