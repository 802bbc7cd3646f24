"""The trial through which a check sees a method."""

from collections.abc import Callable, Iterable

from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.candidate import Answer, Candidate
from cpsval.checks.harness.queries import MissingOutput, Question
from cpsval.kernels.types import Floats
from cpsval.scenarios import Draw

# Builds a question about a batch. Checks that name the same function share the answer.
Ask = Callable[[Batch], Question]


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
