"""An order of the rows that follows from what they hold, so that no result depends on the order of a file."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints


def canonical_order(outcomes: Outcomes, columns: Iterable[Floats], names: Sequence[Any] = ()) -> Ints:
    """By time; ties by a mix of the other outcomes and the columns; and what is left by `names`, series of text."""
    order = np.argsort(outcomes.time)
    places = np.flatnonzero(_tied(outcomes.time[order]))
    if not len(places):
        return order
    rows, mix, rng = np.sort(order[places]), np.zeros(len(places)), np.random.default_rng(0)
    for values in (outcomes.event, outcomes.entry, outcomes.competing, *columns):
        if values is not None:
            # Unlike a hash, this hardly moves with a number's last bit, in which file formats differ.
            fraction, exponent = np.frexp(values[rows].astype(np.float64))
            mix += rng.uniform(1, 2) * np.where(np.isnan(fraction), np.e, fraction + np.pi * exponent)
    time = outcomes.time[rows]
    within = np.lexsort((mix, time))
    rows, time, mix = rows[within], time[within], mix[within]
    if names and (alike := _tied(time, mix)).any():
        texts = [pd.factorize(text.to_numpy()[rows[alike]], sort=True)[0] for text in names]
        rows[alike] = rows[alike][np.lexsort((*texts, mix[alike], time[alike]))]
    order[places] = rows
    return order


def _tied(*keys: Floats) -> Bools:
    """Which of the sorted rows equal a neighbour in every key."""
    same = np.logical_and.reduce([key[1:] == key[:-1] for key in keys])
    return np.append(same, False) | np.append(False, same)
