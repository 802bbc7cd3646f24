"""Controls that use the wrong rows."""

from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mondrian_plugin import MondrianMethod, MondrianPredictor


class CalibratedOnTraining(MondrianMethod):
    """Mondrian CPS calibrated on the rows that its model was trained on."""

    breaks: ClassVar[Claims] = dict.fromkeys(["upper_validity", "lower_validity"], (("overfitted_model",),))

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        self.seen = setting.train

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> MondrianPredictor:
        seen, replicates = self.seen, len(calibration.time)
        copies = Sample(
            np.tile(seen.X, (replicates, 1, 1)),
            np.tile(seen.time, (replicates, 1)),
            np.tile(seen.event, (replicates, 1)),
        )
        return super().fit(train, copies, rng=rng)


class _ClaimsBins(MondrianPredictor):
    def groups(self, X: Floats) -> Ints:
        return (X[..., 0] > np.median(X[..., 0], axis=-1, keepdims=True)).astype(np.int64)


class OneCurveForAll(MondrianMethod):
    """One pooled curve, presented as if each subgroup had its own: right overall, wrong in every subgroup."""

    predictor = _ClaimsBins
    breaks: ClassVar[Claims] = dict.fromkeys(
        ["bin_uniformity", "bin_calibration", "subgroup_calibration", "slab_calibration"], (("large_calibration",),)
    )

    def __init__(self) -> None:
        super().__init__(n_bins=1)


class MisalignedRows:
    """The base model's curves, each handed to the next subject."""

    batched = True
    breaks: ClassVar[Claims] = dict.fromkeys(["keeps_harrell_c", "keeps_antolini_c"], ((),))

    def prepare(self, setting: Setting) -> None:
        self.curves = setting.model.curves

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        return CurvePredictor(lambda X: self.curves(np.roll(X, 1, axis=-2)))
