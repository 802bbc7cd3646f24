"""An audit from start to end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from cpsval.audit.advice import Candidates, recommend
from cpsval.audit.at_horizon import breakdown, check_breakdowns, validate
from cpsval.audit.completed import Audit, subject_names, subject_tables
from cpsval.audit.examination import Examination
from cpsval.audit.new_subjects import FinalModel
from cpsval.audit.reading import read_inputs
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import (
    FINDINGS,
    MOST_DEPENDENCE,
    TITLES,
    TOLERANCE,
    AuditResults,
    Data,
    HeldOut,
    Model,
    TwinScore,
)
from cpsval.core.arrays import as_vector, check_count, refuse_rows
from cpsval.core.errors import InputError, check_choice
from cpsval.study.records import Check, Verdict
from cpsval.study.store.results_file import provenance

Names = str | Sequence[str]
MAX_CUTOFFS = 20


def audit_cohort(
    data: Any,
    *,
    time: str | None = None,
    event: str | None = None,
    event_value: Any = None,
    risk: Names = (),
    horizon: float | None = None,
    score: Names = (),
    curves: Any = None,
    entry: str | None = None,
    competing_value: Any = None,
    censored_value: Any = None,
    group: str | None = None,
    weight: str | None = None,
    by: Names | None = None,
    cutoff: float | Sequence[float] | None = None,
    dependence: float = 2.0,
    id: str | None = None,
    exclude: Names = (),
    keep: Names = (),
    decimal: str | None = None,
    sheet: str | None = None,
    drop_missing: bool = False,
    method: str | None = None,
    gate: bool = False,
    twin: bool = False,
    seed: int = 0,
    on_progress: Callable[[str, float], None] = lambda message, share: None,
) -> Audit:
    """Validate survival predictions on a cohort, and say whether recalibrating them would help.

    Give the predictions as `risk`, `score` or `curves`. With none of them, a Cox model of the other columns is
    audited. The options are those of `cpsval audit`.

    Parameters
    ----------
    data : path or frame
        A row per subject. Columns that no option names are covariates.
    time, event : str, optional
        The columns of the outcome. By default, those with a usual name.
    event_value : value or list, optional
        What marks an event, unless the column is 0/1 or true/false.
    risk : str or list of str, optional
        Columns that hold the predicted probability of the event by `horizon`. Several are compared with the first.
    horizon : float, optional
        The time at which the measures are taken. Needed with `risk`, and otherwise chosen from the follow-up.
    score : str or list of str, optional
        Columns such as a linear predictor, higher for an earlier event.
    curves : path, frame or Curves, optional
        Predicted survival, with a row per subject and a column per time. `Curves` follow the order of the rows.
    entry : str, optional
        The column of the times at which subjects came under observation.
    competing_value, censored_value : value or list, optional
        Which other values of `event` are competing events, and which are censored.
    group : str, optional
        A column that names the subject or cluster of each row, where rows are not independent.
    weight : str, optional
        The column of sampling weights: how many of the population each row stands for.
    by : str or list of str, optional
        Columns such as the site, within whose values the measures are taken again and then pooled.
    cutoff : float or list of float, optional
        Risks above which a subject counts as positive, for sensitivity, specificity and the predictive values.
    dependence : float, default 2
        The report shows the observed risk if those who left had this many times more or less hazard than the rest.
    id : str, optional
        The column that names each row, in `data` and in `curves`.
    exclude, keep : str or list of str, optional
        Columns to leave out, and columns to use though they look like a leak or an id.
    decimal : {"point", "comma"}, optional
        The decimal mark, where a file leaves it open.
    sheet : str, optional
        The sheet of an Excel file.
    drop_missing : bool, default False
        Whether to leave out the rows that lack a prediction, and compare their outcomes with the others'.
    method : str, optional
        The method behind each subject's predictions and `Audit.apply`. By default the recommended one.
    gate : bool, default False
        Whether `results.exit_status` is 1 for miscalibrated predictions, and 3 for too few events.
    twin : bool, default False
        Whether to compare the methods on a simulated twin, and make `twin_study`, which holds rows of covariates.
    seed : int, default 0
        For the simulation of the twin. No finding, measure or recommendation depends on it.
    on_progress : callable, optional
        Gets a message and the share of the work that is done.

    Returns
    -------
    Audit
        `cpsval.report.audit_files.save_audit` writes its report.

    Examples
    --------
    >>> import pandas as pd
    >>> rng = np.random.default_rng(0)
    >>> rate = np.exp(rng.normal(-2, 0.7, 1000))
    >>> true_time, end = rng.exponential(1 / rate), rng.uniform(2, 10, 1000)
    >>> cohort = pd.DataFrame({"time": np.minimum(true_time, end), "event": true_time <= end})
    >>> audit_cohort(cohort.assign(risk=1 - np.exp(-5 * rate)), risk="risk", horizon=5)
    <Audit of 1,000 rows. No miscalibration was found. Recommended: No recalibration>
    >>> audit_cohort(cohort.assign(risk=1 - np.exp(-10 * rate)), risk="risk", horizon=5).results.audited.finding
    'miscalibrated'
    """
    started = monotonic()
    seed = check_count("seed", seed, 0, 2**63)
    cutoffs = _checked_cutoffs(cutoff)
    if not (isinstance(dependence, Real) and 1 <= dependence <= MOST_DEPENDENCE):
        raise InputError(f"--dependence is {dependence!r}. Give a ratio of hazards from 1 to {MOST_DEPENDENCE:g}.")
    if method is not None:
        check_choice("method", method, TITLES)
    on_progress("Reading the data", 0.0)
    outcome = {"event_value": event_value, "competing_value": competing_value, "censored_value": censored_value}
    columns = {"time": time, "event": event, "entry": entry, "group": group, "id": id, "exclude": exclude, "keep": keep}
    options: dict[str, Any] = {**outcome, **columns, "risk": risk, "score": score, "curves": curves, "by": by}
    cohort = read_inputs(
        data, horizon=horizon, decimal=decimal, weight=weight, sheet=sheet, drop_missing=drop_missing, **options
    )
    check_breakdowns(cohort.by)
    if gate and cohort.scores and not cohort.risks and curves is None:
        raise InputError("--gate judges calibration, and a score has none. Give --risk or --curves.")
    if cutoffs and cohort.scores and not cohort.risks and curves is None:
        raise InputError("--cutoff is a risk, and a score gives none. Give --risk or --curves.")
    if twin and cohort.outcomes.extras:
        raise InputError("A twin has no late entry, competing events or sampling weights. Leave out --twin.")

    on_progress("Judging the predictions", 0.15)
    exam = Examination(cohort)
    candidates = Candidates(exam, method, on_progress)
    first, held_out = exam.predictors[0], candidates.held_out
    on_progress("Measuring at the horizon", 0.7)
    tested: list[HeldOut | None] = [None if first.kind == "score" else held_out[0]]
    tested += [None if other.kind == "score" else exam.test(other) for other in exam.predictors[1:]]
    at_horizon, models = validate(exam, tested, cutoffs, float(dependence))

    scores: list[TwinScore] = []
    design, twin_study = None, None
    if twin:
        from cpsval.audit.twin import Twin  # it loads all that a study needs

        on_progress("Simulating the twin", 0.8)
        fitted = Twin(cohort, None if first.kind == "cox" else first.log_hazard(exam.horizon))
        (scores, design), twin_study = fitted.compare_methods(seed), fitted.study()
    recommendation = recommend(held_out, scores, candidates.skipped)

    advised = FinalModel(exam.crossfit, recommendation.method, exam.landmark.start, decimal)
    recommendation.equation = advised.equation()

    written = method or recommendation.method
    on_progress(f"Tabulating each subject's predictions: {TITLES[written]}", 0.9)
    risks, survival, bounds = subject_tables(candidates.predicted(written), written, exam, data)
    results = AuditResults(
        seed=seed,
        provenance=provenance() | {"seconds": round(monotonic() - started, 1)},
        data=_describe(cohort, data, curves),
        horizon=at_horizon,
        models=models,
        by=[breakdown(exam, column) for column in cohort.by],
        held_out=held_out,
        compared_rows=candidates.sampled,
        censoring=exam.censoring_test,
        twin=scores,
        twin_design=design,
        recommendation=recommendation,
        written=written,
        capped=0 if bounds is None else int(bounds["lower_capped"].sum()),
        checks=[_as_check(model, model.tested, gate) for model in models if model.tested],
    )
    return Audit(results, risks, survival, bounds, subject_names(cohort), twin_study, replace(advised, method=written))


def _checked_cutoffs(cutoff: Any) -> list[float]:
    if cutoff is None or not np.size(cutoff):
        return []
    cutoffs = as_vector("cutoff", np.atleast_1d(cutoff))
    refuse_rows("cutoff", cutoffs, (cutoffs <= 0) | (cutoffs >= 1), "Give a risk between 0 and 1, such as 0.2 for 20%.")
    if len(cutoffs) > MAX_CUTOFFS:
        raise InputError(f"There are {len(cutoffs):,} cut-offs, past the limit of {MAX_CUTOFFS}. Give fewer.")
    return sorted(set(cutoffs.tolist()))


def _describe(cohort: Cohort, data: Any, curves: Any) -> Data:
    def name(source: Any) -> str:
        return Path(source).name if isinstance(source, str | Path) else f"a {type(source).__name__}"

    outcomes = cohort.outcomes
    return Data(
        rows=len(cohort),
        events=int(outcomes.event.sum()),
        competing=int(outcomes.ended.sum() - outcomes.event.sum()),
        source=name(data),
        time=cohort.names["time"],
        event=cohort.names["event"],
        entry=cohort.names.get("entry"),
        group=cohort.names.get("group"),
        weight=cohort.names.get("weight"),
        groups=None if cohort.groups is None else int(cohort.groups.max()) + 1,
        curves=None if curves is None else name(curves),
        columns=cohort.covariates.columns,
        notes=cohort.notes,
    )


def _as_check(model: Model, tested: HeldOut, gate: bool) -> Check:
    verdicts: dict[str, Verdict] = {"miscalibrated": "violated", "too_few_events": "inconclusive"}
    return Check(
        method=model.name if model.kind == "risk" else "audited predictions",
        scenario="held-out rows",
        claim="calibration",
        expected="holds" if gate else None,
        verdict=verdicts.get(tested.finding, "holds"),
        estimate=tested.curve.gap,
        interval=None,
        replicates=1,
        failures=0,
        kind="asymptotic",
        tolerance=TOLERANCE,
        why="The audit is a gate." if gate else "",
        note=f"{FINDINGS[tested.finding]} (p = {tested.p_value:.2g}).",
    )
