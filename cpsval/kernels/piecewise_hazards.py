"""Hazards that are constant between edges, the first of which is 0. The last piece has no end."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_below
from cpsval.kernels.types import Bools, Floats, Ints


@kernel
def events_and_exposure(time: Floats, event: Bools, stratum: Ints, n_strata: int, edges: Floats) -> Floats:
    """The two tables, each as (strata, pieces). A time on an edge belongs to the piece that ends there."""
    out = np.zeros((2, n_strata, len(edges)))
    leaving = np.zeros((n_strata, len(edges)))
    for row in range(len(time)):
        own, piece = stratum[row], count_below(edges, 1, len(edges) - 1, time[row])
        out[0, own, piece] += event[row]
        out[1, own, piece] += time[row] - edges[piece]
        leaving[own, piece] += 1.0
    for own in range(n_strata):
        later = 0.0
        for piece in range(len(edges) - 1, 0, -1):
            later += leaving[own, piece]
            out[1, own, piece - 1] += later * (edges[piece] - edges[piece - 1])
    return out


@kernel
def along_lines(x: Floats, y: Floats, stratum: Ints, values: Floats) -> Floats:
    """Each value's image under its stratum's lines through (x, y), which start at the origin. The last one runs on."""
    out = np.empty((len(stratum), values.shape[1]))
    flat, width = x.reshape(-1), x.shape[1]
    for row in range(len(stratum)):
        own = stratum[row]
        for column in range(values.shape[1]):
            value = values[min(row, len(values) - 1), column]
            piece = count_below(flat, own * width + 1, width - 2, value)
            start, end, low, high = x[own, piece], x[own, piece + 1], y[own, piece], y[own, piece + 1]
            image = low + (high - low) * ((value - start) / (end - start)) if value > 0.0 else 0.0
            out[row, column] = min(image, high) if value <= end else image
    return out
