"""The scenarios that every search tries before it draws at random, and those that a plug-in's own numbers suggest."""

import time
import tracemalloc
from collections.abc import Iterable, Iterator, Sequence

from cpsval.checks import CLAIMS
from cpsval.checks.harness.trial import Trial
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.search.dimensions import Point

# Much that is odd at once, since an error shows in one fit.
ODD: list[Point] = [
    {"rate": 0.5, "ties": 0.25, "round_censoring": True, "zeros": 0.1, "constant_covariates": 1},
    {"rate": 0.9, "n_calibration": 12, "n_test": 1, "n_covariates": 1, "time_unit": 1e4},
    {"rate": 0.5, "cured": 0.3, "n_train": 20, "n_covariates": 20, "collinear_covariates": 2, "time_unit": 1e-4},
]
_DIRECTED: list[Point] = [
    {"missing": 0.2},
    {"missing": 0.5, "untidy_columns": "first"},
    {"codes": 100},
    {"codes": 1000},
    {"covariate_zeros": 0.7},
    {"batches": 4, "sorted_rows": True},
    {"history": "earlier_call"},
    {"history": "earlier_fit"},
    {"history": "other_instance"},
]
# One kind of form at a time, so that a refusal can be put down to it.
FORMS: list[Point] = [
    *_DIRECTED,
    {"time_type": "int64"},
    {"time_type": "int32", "time_unit": 1e7},
    {"time_type": "float32", "time_unit": 1e7},
    {"covariate_type": "int64"},
    {"covariate_type": "float32"},
    {"covariate_unit": 1e-6},
    {"covariate_unit": 1e6},
    {"covariate_offset": -2000},
    {"covariate_offset": 1e9},
    {"law": "gbsg2"},
    *(point | {"untidy_rows": "low_risk"} for point in _DIRECTED),
    {"time_type": "int64", "time_unit": 365, "rate": 0.5},
    {"covariate_type": "int32", "covariate_unit": 1e6},
    {"covariate_type": "float32", "covariate_offset": 2000},
]
LARGE: list[Point] = [
    {"n_calibration": 50_000, "n_train": 50_000},
    {"n_calibration": 50_000, "rate": 0.5, "time_type": "int32", "time_unit": 365},
    {"n_calibration": 50_000, "rate": 0.3},
    {"n_test": 50_000},
    {"n_covariates": 300},
    {"noise_covariates": 500, "n_train": 1000},
]
GAUGED_ROWS = 5000  # more are tried only if a trial at this many, and at half, says that they are safe
_MOST_ROWS = 500_000
_MOST_COLUMNS = 1000
_MOST_SECONDS = 30
_MOST_BYTES = 2**30


def hinted(numbers: Iterable[float]) -> Iterator[Point]:
    """A number in the source may be a size at which the code changes course, a cap or floor, or a code for a gap."""
    for number in numbers:
        size = abs(number)
        if size >= 16 and size.is_integer() and size < _MOST_ROWS:
            beyond = min(2 * int(size) + 1, _MOST_ROWS)
            yield {"n_calibration": beyond, "n_train": beyond}
            yield {"n_test": beyond}
            yield {"n_calibration": int(size), "n_test": int(size)}
            if beyond <= _MOST_COLUMNS:
                yield {"n_covariates": beyond}
        if 50 <= size <= 1e9 or 1e-12 <= size <= 1e-3:
            yield {"time_unit": min(max(size * 10 if size > 1 else size, 1e-9), 1e9)}
            yield {"covariate_unit": size}
        if 9 <= size <= 1e9 or number == -1:
            yield {"covariate_offset": number, "covariate_type": "int64"}


def safe_rows(handles: Sequence[ScenarioHandle], name: str, plugin: Plugin, claims: Sequence[str]) -> float:
    """How many rows a method can be given, from a fit on half of `GAUGED_ROWS` and one on all. It runs its code.

    Time is taken to grow with the square of the rows, and memory with as much of the square as the two fits show.
    """
    asks = [("", ask) for claim in claims for ask in CLAIMS[claim].asks]
    peaks = []
    seconds = 0.0
    for handle in handles:
        candidate = handle.candidate(name, plugin)
        batch = handle.batch(0, 1)
        tracemalloc.start()
        started = time.perf_counter()
        Trial(candidate, batch, asks)
        seconds = time.perf_counter() - started
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    squared = max(2 * (peaks[1] - 2 * peaks[0]), 1)
    return GAUGED_ROWS * float(min((_MOST_SECONDS / seconds) ** 0.5, (_MOST_BYTES / squared) ** 0.5))
