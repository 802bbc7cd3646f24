"""The censored likelihood of a map from the model's score z, on a link's scale, to a better one:

    η = exp(spread · terms) · h(z) + shift · terms

h is linear between `knots`, and runs on past them. The parameters are h at the knots, then shift, then spread.

A link comes as a table over η, which spares a row every logarithm. Its columns are the cumulative hazard, the hazard,
the hazard's logarithm, that logarithm's slope, and the information about a shift that has been gathered so far. The
last column is the way back: the η whose cumulative hazard has the row's value as its logarithm.
"""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_below
from cpsval.kernels.types import Floats, Ints

TABLE_END, TABLE_STEP = 60.0, 0.04
ONE = np.uint64(1)


@kernel
def locate(knots: Floats, z: Floats) -> tuple[Ints, Floats]:
    """The piece of each z, and how far along it lies."""
    piece, share, per_width = np.empty(len(z), np.int64), np.empty(len(z)), 1.0 / (knots[1:] - knots[:-1])
    for at in range(len(z)):
        own = piece[at] = count_below(knots, 1, len(knots) - 2, z[at])
        share[at] = (z[at] - knots[np.uint64(own)]) * per_width[np.uint64(own)]
    return piece, share


@kernel
def along_lines(x: Floats, y: Floats, values: Floats) -> Floats:
    """Each value's image under the rising lines through (x, y). The first and the last run on."""
    pieces, shares = locate(x, values)
    for at in range(len(values)):
        low, high = y[pieces[at]], y[pieces[at] + 1]
        image = low + shares[at] * (high - low)
        shares[at] = min(image, high) if shares[at] <= 1.0 else image
    return shares


@kernel
def _row(eta: float) -> tuple[np.uint64, float]:
    """The table's nearest row, and the distance from it."""
    place = int(min(2 * TABLE_END, max(0.0, eta + TABLE_END)) * (1 / TABLE_STEP) + 0.5)
    return np.uint64(place), eta + TABLE_END - place * TABLE_STEP


@kernel
def _taylor(hazard: float, rate: float, bend: float, gap: float) -> tuple[float, float]:
    growth = max(bend * gap, -0.5)
    return max(hazard + rate * gap * (1.0 + growth / 2), 0.0), rate * (1.0 + growth + growth * growth / 2)


@kernel
def linked(table: Floats, log_hazards: Floats) -> Floats:
    """Their η, by a parabola through the three nearest rows. −∞ stays as it is."""
    out = log_hazards.copy()
    for at in range(len(out)):
        if out[at] > -TABLE_END + 1:
            row, gap = _row(out[at])
            low, middle, high = table[row - ONE, 5], table[row, 5], table[row + ONE, 5]
            share = gap * (1 / TABLE_STEP)
            out[at] = middle + share * (high - low + share * (high + low - 2 * middle)) / 2
    return out


@kernel
def hazards_at(table: Floats, etas: Floats) -> tuple[Floats, float]:
    """The cumulative hazards, and the sum of the hazards' logarithms."""
    out, total = np.empty(len(etas)), 0.0
    for at in range(len(etas)):
        row, gap = _row(etas[at])
        out[at] = _taylor(table[row, 0], table[row, 1], table[row, 3], gap)[0]
        total += table[row, 2] + table[row, 3] * gap
    return out, total


