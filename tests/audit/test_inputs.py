"""The columns that options name, the formats, and the order of the rows."""

import gzip
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from cpsval import InputError, SurvivalCurves
from cpsval.audit.reading import covariates, read_inputs, read_new, sources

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
        (FRAME.assign(g=X > 0), {"group": "g"}, "2 groups"),
        (FRAME.assign(k=np.where(STATUS == 1, 1, 5)), {}, "'k' looks like sampling weights.*--weight k"),
        (FRAME.assign(k=np.where(STATUS == 1, 0.3, 2 + X**2)), {}, "--weight k"),
        (FRAME.assign(weight=np.where(STATUS == 1, 1, 2)), {}, "--weight weight"),
        (FRAME.assign(weight=np.where(X > 0, 1.5, 8)), {}, "takes few values"),
        (FRAME.assign(wt=RATE / RATE.mean()), {}, "averages 1"),
        (FRAME.assign(Survey_Weight=RATE), {}, "its name says so"),
        (FRAME.assign(w=X), {"weight": "w"}, "positive number"),
        (NAMED.assign(p=np.where(X > 1, np.nan, RISK)), {"risk": "p", "horizon": 5}, "--drop-missing"),
        (NAMED.assign(p=np.nan), {"risk": "p", "horizon": 5, "drop_missing": True}, "With a prediction, data has 0"),
        (FRAME, {"sheet": "Data"}, "no sheets"),
        (FRAME[:0], {}, "no rows"),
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
    "sav": lambda path: pyreadstat.write_sav(NAMED, path, variable_value_labels={"event": {1: "dead"}}),
    "parquet": lambda path: NAMED.set_index("id").to_parquet(path),
    "xpt": lambda path: pyreadstat.write_xport(NAMED.replace("Zürich", "Zurich"), path, file_format_version=5),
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
    assert suffix == "xpt" or any("Zürich" in (one.levels or ()) for one in cohort.covariates.used)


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


def test_sampling_weights_are_read_and_body_weight_is_a_covariate():
    weights = np.where(STATUS == 1, 1, 5)
    cohort = read_inputs(FRAME.assign(k=weights, weight=(75 + 12 * X).round()), weight="K")
    np.testing.assert_array_equal(cohort.outcomes.weights, weights[cohort.rows])
    assert cohort.names["weight"] == "k"
    for body in ((75 + 12 * X).round(), (3.3 + X / 2).round(1), np.digitize(X, [-1, 0, 1]) + 1):
        assert read_inputs(FRAME.assign(weight=body)).covariates.columns[-1].used
    assert "leaks" in read_inputs(FRAME.assign(vital=2 - FRAME["event"])).covariates.columns[-1].treatment


def test_labels_of_subgroups_follow_the_rows():
    cohort = read_inputs(FRAME.assign(grade=np.where(X > 1, np.nan, X > 0)), by=["Site", "grade"])
    assert cohort.by["site"].tolist() == FRAME["site"][cohort.rows].tolist()
    assert cohort.by["grade"].tolist() == np.select([X > 1, X > 0], ["", "1"], "0")[cohort.rows].tolist()


@pytest.mark.parametrize("lacking", ["risk", "row of curves", "values of curves"])
def test_dropping_missing_predictions_is_removing_their_rows(lacking):
    gone = X > 1
    curves = pd.DataFrame({5: 1 - RISK}).rename_axis("id")
    frame = NAMED.assign(p=NAMED["p"].mask(gone)) if lacking == "risk" else NAMED
    given = {"risk": curves, "row of curves": curves[~gone], "values of curves": curves.mask(gone[:, None])}[lacking]
    cohort = read_inputs(frame, risk="p", horizon=5, curves=given, drop_missing=True)
    assert contents(cohort) == contents(read_inputs(NAMED[~gone], risk="p", horizon=5, curves=curves[~gone]))
    assert sorted(cohort.rows) == np.flatnonzero(~gone).tolist()
    assert cohort.dropped.time.tolist() == TIME[gone].tolist()


