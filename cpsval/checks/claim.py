"""What a claim is, and the trial through which its check sees a method."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cpsval.checks.batch import Batch
from cpsval.checks.candidate import Answer, Candidate
from cpsval.checks.questions import MissingOutput, Question
from cpsval.kernels.compile import Floats, Ints
from cpsval.kernels.rates import shares_up_to
from cpsval.scenarios import Draw, Scenario

# Builds a question about a batch. Checks that name the same function share the answer.
Ask = Callable[[Batch], Question]

# A group with fewer test rows than this sits a replicate out.
FEWEST_ROWS = 5


class Trial:
    """One method's answers on one batch. `errors` gathers the failures behind the answers that have been read."""

    def __init__(self, candidate: Candidate, batch: Batch, asks: Iterable[Ask], only: int | None = None) -> None:
        self.candidate, self.batch, self.only = candidate, batch, only
        unique = list(dict.fromkeys(asks))
        questions = [ask(batch) for ask in unique]
        answers = candidate.answer(batch, batch.calibration, questions, only) if unique else []
        self.answers = dict(zip(unique, answers, strict=True))
        self.errors: dict[int, BaseException] = {}

    def __getitem__(self, ask: Ask) -> Floats:
        return self._read(self.answers[ask])

    def offers(self, ask: Ask) -> bool:
        return not self.answers[ask].missing

    def refit(self, calibration: Draw, *questions: Question) -> list[Floats]:
        """The answers of the same method, calibrated on another version of each replicate's rows."""
        return [self._read(answer) for answer in self.candidate.answer(self.batch, calibration, questions, self.only)]

    def fit_elsewhere(self, samples: Draw, *questions: Question) -> list[Floats]:
        """The answers of the same method on samples of the check's own. A failure counts against one replicate."""
        answers = self.candidate.answer(self.batch, samples, questions)
        for answer in answers:
            answer.errors = {self.only or 0: answer.errors[min(answer.errors)]} if answer.errors else {}
        return [self._read(answer) for answer in answers]

    def _read(self, answer: Answer) -> Floats:
        if answer.missing:
            raise MissingOutput(answer.missing)
        self.errors |= answer.errors
        return answer.values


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
