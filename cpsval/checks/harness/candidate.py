"""Fitting a method and collecting its answers, with every failure kept."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from traceback import clear_frames
from typing import Any

import numpy as np

from cpsval.checks.harness import current_call
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import ContractBreach, MissingOutput, Question, part
from cpsval.core.protocols import ONLY_IF_NEEDED, Sample
from cpsval.core.user_code import describe_error
from cpsval.kernels.types import Floats
from cpsval.scenarios import Draw

_RANGE_SLACK = 1e-9
_TAKE_DEPENDENCE = ("lower_bound", "upper_bound", "interval", "p_value")
_SPARE_BYTES = 1 << 28


class OutOfTime(Exception):
    """The run's time budget ended during a block."""


@dataclass
class Answer:
    """The values of failed replicates are 0 and must not be counted."""

    values: Floats
    errors: dict[int, BaseException] = field(default_factory=dict)
    missing: str | None = None
    seconds: float = 0.0  # to fit and to answer
    refused_rows: int = 0  # answered with NaN, where a scenario allows that
    seconds_fitting: float = 0.0
    calls: int = 0


class LazySample:
    """Training rows that are drawn only if the method looks at them."""

    def __init__(self, draw: Callable[[], Sample]) -> None:
        self._draw = cache(draw)

    def __getattr__(self, name: str) -> Any:
        if name not in (*Sample.__dataclass_fields__, "outcomes"):
            raise AttributeError(f"train has X, time and event, but no {name!r}")
        return getattr(self._draw(), name)


@dataclass(frozen=True)
class Candidate:
    """A method, prepared for one scenario."""

    name: str
    method: Any
    deadline: float = np.inf  # by `time.time()`

    @property
    def batched(self) -> bool:
        return bool(getattr(self.method, "batched", False))

    @property
    def needs(self) -> Sequence[str]:
        return getattr(self.method, "needs", ())

    def answer(
        self, batch: Batch, calibration: Draw, questions: Sequence[Question], only: int | None = None
    ) -> list[Answer]:
        """Fit on each replicate of `calibration`, or on `only` one of them, and put every question to each fit.

        All questions are put before the next fit, since `fit` may return the method itself.
        """
        size = len(calibration.time)
        questions = [self._with_dependence(question, batch) for question in questions]
        answers = [Answer(np.zeros(question.shape)) for question in questions]
        train = cache(partial(batch.draw_train, size))
        replicates: Sequence[int | None] = [None] if self.batched else range(size) if only is None else [only]
        for replicate in replicates:
            if time.time() > self.deadline:
                for question, answer in zip(questions, answers, strict=True):
                    self._refuse_bad_values(batch, question, answer)
                raise OutOfTime
            affected = range(size) if replicate is None else [replicate]
            # Samples of a check's own belong to no replicate, so they count as the block's first.
            place = batch.name, batch.start + (affected[0] if size == batch.size else 0), min(len(affected), batch.size)
            current_call.enter(self.name, "fit", *place)
            rng = batch.rng("method", self.name, replicate or 0)
            started = time.perf_counter()
            try:
                predictor = self._fit(train, calibration, replicate, rng)
            except (Exception, SystemExit) as error:
                for question, answer in zip(questions, answers, strict=True):
                    self._fail(batch, question, answer, affected, error)
                continue
            fitting = time.perf_counter() - started
            after_fit = rng.bit_generator.state
            for question, answer in zip(questions, answers, strict=True):
                # An answer must not depend on which other checks are still open, or a replay would differ.
                rng.bit_generator.state = after_fit
                current_call.enter(self.name, question.output, *place)
                started = time.perf_counter()
                asked = predictor if question.survived is None or "survived" in self.needs else None
                try:
                    if replicate is None:
                        answer.values = np.ascontiguousarray(question.ask(asked, None))
                    else:
                        answer.values[replicate] = question.ask(asked, replicate)
                    answer.calls += 1 if replicate is None else question.calls
                except MissingOutput as missing:
                    answer.errors.update(dict.fromkeys(affected, missing))
                except (Exception, SystemExit) as error:
                    self._fail(batch, question, answer, affected, error)
                    answer.calls += 1
                answer.seconds_fitting += fitting
                answer.seconds += fitting + time.perf_counter() - started
        current_call.leave()
        for question, answer in zip(questions, answers, strict=True):
            _note_if_missing(answer, size if self.batched else len(replicates))
            self._refuse_bad_values(batch, question, answer)
        return answers

    def _with_dependence(self, question: Question, batch: Batch) -> Question:
        if "dependence" in self.needs and question.output in _TAKE_DEPENDENCE and batch.scenario.dependence > 1:
            return replace(question, options={"dependence": batch.scenario.dependence, **question.options})
        return question

    def _fail(
        self, batch: Batch, question: Question, answer: Answer, affected: Sequence[int], error: BaseException
    ) -> None:
        clear_frames(error.__traceback__)  # their variables may be large
        if isinstance(error, MemoryError):
            np.empty(_SPARE_BYTES, np.uint8)  # raises if the process is full, which may not be this method's doing
        if question.claims and not answer.errors and not isinstance(error, MissingOutput):
            where = self.name, batch.name, batch.start + affected[0]
            current_call.note_failure(current_call.Failure(*where, list(question.claims), describe_error(error)))
        answer.errors.update(dict.fromkeys(affected, error))

    def _refuse_bad_values(self, batch: Batch, question: Question, answer: Answer) -> None:
        least, most = (-_RANGE_SLACK, 1 + _RANGE_SLACK) if question.is_probability else (-np.inf, np.inf)
        if answer.values.min() >= least and (most == np.inf or answer.values.max() <= most):
            return
        answer.values = answer.values.copy()
        rows = answer.values.reshape(len(answer.values), -1)
        bad = ~((rows >= least) & (rows <= most))
        for replicate in np.flatnonzero(bad.any(axis=1)).tolist():
            value = rows[replicate, bad[replicate].argmax()]
            error = (
                ValueError(f"{question.output} returned NaN")
                if np.isnan(value)
                else ContractBreach(f"{question.output} returned {value:g}, which is not between 0 and 1")
            )
            self._fail(batch, question, answer, [replicate], error)
            rows[replicate] = 0.0

    def _fit(
        self, train: Callable[[], Draw], calibration: Draw, replicate: int | None, rng: np.random.Generator
    ) -> Any:
        lazy_train = LazySample(lambda: self.visible(train(), replicate))
        predictor = self.method.fit(lazy_train, self.visible(calibration, replicate), rng=rng)
        if predictor is None:
            raise ContractBreach("fit must return a predictor, such as self, but returned None")
        return predictor

    def visible(self, draw: Draw, replicate: int | None) -> Sample:
        """What this method may see of a draw."""
        hidden = {"true_time", *(key for key, need in ONLY_IF_NEEDED.items() if need not in self.needs)}
        shown = {key: array for key, array in vars(draw).items() if array is not None and key not in hidden}
        return Sample(**{key: part(array, replicate) for key, array in shown.items()})


def _note_if_missing(answer: Answer, asked: int) -> None:
    """An output that some fits offer and others lack is a failure, not a missing output."""
    lacking = [error for error in answer.errors.values() if isinstance(error, MissingOutput)]
    if len(lacking) == asked:
        answer.missing, answer.errors = str(lacking[0]), {}
