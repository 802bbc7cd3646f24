"""The plug-in contract, checked before any simulation: shapes, ranges, repeatability, inputs left unchanged."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from difflib import get_close_matches
from inspect import getattr_static
from typing import Any

import numpy as np

from cpsval.checks.claims.calibration import own_groups
from cpsval.checks.claims.coverage import intervals, lower_bounds, pac_bounds, upper_bounds
from cpsval.checks.claims.validity import lower_p_values, smoothed_p_values, upper_p_values
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.candidate import Answer, OutOfTime
from cpsval.checks.harness.queries import ContractBreach, OnGrid, Question, SurvivalAtTimes
from cpsval.core.errors import InputError
from cpsval.core.protocols import Sample
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle

_OUTPUTS = (lower_bounds, upper_bounds, intervals, pac_bounds, upper_p_values, lower_p_values, smoothed_p_values)
_REPLICATES, _RUNS = 2, 2
CONTRACT_FITS = _REPLICATES * _RUNS
_MISSPELT = 0.85  # similarity


def contract_breaches(name: str, plugin: Plugin, handle: ScenarioHandle, deadline: float) -> list[str]:
    """A method that raises breaches nothing here: the simulation records its error, with a replicate to replay."""
    candidate = handle.candidate(name, plugin, deadline)
    breaches: list[str] = []
    spy = _Watched(candidate.method, "fit", breaches)
    watched = replace(candidate, method=spy)

    runs: list[list[Answer]] = []
    for _ in range(_RUNS):
        batch = handle.batch(0, _REPLICATES)
        questions = [*(ask(batch) for ask in _OUTPUTS), *_survival_both_ways(batch), own_groups(batch)]
        try:
            runs.append(watched.answer(batch, batch.calibration, questions))
        except OutOfTime:
            return []
    _refuse_misspelt(name, spy.offered, {question.output for question in questions[:-1]})
    if all(answer.missing == question.output for question, answer in zip(questions[:-1], runs[0], strict=False)):
        breaches.append("fit must return a predictor with lower_bound, upper_bound, p_value or survival")
    matrix, each = runs[0][-3:-1]
    answered = not any(answer.missing or answer.errors for answer in (matrix, each))
    if answered and not np.allclose(matrix.values[..., 0], each.values, atol=1e-6):
        breaches.append("survival and survival_at_each disagree at the same time")
    for question, one, other in zip(questions, *runs, strict=True):
        breaches += [str(error) for error in one.errors.values() if isinstance(error, ContractBreach)]
        if not one.errors and not other.errors and not np.allclose(one.values, other.values, rtol=1e-9, atol=1e-12):
            breaches.append(
                f"{question.output} is not repeatable: it differs between two fits on the same rows. "
                "Draw all randomness from the rng that fit receives"
            )
    return [f"{breach}." for breach in dict.fromkeys(breaches)]


def _refuse_misspelt(method: str, offered: set[str], outputs: set[str]) -> None:
    """An output under a wrong name would go unchecked, and the method would pass on its others."""
    for name in sorted(offered - outputs):
        for meant in get_close_matches(name.lower(), outputs, 1, _MISSPELT):
            if meant not in offered:
                raise InputError(
                    f"The predictor of {method!r} has {name}, which is no output. Did you mean {meant}? "
                    "If it is a helper, start its name with an underscore."
                )


def _survival_both_ways(batch: Batch) -> list[Question]:
    time = np.median(batch.calibration.time)
    return [
        OnGrid("survival", batch.X, np.array([time])),
        SurvivalAtTimes("survival", batch.X, np.full(batch.true_time.shape, time)),
    ]


class _Watched:
    """Forwards to a method or a predictor, and notes any call that changes the arrays that it was given."""

    def __init__(self, target: Any, role: str, breaches: list[str]) -> None:
        self._target, self._role, self._breaches = target, role, breaches
        self.offered: set[str] = set()  # the public methods of the predictors that `fit` has returned

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._target, name)
        return self._watch(name, attribute) if callable(attribute) else attribute

    def _watch(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            is_fit = name == self._role
            fields = list(Sample.__dataclass_fields__)
            inputs = [getattr(sample, field) for sample in arguments for field in fields] if is_fit else arguments
            before = deepcopy(inputs)
            result = function(*arguments, **options)
            if not all(map(np.array_equal, before, inputs)):
                self._breaches.append(f"{name} changes its input arrays in place. Work on a copy")
            if is_fit:
                public = (key for key in dir(result) if key == key.strip("_"))
                self.offered.update(key for key in public if callable(getattr_static(result, key, None)))
            return _Watched(result, "", self._breaches) if is_fit and result is not None else result

        return call
