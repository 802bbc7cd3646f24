"""Other libraries' models, fitted on `Outcomes` and read as `SurvivalCurves`. One adapter a library."""

from cpsval.wrapping.adapters.base import comes_from
from cpsval.wrapping.adapters.prediction import gives_curves, predict_curves, predict_score
from cpsval.wrapping.adapters.tables import as_table, chunks, take_rows

__all__ = ["as_table", "chunks", "comes_from", "gives_curves", "predict_curves", "predict_score", "take_rows"]
