"""A study's results, arranged by method and by block of scenarios."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.special import stdtrit

from cpsval.study.records import BROKEN_COVERAGE, Measured
from cpsval.study.results import Results

DEPENDENT = "dependent censoring"
_CLEAR = 3.0  # standard errors


@dataclass(frozen=True)
class Loss:
    """A scenario in which the baseline falls short, or in which a rival that covers has a clearly lower loss."""

    scenario: str
    rival: str
    difference: Measured | None


class Standings:
    def __init__(self, results: Results) -> None:
        assert results.baseline is not None
        self.results, self.baseline = results, results.baseline
        self.methods = [method.name for method in results.methods]
        self.rivals = [name for name in self.methods if name != self.baseline]
        self._rows = {(row.method, row.scenario): row for row in results.sharpness}
        self.blocks: dict[str, list[str]] = {}
        for scenario in sorted(results.scenarios, key=lambda info: "ignorable_censoring" not in info.facts):
            block = scenario.name.partition("@")[0] if "ignorable_censoring" in scenario.facts else DEPENDENT
            self.blocks.setdefault(block, []).append(scenario.name)
        self.ignorable = [name for block, names in self.blocks.items() if block != DEPENDENT for name in names]

    def coverage(self, method: str, scenario: str) -> Measured:
        return self._rows[method, scenario].measures["coverage"]

    def _margin(self, method: str, scenario: str) -> float:
        """Half the width of the coverage's 95% interval."""
        replicates = self._rows[method, scenario].replicates
        return float(stdtrit(replicates - 1, 0.975)) * self.coverage(method, scenario).error

    def covers(self, method: str, scenario: str) -> bool:
        return self.coverage(method, scenario).mean - self._margin(method, scenario) >= BROKEN_COVERAGE

    def falls_short(self, method: str, scenario: str) -> bool:
        return self.coverage(method, scenario).mean + self._margin(method, scenario) < BROKEN_COVERAGE

    def shortfalls(self, method: str, scenarios: Sequence[str]) -> int:
        return sum(self.falls_short(method, scenario) for scenario in scenarios)

    def undecided(self, method: str, scenarios: Sequence[str]) -> int:
        return sum(not self.covers(method, name) and not self.falls_short(method, name) for name in scenarios)

    def worst(self, method: str, scenarios: Sequence[str]) -> Measured:
        return min((self.coverage(method, scenario) for scenario in scenarios), key=lambda one: one.mean)

    def ranked(self) -> list[str]:
        """Fewest shortfalls first, and then the lowest pinball loss."""

        def rank(method: str) -> tuple[int, float]:
            loss = self.difference(method, self.ignorable, "pinball_loss")
            return self.shortfalls(method, self.ignorable), loss.mean if loss else 0.0

        return sorted(self.methods, key=rank)

    def paired(self, method: str, scenario: str, measure: str) -> Measured | None:
        """The paired difference from the baseline, as a percentage of the baseline's value."""
        difference = self._rows[method, scenario].versus_baseline.get(measure)
        base = self._rows[self.baseline, scenario].measures.get(measure)
        if difference is None or base is None or base.mean == 0:
            return None
        return Measured(mean=100 * difference.mean / base.mean, error=100 * difference.error / base.mean)

    def difference(self, method: str, scenarios: Sequence[str], measure: str) -> Measured | None:
        """The mean of `paired` over the scenarios in which both methods cover. Scenarios draw independently."""
        fair = (name for name in scenarios if self.covers(method, name) and self.covers(self.baseline, name))
        found = [one for name in fair if (one := self.paired(method, name, measure))]
        if not found:
            return None
        errors = np.array([one.error for one in found])
        return Measured(mean=fmean(one.mean for one in found), error=np.linalg.norm(errors) / len(found))

    def losses(self, margin: float) -> list[Loss]:
        """Where the baseline falls short, or its pinball loss is beaten by more than `margin` percent."""
        losses = []
        for scenario in self.ignorable:
            covering = {name: self.paired(name, scenario, "pinball_loss") for name in self.rivals}
            covering = {name: loss for name, loss in covering.items() if self.covers(name, scenario)}
            if not covering:
                continue
            best = min(covering, key=lambda name: loss.mean if (loss := covering[name]) else np.inf)
            loss = covering[best]
            beaten = loss is not None and loss.mean < -max(margin, _CLEAR * loss.error)
            if beaten or self.falls_short(self.baseline, scenario):
                losses.append(Loss(scenario, best, loss))
        return losses
