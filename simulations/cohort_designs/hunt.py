"""Audit cohorts of each design, and score how far the results stray from the truth."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from cpsval import InputError
from cpsval.audit.examination import Examination
from cpsval.audit.reading import read_inputs
from cpsval.metrics import HorizonValidation, Interval
from simulations.cohort_designs.designs import CohortDesign

MEASURES = ["observed_expected", "slope", "auc", "brier"]
TOLERANCE = 0.03  # of the bias of observed/expected
_Z = 1.96


def audited(frame: Any, options: dict[str, Any]) -> dict[str, Interval]:
    """The measures as `audit_cohort` gets them, without its recalibrations and its twin."""
    exam = Examination(read_inputs(frame, **options))
    follow_up = exam.landmark.follow_up(exam.horizon)
    return HorizonValidation(
        follow_up, exam.column(exam.predictors[0]), np.empty(0), exam.landmark.groups, 0.95
    ).measures


@dataclass(frozen=True)
class Trial:
    """One design's cohorts. `errors` are in half-widths of the interval, so it holds the truth up to ±1."""

    design: CohortDesign
    errors: Any  # a frame with a row for each cohort; NaN where the audit refused, or a measure is undefined
    ratios: Any  # observed/expected over its true value

    @classmethod
    def run(cls, design: CohortDesign, cohorts: int, seed: Iterable[int], audit: Any = audited) -> Self:
        rng = np.random.default_rng(list(seed))
        truth = design.truth
        errors, ratios = [], []
        for _ in range(cohorts):
            try:
                found = audit(design.cohort(rng), design.options)
            except InputError:
                found = {}
            errors.append({name: _error(found[name], truth[name]) for name in MEASURES if name in found})
            ratio = found.get("observed_expected")
            ratios.append(ratio.estimate / truth["observed_expected"] if ratio else np.nan)
        return cls(design, pd.DataFrame(errors, columns=MEASURES, dtype=float), pd.Series(ratios, dtype=float))

    @property
    def held(self) -> Any:
        return (self.errors.abs() <= 1).astype(float).where(self.errors.notna())

    @property
    def bias(self) -> tuple[float, float]:
        """Of observed/expected, with its Monte Carlo error."""
        return self.ratios.mean() - 1, self.ratios.sem()

    @property
    def suspicion(self) -> float:
        """The strongest sign of a fault, in standard errors. Squared errors show one sooner than misses do."""
        squares = ((_Z * self.errors) ** 2).clip(upper=9)
        too_large = (squares - 1).sum() / np.sqrt(2 * squares.count())
        bias, error = self.bias
        return float(np.nanmax([*too_large, (abs(bias) - TOLERANCE) / error, -np.inf]))


def _error(found: Interval, truth: float) -> float:
    reach = found.high - found.estimate if truth > found.estimate else found.estimate - found.low
    return float((found.estimate - truth) / max(reach, 1e-12))
