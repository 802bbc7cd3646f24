import numpy as np
import pandas as pd
import pytest

from cpsval import InputError, SurvivalCurves, UndefinedError, metrics
from cpsval.metrics import bootstrap
from cpsval.metrics.curves import antolini
from tests.metrics.cohorts import Exponential, cohort

X, TIME, EVENT, RATE = cohort(np.random.default_rng(0), 60)
CURVES = Exponential(RATE)


def test_the_interval_of_a_proportion_has_the_binomial_width():
    time = np.arange(400.0)
    interval = bootstrap(metrics.coverage_bracket, time, np.ones(400), 200.0, confidence=0.9)
    assert interval.estimate.tolist() == [0.5, 0.5]
    assert interval.standard_error == pytest.approx([0.025, 0.025], rel=0.1)
    assert (interval.low[0], interval.high[0]) == pytest.approx((0.459, 0.541), abs=0.006)


def test_rows_stay_together_whether_passed_by_position_or_by_name():
    time, event = pd.Series(TIME, index=np.arange(60)[::-1]), EVENT.tolist()
    assert bootstrap(metrics.harrell_c, time, event, -time, n_resamples=20).low == 1
    assert bootstrap(metrics.harrell_c, time, event, risk=-time, n_resamples=20).low == 1
    assert bootstrap(lambda *columns: metrics.harrell_c(*columns), time, event, -time, n_resamples=20).low == 1
    assert bootstrap(lambda t, e, **more: metrics.harrell_c(t, e, **more), time, event, risk=-time).low == 1


@pytest.mark.parametrize(
    ("metric", "more"),
    [
        (metrics.antolini_c, ()),
        (metrics.brier_score, ([0.5, 1],)),
        (metrics.integrated_brier_score, (np.linspace(0, 1, 60), (TIME, EVENT))),
        (metrics.mae_po, ((TIME[:30], EVENT[:30]), False)),
        (metrics.d_calibration, (4,)),
        (metrics.event_count_test, ()),
        (metrics.cal_margin, ()),
    ],
)
def test_every_metric_gets_an_interval(metric, more):
    interval = bootstrap(metric, TIME, EVENT, CURVES, *more, n_resamples=10)
    assert np.array_equal(interval.estimate, np.asarray(metric(TIME, EVENT, CURVES, *more), dtype=float))
    assert np.all(interval.low < interval.high)


@pytest.mark.parametrize("decimals", [1, 15])
@pytest.mark.parametrize(
    ("metric", "options"),
    [
        (metrics.antolini_c, {}),
        (metrics.mae_po, {}),
        (metrics.mae_po, {"weighted": False}),
        (metrics.mae_po, {"train": (TIME[:30], EVENT[:30])}),
    ],
)
def test_resampling_by_counts_gives_what_resampling_the_rows_gives(metric, options, decimals, monkeypatch):
    monkeypatch.setattr(antolini, "_EVENTS_AT_ONCE", 16)
    grid = np.linspace(0.1, 3, 6)
    crossing = SurvivalCurves(grid, np.exp(-RATE.round(1)[:, None] * grid ** np.exp(X[:, :1].round() / 2)))
    data = TIME.round(decimals), EVENT, crossing
    one_by_one = bootstrap(lambda *rows, **more: metric(*rows, **more), *data, n_resamples=12, **options)
    assert vars(bootstrap(metric, *data, n_resamples=12, **options)) == pytest.approx(vars(one_by_one))
    with pytest.raises(UndefinedError, match="too few rows or events"):
        bootstrap(metrics.mae_po if options else metric, [1, 2], [1, 0], crossing[:2])


def test_cal_ws_resamples_only_the_held_out_rows_of_its_slab():
    rows = metrics.cal_ws(TIME, EVENT, CURVES, X, n_directions=3).rows
    interval = bootstrap(metrics.cal_ws, TIME, EVENT, curves=CURVES, X=X, n_directions=3, n_resamples=10)
    assert vars(interval) == vars(bootstrap(metrics.cal_margin, TIME[rows], EVENT[rows], CURVES[rows], n_resamples=10))


def test_an_undefined_resample_is_not_dropped():
    with pytest.raises(UndefinedError, match="too few rows or events"):
        bootstrap(metrics.harrell_c, [1, 2], [1, 0], [2, 1])


@pytest.mark.parametrize("options", [{"confidence": 95}, {"n_resamples": 1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        bootstrap(metrics.harrell_c, TIME, EVENT, RATE, **options)
