"""The columns that options name, the formats, and the order of the rows."""

import gzip

import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, SurvivalCurves
from cpsval.audit.reading import covariates, read_inputs, sources

RNG, ROWS = np.random.default_rng(0), 300
X = RNG.normal(size=ROWS).round(1)
RATE = 0.1 * np.exp(X)
ENDS = np.array([RNG.uniform(2, 12, ROWS), RNG.exponential(1 / RATE), RNG.exponential(12, ROWS)])
TIME, STATUS = np.ceil(ENDS.min(axis=0)), ENDS.argmin(axis=0)
RISK = (1 - np.exp(-5 * RATE)).round(2)
FRAME = pd.DataFrame(
    {"x": X, "site": RNG.choice(["Zürich", "Lyon", "None"], ROWS), "time": TIME, "event": (STATUS == 1).astype(int)}
)
THREE_WAYS, NAMED = FRAME.assign(event=STATUS), FRAME.assign(id=np.arange(ROWS), p=RISK)
ENTRY = (TIME * RNG.uniform(0, 0.9, ROWS)).round(2)


def contents(cohort):
    parts = [*vars(cohort.outcomes).values(), cohort.covariates.X, cohort.groups, cohort.ids, *cohort.risks.values()]
    parts.append(None if cohort.curves is None else cohort.curves.survival)
    return [np.asarray(part).tolist() for part in parts]


