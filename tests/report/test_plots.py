from xml.etree import ElementTree

import pytest

from cpsval.report.plots.files import plot_files
from cpsval.report.plots.layout import lay_out, log_ticks
from cpsval.report.plots.plot import Axis, Plot, Series

ROWS = Axis("site", list(enumerate(["北京", "Αθήνα <b>", "a name that is far too long for a margin"])))
FOREST = Plot(
    "t",
    ROWS,
    Axis("O/E", log=True),
    [Series([0, 1, 2], [0.5, 1, 2], [0.4, 0.9, 1], [1, 1.1, 4], "模型", "points")],
    1.0,
    sideways=True,
)


def test_a_forest_plot_runs_across_on_a_log_scale():
    picture = lay_out(FOREST)
    half, one, two = (stroke[0] for shape in picture.shapes if shape.kind == "marker" for stroke in shape.strokes)
    assert two[0] - one[0] == pytest.approx(one[0] - half[0], abs=1)
    assert half[1] < one[1] < two[1]
    assert {label.text: label.x for label in picture.labels}["1"] == one[0]


@pytest.mark.parametrize(("low", "high"), [(1, 1), (0.93, 1.08), (0.3, 7), (30, 1e5)])
def test_log_ticks_span_the_data(low, high):
    ticks = log_ticks(low, high)
    assert ticks[0] <= low <= high <= ticks[-1]
    assert len(ticks) <= 8


def test_files_hold_any_script_as_text_and_repeat_exactly():
    files = plot_files(FOREST, "forest")
    texts = set(ElementTree.fromstring(files["forest.svg"]).itertext())
    assert {"北京", "Αθήνα <b>", "模型", "a name that is far to…"} <= texts
    assert files["forest.pdf"].startswith(b"%PDF")
    assert files["forest.pdf"].count(b"/BaseFont") >= 2  # DejaVu Sans has no Chinese
    assert plot_files(FOREST, "forest") == files
