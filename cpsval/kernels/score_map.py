"""Maximising the likelihood of `score_likelihood`, and shrinking the result towards plainer maps.

A change of the parameters is written in a basis in which its prior is diagonal: a shift of h, its slope, ever finer
bends, and then each term's shift and each term's spread.
"""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.score_likelihood import expand, hazards_at, linked, locate
from cpsval.kernels.selection import moments, standardised
from cpsval.kernels.types import Floats, Ints

_MOST_STEPS, _MOST_RETREATS = 40, 12
_CLOSE_ENOUGH = 2.0  # a χ²; shrinking takes the last step
_LOOSE = 16.0  # the search is held back by a prior of this many times the variance
# A fit is given up if this many times the gain that it foresees falls short.
_HOPE = 2.0
_BARRIER, _LEAST_SLOPE = 0.3, 0.02
# A form this many times less probable than the best is dropped, so that weak evidence changes nothing at all.
_WINDOW = 10.0


@kernel
def _solve(information: Floats, variances: Floats, pull: Floats) -> tuple[Floats, float]:
    """The posterior mean under a normal prior, and the log of its evidence. A variance of 0 pins its entry to 0."""
    free = np.flatnonzero(variances)
    factor, halfway, out = np.empty((len(free), len(free))), np.empty(len(free)), np.zeros(len(pull))
    explained, volume = 0.0, 1.0
    for row in range(len(free)):
        halfway[row] = pull[free[row]]
        for column in range(row + 1):
            left = information[free[row], free[column]]
            for earlier in range(column):
                left -= factor[row, earlier] * factor[column, earlier]
            if column < row:
                factor[row, column] = left / factor[column, column]
                halfway[row] -= factor[row, column] * halfway[column]
            else:
                factor[row, row] = np.sqrt(max(left, 0.0) + 1.0 / variances[free[row]])
        halfway[row] /= factor[row, row]
        explained += halfway[row] ** 2
        volume *= factor[row, row] * np.sqrt(variances[free[row]])
    for row in range(len(free) - 1, -1, -1):
        for later in range(row + 1, len(free)):
            halfway[row] -= factor[later, row] * out[free[later]]
        out[free[row]] = halfway[row] / factor[row, row]
    return out, explained / 2 - np.log(volume)


@kernel
def _basis(knots: Floats, size: int) -> tuple[Floats, Floats]:
    """The basis as rows, and its inverse. Slopes change by cosines over the pieces, and h turns on its middle knot."""
    basis, inverse, pieces, middle = np.eye(size), np.eye(size), len(knots) - 1, len(knots) // 2
    for row in range(len(knots)):
        basis[0, row], basis[row, row], inverse[row, row] = 1.0, 0.0 if row else 1.0, 0.0
    inverse[0, middle] = 1.0
    for wave in range(pieces):
        for piece in range(pieces):
            height, width = np.cos(np.pi * (piece + 0.5) * wave / pieces), knots[piece + 1] - knots[piece]
            basis[wave + 1, piece + 1] = basis[wave + 1, piece] + height * width
            inverse[wave + 1, piece + 1] += height / width * (2.0 if wave else 1.0) / pieces
            inverse[wave + 1, piece] -= height / width * (2.0 if wave else 1.0) / pieces
        pivot = basis[wave + 1, middle]
        for knot in range(len(knots)):
            basis[wave + 1, knot] -= pivot
    return basis, inverse


@kernel
def _with_barrier(
    expansion: tuple[float, Floats, Floats, Floats], parameters: Floats, knots: Floats
) -> tuple[float, Floats, Floats, Floats]:
    """A prior worth part of an event in each piece, best at slope 1, so that h cannot go flat where none falls."""
    value, gradient, information, numbers = expansion
    for knot in range(len(knots) - 1):
        rise, width = parameters[knot + 1] - parameters[knot], knots[knot + 1] - knots[knot]
        value += _BARRIER * (np.log(rise / width) - rise / width + 1.0)
        for one in range(2):
            gradient[knot + one] += (2 * one - 1) * _BARRIER * (1 / rise - 1 / width)
            for other in range(2):
                information[knot + one, knot + other] += (1 if one == other else -1) * _BARRIER / rise**2
    return value, gradient, information, numbers


