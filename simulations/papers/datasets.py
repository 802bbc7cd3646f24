"""Public cohorts from SurvSet, without the columns that leak the outcome."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sksurv.util import Surv
from SurvSet.data import SurvLoader

_SUPPORT_LEAKS = ("sps", "surv2m", "surv6m", "sfdm2", "adlp", "adls", "dnr", "hday")

# Each cohort's columns that are recorded after time 0, or computed by a model fitted to these outcomes.
LEAKS: dict[str, tuple[str, ...]] = {
    "whas500": ("los",),
    "GBSG2": (),
    "colon": (),
    "LeukSurv": (),
    "actg": (),
    "dataDIVAT2": (),
    "TRACE": (),
    "Aids2": (),
    "rott2": (),
    "UnempDur": (),
    "smarto": (),
    "nwtco": (),
    "Framingham": (),
    "flchain": ("chapter",),
    "support2": _SUPPORT_LEAKS,
}


@dataclass(frozen=True)
class Cohort:
    X: Any
    time: Any
    event: Any

    def __getitem__(self, rows: Any) -> "Cohort":
        return Cohort(self.X.iloc[rows], self.time[rows], self.event[rows])

    def __len__(self) -> int:
        return len(self.time)

    @property
    def structured(self) -> Any:
        """The outcomes as scikit-survival takes them."""
        return Surv.from_arrays(self.event, self.time)

    def standardised(self, train: Any) -> "Cohort":
        """Gaps filled and columns scaled by the rows `train` alone. Columns that are constant there are left out."""
        known = self.X.iloc[train]
        varying = known.columns[known.std() > 0]
        return Cohort(((self.X - known.mean()) / known.std())[varying].fillna(0.0), self.time, self.event)


@cache
def load(name: str, *, keep_leaks: bool = False) -> Cohort:
    """Numeric columns, which may have gaps, and categories one-hot against their first level."""
    frame = SurvLoader().load_dataset(name)["df"].reset_index(drop=True)
    # SurvSet gives some columns both as numbers and as categories.
    unwanted = [
        column
        for column in frame
        if (column[4:] in LEAKS.get(name, ()) and not keep_leaks)
        or (column[:4] == "fac_" and f"num_{column[4:]}" in frame)
    ]
    X = frame.drop(columns=["pid", "time", "event", *unwanted])
    X = pd.get_dummies(X, columns=[column for column in X if column[:4] == "fac_"], drop_first=True)
    X = X.rename(columns=lambda column: column[4:]).astype(np.float64)
    return Cohort(X, frame["time"].to_numpy(np.float64), frame["event"].to_numpy() == 1)


def split_rows(rows: int, split: int, *shares: float) -> list[Any]:
    """A random partition that depends on the split's number alone. The last part takes the rest."""
    order = np.random.default_rng([split, rows]).permutation(rows)
    return np.split(order, np.round(np.cumsum(shares) * rows).astype(int))
