"""An audit from start to end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from cpsval.audit.advice import recommend
from cpsval.audit.crossfit import FOLDS, Fold, make_folds, predict
from cpsval.audit.diagnostics.censoring import censoring_test
from cpsval.audit.diagnostics.held_out import TOLERANCE, judge
from cpsval.audit.reading.cohort import Cohort, open_data, read_cohort
from cpsval.audit.reading.given_curves import read_curves
from cpsval.audit.results import AS_GIVEN, FINDINGS, TITLES, AuditResults, Data, HeldOut, TwinDesign
from cpsval.audit.subjects import subject_names, subject_tables
from cpsval.audit.twin import twin_scores, twin_study
from cpsval.core.arrays import check_aligned, check_count, index_of
from cpsval.core.cox import MAX_FIT_ROWS
from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.errors import check_choice
from cpsval.core.seeds import generator
from cpsval.study import load_study, run_study
from cpsval.study.results import Check, Verdict


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """`bounds` and `curves` are pandas frames with a row per subject, from the method `results.written`.

    They have the index of the data if that was a frame, and otherwise `subjects`: the ids, or the row numbers.
    """

    results: AuditResults
    bounds: Any
    curves: Any
    subjects: Any

    def __repr__(self) -> str:
        results = self.results
        return (
            f"<Audit of {results.data.rows:,} rows. {FINDINGS[results.audited.finding]}. "
            f"Recommended: {TITLES[results.recommendation.method]}>"
        )


def audit_cohort(
    data: Any,
    *,
    time: str | None = None,
    event: str | None = None,
    event_value: Any = None,
    curves: Any = None,
    id: str | None = None,
    exclude: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    decimal: str | None = None,
    method: str | None = None,
    gate: bool = False,
    seed: int = 0,
    on_progress: Callable[[str, float], None] = lambda message, share: None,
) -> Audit:
    """Audit `curves`, or else a default Cox model, on the cohort in `data`. The options are those of `cpsval audit`.

    `data` and `curves` are paths or pandas frames. `curves` may also be `cpsval.Curves` in the order of the rows.
    """
    started, seed = monotonic(), check_count("seed", seed, 0, 2**63)
    if method is not None:
        check_choice("method", method, TITLES)
    on_progress("Reading the data", 0.0)
    cohort = read_cohort(
        open_data(data, time, event, id, decimal),
        time=time,
        event=event,
        event_values=_texts(event_value),
        id=id,
        exclude=_texts(exclude),
        keep=_texts(keep),
    )
    if isinstance(curves, Curves) and index_of(data) is not None:
        check_aligned(data=data, curves=check_curves(curves, cohort.outcomes.time))
    given, notes = (None, []) if curves is None else read_curves(curves, cohort, decimal)

    folds: list[Fold] = []
    for fold in make_folds(cohort, given, generator(seed, "folds")):
        folds.append(fold)
        on_progress(f"Preparing fold {len(folds)} of {FOLDS}", 0.1 + 0.2 * len(folds) / FOLDS)
    held_out: list[HeldOut] = []
    for name, title in TITLES.items():
        on_progress(f"Judging on held-out rows: {title}", 0.3 + 0.4 * len(held_out) / len(TITLES))
        refitted = given is None or name != AS_GIVEN
        held_out.append(judge(name, [predict(name, fold, cohort) for fold in folds], cohort, seed, refitted=refitted))

    on_progress("Testing the censoring, and fitting the twin", 0.7)
    rows, n_calibration = generator(seed, "sample").permutation(len(cohort))[:MAX_FIT_ROWS], len(folds[0].calibration)
    censoring = censoring_test(cohort, rows)
    given_score = None if given is None else folds[0].score(rows)
    twin = run_study(
        load_study(twin_study(cohort, rows, given_score, n_calibration, generator(seed, "twin")), seed=seed),
        on_progress=lambda progress: on_progress(f"Simulating the twin: {progress.replicates:,} replicates", 0.8),
    )
    scores = twin_scores(twin)
    recommendation = recommend(scores, held_out, censoring, n_calibration)

    written = method or recommendation.method
    on_progress(f"Tabulating each subject's curve: {TITLES[written]}", 0.9)
    subjects = subject_names(cohort)
    index = subjects if index_of(data) is None else data.index
    tables = subject_tables([predict(written, fold, cohort) for fold in folds], cohort, given, index)
    results = AuditResults(
        seed=seed,
        provenance=twin.provenance | {"seconds": round(monotonic() - started, 1)},
        checks=[_as_check(held_out[0], gate)],
        horizon=None,
        models=[],
        twin_design=TwinDesign(
            replicates=twin.sharpness[0].replicates,
            calibration_rows=twin.scenarios[0].n_calibration,
            censored=twin.scenarios[0].censored.mean,
        ),
        data=_describe(cohort, data, curves, notes),
        held_out=held_out,
        censoring=censoring,
        twin=scores,
        recommendation=recommendation,
        written=written,
    )
    return Audit(results, *tables, subjects)


def _texts(given: Any) -> list[str]:
    """One value, several or none."""
    return [] if given is None else [str(value) for value in np.atleast_1d(np.array(given, object))]


def _describe(cohort: Cohort, data: Any, curves: Any, notes: list[str]) -> Data:
    def name(source: Any) -> str:
        return Path(source).name if isinstance(source, str | Path) else f"a {type(source).__name__}"

    return Data(
        rows=len(cohort),
        events=int(cohort.outcomes.event.sum()),
        source=name(data),
        time=cohort.names["time"],
        event=cohort.names["event"],
        curves=None if curves is None else name(curves),
        columns=cohort.covariates.columns,
        notes=cohort.notes + notes,
    )


def _as_check(audited: HeldOut, gate: bool) -> Check:
    verdicts: dict[str, Verdict] = {"miscalibrated": "violated", "too_few_events": "inconclusive"}
    return Check(
        method="audited predictions",
        scenario="held-out rows",
        claim="calibration",
        expected="holds" if gate else None,
        verdict=verdicts.get(audited.finding, "holds"),
        estimate=audited.curve.gap,
        interval=None,
        replicates=1,
        failures=0,
        kind="asymptotic",
        tolerance=TOLERANCE,
        why="The audit is a gate." if gate else "",
        note=f"{FINDINGS[audited.finding]} (p = {audited.p_value:.2g}).",
    )
