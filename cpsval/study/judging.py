"""The course of a run: each plug-in's contract, then the search, then the study's own scenarios."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from cpsval.study.plugins.contract import CONTRACT_FITS, contract_breaches
from cpsval.study.records import Stop
from cpsval.study.run.rounds import Progress, run_rounds, scenario_runs
from cpsval.study.run.scenario_run import ScenarioRun
from cpsval.study.run.session import Session
from cpsval.study.search.hunt import Hunt
from cpsval.study.search.probe import Prober
from cpsval.study.search.space import Space

_SEARCH_SHARE = 0.3  # of a cap on fits, where certifying needs the rest


class Judging:
    """Holds all that has been seen, so that a halted run can still be reported."""

    def __init__(self, session: Session, report: Callable[[Progress], None]) -> None:
        self.session, self.plan, self._report = session, session.plan, report
        search = self.plan.study.search
        self._certifies = search is None or search.certify
        self.breaches: dict[str, list[str]] = {}
        self.hunts: list[Hunt] = []
        self.runs: list[ScenarioRun] = scenario_runs(self.plan, ()) if self._certifies else []
        self.fits: Counter[str] = Counter()
        self.stopped: dict[str, Stop] = {}

    def run(self) -> None:
        self._check_contracts()
        broken = {name for name, breaches in self.breaches.items() if breaches}
        self._search(skipped=broken)
        if not self._certifies:
            return
        skipped = broken | self.stopped.keys()
        # The controls and the baseline are there for the sake of the other methods.
        has_subject = not self.stopped or self.plan.subjects - skipped
        self.runs = scenario_runs(self.plan, skipped) if has_subject else []
        run_rounds(self.session, self.runs, self.fits, self.stopped, self._report)

    def _check_contracts(self) -> None:
        plan = self.plan
        first_scenario = {method.entry.name: entry.name for method, entry in reversed(plan.pairs)}
        calls = {
            name: (name, method.plugin, plan.handles[first_scenario[name]], self.session.deadline)
            for name, method in plan.methods.items()
            if not method.plugin.built_in
        }
        found = self.session.map(lambda call: contract_breaches(*call), calls.values())
        self.breaches = dict(zip(calls, found, strict=True))
        self.fits.update(dict.fromkeys(calls, CONTRACT_FITS))

    def _search(self, skipped: set[str]) -> None:
        study = self.plan.study
        if study.search is None:
            return
        space, fits = Space(study.search.limits), study.search.fits
        if study.fits is not None:
            fits = min(fits, int(study.fits * (_SEARCH_SHARE if self._certifies else 1)))
        hunted = {name: claims for name in self.plan.methods if (claims := self.plan.searchable_claims(name))}
        for name in (name for name in hunted if name not in skipped):
            cap = None if study.fits is None else study.fits - self.fits[name]
            prefix = f"{name[:150]}-" if len(hunted) > 1 else ""
            prober = Prober(self.session, self.plan.methods[name], space, prefix, cap, partial(self._searching, name))
            earlier = sum(hunt.found is not None for hunt in self.hunts)
            file = f"worst-case-{earlier + 1}.toml" if earlier else "worst-case.toml"
            self.hunts.append(hunt := Hunt(prober, hunted[name], fits, study.search_budget / len(hunted), file))
            try:
                hunt.run()
            finally:
                self.fits[name] += prober.fits
            if hunt.found and not study.keep_going:
                self.stopped[name] = "first_violation"

    def _searching(self, method: str, fits: int) -> None:
        self._report(Progress(0, len(self.plan.checks), fits, 0.0, searching=method))
