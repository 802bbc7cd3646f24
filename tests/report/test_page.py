import re
from itertools import accumulate
from xml.etree import ElementTree

import pytest

from cpsval.report.plots.layout import round_ticks
from cpsval.report.plots.plot import Axis, Plot, Series
from cpsval.report.plots.svg import draw
from cpsval.report.study import pictures
from cpsval.report.study.grids import grid_of, symbol
from cpsval.report.study.index import Index
from cpsval.report.study.page import render_html
from cpsval.report.study.sweeps import SweepView
from cpsval.study.numbers import fixed, interval, measured
from cpsval.study.records import Measured, Sweep
from tests.report.examples import everything, lacking, raising, rate, results, sharpness


def test_every_state_of_a_check_has_its_own_symbol():
    verdicts = ("holds", "violated", "inconclusive", "not_applicable")
    checks = [
        rate(verdict=verdict, expected=expected) for verdict in verdicts for expected in ("holds", "violated", None)
    ]
    assert " ".join(map(symbol, [*checks, raising("")])) == "✓ ✓! (✓) ✗! ✗ (✗) ?! ?! (?) –! –! (–) E!"


def test_a_sweep_takes_one_row_of_the_grid_and_cannot_hide_a_surprise():
    sweep = Sweep(name="s", over="scenario", parameter="rate", values=[1, 2], members=["s@1", "s@2"])
    surprise, missing = rate(scenario="s@1", expected="violated"), lacking("calibration")
    example = results(rate(), surprise, rate(scenario="s@2", gap=0.3, expected="violated"), missing, sweeps=[sweep])
    grid = grid_of(example.methods[0], Index(example))
    assert grid.rows == [(example.scenarios[0], [rate()]), (sweep, [surprise])]
    assert grid.lacking == [missing]


def test_the_evidence_of_a_check():
    text = " ".join(re.sub("<[^>]+>", " ", render_html(everything())).split())
    for expected in (
        "Excess 0.2000 (0.1980 to 0.2020) at level 0.5 in good; tolerance 0.005; 4,096 replicates.",
        "Violated, but expected to hold.",
        "time = 1.5, inf cpsval replay DIR --method good --scenario good --claim monotone_curves --replicate 3",
        "Description of easy. Censored share: 0. Here nothing is censored.",
        "0.500 ± 0.002 −0.250 ± 0.001",
        "*0.830, 0.850, 0.860",
        "1.2 ms",
        "needs the true censoring law",
    ):
        assert expected in text


def test_past_the_limit_on_plots_the_notable_checks_keep_theirs(monkeypatch):
    monkeypatch.setattr(pictures, "MOST_PLOTS", 2)
    index = Index(results(rate(), rate(claim="calibration", gap=0.1, expected=None), rate(claim="other", gap=0.01)))
    limits = {anchor: one.limits for anchor, one in pictures.band_plots(index).items()}
    assert limits == {"check-3": [0.005], "check-2": [0.005, -0.005]}


def figures(example):
    return [figure for figure, _ in SweepView(example.sweeps[0], Index(example)).figures()]


def test_a_censoring_sweep_plots_the_excess_and_the_coverage_with_its_breaking_point():
    excess, coverage = figures(everything())
    [series] = excess.series
    assert (series.x, series.y, series.low) == ((0, 0.5), (0.001, 0.1), pytest.approx((-0.001, 0.098)))
    assert (coverage.series[0].high, coverage.marks) == (pytest.approx((0.904, 0.854)), [(0.1, 0.89)])


def test_a_sweep_over_sizes_has_a_log_scale_and_plots_no_more_lines_than_can_be_told_apart():
    members = ["n@1000", "n@10"]
    sweep = Sweep(name="n", over="scenario", parameter="n_calibration", values=[1000, 10], members=members)
    checks = [rate(f"m{number}", member) for number in range(7) for member in members]
    first, second, sharp = figures(
        results(*checks, sharpness=[sharpness("m2", "n@10", bound_ratio=0.5)], sweeps=[sweep])
    )
    assert (len(first.series), len(second.series)) == (6, 1)
    assert first.x.ticks == [(10, "10"), (1000, "1,000")]
    assert sharp.series[0].look == first.series[2].look


def test_points_are_drawn_where_the_axis_says():
    picture = ElementTree.fromstring(draw(Plot("t", Axis("x"), Axis("y"), [Series([0, 0.4, 1], [0.2, -0.3, 0])], 0.0)))
    steps = list(map(int, re.findall(r"-?\d+", picture.find("g/path[@class='line']").get("d"))))[2:]
    across = {label.text: int(label.get("x")) for label in picture.find("text[@class='x']")}
    up = {label.text: int(label.get("y")) - 7 for label in picture.find("text[@class='y']")}  # less the baseline
    assert list(accumulate(steps[::2])) == [across["0"], across["0.4"], across["1"]]
    assert list(accumulate(steps[1::2])) == [up["0.2"], up["−0.3"], up["0"]]


@pytest.mark.parametrize(("low", "high"), [(0, 0), (0.9, 0.9), (0.01, 0.95), (-0.0051, 0.005), (-3, 1e7), (0.89, 0.9)])
def test_ticks_are_few_and_span_the_data(low, high):
    ticks = round_ticks(low, high)
    assert len(ticks) <= 7
    assert ticks[0] - 1e-12 <= low <= high <= ticks[-1] + 1e-12


def test_a_single_point_can_be_drawn():
    assert "M371 187" in draw(Plot("t", Axis("x"), Axis("y"), [Series([0], [0], style="points")])).replace("M0 0m", "M")


@pytest.mark.parametrize(
    ("mean", "error", "text"),
    [(0.90123, 0.0034, "0.901 ± 0.003"), (1234.5, 21, "1,234 ± 21"), (0.5, 1e-9, "0.5000 ± 0.0001"), (100, 0, "100")],
)
def test_a_figure_has_the_digits_that_its_error_allows(mean, error, text):
    assert measured(Measured(mean=mean, error=error)) == text


def test_an_interval_that_excludes_zero_shows_it():
    assert (interval((3.1e-5, 0.0174)), interval((0.0, 0.01))) == ("(0.00003 to 0.0174)", "(0.0000 to 0.0100)")


def test_zero_has_no_sign():
    assert (fixed(-1e-9), measured(Measured(mean=0, error=0), signed=True)) == ("0.0000", "0")
