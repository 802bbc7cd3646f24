"""Equal-depth bins of a score."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from cpsval.core.arrays import MAX_ROWS, check_count
from cpsval.core.errors import check_choice
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.binning import assign_bins
from cpsval.kernels.types import Floats, Ints

Binning = Literal["exact", "paper"]
BinCount = int | Literal["auto"]


@dataclass(frozen=True)
class Bins:
    """Equal-depth bins of one calibration set, or of a batch along the leading axis."""

    thresholds: Floats  # (calibration sets, bins − 1)
    exact: bool

    @classmethod
    def of(cls, score: Floats, n_bins: BinCount, binning: Binning) -> Self:
        rows = score.shape[-1]
        count = _count(n_bins, rows)
        earlier = np.arange(1, count)
        last_ranks = earlier * (rows // count) + np.minimum(earlier, rows % count) - 1
        ordered = np.sort(score) if count > 1 else score
        return cls(ordered.reshape(-1, rows).take(last_ranks, axis=1), binning == "exact")

    @classmethod
    def of_other_rows(cls, score: Floats, n_bins: BinCount, calibration_rows: int) -> Self:
        """Each bin holds some of `score`, and none is left with less than half its share by ties."""
        count = _count(n_bins, calibration_rows)
        values, ties = np.unique(score, return_counts=True)
        up_to = ties.cumsum() * count / len(score)
        thresholds, filled = [], 0.0
        for place in np.searchsorted(up_to, np.arange(1, count)).tolist():
            if min(up_to[place] - filled, count - up_to[place]) >= 0.5:
                thresholds.append(values[place])
                filled = up_to[place]
        return cls(np.array([thresholds], dtype=np.float64), exact=False)

    @property
    def per_set(self) -> int:
        return self.thresholds.shape[1] * (2 if self.exact else 1) + 1

    def assign(self, score: Floats) -> Ints:
        """Each score's stratum, numbered through the batch."""
        return assign_bins(self.thresholds, score.reshape(len(self.thresholds), -1), self.exact).reshape(score.shape)

    def tabulate(self, score: Floats, outcomes: Outcomes, *, plus_one: bool = True) -> ProductLimit:
        if self.per_set == 1:
            return ProductLimit.by_row(outcomes, plus_one=plus_one)
        n_strata = len(self.thresholds) * self.per_set
        return ProductLimit.by_stratum(outcomes, self.assign(score), n_strata, plus_one=plus_one)


def _count(n_bins: BinCount, rows: int) -> int:
    # Bins grow in number and in size, so that curves converge. Two or more hold enough rows for a 95% bound.
    return max(1, round(rows ** (2 / 3) / 10)) if n_bins == "auto" else min(n_bins, rows)


def check_binning(n_bins: BinCount, binning: Binning) -> None:
    if n_bins != "auto":
        check_count('n_bins, unless "auto",', n_bins, 1, MAX_ROWS)
    check_choice("binning", binning, ("exact", "paper"))
