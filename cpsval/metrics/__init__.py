"""Metrics of survival predictions on right-censored data."""

from cpsval.metrics.bootstrap import bootstrap
from cpsval.metrics.common.estimate import Interval
from cpsval.metrics.concordance import harrell_c
from cpsval.metrics.coverage import CoverageBracket, coverage_bracket
from cpsval.metrics.curves.antolini import antolini_c
from cpsval.metrics.curves.brier import brier_score, integrated_brier_score
from cpsval.metrics.curves.calibration import DCalibration, EventCountTest, cal_margin, d_calibration, event_count_test
from cpsval.metrics.curves.slab import Slab, SlabCalibration, cal_ws
from cpsval.metrics.curves.time_error import finite_median, mae_po
from cpsval.metrics.horizon.calibration_curve import CalibrationCurve
from cpsval.metrics.horizon.decision import DecisionCurve, net_benefit
from cpsval.metrics.horizon.measures import (
    HorizonCalibration,
    horizon_calibration,
    scaled_brier_score,
    time_dependent_auc,
    uno_c,
)
from cpsval.metrics.horizon.validation import MEASURE_TITLES, HorizonValidation, validate_risk, validate_score

__all__ = [
    "MEASURE_TITLES",
    "CalibrationCurve",
    "CoverageBracket",
    "DCalibration",
    "DecisionCurve",
    "EventCountTest",
    "HorizonCalibration",
    "HorizonValidation",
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
    "horizon_calibration",
    "integrated_brier_score",
    "mae_po",
    "net_benefit",
    "scaled_brier_score",
    "time_dependent_auc",
    "uno_c",
    "validate_risk",
    "validate_score",
]
