import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, kaplan_meier
from cpsval.audit.reading import cohort as cohort_module
from cpsval.audit.reading import covariates
from simulations.audit_rates.cohorts import as_cohort, simulate

FRAME, RISK = simulate(400)
TIME, EVENT, RNG = FRAME["time"], FRAME["event"], np.random.default_rng(1)


def treatment(values, name="extra", **options):
    return as_cohort(FRAME.assign(**{name: values}), **options).covariates.columns[-1]


def with_cell(column, value):
    frame = FRAME.astype({column: object})
    frame.loc[3, column] = value
    return frame


@pytest.mark.parametrize(("seen", "censored"), [(1, 0), ("TRUE", "false"), ("1,0", "0.0"), (1.0, 0.0)])
def test_usual_event_codings(seen, censored):
    np.testing.assert_array_equal(as_cohort(FRAME.assign(event=np.where(EVENT, seen, censored))).outcomes.event, EVENT)


@pytest.mark.parametrize(("codes", "value"), [([2, 1, 2, 1], "2"), (["dead", "alive", "Dead ", "alive"], "DEAD")])
def test_another_coding_is_asked_for(codes, value):
    frame = pd.DataFrame({"time": [1, 2, 3, 4] * 5, "status": codes * 5})
    with pytest.raises(InputError, match="--event-value"):
        as_cohort(frame)
    cohort = as_cohort(frame, event_values=[value])
    assert kaplan_meier(cohort.outcomes.time, cohort.outcomes.event).survival_at([1, 2, 3, 4]) == pytest.approx(
        [0.75, 0.75, 0.375, 0.375]
    )


def test_several_values_that_count_as_censored_are_noted():
    cohort = as_cohort(FRAME.assign(event=np.arange(400) % 4), event_values=["1", "2"])
    assert cohort.outcomes.event.sum() == 200
    assert "'0', '3'" in cohort.notes[0]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (with_cell("time", -3), {}, "row 3: 'time' is '-3'"),
        (with_cell("time", None), {}, "row 3: 'time' is missing"),
        (with_cell("time", "2020-01-01"), {}, "row 3: .* plain, finite number"),
        (with_cell("event", None), {}, "row 3: 'event' is missing"),
        (with_cell("age", "<18"), {}, "row 3: 'age' is '<18'"),
        (FRAME, {"event_values": ["dead"]}, "holds only 'False', 'True'"),
        (FRAME.rename(columns={"event": "censored"}), {"event": "censored"}, "1 could mean censored"),
        (FRAME.rename(columns={"time": "days"}), {}, "Give --time"),
        (FRAME, {"time": "event"}, "different columns"),
        (FRAME, {"exclude": ["agee"]}, "Did you mean 'age'"),
        (FRAME.assign(patient_id=np.arange(400) // 2), {}, "row 1: .*same id is on row 0"),
        (FRAME.assign(key=["", *range(399)]), {"id": "key"}, "row 0: 'key' is missing"),
        (FRAME[:15], {}, "at least 20 rows"),
        (FRAME.assign(event=0), {}, "0 events"),
        (FRAME.assign(time=5), {}, "every event is at the last time"),
    ],
)
def test_bad_input_is_named(frame, options, message):
    with pytest.raises(InputError, match=message):
        as_cohort(frame, **options)


def test_limits(monkeypatch):
    monkeypatch.setattr(covariates, "MAX_FEATURES", 4)
    with pytest.raises(InputError, match="more than 4 columns"):
        as_cohort(FRAME)
    monkeypatch.setattr(cohort_module, "MAX_ROWS", 399)
    with pytest.raises(InputError, match="past the limit"):
        as_cohort(FRAME)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (np.where(EVENT, RNG.choice(["heart", "lung"], 400), None), "whether it is filled in"),
        (np.where(EVENT, RNG.choice(["heart", "lung"], 400), "alive"), "its value"),
        (np.where(EVENT & (RNG.random(400) < 0.4), "autopsy", None), "whether it is filled in"),
        (np.where(EVENT, None, "moved"), "whether it is filled in"),
        (np.where(EVENT, TIME, 0), "its value"),
        ((TIME / 3).round(), "nearly the time"),
        (np.argsort(np.argsort(RISK)) + 1000, "an id"),
        (np.arange(400) * 7, "an id"),
        (RNG.integers(10**8, 10**9, 400), "an id"),
        ([f"note {row}" for row in range(400)], "free text"),
        (RNG.choice(["2020-01-31", "01/02/2021"], 400), "dates"),
        (3.5, "the same"),
        ("x", "the same"),
        (np.nan, "empty"),
    ],
)
def test_columns_that_are_no_covariates(values, reason):
    column = treatment(values)
    assert not column.used
    assert reason in column.treatment


@pytest.mark.parametrize(
    "values",
    [
        RISK,
        -np.log(TIME) + RNG.normal(0, 0.5, 400),
        EVENT & (np.quantile(TIME, 0.2) > TIME),  # everyone in this group dies, and early
        np.where(EVENT, RNG.uniform(0, 60, 400), TIME),  # like the date of entry
        np.where(RNG.random(400) < 0.5, 1, np.nan),
        RNG.zipf(1.3, 400).astype(str).astype(object) + "th",
        np.append(1e300, RNG.random(399)),
    ],
)
def test_honest_columns_are_used(values):
    assert treatment(values).used


def test_a_leak_through_two_columns():
    columns = as_cohort(FRAME.assign(age_at_exit=FRAME["age"] + TIME / 2)).covariates.columns
    assert [column.name for column in columns if not column.used] == ["age", "age_at_exit"]


def test_the_user_has_the_last_word():
    assert treatment(EVENT, keep=["extra"]).used
    assert not treatment(RISK, exclude=["EXTRA"]).used
    assert treatment(RNG.permutation(10**6)[:400], "SampleID").treatment == "looks like an id"
    assert treatment(np.arange(400) % 3, "centre_id").treatment == "categories: 3"


def test_the_matrix_is_standardised_and_flags_what_is_missing():
    found = as_cohort(FRAME.assign(age=FRAME["age"].mask(np.arange(400) < 50), sex=["f", "m"] * 200)).covariates
    widths = {used.name: span.stop - span.start for used, span in zip(found.used, found.spans, strict=True)}
    assert widths == {"age": 2, "marker": 1, "noise": 1, "sex": 1, "site": 3}
    assert found.columns[0].missing == 50
    np.testing.assert_allclose([found.X.mean(axis=0), found.X.std(axis=0) - 1], 0, atol=1e-12)
