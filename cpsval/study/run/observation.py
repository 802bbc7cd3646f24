"""What blocks of replicates showed, in a form that adds up and is stored as JSON."""

from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from cpsval.evidence.confidence_sequence import merged
from cpsval.kernels.types import Floats
from cpsval.study.records import Incident

Array = Annotated[
    Floats, PlainValidator(lambda values: np.asarray(values, float)), PlainSerializer(lambda a: a.tolist())
]


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")


class Tally(_Stored):
    """For one check. Its size does not grow with the replicates."""

    replicates: int = 0
    failures: int = 0
    counterexamples: int = 0
    sums: Array | None = None  # see `Judgement`
    missing: str | None = None
    failure: Incident | None = None
    counterexample: Incident | None = None
    refused_rows: int = 0
    branches: set[tuple[str, int, int]] = set()  # of the method's code, in a block that was traced
    example: dict[str, list[float]] = {}

    def add(self, later: Self) -> None:
        self.replicates += later.replicates
        self.failures += later.failures
        self.counterexamples += later.counterexamples
        if later.sums is not None:
            self.sums = later.sums if self.sums is None else merged(self.sums, later.sums)
        self.refused_rows += later.refused_rows
        self.branches |= later.branches
        self.missing = self.missing or later.missing
        self.failure = self.failure or later.failure
        self.counterexample = self.counterexample or later.counterexample
        self.example = self.example or later.example


class Profile(_Stored):
    """The sharpness measures of one method, per replicate, so that methods can be paired."""

    replicates: int = 0
    seconds: float = 0.0
    measures: dict[str, list[float]] = {}
    trained_once: bool = False

    def add(self, later: Self) -> None:
        for name in self.measures.keys() | later.measures.keys():
            earlier = self.measures.get(name, [np.nan] * self.replicates)
            self.measures[name] = earlier + later.measures.get(name, [np.nan] * later.replicates)
        self.replicates += later.replicates
        self.seconds += later.seconds
        self.trained_once |= later.trained_once


class Observation(_Stored):
    """One block, by method and then by claim."""

    tallies: dict[str, dict[str, Tally]] = {}
    profiles: dict[str, Profile] = {}
    calls: dict[str, int] = {}
    seconds: float = 0.0
