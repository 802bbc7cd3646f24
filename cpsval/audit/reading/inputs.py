"""All that an audit reads, in one call."""

from dataclasses import replace
from typing import Any

import numpy as np

from cpsval.audit.reading import predictions
from cpsval.audit.reading.cohort import Cohort, open_data, read_cohort
from cpsval.audit.reading.given_curves import read_curves
from cpsval.core.arrays import check_aligned, index_of
from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.errors import InputError
from cpsval.metrics.common.follow_up import FollowUp


def read_inputs(
    data: Any,
    *,
    time: str | None = None,
    event: str | None = None,
    event_value: Any = None,
    competing_value: Any = None,
    censored_value: Any = None,
    entry: str | None = None,
    group: str | None = None,
    id: str | None = None,
    risk: Any = None,
    score: Any = None,
    horizon: float | None = None,
    curves: Any = None,
    exclude: Any = None,
    keep: Any = None,
    decimal: str | None = None,
) -> Cohort:
    """The cohort, in its canonical order. The options are those of `audit_cohort`."""
    if _texts(risk) and horizon is None:
        raise InputError("--risk needs --horizon: the time by which the risk is predicted, in the unit of the data.")
    table = open_data(data, time, event, id, decimal, group)
    cohort = read_cohort(
        table,
        time=time,
        event=event,
        event_values=_texts(event_value),
        competing_values=_texts(competing_value),
        censored_values=_texts(censored_value),
        entry=entry,
        group=group,
        id=id,
        risks=_texts(risk),
        scores=_texts(score),
        exclude=_texts(exclude),
        keep=_texts(keep),
    )
    if horizon is not None:
        follow_up = FollowUp.checked(cohort.outcomes, horizon)
        kept = {table.names[table.find(name)] for name in _texts(keep)}
        for name, values in cohort.risks.items():
            if name not in kept:
                predictions.check_direction(follow_up, name, values)
        notes = predictions.direction_notes(follow_up, cohort.scores)
        cohort = replace(cohort, horizon=follow_up.horizon, notes=cohort.notes + notes)
    if curves is not None:
        if isinstance(curves, Curves) and index_of(data) is not None:
            check_aligned(data=data, curves=check_curves(curves, cohort.outcomes.time))
        given, notes = read_curves(curves, cohort, decimal)
        cohort = replace(cohort, curves=given, notes=cohort.notes + notes)
    return cohort.in_canonical_order()


def _texts(given: Any) -> list[str]:
    """One value, several or none."""
    return [] if given is None else [str(value) for value in np.atleast_1d(np.array(given, object))]
