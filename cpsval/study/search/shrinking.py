"""From a confirmed failure to the plainest scenario that still fails, and to what matters in it."""

from collections.abc import Callable
from typing import Any

from cpsval.study.search.dimensions import DIMENSIONS, Point, tidy
from cpsval.study.search.probe import FIRST_LOOK, Probe, Prober

_STILL_FAILS = 4.0  # standard errors


class Shrinker:
    """Its steps are judged loosely, to save fits: the scenario that it ends on must be confirmed anew."""

    def __init__(self, prober: Prober, found: Probe, is_set_aside: Callable[[Probe], bool]) -> None:
        self._prober, self._found, self._is_set_aside = prober, found, is_set_aside
        self.claim = found.culprit.check.claim.name
        self._point = found.point
        self._tried: list[tuple[Point, bool | None]] = []

    def shrink(self) -> tuple[Point, Point]:
        """The point, and those of its conditions without which the failure was not seen."""
        self._step({})
        for name in reversed(self._point):
            self._set(name, DIMENSIONS[name].plain)
        before, passed = None, {}
        while before != self._point:  # easing one condition can free another, such as a rate that a cure needed
            before = self._point
            passed = {name: self._nearest_pass(name) for name in before}
        return self._point, {name: value for name, value in self._point.items() if passed[name] is not None}

    def _nearest_pass(self, name: str) -> Any:
        """Bisect towards the plain value. None if that fails too, or if the assumptions allow nothing plainer."""
        dimension = DIMENSIONS[name]
        fails = self._set(name, dimension.plain)
        if fails:
            return None
        steps, passed = dimension.between(self._point[name]), None if fails is None else dimension.plain
        while steps:
            middle = len(steps) // 2
            fails = self._set(name, steps[middle])
            passed = steps[middle] if fails is False else passed
            steps = steps[:middle] if fails else steps[middle + 1 :]
        return passed

    def _set(self, name: str, value: Any) -> bool | None:
        return self._step(tidy(self._point | {name: value}))

    def _step(self, point: Point) -> bool | None:
        """Move to `point` if the failure shows there. None if the claim is not made there."""
        if point == self._point:
            return True
        if not any(point == earlier for earlier, _ in self._tried):
            self._tried.append((point, self._fails(point)))
        fails = next(fails for earlier, fails in self._tried if earlier == point)
        if fails:
            self._point = point
        return fails

    def _fails(self, point: Point) -> bool | None:
        found = self._found
        probe = self._prober.make("plainer", point, [self.claim], found.study.levels)
        if probe is None:
            return None
        if found.refuted:
            while not probe.refuted and probe.run.done < FIRST_LOOK and self._prober.advance([probe]):
                pass
            return bool(probe.refuted) and not self._is_set_aside(probe)
        shown = self._prober.pursue(probe, _looks_violated, max(4 * FIRST_LOOK, found.run.done))
        return shown and not (probe.refuted or probe.refusal)


def _looks_violated(probe: Probe) -> bool:
    return probe.run.done > 2 and (probe.violated or probe.suspicion()[0] >= _STILL_FAILS)
