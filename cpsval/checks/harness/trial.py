"""The trial through which a check sees a method."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.candidate import Answer, Candidate
from cpsval.checks.harness.queries import MissingOutput, Question
from cpsval.kernels.types import Floats
from cpsval.scenarios import Draw

# Builds a question about a batch. Checks that name the same function share the answer.
Ask = Callable[[Batch], Question]


class Trial:
    """One method's answers on one batch. `errors` gathers the failures behind the answers that have been read.

    `asks` pairs each question with the claim that needs it, or with "". With `confidence`, bounds are asked for at that
    confidence alone.
    """

    def __init__(
        self,
        candidate: Candidate,
        batch: Batch,
        asks: Iterable[tuple[str, Ask]],
        only: int | None = None,
        confidence: float | None = None,
    ) -> None:
        self.candidate = candidate
        self.batch = batch
        self.only = only
        self.errors: dict[int, BaseException] = {}
        self.calls = 0
        asked: dict[Ask, Question] = {}
        distinct: dict[Hashable, Question] = {}
        for claim, ask in asks:
            if ask not in asked:
                asked[ask] = ask(batch) if confidence is None else ask(batch).at_confidence(confidence)
            question = distinct.setdefault(asked[ask].identity, asked[ask])
            if claim:
                distinct[asked[ask].identity] = replace(question, claims=(*question.claims, claim))
        answers = self._answer(batch.calibration, list(distinct.values()), only) if asked else []
        by_identity = dict(zip(distinct, answers, strict=True))
        self.answers = {ask: by_identity[question.identity] for ask, question in asked.items()}

    def __getitem__(self, ask: Ask) -> Floats:
        return self._read(self.answers[ask])

    def offers(self, ask: Ask) -> bool:
        return ask in self.answers and not self.answers[ask].missing

    def refit(self, calibration: Draw, *questions: Question) -> list[Floats]:
        """The answers of the same method, calibrated on another version of each replicate's rows."""
        return [self._read(answer) for answer in self._answer(calibration, questions, self.only)]

    def fit_elsewhere(self, samples: Draw, *questions: Question) -> list[Floats]:
        """The answers of the same method on samples of the check's own. A failure counts against one replicate."""
        answers = self._answer(samples, questions, None)
        for answer in answers:
            answer.errors = {self.only or 0: answer.errors[min(answer.errors)]} if answer.errors else {}
        return [self._read(answer) for answer in answers]

    def _answer(self, rows: Draw, questions: Sequence[Question], only: int | None) -> list[Answer]:
        answers = self.candidate.answer(self.batch, rows, questions, only)
        self.calls += sum(answer.calls for answer in answers)
        return answers

    def _read(self, answer: Answer) -> Floats:
        if answer.missing:
            raise MissingOutput(answer.missing)
        self.errors |= answer.errors
        return answer.values
