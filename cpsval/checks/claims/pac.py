"""PAC coverage: a bound that covers for nearly every calibration set, and not merely on average over them."""

import numpy as np

from cpsval.checks.claims.base import RateClaim
from cpsval.checks.claims.coverage import miss_rates
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import PacBounds, Question
from cpsval.checks.harness.trial import Trial
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats

_DELTAS = np.array([0.05, 0.1, 0.2])
# A bound that covers at exactly its confidence must not fail by rounding.
_SLACK = 1e-9


def pac_bounds(batch: Batch) -> Question:
    return PacBounds("pac_lower_bound", batch.crowd.X, _DELTAS, CONFIDENCE)


def _falls_short(trial: Trial) -> Floats:
    return (miss_rates(trial.batch.crowd, trial[pac_bounds], 1.0) > 1.0 - CONFIDENCE + _SLACK).astype(np.float64)


CLAIMS = (
    RateClaim(
        name="pac_coverage",
        title="Lower bounds cover for nearly every calibration set",
        statement="The share of calibration sets whose 90% lower bound at δ covers less than 90% is at most δ.",
        asks=(pac_bounds,),
        rates=_falls_short,
        nominal=lambda levels: _DELTAS,
        # Each set's coverage is itself measured, on `Batch.crowd`. That can add about 0.01 to the share.
        asymptotic=True,
    ),
)
