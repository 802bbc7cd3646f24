"""Estimates of P(C > t | x), for the methods that weigh by it."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from pydantic import Field

from cpsval.core.curves.base import Curves
from cpsval.core.kaplan_meier import censoring_curve
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios.component import Component
from cpsval.scenarios.mechanisms.base import NEVER, Censoring, same_for_all
from cpsval.scenarios.models.regression import fit_cox
from cpsval.scenarios.models.trees import Forest, Memoriser


class CensoringModel(Component):
    needs_truth: ClassVar[bool] = False  # the mechanism's own P(C > t | x)

    def is_true(self) -> bool:
        return False

    @abstractmethod
    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]: ...


class TrueCensoring(CensoringModel):
    """The true law of C given X."""

    name = "true"
    needs_truth = True

    def is_true(self) -> bool:
        return True

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return censoring.curves


class OptimisticCensoring(CensoringModel):
    """The true law with log C too high by shift, so that it expects too little censoring."""

    name = "optimistic"
    needs_truth = True

    shift: float = Field(1.0, gt=0, le=10)

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return censoring.rescaled(np.exp(self.shift)).curves


class PessimisticCensoring(OptimisticCensoring):
    """The true law with log C too low by shift, so that it expects too much censoring."""

    name = "pessimistic"

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return censoring.rescaled(np.exp(-self.shift)).curves


class KaplanMeierCensoring(CensoringModel):
    """One Kaplan–Meier curve of the training rows' censoring times, blind to the covariates."""

    name = "kaplan_meier"

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return same_for_all(censoring_curve(train.outcomes).curves())


class CoxCensoring(CensoringModel):
    """A Cox model of the training rows' censoring times."""

    name = "cox"

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return NEVER if train.outcomes.ended.all() else fit_cox(train.X, train.outcomes.censoring()).curves


class ForestCensoring(CensoringModel):
    """A random survival forest of the training rows' censoring times."""

    name = "forest"

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return Forest().grow(swapped(train), rng).curves


class MemoriserCensoring(CensoringModel):
    """A tree that takes every training row's time for its censoring time, with narrow log-normal curves."""

    name = "memoriser"

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return Memoriser().grow(swapped(train), rng).curves


def swapped(train: Sample) -> Sample:
    outcomes = train.outcomes.censoring()
    return Sample(train.X, np.maximum(outcomes.time, 0.0), outcomes.event)
