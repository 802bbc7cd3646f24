import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, SurvivalCurves
from cpsval.audit.reading import given_curves, read_inputs
from cpsval.audit.reading.cohort import open_data, read_cohort
from simulations.audit_rates.cohorts import simulate, true_curves

FRAME, RISK = simulate(60)
IDS, GRID = [f"{row:03}" for row in range(60)], [2.5, 10, 1500]
SURVIVAL = true_curves(RISK).survival_at(GRID).round(4)
AT_30 = true_curves(RISK).survival_at([30])[:, 0]


def as_cohort(frame):
    """In the order of the frame."""
    return read_cohort(open_data(frame, {}))


COHORT = as_cohort(FRAME.assign(id=IDS))


def read_curves(given, cohort, decimal):
    curves, _, notes = given_curves.read_curves(
        given, cohort.ids, cohort.names.get("id"), decimal, starts_at_zero=False
    )
    return curves, notes + given_curves.check_given_curves(curves, cohort)


CURVES = pd.DataFrame(SURVIVAL, columns=["2.5", "10", "1500"]).assign(id=IDS)


@pytest.fixture
def read(tmp_path):
    def read(frame, **options):
        frame.to_csv(tmp_path / "curves.csv", index=False, **options)
        return read_curves(tmp_path / "curves.csv", COHORT, None)

    return read


def named(*times):
    return CURVES.set_axis([*times, "id"], axis=1)


def with_cell(column, value):
    frame = CURVES.copy()
    frame.loc[7, column] = value
    return frame


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (CURVES.iloc[::-1, ::-1], {}),
        (named("2,5", "10", "1.500"), {"sep": ";", "decimal": ","}),
        (named("2.5", "10", "1 500"), {"sep": "\t"}),
        (named("S(2.5)", "S(10)", "S(1500)").assign(model="cox", x1=3), {}),
        (named("t_2.5", "t_10", "t_1.5e3").rename(columns={"id": " ID"}), {}),
    ],
)
def test_saved_forms_give_the_same_curves(read, frame, options):
    curves, notes = read(frame, **options)
    assert curves.grid.tolist() == GRID
    np.testing.assert_array_equal(curves.survival, SURVIVAL)
    assert any("name no time" in note for note in notes) == ("model" in frame)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (with_cell("1500", 0.999), "line 9: '1500' is '0.999'.*id '007'.*rises from time 10"),
        (with_cell("10", 85.0), "line 9: .*id '007'.*between 0 and 1"),
        (with_cell("10", np.nan), "line 9: '10' is missing"),
        (with_cell("id", "003"), "line 9: .*same id is on line 5"),
        (with_cell("id", "7"), "no curve for id '007'.*It has '7'"),
        (CURVES[:-2], r"no curve for id '058' \(2 of 60"),
        (pd.concat([CURVES, CURVES[:1].assign(id="x")]), "line 62: .*no such id"),
        (CURVES.drop(columns="id"), "has no column 'id'"),
        (named("1", "10", "10.0"), "same time"),
        (named("-1", "10", "20"), "at least 0"),
        (named("a", "b", "c"), "no column that names a time"),
        (named("0", "1", "2"), "times are unknown"),
        (named("V1", "V2", "V3"), "'V1' to 'V3' .*times are unknown"),
        (named("V2", "V5", "V30"), "times are unknown"),
        (named("pred_1", "pred_2", "pred_3"), "times are unknown"),
        (named("year_1", "year_2", "year_3").assign(year_1=1.5), "between 0 and 1"),
        (CURVES[["id"]].assign(S30=1 - AT_30), "look like risks"),
        (named("0.1", "1", "2"), "in the unit of the data"),
    ],
)
def test_a_fault_is_named(read, frame, message):
    with pytest.raises(InputError, match=message):
        read(frame)


def test_curves_may_have_one_time(read):
    curves = read(CURVES[["id"]].assign(S30=AT_30))[0]
    assert curves.grid.tolist() == [30]


def test_rows_past_the_curves_are_noted():
    assert "end at time 20" in read_curves(named(5, 10, 20), COHORT, None)[1][-1]


def test_tables_need_an_id_and_curves_do_not():
    cohort, curves = as_cohort(FRAME), SurvivalCurves(GRID, SURVIVAL)
    found = read_inputs(FRAME, curves=curves)
    np.testing.assert_array_equal(found.curves.survival, curves.survival[found.rows])
    with pytest.raises(InputError, match="Give --id"):
        read_curves(CURVES, cohort, None)
    with pytest.raises(InputError, match="Lengths differ"):
        read_inputs(FRAME, curves=curves[:50])