@kernel
def expand(
    parameters: Floats,
    table: Floats,
    terms: Floats,
    weights: Floats,
    ends: tuple[Ints, Floats],
    starts: tuple[Ints, Floats],
    exact: int,
) -> tuple[float, Floats, Floats, Floats]:
    """The log likelihood, its gradient, the information, and four numbers for each point.

    Each point lies at one of `ends`, adds weight · log S, and has a column of `terms`. The first `exact` points are
    also events at their very place. The next are events in a step from one of `starts`, whose share may be −∞.

    The information is that of the events' log hazards, which stays positive under late entry. A point's numbers are
    its residuals for a shift and for a spread of its own, the first one's variance, and its expected events.
    """
    (pieces, shares), (firsts, first_shares), (n_terms, points) = ends, starts, terms.shape
    size, events = len(parameters), exact + len(firsts)
    n_knots, shifts, scales = size - 2 * n_terms, np.zeros(points), np.zeros(points)
    for term in range(n_terms):
        shift, spread = parameters[n_knots + term], parameters[n_knots + n_terms + term]
        for at in range(points):
            shifts[at] += shift * terms[term, at]
            scales[at] += spread * terms[term, at]
    value, gradient, numbers = scales[:exact].sum(), np.zeros(size), np.empty((4, points))
    # Each event's gradient of its log hazard, or of its odds in the step, scaled so that squares add to information.
    root, own = np.zeros((events, size)), np.empty((2, events))
    rises = parameters[1:n_knots] - parameters[: n_knots - 1]
    log_rises, per_rise = np.log(rises), 1.0 / rises
    for at in range(points):
        scales[at] = np.exp(scales[at])
    for at in range(points):
        scale, weight, piece, share = scales[at], weights[at], np.uint64(pieces[at]), shares[at]
        scaled = scale * (parameters[piece] + share * rises[piece])
        row, gap = _row(scaled + shifts[at])
        bend = table[row, 3]
        hazard, rate = _taylor(table[row, 0], table[row, 1], bend, gap)
        value -= weight * hazard
        by_shift, steeper = -weight * rate, 0.0
        by_spread, by_height = by_shift * scaled, by_shift * scale
        if at < exact:
            value += table[row, 2] + bend * gap + log_rises[piece]
            steeper, own[0, at], own[1, at] = per_rise[piece], bend, bend * scaled + 1.0
            root[at, piece], root[at, piece + ONE] = (
                bend * scale * (1 - share) - steeper,
                bend * scale * share + steeper,
            )
            by_shift, by_spread, by_height = by_shift + bend, by_spread + own[1, at], by_height + bend * scale
        elif at < events:
            first, first_share = np.uint64(firsts[at - exact]), first_shares[at - exact]
            first_scaled = first_hazard = first_rate = 0.0
            if first_share == -np.inf:
                first_share = 0.0
            else:
                first_scaled = scale * (parameters[first] + first_share * rises[first])
                first_row, gap = _row(first_scaled + shifts[at])
                first_hazard, first_rate = _taylor(table[first_row, 0], table[first_row, 1], table[first_row, 3], gap)
            step = max(hazard - first_hazard, 1e-100)
            chance = -np.expm1(-step)
            value += step + np.log(chance)
            late, early, damping = rate / chance, first_rate / chance, np.sqrt(1.0 - chance)
            for knot, amount in ((first, early * (1 - first_share)), (first + ONE, early * first_share)):
                gradient[knot] -= scale * amount
                root[at, knot] -= damping * scale * amount
            root[at, piece] += damping * scale * late * (1 - share)
            root[at, piece + ONE] += damping * scale * late * share
            shifted, widened = late - early, late * scaled - early * first_scaled
            own[0, at], own[1, at] = damping * shifted, damping * widened
            by_shift, by_spread, by_height = by_shift + shifted, by_spread + widened, by_height + late * scale
        gradient[piece] += by_height * (1.0 - share) - steeper
        gradient[piece + ONE] += by_height * share + steeper
        numbers[0, at], numbers[1, at] = by_shift, by_spread
        numbers[2, at], numbers[3, at] = weight * table[row, 4], weight * hazard
    for kind in range(2):
        for term in range(n_terms):
            entry = n_knots + kind * n_terms + term
            gradient[entry] = numbers[kind] @ terms[term]
            for at in range(events):
                root[at, np.uint64(entry)] = own[kind, at] * terms[term, at]
    return value, gradient, root.T @ root, numbers


@kernel
def rough_hazards(knots: Floats, scores: Floats, weights: Floats, events: int) -> Floats:
    """The score's cumulative hazard at the knots, from events over exposure up to each. It starts the search."""
    edges = np.append(np.zeros(1), knots)
    seen, exposure, leaving = np.zeros(len(edges)), np.zeros(len(edges)), np.zeros(len(edges))
    for at in range(len(scores)):
        piece = count_below(knots, 0, len(knots), scores[at])
        seen[piece] += at < events
        exposure[piece] += weights[at] * (scores[at] - edges[piece])
        leaving[piece] += weights[at]
    out, later, hazard = np.empty(len(knots)), leaving.sum(), 0.0
    for knot in range(len(knots)):
        later -= leaving[knot]
        width = edges[knot + 1] - edges[knot]
        hazard += min(width * (seen[knot] + 0.1) / max(exposure[knot] + later * width, 1e-300), 3.0) + 1e-6
        out[knot] = hazard
    return out
