"""The calls that checks make to a predictor, written once for a batch and for a single replicate."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats

_SUBJECTS_PER_MATRIX = 256


class MissingOutput(Exception):
    """The method does not offer what a check needs."""


class ContractBreach(Exception):
    """An output has the wrong type, shape or range."""


@dataclass(frozen=True, eq=False)
class Question(ABC):
    """`output` names the predictor's method. `X` is (replicates, subjects, covariates)."""

    output: str
    X: Floats
    survived: Floats | None = field(default=None, kw_only=True)  # each subject's age, if the question is given it
    options: dict[str, float] = field(default_factory=dict, kw_only=True)  # more keywords for the call
    claims: tuple[str, ...] = field(default=(), kw_only=True)  # that rest on the answer

    @property
    def shape(self) -> tuple[int, ...]:
        return self.X.shape[:-1]

    @property
    def is_probability(self) -> bool:
        return self.output in ("p_value", "smoothed_p_value", "survival")

    @property
    def calls(self) -> int:
        """To an unbatched method, for each fit."""
        return 1

    @property
    def identity(self) -> Hashable:
        """Questions that agree in this are asked once."""
        return self

    def at_confidence(self, confidence: float) -> Self:
        """This question at one confidence alone, if each costs a call."""
        return self

    @abstractmethod
    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        """The answer for one replicate, or with None for the whole batch."""

    def call(self, predictor: Any, shape: tuple[int, ...], *arguments: Any, replicate: int | None = None) -> Floats:
        if not hasattr(predictor, self.output):
            asking = (
                "" if self.survived is None else ' with survived=, which a method gets if "survived" is in its needs'
            )
            raise MissingOutput(self.output + asking)
        given = {} if self.survived is None else {"survived": part(self.survived, replicate)}
        return self.checked(getattr(predictor, self.output)(*arguments, **given, **self.options), shape)

    def checked(self, answer: Any, shape: tuple[int, ...]) -> Floats:
        try:
            values = np.asarray(answer, dtype=np.float64)
        except (TypeError, ValueError):
            raise ContractBreach(f"{self.output} returned a {type(answer).__name__}, not an array of numbers") from None
        if values.shape != shape:
            raise ContractBreach(f"{self.output} returned shape {values.shape}, where {shape} is needed")
        return values


def part(array: Any, replicate: int | None) -> Any:
    """One replicate of `array`, as a copy that a method cannot spoil for others; or all of it."""
    return array if replicate is None else array[replicate].copy()


@dataclass(frozen=True, eq=False)
class AtTimes(Question):
    """One value per subject, at that subject's `time`."""

    time: Floats
    tail: Tail | None = None

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        time = part(self.time, replicate)
        tail = [self.tail] if self.tail else []
        return self.call(predictor, time.shape, part(self.X, replicate), time, *tail, replicate=replicate)


@dataclass(frozen=True, eq=False)
class SurvivalAtTimes(AtTimes):
    """Each subject's curve at its own time: by `survival_at_each`, or else picked out of `survival`."""

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        X, time = part(self.X, replicate), part(self.time, replicate)
        if hasattr(predictor, "survival_at_each"):
            return self.checked(predictor.survival_at_each(X, time), time.shape)
        answer = np.empty(time.shape)
        for start in range(0, time.shape[-1], _SUBJECTS_PER_MATRIX):
            rows = slice(start, start + _SUBJECTS_PER_MATRIX)
            for position in np.ndindex(time.shape[:-1]):
                times, columns = np.unique(time[position][rows], return_inverse=True)
                matrix = self.call(predictor, (*time[..., rows].shape, len(times)), X[..., rows, :], times)
                answer[position][rows] = matrix[position][np.arange(len(columns)), columns]
        return answer


@dataclass(frozen=True, eq=False)
class OnGrid(Question):
    """Every subject's curve at the shared `points`."""

    points: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.X.shape[:-1], len(self.points))

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        shape = self.shape if replicate is None else self.shape[1:]
        return self.call(predictor, shape, part(self.X, replicate), self.points.copy())


@dataclass(frozen=True, eq=False)
class _AtConfidences(OnGrid):
    @property
    def calls(self) -> int:
        return len(self.points)

    @property
    def identity(self) -> Hashable:
        return self.output, id(self.X), id(self.survived), self.points.tobytes(), *self.options.items()

    def at_confidence(self, confidence: float) -> Self:
        return replace(self, points=self.points[[np.abs(self.points - confidence).argmin()]])


@dataclass(frozen=True, eq=False)
class Bounds(_AtConfidences):
    """Every subject's bound at the confidences in `points`. An unbatched method gets one float a call."""

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        if replicate is None:
            return super().ask(predictor, None)
        X, answer = part(self.X, replicate), np.empty(self.shape[1:])
        # In R, each call is a trip.
        if self.survived is None and hasattr(predictor, "at_confidences") and hasattr(predictor, self.output):
            return predictor.at_confidences(self.output, X, self.points, **self.options)
        for column, confidence in enumerate(self.points.tolist()):
            answer[:, column] = self.call(predictor, X.shape[:1], X, confidence, replicate=replicate)
        return answer


@dataclass(frozen=True, eq=False)
class Intervals(_AtConfidences):
    """Every subject's interval at the confidences in `points`. It comes as (lower, upper), and goes on a last axis."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (*super().shape, 2)

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        X = part(self.X, replicate)
        if replicate is None:
            return np.moveaxis(self.call(predictor, (2, *self.shape[:-1]), X, self.points.copy()), 0, -1)
        return np.stack([self.call(predictor, (2, len(X)), X, point).T for point in self.points.tolist()], axis=1)


@dataclass(frozen=True, eq=False)
class PacBounds(OnGrid):
    """Every subject's bound at one `confidence`, for each δ in `points`."""

    confidence: float

    @property
    def calls(self) -> int:
        return len(self.points)

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        X = part(self.X, replicate)
        if replicate is None:
            return self.call(predictor, self.shape, X, self.confidence, self.points.copy())
        bounds = [self.call(predictor, X.shape[:1], X, self.confidence, delta) for delta in self.points.tolist()]
        return np.column_stack(bounds)


@dataclass(frozen=True, eq=False)
class Groups(Question):
    """Each subject's group as a whole number of at least 0. Other labels are replaced by their ranks."""

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        X = part(self.X, replicate)
        return self.call(predictor, X.shape[:-1], X)

    def checked(self, answer: Any, shape: tuple[int, ...]) -> Floats:
        labels = np.asarray(answer)
        if labels.dtype.kind not in "iub" or labels.min() < 0:
            labels = np.unique(labels, return_inverse=True)[1].reshape(labels.shape)
        return super().checked(labels, shape)


@dataclass(frozen=True, eq=False)
class Attribute(Question):
    """One number per replicate that the predictor holds."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.X.shape[:1]

    def ask(self, predictor: Any, replicate: int | None) -> Floats:
        if getattr(predictor, self.output, None) is None:
            raise MissingOutput(self.output)
        return self.checked(getattr(predictor, self.output), self.shape if replicate is None else ())
