"""What triggers a confirmed failure: the same rows are judged again, with one thing changed that should not matter.

That the answers change is no evidence, since those of many right methods do. The failure must go with them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import numpy as np

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import Floats
from cpsval.study.plugins.finding import Plugin
from cpsval.study.plugins.scenario_handle import ScenarioHandle
from cpsval.study.search.probe import OutOfFits, Probe, Prober
from cpsval.study.spec import ScenarioEntry

_REPLICATES = 24
_EVIDENCE = 4.0  # standard errors of the paired difference
_MOST_CALLS = 50


@dataclass(frozen=True)
class _Change:
    trigger: str
    cause: str
    when: str
    keys: dict[str, Any] = field(default_factory=dict)
    one_level: bool = False
    new_instances: bool = False


def _changes(spec: ScenarioEntry) -> Iterator[_Change]:
    def without(history: str) -> dict[str, Any]:
        return {"history": "none"} if spec.history == history else {}

    yield _Change("earlier_call", "An earlier call", "with no call before", without("earlier_call"), one_level=True)
    yield _Change(
        "reused_instance", "An earlier fit", "with a new instance each time", without("earlier_fit"), new_instances=True
    )
    if spec.history == "other_instance":
        yield _Change("shared_state", "State that instances share", "with no second one", without("other_instance"))
    if spec.batches > 1 or spec.sorted_rows:
        yield _Change("batch", "The batch", "with all rows in one call, unsorted", {"batches": 1, "sorted_rows": False})
    elif spec.n_test < _MOST_CALLS:
        yield _Change("batch", "The batch", "with 100 test rows in a call", {"n_test": 100})
    elif spec.history == "none":
        yield _Change("batch", "The batch", f"with the rows in {_MOST_CALLS} small calls", {"batches": _MOST_CALLS})
    if spec.time_type != "float64":
        yield _Change("dtype", "The type of the times", "with float64", {"time_type": "float64"})
    if spec.covariate_type != "float64":
        same = "whole" if spec.covariate_type.startswith("int") else "float64"
        yield _Change("dtype", "The type of the covariates", "with float64", {"covariate_type": same})
    if not spec.whole_times:
        unit, when = (1024.0, "with times 1,024 times as large") if spec.time_unit == 1 else (1.0, "with times near 1")
        yield _Change("unit", "The unit of time", when, {"time_unit": unit})
    if (spec.covariate_unit != 1 or spec.covariate_offset) and spec.covariate_type.startswith("float"):
        plain = {"covariate_unit": 1.0, "covariate_offset": 0.0}
        yield _Change("unit", "The covariates' unit or origin", "with them unscaled and unshifted", plain)


def find_triggers(prober: Prober, found: Probe) -> Iterator[tuple[str, str]]:
    """Each trigger that removes over half of the failure, with a sentence that gives the evidence."""
    culprit = found.culprit
    claim, judgement = culprit.check.claim, None if found.refuted else culprit.judgement
    if not isinstance(claim, RateClaim):
        return
    group, level, sign = 0, None, 1.0
    if judgement:
        sure = np.maximum(judgement.low, -judgement.high) if claim.two_sided else judgement.low
        usual = judgement.standard.levels == prober.session.plan.study.usual_level
        row, column = np.unravel_index((sure + ((sure > 0) & usual)).argmax(), sure.shape)
        group = int(judgement.groups[row])
        level = float(judgement.standard.levels[column])
        sign = float(np.sign(judgement.error[row, column]))
    handle = found.run.plan.handles[found.run.name]
    method = prober.method

    def measure(change: _Change) -> Floats:
        if prober.cap is not None and prober.fits + _REPLICATES > prober.cap:
            raise OutOfFits
        rerun = _Rerun(handle, method.entry.name, method.plugin, claim.name, group, level, prober.session.deadline)
        [rates] = prober.session.map(rerun, [change])
        prober.fits += _REPLICATES
        return rates

    before = measure(_Change("", "", ""))
    for change in _changes(handle.entry):
        after = measure(change)
        both = np.isfinite(before + after)
        if both.sum() < _REPLICATES / 2:
            continue
        gain = sign * (before - after)[both]
        excess = sign * (before[both].mean() - (level or 0))
        if gain.mean() > max(excess / 2, _EVIDENCE * gain.std(ddof=1) / np.sqrt(len(gain))) and excess > 0:
            what = "share of fits with an error" if level is None else f"error rate at level {level:g}"
            rates = f"{before[both].mean():.3g}, and {after[both].mean():.3g} {change.when}"
            yield change.trigger, f"{change.cause}. On the same calibration sets, the {what} is {rates}."


@dataclass(frozen=True)
class _Rerun:
    """Gives each replicate's rate in one group at one level; or, with no level, whether the method failed in it."""

    handle: ScenarioHandle
    name: str
    plugin: Plugin
    claim: str
    group: int
    level: float | None
    deadline: float

    def __call__(self, change: _Change) -> Floats:
        claim = CLAIMS[self.claim]
        assert isinstance(claim, RateClaim)
        handle = replace(self.handle, entry=self.handle.entry.model_copy(update=change.keys), token=uuid4().hex)
        if change.one_level and self.level in handle.levels:
            handle = replace(handle, levels=(self.level,))
        candidate = handle.candidate(self.name, self.plugin, self.deadline)
        if change.new_instances:
            renewed = _Renewed(candidate.method, lambda: handle.prepared(self.name, self.plugin))
            candidate = replace(candidate, method=renewed)
        rates = []
        for start in range(_REPLICATES):  # one at a time, since a sample may be large
            trial = Trial(candidate, handle.batch(start, 1), [("", ask) for ask in claim.asks])
            by_level = claim.rates(trial)[0, self.group]
            if self.level is None:
                rates.append(float(bool(trial.errors)))
            else:
                column = np.abs(claim.nominal(trial.batch.levels) - self.level).argmin()
                rates.append(np.nan if trial.errors else by_level[column])
        return np.array(rates)


@dataclass(frozen=True)
class _Renewed:
    """A method that is made anew for each fit."""

    method: Any
    make: Callable[[], Any]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.make() if name == "fit" else self.method, name)
