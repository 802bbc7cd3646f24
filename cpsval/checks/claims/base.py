"""What a claim is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cpsval.checks.harness.trial import Ask, Trial
from cpsval.kernels.rates import shares_up_to
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios import Scenario

# A group with fewer test rows than this sits a replicate out.
FEWEST_ROWS = 5
EXAMPLE_POINTS = 40


@dataclass(frozen=True)
class Counterexample:
    message: str
    data: dict[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Claim:
    name: str
    title: str
    statement: str
    asks: tuple[Ask, ...] = ()
    # Where a method that declares no claims is expected to meet this one; None if it is not checked unasked.
    default_assumptions: tuple[str, ...] | None = None
    implied: bool = True  # False if offering the output does not promise it: unless declared, it only describes
    need: str | None = None  # checked unasked only if the method has this in its `needs`


@dataclass(frozen=True, kw_only=True)
class RateClaim(Claim):
    """A claim that error rates match, or stay below, their nominal levels."""

    rates: Callable[[Trial], Floats]  # (replicates, groups, levels); NaN where a replicate lacks a group
    two_sided: bool = False
    asymptotic: bool = False
    nominal: Callable[[Floats], Floats] = np.asarray  # the study's levels that it is checked at
    group_names: Callable[[Scenario], Sequence[str]] | None = None


@dataclass(frozen=True, kw_only=True)
class SampleClaim(Claim):
    """A claim about every sample, which one counterexample refutes."""

    counterexamples: Callable[[Trial], dict[int, Counterexample]]  # by replicate
    replicates: int | None = None  # for a costly check, fewer than the study's minimum
    note: str = ""
    example: Callable[[Trial], dict[str, Floats]] | None = None  # a few values of the first replicate, for a picture


def shares_by_level(values: Floats, levels: Floats, groups: Ints | None = None, n_groups: int = 1) -> Floats:
    """The share of `values` at or below each level, overall or in `groups` (partitions, replicates, rows)."""
    if groups is None:
        return shares_up_to(values, levels, np.zeros((1, *values.shape), np.int64), 1, 1)
    return shares_up_to(values, levels, groups, n_groups, FEWEST_ROWS)


def first_in_each_replicate(faults: np.ndarray) -> Iterable[tuple[int, ...]]:
    """The index of the first True in each replicate that has one."""
    flat = faults.reshape(len(faults), -1)
    for replicate in np.flatnonzero(flat.any(axis=1)).tolist():
        yield replicate, *map(int, np.unravel_index(flat[replicate].argmax(), faults.shape[1:]))