def test_named_columns_are_read_and_are_no_covariates():
    frame = THREE_WAYS.assign(p=RISK, lp=X, start=ENTRY, id=np.arange(ROWS) // 2)
    cohort = read_inputs(frame, risk="P", score=["lp"], horizon=5, entry="start", competing_value=2, group="id")
    read = cohort.risks["p"], cohort.scores["lp"], cohort.outcomes.entry, cohort.outcomes.competing
    for found, given in zip(read, (RISK, X, ENTRY, STATUS == 2), strict=True):
        np.testing.assert_array_equal(found, given[cohort.rows])
    assert cohort.groups.tolist() == pd.factorize(cohort.rows // 2)[0].tolist()
    assert [column.name for column in cohort.covariates.columns] == ["x", "site"]
    assert (cohort.horizon, cohort.notes) == (5, [])


def test_other_statuses_may_be_declared_censored():
    outcomes = read_inputs(THREE_WAYS, censored_value=2).outcomes
    assert (outcomes.event.sum(), outcomes.competing) == ((STATUS == 1).sum(), None)


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (THREE_WAYS, {}, "--event-value.*--competing-value"),
        (THREE_WAYS, {"event_value": 1}, "also holds '0', '2'. Which are censored"),
        (THREE_WAYS, {"event_value": 1, "censored_value": 0}, "also holds '2'"),
        (THREE_WAYS, {"competing_value": 1, "censored_value": 2}, "is the event"),
        (THREE_WAYS, {"competing_value": 3}, "--competing-value is '3'"),
        (THREE_WAYS, {"competing_value": 2, "event_value": 2}, "different values"),
        (FRAME.assign(w=ENTRY), {}, "'w' is never later than 'time'.*--entry w"),
        (FRAME.assign(t0=0.5 * (X > 1)), {}, "--entry t0"),
        (FRAME.assign(w=(w := RNG.uniform(40, 240, ROWS)), time=w + TIME), {}, "--entry w"),
        (FRAME.assign(w=np.minimum(TIME, 1)), {"entry": "w"}, "must enter before"),
        (NAMED, {"risk": "p"}, "needs --horizon"),
        (NAMED, {"risk": "p", "horizon": 1826}, "past follow-up"),
        (NAMED, {"risk": ["p", "p"], "horizon": 5}, "different columns"),
        (NAMED, {"score": ["p"] * 51}, "the limit"),
        (NAMED, {"risk": "x", "horizon": 5}, "between 0 and 1. Give a linear predictor"),
        (NAMED.assign(p=100 * RISK), {"risk": "p", "horizon": 5}, "Divide percentages"),
        (NAMED.assign(p=1 - RISK), {"risk": "p", "horizon": 5}, "looks like survival probabilities"),
        (NAMED.assign(p=0.85), {"risk": "p", "horizon": 2}, "looks like survival probabilities"),
        (NAMED.assign(id=np.arange(ROWS) // 2), {}, "--group"),
        (FRAME, {"group": "site"}, "3 groups"),
        (FRAME, {"horizon": 6, "curves": SurvivalCurves([5], 1 - RISK[:, None])}, "past the last time of the curves"),
    ],
)
def test_what_could_be_misread_is_asked(frame, options, message):
    with pytest.raises(InputError, match=message):
        read_inputs(frame, **options)


def test_the_user_has_the_last_word():
    assert read_inputs(FRAME.assign(w=ENTRY), keep="w").covariates.columns[-1].used
    assert read_inputs(FRAME.assign(w=RNG.integers(2, size=ROWS))).covariates.columns[-1].used
    assert read_inputs(NAMED.assign(p=1 - RISK), risk="p", horizon=5, keep="p").risks
    assert "lower for those" in read_inputs(FRAME.assign(lp=-X), score="lp", horizon=5).notes[0]


@pytest.mark.parametrize("enough_rows", [50_000, 200])
@pytest.mark.parametrize("options", [{}, {"risk": "p", "horizon": 5}, {"group": "id"}], ids=str)
def test_nothing_depends_on_the_order_of_rows_or_columns(options, enough_rows, monkeypatch):
    monkeypatch.setattr(covariates, "_ENOUGH_ROWS", enough_rows)
    frame = (NAMED.assign(id=np.arange(ROWS) // 2) if options.get("group") else NAMED) if options else FRAME
    survival = np.exp(-np.outer(RATE * np.random.default_rng(1).uniform(1, 2, ROWS), [2, 5, 20]))
    found = []
    for step, rows in ((1, np.arange(ROWS)), (-1, np.random.default_rng(2).permutation(ROWS))):
        shuffled = frame.iloc[rows, ::step].assign(row=np.arange(ROWS))
        curves = None if options else SurvivalCurves([2, 5, 20], survival[rows])
        found.append(contents(read_inputs(shuffled, curves=curves, **options)))
    assert found[0] == found[1]


WRITERS = {
    "xlsx": lambda path: NAMED.to_excel(path, index=False, startrow=2, startcol=1),
    "dta": lambda path: NAMED.to_stata(path, write_index=False, value_labels={"event": {0: "alive", 1: "dead"}}),
    "parquet": lambda path: NAMED.set_index("id").to_parquet(path),
    "xpt": lambda path: pytest.importorskip("pyreadstat").write_xport(
        NAMED.replace("Zürich", "Zurich"), path, file_format_version=5
    ),
    "csv.gz": lambda path: NAMED.to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252"),
    "csv.zip": lambda path: NAMED.to_csv(path, index=False),
    "tsv.xz": lambda path: NAMED.to_csv(path, index_label=False, sep="\t"),
    "txt": lambda path: NAMED.to_csv(path, index=False, sep="\t", encoding="utf-16"),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_cohort(suffix, tmp_path):
    WRITERS[suffix](path := tmp_path / f"cohort.{suffix}")
    cohort = read_inputs(path, risk="p", horizon=5)
    assert contents(cohort) == contents(read_inputs(NAMED, risk="p", horizon=5))
    assert suffix == "xpt" or "Zürich" in cohort.covariates.used[0].levels


def test_polars_frames_and_an_id_in_the_index():
    curves = pd.DataFrame({5: 1 - RISK}).rename_axis("id")
    frame = pytest.importorskip("polars").from_pandas(NAMED)
    assert contents(read_inputs(frame, curves=curves)) == contents(read_inputs(NAMED, curves=curves.reset_index()))


def test_stata_labels_may_name_the_event_and_can_warn_of_its_coding(tmp_path):
    FRAME.to_stata(path := tmp_path / "a.dta", write_index=False, value_labels={"event": {0: "dead", 1: "censored"}})
    with pytest.raises(InputError, match="1 could mean censored"):
        read_inputs(path)
    assert contents(read_inputs(path, event_value="dead")) == contents(read_inputs(path, event_value=0))


@pytest.mark.parametrize("suffix", ["xlsx", "dta", "sas7bdat", "parquet", "csv.gz", "ods"])
def test_a_damaged_file_is_named(suffix, tmp_path):
    (path := tmp_path / f"cohort.{suffix}").write_text("time,event\n1,1\n")
    with pytest.raises(InputError, match=f"cohort.{suffix} "):
        read_inputs(path)


def test_the_size_limit_holds_after_decompression(tmp_path, monkeypatch):
    (path := tmp_path / "cohort.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 10_000))
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="past the limit"):
        read_inputs(path)


def test_long_columns_of_text_are_judged_from_a_sample(monkeypatch):
    monkeypatch.setattr(covariates, "_ENOUGH_ROWS", 5000)
    frame = FRAME.iloc[np.arange(5100) % ROWS].assign(note=[f"n{row}" for row in range(5100)])
    assert [column.used for column in read_inputs(frame).covariates.columns] == [True, True, False]
