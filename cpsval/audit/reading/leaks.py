"""Columns that were written down after the outcome. A model that reads them looks perfect, and is useless."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cpsval.audit.reading.order import centred_ranks
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints

_LEAST_ROWS = 5
_COMMON_VALUES = 20


def alone(values: Floats, ordered: bool, outcomes: Outcomes) -> str | None:
    """How this column gives the outcome away, if it does. No honest covariate comes near these thresholds."""
    time, event, missing = outcomes.time, outcomes.event, np.isnan(values)
    # A column may tell that someone died, and not of what.
    for ended in (event,) if outcomes.competing is None else (event, outcomes.ended):
        if min(ended.sum(), (~ended).sum()) >= _LEAST_ROWS:
            if missing.any() and _tells_events(missing.astype(np.int64), time, ended):
                return "leaks the outcome: whether it is filled in tells who had the event"
            if _tells_events(_common_values(values), time, ended):
                return "leaks the outcome: its value tells who had the event"
    # Censored rows are left aside: their time follows from the date of entry, which is known at the start.
    seen = event & ~missing
    if ordered and seen.sum() >= 2 * _LEAST_ROWS and abs(_rank_correlation(values[seen], time[seen])) > 0.97:
        return "leaks the outcome: it is nearly the time of the event"
    return None


def together(numeric: Mapping[int, Floats], outcomes: Outcomes) -> list[int]:
    """The columns of which the time is a weighted sum, as it is of the ages at entry and at exit."""
    time, rows = outcomes.time, np.flatnonzero(outcomes.event)
    varying = [column for column, values in numeric.items() if _takes_three_values(values[rows])]
    if len(varying) < 2 or len(rows) < 2 * len(varying) + 10 or not np.ptp(time[rows]):
        return []
    table = np.array([time[rows], *(numeric[column][rows] for column in varying)])
    table /= np.nanmax(np.abs(table), axis=1, keepdims=True)
    table -= np.nanmean(table, axis=1, keepdims=True)
    standard = np.nan_to_num(table / np.nanstd(table, axis=1, keepdims=True)).T
    products = standard.T @ standard / len(rows)
    weights = np.linalg.solve(products[1:, 1:] + 1e-9 * np.eye(len(varying)), products[1:, 0])
    if np.var(standard[:, 0] - standard[:, 1:] @ weights) > 0.03:
        return []
    return [column for column, weight in zip(varying, weights, strict=True) if abs(weight) > 0.2]


def _takes_three_values(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and ((known > known.min()) & (known < known.max())).any())


def _common_values(values: Floats) -> Ints:
    """A code for each common value, missing included, and 0 for all the others."""
    distinct, counts = np.unique(values, return_counts=True)
    common = np.argsort(-counts, kind="stable")[:_COMMON_VALUES]
    common = common[counts[common] >= _LEAST_ROWS]
    return pd.Index(distinct[common]).get_indexer(values) + 1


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
    first, second = (centred_ranks(values) / 2 for values in (first, second))
    spread = np.sqrt((first @ first) * (second @ second))
    return float(first @ second / spread) if spread else 0.0
