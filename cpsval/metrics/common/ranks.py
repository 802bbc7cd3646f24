"""Sorting, ranking and summing by rank."""

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.concordance import dense_ranks, keys_of_floats
from cpsval.kernels.types import Floats, Ints, Keys

Ranks = NDArray[np.int32]


def sort_keys(keys: Keys) -> tuple[Keys, Ints]:
    """The sorted keys and their positions.

    NumPy sorts values several times faster than it finds their order. So each key's last bits give way to its
    position, and the few keys that this leaves out of order are put right afterwards.
    """
    mask = np.uint64((1 << len(keys).bit_length()) - 1)
    tagged = keys & ~mask
    tagged |= np.arange(len(keys), dtype=np.uint64)
    tagged.sort()
    tagged &= mask
    order = tagged.view(np.int64)
    ordered = keys[order]
    if (ordered[1:] < ordered[:-1]).any():
        mend = np.argsort(ordered, kind="stable")
        return ordered[mend], order[mend]
    return ordered, order


def sum_by(places: Ints | Ranks, values: Floats, size: int = 0) -> Floats:
    """The sum of the values at each place from 0 on, for at least `size` places."""
    return np.asarray(np.bincount(places, values, size), np.float64)


def rank(values: Floats) -> tuple[Ranks, int]:
    """How many distinct values lie below each, and the largest such count."""
    return dense_ranks(*sort_keys(keys_of_floats(values)))


def mass_below(ranks: Ranks, mass: Floats) -> Floats:
    """For each row, the mass of the rows of lower rank, and half of those of its own."""
    by_rank = sum_by(ranks, mass)
    return (by_rank.cumsum() - by_rank / 2)[ranks]