def test_nothing_depends_on_the_names_units_or_signs_of_columns():
    gaps = np.where(np.arange(ROWS) % 7, RNG.integers(9, size=ROWS), np.nan)
    frame = FRAME.assign(a=gaps, b=np.arange(ROWS) % 2, arm=np.array(["u", "v", "w"])[np.arange(ROWS) % 3])
    other = frame.assign(x=32 - 1.8 * X, a=-gaps / 7, b=np.where(frame["b"], "no", "yes"), time=TIME * 365.25)
    other = other.replace({"u": "z", "Lyon": "Bern"}).rename(columns={"a": "zz", "site": "c"}).iloc[:, ::-1]
    first, second = map(read_inputs, (frame, other))
    np.testing.assert_array_equal(first.rows, second.rows)
    np.testing.assert_allclose(first.covariates.X, second.covariates.X, atol=1e-12)


def test_new_rows_are_coded_as_the_cohort_is(tmp_path):
    frame = NAMED.assign(x=-X, site=["Rare", *FRAME["site"][1:]], lp=X)
    cohort = read_inputs(frame, risk="p", score="lp", horizon=5)
    new = frame.assign(site=frame["site"].str.upper()).drop(columns=["time", "event"])[:3]
    new.to_csv(path := tmp_path / "new.csv", index=False, sep=";", decimal=",")
    curves = pd.DataFrame({5: 1 - RISK[:3]}).rename_axis("id")[::-1]
    rows = read_new(path, cohort, ["x", "site", "p", "lp"], curves)
    np.testing.assert_allclose(rows.X, cohort.covariates.X[cohort.rows.argsort()[:3]])
    np.testing.assert_allclose(rows.curves.survival[:, 0], 1 - rows.risks["p"])
    assert (rows.ids.tolist(), rows.scores["lp"].tolist()) == (["0", "1", "2"], X[:3].tolist())
    assert not read_new(new[["p"]], cohort, ["p"]).X.any()
    for bad, message in (
        (new.drop(columns="x"), "no column 'x'"),
        (new.assign(site="Oslo"), "'site' is 'Oslo'.*Nobody in the audited cohort"),
        (new.assign(x="low"), "holds numbers"),
        (new.assign(x=np.nan), "'x' is missing"),
        (new[:0], "no rows"),
    ):
        with pytest.raises(InputError, match=message):
            read_new(bad, cohort, ["x", "site"])


AGE = RNG.uniform(50, 70, ROWS).round(1)
TENTHS = (TIME * 0.3).round(1)
ROUNDED_OFF = {
    "32 bits": lambda time: time.astype(np.float32),
    "a difference": lambda time: (AGE + time).round(1) - AGE,
    "a difference in 32 bits": lambda time: (AGE + time).astype(np.float32) - AGE.astype(np.float32),
}


@pytest.mark.parametrize("form", ROUNDED_OFF)
@pytest.mark.parametrize("horizon", [None, 1.2])
def test_round_off_breaks_no_tie(form, horizon):
    found = read_inputs(FRAME.assign(time=ROUNDED_OFF[form](TENTHS)), horizon=horizon)
    assert contents(found) == contents(read_inputs(FRAME.assign(time=TENTHS)))


def test_times_of_many_digits_tie_with_the_horizon_and_entries_but_others_stay():
    months = TIME / 12
    cohort = read_inputs(FRAME.assign(time=months.astype(np.float32)), horizon=4 / 12)
    assert (cohort.outcomes.time == 4 / 12).sum() == (TIME == 4).sum()
    outcomes = read_inputs(FRAME.assign(time=months, t0=months - 1 / 12), entry="t0").outcomes
    assert set(outcomes.entry) <= {0, *outcomes.time}
    brief = read_inputs(FRAME.assign(time=[1e-12, *TIME[1:]], t0=0), entry="t0").outcomes
    assert (brief.entry < brief.time).all()
    assert read_inputs(FRAME.assign(time=ENDS[1])).outcomes.time.tolist() == sorted(ENDS[1])


