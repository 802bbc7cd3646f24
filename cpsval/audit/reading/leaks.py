"""Columns that were written down after the outcome. A model that reads them looks perfect, and is useless."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cpsval.kernels.types import Bools, Floats, Ints

_ENOUGH_ROWS = 50_000
_LEAST_ROWS = 5
_COMMON_VALUES = 20


def alone(values: Floats, ordered: bool, time: Floats, event: Bools) -> str | None:
    """How this column gives the outcome away, if it does. No honest covariate comes near these thresholds."""
    step = len(time) // _ENOUGH_ROWS + 1
    values, time, event = values[::step], time[::step], event[::step]
    missing = np.isnan(values)
    if min(event.sum(), (~event).sum()) >= _LEAST_ROWS:
        if _tells_events(missing.astype(np.int64), time, event):
            return "leaks the outcome: whether it is filled in tells who had the event"
        if _tells_events(_common_values(values), time, event):
            return "leaks the outcome: its value tells who had the event"
    # Censored rows are left aside: their time follows from the date of entry, which is known at the start.
    seen = event & ~missing
    if ordered and seen.sum() >= 2 * _LEAST_ROWS and abs(_rank_correlation(values[seen], time[seen])) > 0.97:
        return "leaks the outcome: it is nearly the time of the event"
    return None


def together(numeric: Mapping[int, Floats], time: Floats, event: Bools) -> list[int]:
    """The columns of which the time is a weighted sum, as it is of the ages at entry and at exit."""
    rows = np.flatnonzero(event)[:_ENOUGH_ROWS]
    varying = [column for column, values in numeric.items() if pd.Series(values[rows]).nunique() > 2]
    if len(varying) < 2 or len(rows) < 2 * len(varying) + 10 or not np.ptp(time[rows]):
        return []
    frame = pd.DataFrame(np.column_stack([time[rows], *(numeric[column][rows] for column in varying)]))
    frame /= frame.abs().max()
    standard = ((frame - frame.mean()) / frame.std()).fillna(0.0).to_numpy()
    weights = np.linalg.lstsq(standard[:, 1:], standard[:, 0], rcond=1e-8)[0]
    if np.var(standard[:, 0] - standard[:, 1:] @ weights) > 0.03:
        return []
    return [column for column, weight in zip(varying, weights, strict=True) if abs(weight) > 0.2]


def _common_values(values: Floats) -> Ints:
    """A code for each common value, missing included, and 0 for all the others."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    common = np.argsort(-counts, kind="stable")[:_COMMON_VALUES]
    common = common[counts[common] >= _LEAST_ROWS]
    codes = np.zeros(len(counts), np.int64)
    codes[common] = np.arange(1, len(common) + 1)
    return codes[places]


def _tells_events(codes: Ints, time: Floats, event: Bools) -> bool:
    in_events, in_censored = (np.bincount(codes[rows], minlength=codes.max() + 1) for rows in (event, ~event))
    if np.abs(in_events / event.sum() - in_censored / (~event).sum()).sum() / 2 >= 0.9:
        return True
    # A cause of death may be known for only some deaths. Then everyone who has one dies, though no sooner than other
    # people do, which a group at high risk would.
    marked = codes != in_censored.argmax()
    beyond_chance = marked.sum() >= 20 and event.mean() ** marked.sum() < 1e-6
    return bool(
        beyond_chance and event[marked].mean() >= 0.99 and _rank_correlation(marked[event], time[event]) > -0.15
    )


def _rank_correlation(first: Floats | Bools, second: Floats) -> float:
    ranks = pd.DataFrame({"first": first, "second": second}).rank().to_numpy()
    return float(np.corrcoef(ranks.T)[0, 1]) if np.ptp(ranks, axis=0).all() else 0.0
