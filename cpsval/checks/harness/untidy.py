"""Putting a method through a scenario's forms: untidy rows, several calls on one fit, and other fits around it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.candidate import Answer, Candidate, LazySample
from cpsval.checks.harness.queries import AtTimes, Attribute, Groups, OnGrid, Question
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios import Draw
from cpsval.scenarios.forms import Presentation

# What stands for a refused row: an answer that cannot be wrong. Curves and smoothed p-values have none.
_TRIVIAL: dict[str, Any] = {
    "lower_bound": 0,
    "pac_lower_bound": 0,
    "upper_bound": np.inf,
    "interval": (0, np.inf),
    "p_value": 1,
}
# Arithmetic in 32 bits may miss a tied time by this share of it, which must not cost a bound all the events there.
_SINGLE_SLACK = 1e-5
_OUTWARDS = {"lower_bound": -1, "pac_lower_bound": -1, "upper_bound": 1, "interval": (-1, 1)}
_OTHER_TIMES = {"high_risk": 1 / 4, "low_risk": 4}  # the times of another fit, relative to the scenario's


@dataclass(frozen=True)
class UntidyCandidate(Candidate):
    other: Callable[[], Any] | None = field(default=None, kw_only=True)  # a second, prepared instance

    def answer(
        self, batch: Batch, calibration: Draw, questions: Sequence[Question], only: int | None = None
    ) -> list[Answer]:
        shown = batch.scenario.presentation
        asked = [
            _UntidyQuestion(
                one.output, one.X, one, shown, survived=one.survived, options=one.options, claims=one.claims
            )
            for one in questions
        ]
        plain = replace(self, method=_UntidyMethod(self.method, self.other, shown, asked))
        answers = Candidate.answer(plain, batch, calibration, asked, only)
        for question, answer in zip(asked, answers, strict=True):
            answer.refused_rows = sum(question.refused)
        return answers


@dataclass(frozen=True, eq=False)
class _UntidyQuestion(Question):
    clean: Question
    shown: Presentation
    refused: list[int] = field(default_factory=list)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.clean.shape

    @property
    def calls(self) -> int:
        history = self.shown.forms.history != "none"
        return 1 if isinstance(self.clean, Attribute) else self.clean.calls * (len(self._pieces) + history)

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        if isinstance(self.clean, Attribute):
            return self.clean.ask(predictor, replicate)
        forms = self.shown.forms
        if forms.history == "earlier_call":
            self._earlier.ask(predictor, replicate)
        axis = 1 if replicate is None else 0
        values = np.concatenate([piece.ask(predictor, replicate) for piece in self._pieces], axis)
        if forms.sorted_rows:
            back = self._order.argsort(axis=1)
            values = values[np.arange(len(back))[:, None], back] if replicate is None else values[back[replicate]]
        if "float32" in (forms.time_type, forms.covariate_type) and self.output in _OUTWARDS:
            values = values * (1 + _SINGLE_SLACK * np.array(_OUTWARDS[self.output]))
        if forms.may_refuse and self.output in _TRIVIAL and (refused := np.isnan(values)).any():
            self.refused.append(int(refused.sum()))
            values = np.where(refused, _TRIVIAL[self.output], values)
        return values

    @cached_property
    def _order(self) -> Any:
        """Of each replicate's rows, with the untidy ones first."""
        return np.argsort(-self.shown.oddness(self.X), axis=1, kind="stable")

    @cached_property
    def _pieces(self) -> list[Question]:
        forms = self.shown.forms
        rows = self._order if forms.sorted_rows else np.arange(self.X.shape[1])[None]
        calls = 1 if isinstance(self.clean, Groups) else min(forms.batches, rows.shape[1])  # labels hold for one call
        return [self._about(piece) for piece in np.array_split(rows, calls, axis=1)]

    @cached_property
    def _earlier(self) -> Question:
        """As many rows, all from the untidy quarter; and confidences in the opposite order."""
        rows = self.X.shape[1]
        earlier = self._about(self._order[:, np.arange(rows) % -(-rows // 4)])
        if isinstance(earlier, OnGrid) and not self.is_probability:
            return replace(earlier, points=earlier.points[::-1])
        return earlier

    def _about(self, rows: Any) -> Question:
        clean = self.clean
        at = np.arange(len(self.X))[:, None], rows
        changes: dict[str, Any] = {"X": self.shown.covariates(self.X[at]), "options": self.options}
        if clean.survived is not None:
            changes["survived"] = self.shown.times(clean.survived[at])
        if isinstance(clean, AtTimes):
            changes["time"] = self.shown.times(clean.time[at])
        if isinstance(clean, OnGrid) and clean.output == "survival":
            changes["points"] = self.shown.times(clean.points)
        return replace(clean, **changes)


@dataclass(frozen=True)
class _UntidyMethod:
    method: Any
    other: Callable[[], Any] | None
    shown: Presentation
    questions: Sequence[_UntidyQuestion]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.method, name)

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> Any:
        forms = self.shown.forms
        if forms.history == "earlier_fit":
            self._use_elsewhere(self.method, train, calibration, rng)
        predictor = self._fit(self.method, train, calibration, rng, 1.0)
        if forms.history == "other_instance" and self.other:
            self._use_elsewhere(self.other(), train, calibration, rng)
        return predictor

    def _fit(self, method: Any, train: Sample, calibration: Sample, rng: np.random.Generator, factor: float) -> Any:
        shown = partial(self.shown.sample, factor=factor)
        return method.fit(LazySample(lambda: shown(train)), shown(calibration), rng=rng)

    def _use_elsewhere(self, method: Any, train: Sample, calibration: Sample, rng: np.random.Generator) -> None:
        """Fit on rows with other times, and ask, as for another cohort. Only what this leaves behind is judged."""
        with suppress(Exception):
            predictor = self._fit(method, train, calibration, rng, _OTHER_TIMES[self.shown.forms.untidy_rows])
            for question in self.questions:
                with suppress(Exception):
                    question._pieces[0].ask(predictor, None if getattr(method, "batched", False) else 0)