@pytest.mark.parametrize("labels", [{0: "none"}, {9: "9 or more"}, {8: "many", 9: "many"}, {0: "none", 1: "1", 2: "2"}])
def test_a_few_value_labels_leave_a_column_numbers(labels, tmp_path):
    frame = FRAME.assign(nodes=np.arange(ROWS) % (3 if 2 in labels else 10))
    frame.to_stata(path := tmp_path / "a.dta", write_index=False, value_labels={"nodes": labels})
    cohort = read_inputs(path)
    assert contents(cohort) == contents(read_inputs(frame))
    assert "'nodes' is read as numbers" in cohort.notes[0]


def test_value_labels_for_most_codes_are_categories(tmp_path):
    frame = FRAME[["time", "event"]].assign(smokes=np.arange(ROWS) % 3)
    frame.to_stata(path := tmp_path / "a.dta", write_index=False, value_labels={"smokes": {0: "none", 1: "light"}})
    assert sorted(read_inputs(path).covariates.used[0].levels) == ["code 2", "light", "none"]


def test_a_transport_file_keeps_a_last_row_that_ends_in_a_blank(tmp_path):
    frame = FRAME[["time", "event"]].assign(site="Lyon Sud")
    frame.loc[ROWS - 1, "site"] = ""
    for rows in range(ROWS - 10, ROWS):
        pyreadstat.write_xport(frame[-rows:], path := tmp_path / "a.xpt", file_format_version=5)
        assert len(read_inputs(path)) == rows


def test_parquet_lists_are_left_out_and_decimals_are_numbers(tmp_path):
    frame = FRAME.assign(x=[Decimal(f"{x:.3f}") for x in X], codes=[["a"] * (row % 3) for row in range(ROWS)])
    frame.to_parquet(path := tmp_path / "a.parquet")
    assert contents(read_inputs(path, decimal="comma")) == contents(read_inputs(FRAME))
    with pytest.raises(InputError, match="row 0: 'codes' is"):
        read_inputs(path, time="codes")


@pytest.mark.parametrize(("decimal", "mark"), [("comma", ","), ("point", ".")])
def test_text_cells_of_a_sheet_follow_the_decimal_mark(decimal, mark, tmp_path):
    cells = [f"{time:.3f}".replace(".", mark) if row % 2 else time for row, time in enumerate(TIME + 0.125)]
    FRAME.assign(time=cells).to_excel(path := tmp_path / "a.xlsx", index=False)
    assert contents(read_inputs(path, decimal=decimal)) == contents(read_inputs(FRAME.assign(time=TIME + 0.125)))
    with pytest.raises(InputError, match="--decimal"):
        read_inputs(path)


def test_the_sheet_with_the_table_is_found(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        FRAME[:60].to_excel(book, sheet_name="Old", index=False)
        pd.DataFrame({"column": ["time", "event"], "holds": "a number"}).to_excel(book, sheet_name="Notes")
        FRAME[:80].to_excel(book, sheet_name="Data", index=False)
        book.sheets["Old"].sheet_state = "hidden"
    cohort = read_inputs(path)
    assert (len(cohort), len(read_inputs(path, sheet="old"))) == (80, 60)
    assert "'Data' was read" in cohort.notes[0]
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        read_inputs(path, sheet="Dta")


def test_a_zip_may_hold_hidden_files_but_only_one_table(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name in ("export/", "export/.DS_Store", "__MACOSX/export/._a.csv"):
            archive.writestr(name, b"")
        archive.writestr("export/a.csv", FRAME.to_csv(index=False))
    assert len(read_inputs(path)) == ROWS
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.csv", "")
    with pytest.raises(InputError, match="holds 2 files"):
        read_inputs(path)


@pytest.mark.parametrize("suffix", ["csv.gz", "dta", "xpt", "parquet"])
def test_too_many_rows_are_refused_before_they_are_parsed(suffix, tmp_path, monkeypatch):
    WRITERS[suffix](path := tmp_path / f"cohort.{suffix}")
    monkeypatch.setattr(sources, "MAX_ROWS", 50)
    with pytest.raises(InputError, match="past the limit of 50 rows"):
        sources.load(path, (), None, None)
