"""Metrics of survival predictions on right-censored data."""

from cpsval.metrics.bootstrap import Interval, bootstrap
from cpsval.metrics.brier import brier_score, integrated_brier_score
from cpsval.metrics.calibration import DCalibration, EventCountTest, cal_margin, d_calibration, event_count_test
from cpsval.metrics.concordance import antolini_c, harrell_c
from cpsval.metrics.coverage import CoverageBracket, coverage_bracket
from cpsval.metrics.slab import Slab, SlabCalibration, cal_ws
from cpsval.metrics.time_error import finite_median, mae_po

__all__ = [
    "CoverageBracket",
    "DCalibration",
    "EventCountTest",
    "Interval",
    "Slab",
    "SlabCalibration",
    "antolini_c",
    "bootstrap",
    "brier_score",
    "cal_margin",
    "cal_ws",
    "coverage_bracket",
    "d_calibration",
    "event_count_test",
    "finite_median",
    "harrell_c",
    "integrated_brier_score",
    "mae_po",
]
