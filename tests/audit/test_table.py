import numpy as np
import pandas as pd
import pytest

from cpsval import InputError
from cpsval.audit.reading import sources
from cpsval.audit.reading.table import Table


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Table.of(path, "data", is_text=lambda name: name.lower() == "id", **options)

    return read


def numbers(table, name):
    values, unreadable = table.numbers(table.find(name))
    table.refuse(table.find(name), unreadable, "Mend it.")
    return values.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "id,time,note\n007,1234.5,a\nNA,2,b\n",
        "\ufeffid;time;note\r\n007;1234,5;a\r\nNA;2;b\r\n",
        "id\ttime\tnote\r007\t1 234,5\ta\rNA\t2\tb",
        "id|time|note\n007|1'234.5|a\nNA|2|b\n",
        "id;time;note\n007;1.234,5;a, b\nNA;2;b, c\n",
        'id,time,note\n"007","1,234.5","a\nb"\nNA,2,"b;c"\n',
        'id,time,note\n007,"1234,5",a\nNA,2,b\n',
        "Cohort, 2024\n\n ID , Time  ,note\n 007 , 1234.5 ,a\n\n,,\nNA,2,b\n\n",
        "sep=;\nCohort;;\n;;\nid;time;note\n007;1,2345E3;a\nNA;2;b\n",
        "id,time,note,,\n007,1234.5,a,,\nNA,2,b,,\n",
        "id,time,note\n007,1234.5,a,\nNA,2,b,\n",
        "id\ttime\n1\t007\t1234.5\n2\tNA\t2\n",
        '"id" "time"\n"1" "007" 1234.5\n"2" "NA" 2\n',
        "id;time;site\n007;1234,5;Zürich\nNA;2;€\n".encode("cp1252"),
        "id\ttime\r\n007\t1234.5\r\nNA\t2\r\n".encode("utf-16"),
        ",id,time\n0,007,1234.5\n1,NA,2\n",
    ],
)
def test_saved_forms_give_the_same_values(read, text):
    table = read(text, expected=["time"])
    assert numbers(table, "TIME") == [1234.5, 2]
    assert table.text(table.find("id")).tolist() == ["007", "NA"]


def test_what_is_passed_over_is_noted(read):
    assert read("a,b\n1,2\n").notes == []
    titles, empty = read("Exported,today\n\ntime,b\n1,2\nNA,NA\n3,4\n", expected=["time"]).notes
    assert "(line 1)" in titles
    assert "(1)" in empty


@pytest.mark.parametrize("text", ["a;b\n1;7\n2;1.234\n", "a\tb\n1\t7\n2\t1,234\n", 'a,b\n1,7\n2,"1,234"\n'])
def test_an_ambiguous_mark_is_not_guessed(read, text):
    with pytest.raises(InputError, match=r"line 3: 'b' is '1.234'.*--decimal"):
        numbers(read(text), "b")
    assert {numbers(read(text, decimal=mark), "b")[1] for mark in ("point", "comma")} == {1.234, 1234}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n0,5;1.234\n", 1234),
        ("a;b\n0.5;1.234\n", 1.234),
        ("a,b\n1,1.234\n", 1.234),
        ("a;b\n1;1,234\n" + "1;2\n" * 300 + "1;0,5\n", 1.234),
        ("a;b\n1;−2,5\n", -2.5),
        ("a;b\n1;1,234\n" + "1;2\n" * 300 + "0,5;1\n", 1.234),
    ],
    ids=range(6),
)
def test_the_file_can_settle_the_mark(read, text, expected):
    assert numbers(read(text), "b")[0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Title\n\na,b\n"x\ny",1\n\nz,oops\n', "line 7: 'b' is 'oops'"),
        ("a,b\n1,inf\n", "line 2: 'b' is 'inf'"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "line 4: .*this row has 3"),
        ("a,b\n" + "1,2\n" * 300 + "5,6,7\n", "line 302: .*this row has 3"),
        ('a,b\n1,2\n1,2\n3,"4\n5,6\n', "line 4: a quotation mark"),
        ('a,b,c\n1,2,"x\n3,4,y\n5,6,z"\n7,8,w\n', "line 2: a quotation mark"),
        ('a,b\n1,"2\n' + "3,4\n" * 40_000, "line 2: .*quotation mark"),
        ("a,b,c\n1,2,3\n4,6\n7,8,\n", "line 3: .*this row has 2"),
        ("a,b,b\n1,2,3\n", "2 columns named 'b'"),
        ("a,bb\n1,2\n", "Did you mean 'bb'"),
        ("a,b\n\n", "no rows"),
        ("", "no table"),
        (b"a,b\n\x00\x81\x00,2\n", "not text"),
        ("a,b,c\n1,12,5,1\n2,7,5,0\n", "line 2: .*this row has 4"),
    ],
    ids=range(14),
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        numbers(read(text, expected=["a"]), "b")


def test_labels_ignore_case_and_padding(read):
    codes, values, merged = read("a,b\n1,Male\n2,male \n3,n/a\n4,F\n5,\n").labels(1)
    assert merged == [["Male", "male "]]
    assert (codes.tolist(), values) == ([0, 0, -1, 1, -1], ["Male", "F"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["AA", "Aa", "aa", "aa "], ["AA", "Aa", "aa"]),
        (["A/A", "A/a", "a/a"], ["A/A", "A/a", "a/a"]),
        (["AaBb", "AABB", "aabb"], ["AABB", "AaBb", "aabb"]),
        (["Zürich", "Zürich", "Zu\u0308rich", "Zürich.", "Bern"], ["Bern", "Zürich"]),
        (["A", "a"], ["A", "a"]),
        (["NO", "No", "no", "no", "yes"], ["no", "yes"]),
        (["m", "M", "M", "F"], ["F", "M"]),
        (["Aachen", "aachen", "Aachen", "Bonn"], ["Aachen", "Bonn"]),
        (["None", "Light", "NA"], ["Light", "None"]),
        (["+", "-", ""], ["+", "-"]),
        (["1", "None", "-", "2"], ["1", "2"]),
    ],
)
def test_labels_keep_what_tells_values_apart(read, cells, expected):
    for order in (cells, cells[::-1]):
        assert sorted(read("a,b\n" + "".join(f"1,{cell}\n" for cell in order)).labels(1).values) == expected


def test_a_very_long_line_is_read(read):
    header = ",".join(f"{column}.123456789012" for column in range(9000))
    assert len(read(f"{header}\n{header}\n").names) == 9000


def test_a_frame_is_a_table():
    table = Table.of(pd.DataFrame({"t": pd.array([1, None]), "T": ["2", "x"]}, index=[9, 9]), "data")
    np.testing.assert_array_equal(numbers(table, "t"), [1, np.nan])
    with pytest.raises(InputError, match="data, row 1: 'T' is 'x'"):
        numbers(table, "T")


def test_other_sources_are_refused(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="data is a list"):
        Table.of([[1]], "data")
    with pytest.raises(InputError, match="no file"):
        Table.of(tmp_path, "data")
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 3)
    with pytest.raises(InputError, match="past the limit"):
        read("a,b\n1,2\n")
