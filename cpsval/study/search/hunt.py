"""The search: waves of random scenarios, fits spent on the worst of each, and suspects put to fresh draws.

Only those fresh draws can condemn a method, and only they spend the false-alarm budget. So the rest may be greedy.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim
from cpsval.core.seeds import generator
from cpsval.study.records import Search
from cpsval.study.run.stopping import RunStopped
from cpsval.study.search.dimensions import Point
from cpsval.study.search.probe import FIRST_LOOK, OutOfFits, Probe, Prober
from cpsval.study.search.shrinking import Shrinker
from cpsval.study.search.space import draw_levels
from cpsval.study.search.worst_case import worst_case

_WAVE = 96  # scenarios
_FITS_PER_SCENARIO = 5  # 2 for each, 6 more for a quarter, and 24 more for a sixteenth
_KEPT = 4  # one in so many goes on to the next round
_NEIGHBOURS = 0.2  # the share of a wave that is drawn near the worst scenarios so far
_BOLDNESS = (0.5, 1.0, 1.4)
_ATTEMPTS = 20  # for each scenario that a wave needs
_WIDEST = 16.0  # ranking caps a variance at this many times its guess, so that one rare disaster stands out
_PLAIN, _SUSPECT = 6.0, 2.5  # standard errors, at which a scenario is confirmed at once, or at the end of its wave
_MOST_TO_CONFIRM = 2048


class Hunt:
    """The search of one method. What it has found stays readable if the run is halted."""

    def __init__(self, prober: Prober, claims: Sequence[str], fits: int, budget: float, file: str) -> None:
        self.prober, self._fits, self._budget, self._file = prober, fits, budget, file
        self._claims, self._name = list(claims), prober.method.entry.name
        self._rng = generator(prober.session.plan.study.seed, "search")
        self._scenarios = self._confirmations = self._set_aside = 0
        self._leads: list[tuple[float, Point, str]] = []
        self._matters: list[str] | None = None
        self.found: Probe | None = None

    def run(self) -> None:
        try:
            with suppress(OutOfFits):
                self._search()
                if self.found:
                    self._shrink(self.found)
        except RunStopped as stopped:
            for probe in self.prober.running:
                if stopped.crashed and stopped.scenario == probe.run.name:
                    self.found, self._matters = probe, None
            raise

    def result(self) -> Search:
        return Search(
            method=self._name,
            claims=self._claims,
            fits=self.prober.fits,
            scenarios=self._scenarios,
            confirmations=self._confirmations,
            set_aside=self._set_aside,
            worst_case=worst_case(self.found, self._matters, self._file) if self.found else None,
        )

    def _search(self) -> None:
        # The plainest scenarios go first. They show which outputs there are, and a fault that is everywhere.
        plainest = [probe for assumed in self._assumptions() for probe in self._plainest(assumed)]
        self._run_wave(plainest)
        checks = [check for probe in plainest for check in probe.checks]
        absent = {check.check.claim.name for check in checks if check.lacks_output}
        self._claims = [name for name in self._claims if name not in absent]
        while self._claims and not self.found:
            size = min(_WAVE, (self._fits - self.prober.fits) // _FITS_PER_SCENARIO)
            if size < _KEPT or not (wave := self._draw(self._point, size)):
                return
            self._run_wave(wave)

    def _assumptions(self, claims: Sequence[str] = ()) -> dict[tuple[str, ...], float]:
        """Each set of assumptions with its weight. Rates take more finding than counterexamples do."""
        weights: dict[tuple[str, ...], float] = {}
        for name in claims or self._claims:
            for assumed in self.prober.method.declarations.claims[name]:
                weights[assumed] = max(weights.get(assumed, 0), 4 if isinstance(CLAIMS[name], RateClaim) else 1)
        return weights

    def _plainest(self, assumed: tuple[str, ...]) -> list[Probe]:
        boldness = iter(np.linspace(0, 1, _ATTEMPTS))
        return self._draw(lambda: self.prober.space.draw(assumed, next(boldness), self._rng), 1)

    def _point(self) -> Point:
        rng, space = self._rng, self.prober.space
        lead = self._leads[rng.integers(len(self._leads))] if self._leads and rng.random() < _NEIGHBOURS else None
        weights = self._assumptions([lead[2]] if lead else ())
        shares = np.array(list(weights.values()))
        assumed = list(weights)[rng.choice(len(shares), p=shares / shares.sum())]
        return space.neighbour(lead[1], assumed, rng) if lead else space.draw(assumed, rng.choice(_BOLDNESS), rng)

    def _draw(self, point: Callable[[], Point], size: int) -> list[Probe]:
        probes: list[Probe] = []
        for _ in range(_ATTEMPTS * size):
            if probe := self.prober.make("search", point(), self._claims, draw_levels(self._rng)):
                probes.append(probe)
            if len(probes) == size:
                break
        return probes

    def _run_wave(self, probes: list[Probe]) -> None:
        """Successive halving, over the first three rounds of each probe."""
        for stage in range(3):
            self.prober.advance(probes)
            self._scenarios += 0 if stage else len(probes)
            refuted = [probe for probe in probes if probe.refuted]
            self.found = next((probe for probe in refuted if not self._is_set_aside(probe)), None)
            ranked = [(*probe.suspicion(_WIDEST), probe) for probe in probes if not probe.refuted]
            ranked = sorted((entry for entry in ranked if entry[1]), key=lambda entry: -entry[0])
            if self.found or not ranked:
                return
            if stage == 2:
                suspects = [entry for entry in ranked[:2] if entry[0] >= _SUSPECT]
            else:
                suspects = [entry for entry in ranked[:1] if stage and entry[0] >= _PLAIN]
            for _, claim, probe in suspects:
                if self._confirm(probe, claim):
                    return
            ranked = ranked[len(suspects) :]
            probes = [probe for *_, probe in ranked[: -(-len(probes) // _KEPT)]]
        self._leads += [(score, probe.point, claim) for score, claim, probe in ranked if score > 1]
        self._leads = sorted(self._leads, key=lambda lead: -lead[0])[:_KEPT]

    def _confirm(self, suspect: Probe, claim: str) -> bool:
        self._confirmations += 1
        share = 1 / (self._confirmations * (self._confirmations + 1))  # these sum to 1, however long the search
        fresh = self.prober.make("suspect", suspect.point, [claim], suspect.study.levels, self._budget * share)
        assert fresh
        if self.prober.pursue(fresh, lambda probe: probe.violated, _MOST_TO_CONFIRM) and not self._is_set_aside(fresh):
            self.found = fresh
        return self.found is not None

    def _is_set_aside(self, probe: Probe) -> bool:
        """NaN is the base model's doing where that has infinite quantiles, as in ∞ − ∞."""
        failure = probe.refuted.tally.failure if probe.refuted else None
        method = self.prober.method
        if not failure or "returned NaN" not in failure.message or not method.declarations.prepares:
            return False
        [scenario] = probe.run.plan.scenarios.values()
        X = scenario.draw_subjects(1, 1024, np.random.default_rng(0))[0]
        blameless = not method.plugin.built_in and np.isinf(scenario.model.curves(X).quantile(0.999)).any()
        self._set_aside += bool(blameless)
        return bool(blameless)

    def _shrink(self, found: Probe) -> None:
        shrinker = Shrinker(self.prober, found, self._is_set_aside)
        point, matters = shrinker.shrink()
        # The verdict is in already. This run vouches for the plainer scenario, and is the one that is stored.
        final = self.prober.make("worst-case", point, [shrinker.claim], found.study.levels, self._budget)
        most = FIRST_LOOK * 8 if found.refuted else _MOST_TO_CONFIRM
        least = FIRST_LOOK * 8  # a fault that was eased may now show in only a few replicates
        shown = final and self.prober.pursue(final, lambda probe: probe.violated, most, least)
        if final and shown and not self._is_set_aside(final):
            self.found, self._matters = final, matters
