"""The pieces of a report."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from simulations.papers.cache import Results


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def mean_and_spread(values: Any, form: str) -> str:
    """The mean ± its standard error, and the standard deviation in brackets."""
    if len(values) < 2:
        return " ".join(f"{value:{form}}" for value in values) or "failed"
    spread = np.std(values, ddof=1)
    return f"{np.mean(values):{form}} ± {spread / np.sqrt(len(values)):{form}} ({spread:{form}})"


def failures(*results: Results) -> str:
    failed = [(key, error) for part in results for key, error in part.failures.items()]
    total = len(failed) + sum(len(part.values) for part in results)
    listed = "".join(f"\n- {key}: `{' '.join(error.replace('`', ' ').split())[:200]}`" for key, error in failed)
    return f"## Failures\n\n{len(failed)} of {total:,} runs failed.\n{listed}".rstrip()
