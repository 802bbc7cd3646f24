"""One searched scenario, run as a study of its own, so that it can be stored, rerun and replayed like any other."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from pydantic import ValidationError

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim
from cpsval.core.errors import InputError
from cpsval.study.plan import Plan, PlannedMethod
from cpsval.study.plugins.source_code import Branch
from cpsval.study.run.rounds import play_round
from cpsval.study.run.running_check import RunningCheck
from cpsval.study.run.scenario_run import ScenarioRun
from cpsval.study.run.session import Session
from cpsval.study.search.dimensions import SIZES, Point, forms_of, scenario_keys
from cpsval.study.search.space import Space
from cpsval.study.spec import ScenarioEntry, Study

FIRST_LOOK = 32
_INHERITED = ("seed", "tolerance", "asymptotic_tolerance", "max_replicates", "slow")


class OutOfFits(Exception):
    """The next round would pass the study's cap on fits."""


@dataclass
class Probe:
    point: Point
    run: ScenarioRun

    @property
    def study(self) -> Study:
        return self.run.plan.study

    @property
    def checks(self) -> list[RunningCheck]:
        return list(self.run.running_checks.values())

    @property
    def refuted(self) -> RunningCheck | None:
        """A check that needs no statistics: the method raised, or gave a counterexample."""
        failed = (check for check in self.checks if check.tally.failures or check.tally.counterexamples)
        return next((check for check in failed if not check.refused), None)

    @property
    def refusal(self) -> str:
        """The error with which the method refused this scenario's form of data, if it did."""
        return next((check.tally.failure.message for check in self.checks if check.refused and check.tally.failure), "")

    @property
    def branches(self) -> set[Branch]:
        return {branch for check in self.checks for branch in check.tally.branches}

    @property
    def is_large(self) -> bool:
        return not forms_of(self.point).keys().isdisjoint((*SIZES, "n_covariates", "noise_covariates"))

    @property
    def calls(self) -> int:
        """For each fit, relative to a scenario that asks each question once."""
        return int(self.point.get("batches", 1)) + ("history" in self.point)

    @property
    def culprit(self) -> RunningCheck:
        """Of a probe that failed. After a crash, it is a check that was still open."""
        return self.refuted or next((check for check in self.checks if check.is_open), self.checks[0])

    @property
    def violated(self) -> bool:
        return any(check.verdict == "violated" for check in self.checks)

    def suspicion(self, widest: float = np.inf) -> tuple[float, str]:
        """The largest excess in standard errors, and its claim. See `Judgement.suspicion`."""
        found = [(check.suspicion(widest), check.check.claim.name) for check in self.checks if check.judgement]
        return max(found, default=(-np.inf, ""))


@dataclass
class Prober:
    """Makes and runs the probes of one method, and counts its fits."""

    session: Session
    method: PlannedMethod
    space: Space
    prefix: str  # keeps the names of two methods' scenarios apart
    cap: int | None  # on fits
    report: Callable[[int], None]
    files: tuple[str, ...] = ()  # of the method's own code
    fits: int = 0
    calls: int = 0  # in units of a plain fit's
    running: Sequence[Probe] = ()
    _names: Counter[str] = field(default_factory=Counter)

    def make(
        self, stem: str, point: Point, claims: Sequence[str], levels: Sequence[float], budget: float | None = None
    ) -> Probe | None:
        """A probe with draws of its own. None if the point is impossible, or meets the assumptions of no claim."""
        if not self.space.allows(point):
            return None
        if forms_of(point):  # judged by rates alone: right methods differ in their last digits, and at random
            claims = [claim for claim in claims if isinstance(CLAIMS[claim], RateClaim)]
        parent = self.session.plan.study
        entry = self.method.entry
        number = self._names[stem] + 1
        name = f"{self.prefix}{stem}" + (f"-{number}" if number > 1 else "")
        try:
            study = Study(
                name=name,
                **{key: getattr(parent, key) for key in _INHERITED},
                false_alarm_budget=budget or parent.false_alarm_budget,
                levels=tuple(levels),
                min_replicates=FIRST_LOOK,
                methods=(entry.model_copy(update={"claims": tuple(claims), "scenarios": ("*",), "member_of": None}),),
                scenarios=(ScenarioEntry(name=name, **scenario_keys(point)),),
            )
            plan = Plan(study, {entry.name: self.method})
        except (InputError, ValidationError):
            return None
        promised = [check for check in plan.checks if check.expected == "holds"]
        if not promised:
            return None
        self._names[stem] = number
        run = ScenarioRun(plan, name, promised, [])
        run.traced = self.files
        return Probe(point, run)

    def advance(self, probes: Sequence[Probe]) -> bool:
        """One more round of each. False if none has an open check."""
        self.running = [probe for probe in probes if probe.run.start_round()]
        runs = [probe.run for probe in self.running]
        if self.cap is not None and self.fits + sum(run.round_size for run in runs) > self.cap:
            raise OutOfFits
        calls = {probe.run.name: probe.calls for probe in self.running}
        for task in play_round(self.session, runs):
            self.calls += task.size * calls[task.handle.entry.name]
            self.fits += task.size
            self.report(self.fits)
        return bool(runs)

    def pursue(self, probe: Probe, enough: Callable[[Probe], bool], most: int, least: int = 8) -> bool:
        """Run `probe` until it is refuted or shows `enough`.

        Give up at `most` replicates, or from `least` on if its excess looks like noise.
        """
        while probe.run.done < most and self.advance([probe]):
            if probe.refuted or enough(probe):
                return True
            # A real excess grows with the root of the replicates. One that falls behind this would take too long.
            behind = probe.suspicion()[0] < np.sqrt(probe.run.done / FIRST_LOOK) - 0.5
            if probe.run.done >= least and behind and any(check.judgement for check in probe.checks):
                break
        return False