@kernel
def fit_map(
    table: Floats,
    log_knots: Floats,
    log_risk: Floats,
    others: Floats,
    points: tuple[Ints, Floats, Floats, int, Floats],
    start: Floats,
    prior: tuple[Floats, Floats],
    to_beat: float,
) -> tuple[float, Floats, Floats, Floats, Floats, Floats]:
    """The log evidence, the knots, the risk's moments, the shrunk parameters, the best fit and the subjects' numbers.

    Scores come as logarithms, and so does h at the knots in `start` and in the best fit, so that these suit any link.
    The terms are the risk and then `others`. `points` are rows, scores, weights, and `exact` and the steps' starts as
    in `expand`. `prior` is the variances, and a row a form: its log chance, and 1 for each entry that it lets go.
    A fit that cannot reach the evidence `to_beat` is given up, and gets −∞.
    """
    (rows, log_scores, weights, exact, log_before), (variances, forms) = points, prior
    knots, z, risk = linked(table, log_knots), linked(table, log_scores), linked(table, log_risk).reshape(1, -1)
    ends, starts, n_knots, by = locate(knots, z), locate(knots, linked(table, log_before)), len(knots), moments(risk)
    terms, risk = np.empty((1 + len(others), len(rows))), standardised(risk, by)
    for term in range(len(terms)):
        own = others[term - 1] if term else risk[0]
        for at in range(len(rows)):
            terms[term, at] = own[np.uint64(rows[at])]
    # Links differ in the scale on which they give an event's density.
    offset, log_widths, pieces = -hazards_at(table, z[:exact])[1], np.log(knots[1:] - knots[:-1]), ends[0]
    for at in range(exact):
        offset -= log_widths[np.uint64(pieces[at])]
    basis, inverse = _basis(knots, len(start))
    unchanged = np.append(knots, np.zeros(len(start) - n_knots))
    parameters = np.append(linked(table, start[:n_knots]), start[n_knots:])
    change = inverse @ (parameters - unchanged)
    # A model that is far off needs a large change, which no prior should hold back.
    loose = _LOOSE * variances + change**2
    value, gradient, information, numbers = _with_barrier(
        expand(parameters, table, terms, weights, ends, starts, exact), parameters, knots
    )
    for _ in range(_MOST_STEPS):
        pull = basis @ gradient - change / loose
        step = _solve(basis @ information @ basis.T, loose, pull)[0]
        if offset + value + _HOPE * (step @ pull) / 2 < to_beat:
            return -np.inf, knots, by, start, start, numbers
        if not step @ pull > _CLOSE_ENOUGH:
            break
        move, length, improved = step @ basis, 1.0, False
        for knot in range(n_knots - 1):  # h must keep rising
            fall = max(move[knot] - move[knot + 1], 1e-300)
            length = min(length, 0.8 * (parameters[knot + 1] - parameters[knot]) / fall)
        for _ in range(_MOST_RETREATS):
            moved, further = parameters + length * move, change + length * step
            there = _with_barrier(expand(moved, table, terms, weights, ends, starts, exact), moved, knots)
            improved = there[0] - value > ((further**2 - change**2) / loose).sum() / 2
            if improved:
                parameters, change = moved, further
                value, gradient, information, numbers = there
                break
            length /= 3
        if not improved:
            break
    information, gradient = basis @ information @ basis.T, basis @ gradient
    pull = gradient + information @ change
    evidence, mean = _average(information, pull, change, variances, forms)
    evidence += offset + value - ((gradient + pull) * change).sum() / 2
    best, hazards = parameters.copy(), hazards_at(table, parameters[:n_knots])[0]
    for knot in range(n_knots):
        best[knot] = np.log(min(max(hazards[knot], 1e-15), 30.0)) + 1e-4 * knot
    shrunk = _kept_rising(unchanged + mean @ basis, parameters, knots)
    return evidence, knots, by, shrunk, best, _totals(rows, numbers, len(log_risk))


@kernel
def _average(
    information: Floats, pull: Floats, change: Floats, variances: Floats, forms: Floats
) -> tuple[float, Floats]:
    """The log evidence of all forms together, and their mean change, each weighed by its own evidence."""
    # The prior gives way wherever the fit departs from it by more than noise.
    widened = variances.copy()
    for entry in range(len(pull)):
        widened[entry] += max(change[entry] ** 2 - variances[entry] - 9 / (information[entry, entry] + 1e-9), 0.0)
    evidence, means = np.empty(len(forms)), np.empty((len(pull), len(forms)))
    for form in range(len(forms)):
        mean, own = _solve(information, widened * forms[form, 1:], pull)
        evidence[form] = forms[form, 0] + own
        for entry in range(len(pull)):
            means[entry, form] = mean[entry]
    odds = np.exp(evidence - evidence.max())
    shares = np.maximum(odds - 1 / _WINDOW, 0.0)
    return evidence.max() + np.log(odds.sum()), means @ (shares / shares.sum())


@kernel
def _kept_rising(shrunk: Floats, fitted: Floats, knots: Floats) -> Floats:
    """Shrinking treats the likelihood as a parabola, which does not know that h must rise."""
    for knot in range(len(knots) - 1):
        least = min(_LEAST_SLOPE * (knots[knot + 1] - knots[knot]), fitted[knot + 1] - fitted[knot])
        lacking = max(least - (shrunk[knot + 1] - shrunk[knot]), 0.0)
        for other in range(len(knots)):
            shrunk[other] += lacking * (int(other > knot) - int(len(knots) // 2 > knot))
    return shrunk


@kernel
def _totals(rows: Ints, numbers: Floats, subjects: int) -> Floats:
    """The points' numbers summed over each subject's, as (numbers, subjects)."""
    out = np.zeros((len(numbers), subjects))
    for at in range(len(rows)):
        for column in range(len(numbers)):
            out[column, np.uint64(rows[at])] += numbers[column, at]
    return out
