"""A stand-in for the censoring of a user's cohort."""

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import TruncatedCurves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.scenarios.hazard_table import HazardTable
from cpsval.scenarios.laws.base import linear
from cpsval.scenarios.mechanisms.base import IGNORABLE, INDEPENDENT, Censoring, Mechanism
from cpsval.scenarios.pilot import Pilot


class Twin(HazardTable, Mechanism):
    """Proportional-hazards censoring like a cohort's own, up to the end of its follow-up.

    All options are plain JSON. P(C > t | x) = exp(−H(t) · exp(coefficients · x)), with one coefficient for each of the
    law's covariates; x is not centred. H is `cumulative_hazard` at `times`, with `interpolation` "linear" or "step".
    Whoever is left is censored at the last of `times`. Leave `rate` out to keep these times as they are.
    """

    name = "twin"
    default_rate = None

    def unit(self, pilot: Pilot) -> Censoring:
        columns, end = len(pilot.law.original.covariates), self.times[-1]
        if len(self.coefficients) != columns:
            raise InputError(f"The censoring has {len(self.coefficients)} coefficients. Give {columns}, like the law.")

        def draw(X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
            return np.minimum(self.hazard_curves(linear(X, self.coefficients)).draw(rng), end).reshape(time.shape)

        def curves(X: Floats) -> Curves:
            return TruncatedCurves(self.hazard_curves(linear(X, self.coefficients)), end)

        return Censoring(draw, curves, IGNORABLE if any(self.coefficients) else INDEPENDENT).carried_to(pilot.law)
