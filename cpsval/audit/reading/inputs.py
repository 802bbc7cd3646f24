"""All that an audit reads: the cohort, and new rows to which its advice is applied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from cpsval.audit.reading import predictions
from cpsval.audit.reading.cohort import Cohort, as_texts, open_data, read_cohort, read_ids, read_risk, read_score
from cpsval.audit.reading.given_curves import check_given_curves, read_curves
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.table import Table
from cpsval.core.arrays import check_aligned, index_of
from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.metrics.common.follow_up import FollowUp


def read_inputs(
    data: Any,
    *,
    risk: Any = None,
    score: Any = None,
    horizon: float | None = None,
    curves: Any = None,
    decimal: str | None = None,
    sheet: str | None = None,
    drop_missing: bool = False,
    **columns: Any,
) -> Cohort:
    """The cohort, in its canonical order. The options are those of `audit_cohort`."""
    if as_texts(risk) and horizon is None:
        raise InputError("--risk needs --horizon: the time by which the risk is predicted, in the unit of the data.")
    table = open_data(data, columns, decimal, sheet)
    number = horizon if isinstance(horizon, Real) else None  # it is checked below
    read = partial(read_cohort, table, risks=as_texts(risk), scores=as_texts(score), horizon=number, **columns)
    missing = np.zeros(len(table), bool)
    for name in as_texts(risk) + as_texts(score) if drop_missing else ():
        values, unreadable = table.numbers(table.find(name))
        missing |= np.isnan(values) & ~unreadable
    cohort = read(missing=missing)
    given = None
    if isinstance(curves, Curves):
        check_aligned(
            curves=check_curves(curves, cohort.outcomes.time), data=missing if index_of(data) is None else data
        )
        given = curves.take(cohort.rows)
    elif curves is not None:
        given, found, notes = read_curves(
            curves,
            cohort.ids,
            cohort.names.get("id"),
            decimal,
            may_lack=drop_missing,
            starts_at_zero=cohort.outcomes.time.min() == 0,
        )
        if not found.all():
            missing[cohort.rows[~found]] = True
            cohort = read(missing=missing)
        cohort = replace(cohort, notes=cohort.notes + notes)
    if horizon is not None:
        follow_up = FollowUp.checked(cohort.outcomes, horizon)
        predictions.check_horizon_has_events(follow_up)
        kept = {table.names[table.find(name)] for name in as_texts(columns.get("keep"))}
        for name, values in cohort.risks.items():
            if name not in kept:
                predictions.check_risk(follow_up, name, values)
        notes = predictions.direction_notes(follow_up, cohort.scores)
        cohort = replace(cohort, horizon=follow_up.horizon, notes=cohort.notes + notes)
    if given is not None:
        cohort = replace(cohort, curves=given, notes=cohort.notes + check_given_curves(given, cohort))
    return cohort.in_canonical_order()


@dataclass(frozen=True)
class NewRows:
    """Subjects without outcomes, in the order of their table."""

    X: Floats  # coded as the cohort's covariates are
    risks: dict[str, Floats]
    scores: dict[str, Floats]
    curves: Curves | None
    ids: Any  # a pandas series of text, if the table has the cohort's id column
    index: Any  # a pandas frame's own

    def __len__(self) -> int:
        return len(self.X)


def read_new(
    source: Any, cohort: Cohort, columns: Sequence[str], curves: Any = None, decimal: str | None = None
) -> NewRows:
    """The cohort's covariates, risks and scores that `columns` names, for other subjects. Other features are 0."""
    id_name = cohort.names.get("id")
    id_names = [] if id_name is None else [plain(id_name)]
    expected = [*map(plain, columns), *id_names]
    table = Table.of(source, "new", expected=expected, is_text=lambda name: plain(name) in id_names, decimal=decimal)
    if lacking := [repr(name) for name in columns if not table.matching([plain(name)])]:
        raise InputError(
            f"{table.source} has no column {', '.join(lacking)}. The advised method needs {', '.join(columns)}, named "
            "as in the audited cohort."
        )
    if not len(table):
        raise InputError(f"{table.source} has no rows.")
    ids = read_ids(table, table.find(id_name), None) if id_name and table.matching(id_names) else None
    if isinstance(curves, Curves):
        check_aligned(curves=curves, new=table.frame.index.to_numpy() if index_of(source) is None else source)
    elif curves is not None:
        curves = read_curves(curves, ids, id_name, decimal)[0]
    risks = {name: read_risk(table, table.find(name)) for name in cohort.risks if name in columns}
    scores = {name: read_score(table, table.find(name)) for name in cohort.scores if name in columns}
    return NewRows(cohort.covariates.coded(table, columns), risks, scores, curves, ids, index_of(source))
