"""Other libraries' models, fitted on `Outcomes` and read as `SurvivalCurves`. One adapter a library."""

from cpsval.wrapping.adapters.base import at_midpoints, comes_from
from cpsval.wrapping.adapters.prediction import CurvesOf, gives_curves, predict_curves, predict_score
from cpsval.wrapping.adapters.tables import as_table, chunks, take_rows

__all__ = [
    "CurvesOf",
    "as_table",
    "at_midpoints",
    "chunks",
    "comes_from",
    "gives_curves",
    "predict_curves",
    "predict_score",
    "take_rows",
]
