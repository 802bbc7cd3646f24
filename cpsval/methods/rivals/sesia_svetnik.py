"""Doubly robust conformalized survival analysis with right-censored data (Sesia and Svetnik, ICML 2025)."""

from dataclasses import replace

import numpy as np

from cpsval.core.errors import InputError, check_choice
from cpsval.core.protocols import Sample, Setting
from cpsval.methods.rivals.candes import Candes
from cpsval.methods.rivals.gui import Gui
from cpsval.methods.rivals.shared import RIGHT_WEIGHTS, LowerBounds, WeightedRival, reaches


class SesiaSvetnik(WeightedRival):
    """Sesia and Svetnik: hidden censoring times are imputed, and no bound exceeds the model's own.

    `base` is the method that is run on the result: "gui", with the `search` of the authors' code by default, or
    "candes" with its optional `cutoff`.

    References
    ----------
    Sesia and Svetnik (2025). Doubly robust conformalized survival analysis with right-censored data. ICML.
    """

    asymptotic = True
    covers_given = ((*RIGHT_WEIGHTS, "large_calibration"), ("true_model",))

    def __init__(
        self, base: str = "gui", cutoff: float | None = None, true_censoring: bool = False, search: str = "grid"
    ) -> None:
        super().__init__(true_censoring)
        check_choice("base", base, ("gui", "candes"))
        if base == "gui" and cutoff is not None:
            raise InputError('cutoff is given, but only base = "candes" has one. Remove it, or change the base.')
        self.base = Gui(true_censoring, search) if base == "gui" else Candes(cutoff, true_censoring)

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        self.base.prepare(replace(setting, train=self.impute(setting.train, setting.rng)))

    def impute(self, sample: Sample, rng: np.random.Generator) -> Sample:
        """The sample with a censoring time for each event, drawn from the censoring model beyond the event's time."""
        censoring, time = self.censoring(sample.X), sample.time
        targets = rng.random(time.shape) * reaches(censoring, time)
        drawn = censoring.invert(targets.reshape(-1, 1)).reshape(time.shape)
        return replace(sample, censoring_time=np.where(sample.event, np.maximum(drawn, time), time))

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> LowerBounds:
        base = self.base.fit(train, self.impute(calibration, rng), rng=rng)
        return LowerBounds(lambda X, confidence: np.minimum(base.bound(X, confidence), self.quantile(X, confidence)))
