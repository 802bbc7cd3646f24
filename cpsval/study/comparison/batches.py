"""What a run stores so that another can be paired with it."""

import numpy as np

from cpsval.kernels.types import Floats

_BATCHES = 16


def batch_means(values: Floats) -> list[float]:
    """The means of runs of consecutive replicates, to six digits. Every replicate would make results too large."""
    return [float(f"{batch.mean():.6g}") for batch in np.array_split(values, min(_BATCHES, len(values)))]
