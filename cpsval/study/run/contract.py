"""The plug-in contract, checked before any simulation: shapes, ranges, repeatability, inputs left unchanged.

The check also measures what a call costs.
"""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from inspect import getattr_static
from typing import Any

import numpy as np
from pydantic import BaseModel

from cpsval.checks import CLAIMS
from cpsval.checks.claims.calibration import own_groups
from cpsval.checks.claims.coverage import intervals, lower_bounds, pac_bounds, upper_bounds
from cpsval.checks.claims.validity import lower_p_values, smoothed_p_values, upper_p_values
from cpsval.checks.harness import current_call
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.candidate import Answer, OutOfTime
from cpsval.checks.harness.queries import ContractBreach, OnGrid, Question, SurvivalAtTimes
from cpsval.checks.harness.trial import Ask
from cpsval.core.errors import InputError
from cpsval.core.protocols import Sample
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.run.stopping import RunStopped

_OUTPUTS = (lower_bounds, upper_bounds, intervals, pac_bounds, upper_p_values, lower_p_values, smoothed_p_values)
_REPLICATES = 2
_MISSPELT = 0.85  # similarity
_SLOW_CALL = 0.02  # seconds, at which a whole run would take about an hour
_SURELY_SLOW = 0.25


class Contract(BaseModel):
    """A method that raises breaches nothing: the simulation records its error, with a replicate to replay."""

    breaches: list[str] = []
    failures: list[current_call.Failure] = []
    lacking: dict[str, str] = {}  # for a claim, the output without which it cannot be checked
    fits: int = 0
    calls: int = 0
    seconds_per_call: float = 0.0  # with its fit
    levels_are_cheap: bool = False  # ten more calls would cost less than another fit

    @property
    def slow(self) -> bool:
        return self.seconds_per_call >= _SLOW_CALL


def check_contract(name: str, plugin: Plugin, handle: ScenarioHandle, level: float, deadline: float) -> str:
    """A `Contract` as JSON. Each replicate is fitted twice, and asked for bounds at one level."""
    current_call.forget_failures()
    candidate = handle.candidate(name, plugin, deadline)
    breaches: list[str] = []
    spy = _Watched(candidate.method, "fit", breaches)
    watched = replace(candidate, method=spy)
    contract = Contract()
    costs = []
    for only in [None] if candidate.batched else range(_REPLICATES):
        fits = _REPLICATES if only is None else 1
        runs: list[list[Answer]] = []
        for _ in range(2):
            batch = handle.batch(0, _REPLICATES)
            questions = [_question(ask, batch, level) for ask in _OUTPUTS]
            questions += [*_survival_both_ways(batch), own_groups(batch)]
            try:
                runs.append(watched.answer(batch, batch.calibration, questions, only))
            except OutOfTime:
                raise RunStopped.out_of_time().having_seen(current_call.read_failures()) from None
            contract.fits += fits
            contract.calls += sum(answer.calls for answer in runs[-1])
            costs.append(max(answer.seconds / max(answer.calls, 1) for answer in runs[-1]) / fits)
        breaches += _breaches(name, spy.offered, questions, runs)
        if min(costs) > _SURELY_SLOW:
            break
    contract.breaches = [f"{breach}." for breach in dict.fromkeys(breaches)]
    absent = {question.output for question, answer in zip(questions, runs[0], strict=True) if answer.missing}
    for claim in (claim for claim in CLAIMS.values() if claim.asks and not claim.need):
        if absent.issuperset(outputs := [ask(batch).output for ask in claim.asks]):
            contract.lacking[claim.name] = outputs[0]
    contract.levels_are_cheap = all(answer.seconds <= 1.1 * answer.seconds_fitting for answer in runs[1])
    contract.failures = current_call.read_failures()
    contract.seconds_per_call = min(costs)  # the first call may compile, and the machine may be busy
    return contract.model_dump_json()


def _question(ask: Ask, batch: Batch, level: float) -> Question:
    claims = tuple(name for name, claim in CLAIMS.items() if ask in claim.asks)
    return replace(ask(batch).at_confidence(1 - level), claims=claims)


def _breaches(name: str, offered: set[str], questions: list[Question], runs: list[list[Answer]]) -> list[str]:
    breaches = []
    _refuse_misspelt(name, offered, {question.output for question in questions[:-1]})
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
                "Keep nothing from an earlier fit, and draw all randomness from the rng that fit receives"
            )
    return breaches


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
            before = [np.asarray(one).tobytes() for one in inputs]  # NaN equals no NaN
            result = function(*arguments, **options)
            if before != [np.asarray(one).tobytes() for one in inputs]:
                self._breaches.append(f"{name} changes its input arrays in place. Work on a copy")
            if is_fit:
                public = (key for key in dir(result) if key == key.strip("_"))
                self.offered.update(key for key in public if callable(getattr_static(result, key, None)))
            return _Watched(result, "", self._breaches) if is_fit and result is not None else result

        return call
