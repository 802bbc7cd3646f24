"""The pieces of a report that only the reproductions need."""

from typing import Any

import numpy as np

from simulations.papers.cache import Results
from simulations.reporting import plus_minus


def mean_and_spread(values: Any, decimals: int) -> str:
    """The mean ± its standard error, and the standard deviation in brackets."""
    if len(values) < 2:
        return " ".join(f"{value:.{decimals}f}" for value in values) or "failed"
    spread = np.std(values, ddof=1)
    return f"{plus_minus(np.mean(values), spread / np.sqrt(len(values)), decimals)} ({spread:.{decimals}f})"


def failures(*results: Results) -> str:
    failed = [(key, error) for part in results for key, error in part.failures.items()]
    total = len(failed) + sum(len(part.values) for part in results)
    listed = "".join(f"\n- {key}: `{' '.join(error.replace('`', ' ').split())[:200]}`" for key, error in failed)
    return f"## Failures\n\n{len(failed)} of {total:,} runs failed.\n{listed}".rstrip()
