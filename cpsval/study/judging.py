"""The course of a run: each plug-in's contract, then the search, then the study's own scenarios.

A slow study takes a first look at its own scenarios before the search, and then decides one level before the others.
"""

from collections.abc import Callable
from functools import partial

from cpsval.study.run.contract import Contract, check_contract
from cpsval.study.run.rounds import Progress, Rounds, scenario_runs
from cpsval.study.run.schedule import Schedule
from cpsval.study.run.session import Session
from cpsval.study.run.stopping import RunStopped
from cpsval.study.search.hunt import Hunt
from cpsval.study.search.probe import Prober
from cpsval.study.search.space import Space

_SEARCH_SHARE = 0.3  # of a cap on fits, where certifying needs the rest


class Judging:
    """Holds all that has been seen, so that a halted run can still be reported."""

    def __init__(self, session: Session, report: Callable[[Progress], None]) -> None:
        self.session = session
        self.plan = session.plan
        self._report = report
        search = self.plan.study.search
        self._certifies = search is None or search.certify
        self.contracts: dict[str, Contract] = {}
        self.hunts: list[Hunt] = []
        self.rounds = Rounds(session, report, scenario_runs(self.plan) if self._certifies else [])
        self.fits = self.rounds.fits
        self.stopped = self.rounds.stopped

    def run(self) -> None:
        try:
            self._run()
        except RunStopped as stop:
            self.rounds.stops.append(stop)
            # No block may have come to show again what the contract check saw.
            for run in self.rounds.runs:
                for name, contract in self.contracts.items():
                    run.add_failures(contract.failures)
                    run.add_lacking(name, contract.lacking)

    def _run(self) -> None:
        plan, rounds = self.plan, self.rounds
        for stop in self.session.early_stops:
            rounds.lose(stop)
        self._check_contracts()
        if plan.study.slow is None and any(contract.slow for contract in self.contracts.values()):
            plan.study = plan.study.model_copy(update={"slow": True})
            cheap = {name for name, contract in self.contracts.items() if contract.levels_are_cheap}
            for run in rounds.runs:
                run.schedule = Schedule.of(plan.scenarios[run.name], plan.study)
                run.at_all_levels = cheap
        broken = {name for name, contract in self.contracts.items() if contract.breaches}
        self._withdraw(broken)
        if plan.study.slow:
            rounds.first_look()
        self._search(skipped=broken | self.stopped.keys())
        self._withdraw(set(self.stopped))
        # The controls and the baseline are there for the sake of the other methods.
        if self.stopped and not plan.subjects - broken - self.stopped.keys():
            self._withdraw(set(plan.methods))
            rounds.runs = [run for run in rounds.runs if run.running_checks]
        elif self._certifies:
            if plan.study.slow:
                rounds.run("one_level")
            rounds.run("all_levels")

    def _withdraw(self, methods: set[str]) -> None:
        for run in self.rounds.runs:
            for name in methods:
                run.withdraw(name)

    def _check_contracts(self) -> None:
        plan, store = self.plan, self.session.store
        first_scenario = {method.entry.name: entry.name for method, entry in reversed(plan.pairs)}
        for name, method in plan.methods.items():
            if method.plugin.built_in or name in self.stopped:
                continue
            # A resumed run must plan as it did before, however fast the machine is now.
            text = store.get(key := f"the contract of {name}", 0)
            call = (
                name,
                method.plugin,
                plan.handles[first_scenario[name]],
                plan.study.usual_level,
                self.session.deadline,
            )
            try:
                [text] = [text] if text else self.session.map(lambda call: check_contract(*call), [call])
            except RunStopped as stop:
                for run in self.rounds.runs:
                    run.add_what_was_lost(stop)
                self.rounds.lose(stop)
                continue
            store.put(key, 0, text)
            self.contracts[name] = contract = Contract.model_validate_json(text)
            self.fits[name] += contract.fits
            self.session.calls[name] += contract.calls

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
            except RunStopped as stop:
                self.rounds.lose(stop)
            finally:
                self.fits[name] += prober.fits
            if hunt.found and not study.keep_going:
                self.stopped.setdefault(name, "first_violation")

    def _searching(self, method: str, fits: int) -> None:
        self._report(Progress(0, len(self.plan.checks), fits, 0.0, searching=method))
