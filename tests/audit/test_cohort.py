import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, kaplan_meier
from cpsval.audit.reading import covariates, read_inputs, sources
from simulations.audit_rates.cohorts import simulate

FRAME, RISK = simulate(400)
TIME, EVENT, RNG = FRAME["time"], FRAME["event"], np.random.default_rng(1)
DAYS = pd.Timestamp("2019-01-01") + pd.to_timedelta(RNG.integers(0, 900, 400), "D")


def treatment(values, name="extra", **options):
    return read_inputs(FRAME.assign(**{name: values}), **options).covariates.columns[-1]


def with_cell(column, value):
    frame = FRAME.astype({column: object})
    frame.loc[3, column] = value
    return frame


@pytest.mark.parametrize(("seen", "censored"), [(1, 0), ("TRUE", "false"), ("1,0", "0.0"), (1.0, 0.0)])
def test_usual_event_codings(seen, censored):
    cohort = read_inputs(FRAME.assign(event=np.where(EVENT, seen, censored)))
    np.testing.assert_array_equal(cohort.outcomes.event, EVENT[cohort.rows])


@pytest.mark.parametrize(
    ("codes", "value"),
    [([2, 1, 2, 1], "2"), (["dead", "alive", "Dead ", "alive"], "DEAD"), (["Relapse", "None"] * 2, "Relapse")],
)
def test_another_coding_is_asked_for(codes, value):
    frame = pd.DataFrame({"time": [1, 2, 3, 4] * 5, "status": codes * 5})
    with pytest.raises(InputError, match="--event-value"):
        read_inputs(frame)
    cohort = read_inputs(frame, event_value=[value])
    assert kaplan_meier(cohort.outcomes.time, cohort.outcomes.event).survival_at([1, 2, 3, 4]) == pytest.approx(
        [0.75, 0.75, 0.375, 0.375]
    )


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (with_cell("time", -3), {}, "row 3: 'time' is '-3'"),
        (with_cell("time", None), {}, "row 3: 'time' is missing"),
        (with_cell("time", "2020-01-01"), {}, "row 3: .* plain, finite number"),
        (with_cell("event", None), {}, "row 3: 'event' is missing"),
        (with_cell("age", "<18"), {}, "row 3: 'age' is '<18'"),
        (FRAME, {"event_value": ["dead"]}, "holds only 'False', 'True'"),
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
        read_inputs(frame, **options)


def test_limits(monkeypatch):
    monkeypatch.setattr(covariates, "MAX_FEATURES", 4)
    with pytest.raises(InputError, match="more than 4 columns"):
        read_inputs(FRAME).covariates.X.sum()
    monkeypatch.setattr(sources, "MAX_ROWS", 399)
    with pytest.raises(InputError, match="past the limit"):
        read_inputs(FRAME)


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
        (DAYS, "dates"),
        (DAYS.strftime("%Y%m%d").astype(int), "dates"),
        (DAYS.strftime("%d%m%Y").astype(int), "dates"),
        (DAYS.strftime("%Y%m").astype(int), "dates"),
        (DAYS.strftime("%d%b%Y"), "dates"),
        ((DAYS - pd.Timestamp("1899-12-30")).days, "dates"),
        ((DAYS - pd.Timestamp(0)).total_seconds(), "dates"),
        (np.where(RNG.random(400) < 0.4, TIME * RNG.random(400), TIME), "leaks"),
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
        np.sort(np.exp(RNG.uniform(14, 19, 400)).round()),  # a viral load
        RNG.integers(33, 50, 400) * 1000,
        RNG.integers(15_000, 90_000, 400),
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
    columns = read_inputs(FRAME.assign(age_at_exit=FRAME["age"] + TIME / 2)).covariates.columns
    assert [column.name for column in columns if not column.used] == ["age", "age_at_exit"]


def test_days_since_any_epoch_are_known_by_their_name():
    days = (DAYS - pd.Timestamp("1960-01-01")).days
    assert "dates" in treatment(days, "last_visit_date").treatment
    assert treatment(days, "candidate_votes").used


def test_merged_spellings_are_reported():
    notes = read_inputs(FRAME.assign(sex=["Male", "male ", "Male", "F"] * 100)).notes
    assert notes == ["In 'sex', these spellings count as one value: 'Male', 'male '."]


def test_the_user_has_the_last_word():
    assert treatment(EVENT, keep=["extra"]).used
    assert not treatment(RISK, exclude=["EXTRA"]).used
    assert treatment(RNG.permutation(10**6)[:400], "SampleID").treatment == "looks like an id"
    assert treatment(np.arange(400) % 3, "centre_id").treatment == "categories: 3"


def test_the_matrix_is_standardised_and_flags_what_is_missing():
    found = read_inputs(FRAME.assign(age=FRAME["age"].mask(np.arange(400) < 50), sex=["f", "m"] * 200)).covariates
    widths = {used.name: span.stop - span.start for used, span in zip(found.used, found.spans, strict=True)}
    assert widths == {"age": 2, "marker": 1, "noise": 1, "sex": 1, "site": 3}
    assert found.columns[0].missing == 50
    np.testing.assert_allclose([found.X.mean(axis=0), found.X.std(axis=0) - 1], 0, atol=1e-12)
