"""Which times are ties, and an order of the rows that follows from what they hold, so that no result depends on how
a file was saved."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints

_DOUBLE_ROUND_OFF = 2.0**-26  # the tolerance of `timefix` in R's survival
_SINGLE_ROUND_OFF = 2.0**-23
_LARGEST_ROUND_OFF = 1e-4  # of a typical time. A difference of two 32-bit ages can be nearly this far off.
_FAR_SMALLER = 100


def without_round_off(times: Floats, horizon: float | None) -> Floats:
    """Times that differ only by round-off, made equal to each other and to the horizon."""
    distinct, places = np.unique(times, return_inverse=True)
    typical = float(np.median(np.abs(distinct)))
    gaps = np.diff(distinct)
    # Round-off in fewer bits shows itself as gaps that are far smaller than all the others.
    sizes = np.sort(gaps)
    apart = (sizes[:-1] <= _LARGEST_ROUND_OFF * typical) & (sizes[1:] > _FAR_SMALLER * sizes[:-1])
    tolerance = max(_DOUBLE_ROUND_OFF * typical, 2 * sizes[:-1][apart].max(initial=0.0))
    starts = np.append(True, gaps > tolerance)
    kept = distinct[starts]
    reach = tolerance + _SINGLE_ROUND_OFF * np.abs(kept)
    # Where all were typed with few decimals, those come back, so that they tie with any round time.
    for decimals in range(7):
        typed = kept.round(decimals)
        if (np.abs(typed - kept) <= np.minimum(reach, 10.0**-decimals / _FAR_SMALLER)).all():
            kept = typed
            break
    kept[(kept <= 0) & (kept >= -reach)] = 0.0
    if horizon is not None:
        kept[np.abs(kept - horizon) <= reach] = horizon
    return kept[starts.cumsum() - 1][places.reshape(times.shape)]


def canonical_order(
    outcomes: Outcomes, numbers: Iterable[Floats], categories: Iterable[Any] = (), names: Sequence[Any] = ()
) -> Ints:
    """By time; ties by a hash of the other outcomes and the columns; and what is left by `names`, series of text.

    The hash is the same in any order of the columns, for any unit or sign of `numbers`, and for any coding of
    `categories`. Its sums are of integers, which wrap round, so they are exact in any order of the rows.
    """
    order = np.argsort(outcomes.time)
    places = np.flatnonzero(_tied(outcomes.time[order]))
    if not len(places):
        return order
    rows = order[places]
    outcome = np.zeros(len(rows), np.int64)
    for values in vars(outcomes).values():
        if values is not None:
            outcome = _hash(outcome + centred_ranks(values[rows]))
    key = outcome.copy()
    for values in numbers:
        ranks = centred_ranks(values[rows])
        # This number stands in for the column's name, and changes sign with the column.
        signature = ranks @ outcome
        ranks = ranks * np.sign(signature) if signature else np.abs(ranks)
        key += _hash(_hash(2 * ranks + np.isnan(values[rows])) + np.abs(signature))
    for values in categories:
        codes = pd.factorize(np.asarray(values)[rows], use_na_sentinel=False)[0]
        signatures = np.zeros(codes.max() + 1, np.int64)
        np.add.at(signatures, codes, outcome)
        key += _hash(signatures)[codes]
    time = outcomes.time[rows]
    within = np.lexsort((key, time))
    rows = rows[within]
    key = key[within]
    if names and (alike := _tied(time, key)).any():
        texts = [pd.factorize(text.to_numpy()[rows[alike]], sort=True)[0] for text in names]
        rows[alike] = rows[alike][np.lexsort((*texts[::-1], key[alike], time[alike]))]
    order[places] = rows
    return order


def centred_ranks(values: Floats | Bools) -> Ints:
    """Twice each value's distance in rank from the middle. A missing value gets 0."""
    known = ~np.isnan(values)
    _, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    ranks = np.zeros(len(values), np.int64)
    ranks[known] = (2 * counts.cumsum() - counts - len(places))[places]
    return ranks


def _hash(values: Ints) -> Ints:
    return pd.util.hash_array(values + 1).view(np.int64)


def _tied(*keys: Floats | Ints) -> Bools:
    """Which of the sorted rows equal a neighbour in every key."""
    same = np.logical_and.reduce([key[1:] == key[:-1] for key in keys])
    return np.append(same, False) | np.append(False, same)
