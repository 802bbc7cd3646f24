"""The search: a tour, then waves of random scenarios, fits spent on the worst of each, and suspects put to fresh draws.

Only those fresh draws can condemn a method, and only they spend the false-alarm budget. So the rest may be greedy.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim
from cpsval.core.seeds import generator
from cpsval.study.plugins.source_code import lines_never_run, numbers_in, source_files
from cpsval.study.records import Check, Search
from cpsval.study.run.stopping import RunStopped
from cpsval.study.search import tour
from cpsval.study.search.dimensions import SIZES, Point, forms_of, tidy
from cpsval.study.search.ledger import Ledger
from cpsval.study.search.probe import FIRST_LOOK, OutOfFits, Probe, Prober
from cpsval.study.search.shrinking import Shrinker
from cpsval.study.search.space import draw_levels
from cpsval.study.search.triggers import find_triggers
from cpsval.study.search.worst_case import worst_case

_WAVE = 96  # scenarios
# A slow method starts with small waves of small scenarios, since its run may well be cut short.
_SLOW_FITS = 400
_SLOW_WAVE = 8
_SLOW_ROWS = 500
_FITS_PER_SCENARIO = 5  # 2 for each, 6 more for a quarter, and 24 more for a sixteenth
_KEPT = 4  # one in so many goes on to the next round
_NEIGHBOURS = 0.25  # the share of a wave that is drawn near the worst scenarios so far, or near a rare branch
_BOLDNESS = (0.5, 1.0, 1.4)
_ATTEMPTS = 20  # for each scenario that a wave needs
_MOST_HINTS = 32  # scenarios
_WIDEST = 16.0  # ranking caps a variance at this many times its guess, so that one rare disaster stands out
_PLAIN, _SUSPECT = 6.0, 2.5  # standard errors, at which a scenario is confirmed at once, or at the end of its wave
_LARGE_SUSPECT = 1.5  # below which a very large scenario gets no more fits
_MOST_TO_CONFIRM = 2048
_FEW_LEVELS_SHARE = 0.9  # of the fits, when they are counted as calls: the last wave's suspects need some


class Hunt:
    """The search of one method. What it has found stays readable if the run is stopped."""

    def __init__(self, prober: Prober, claims: Sequence[str], fits: int, budget: float, file: str) -> None:
        self.prober = prober
        self._fits = fits
        self._budget = budget
        self._file = file
        self._claims = list(claims)
        self._study = prober.session.plan.study
        self._rng = generator(self._study.seed, "search")
        self._ledger = Ledger()
        self._confirmations = self._set_aside = 0
        self._leads: list[tuple[float, Point, str]] = []
        self._rare: list[tuple[Probe, str]] = []
        self._matters: Point | None = None
        self._triggers: list[tuple[str, str]] = []
        self._stopped = False
        self.found: Probe | None = None

    def run(self) -> None:
        try:
            with suppress(OutOfFits):
                self._search()
                if self.found:
                    self._shrink(self.found)
                    self._triggers.extend(find_triggers(self.prober, self.found))
        except (RunStopped, KeyboardInterrupt, MemoryError) as stopped:
            self._stopped = True
            for probe in self.prober.running:
                crashed = isinstance(stopped, RunStopped) and stopped.crashed and stopped.scenario == probe.run.name
                if crashed or (not self.found and probe.refuted and not self._is_set_aside(probe)):
                    self.found = probe
                    self._matters = None
            raise

    def check(self) -> Check:
        """The one that failed. A pattern in its rates is no cause where the failure needs more than certain sizes."""
        assert self.found
        check = self.found.culprit.result()
        is_plain = self._matters is not None and self._matters.keys() <= {*SIZES}
        check.cause = " ".join(cause for _, cause in self._triggers) or (check.cause if is_plain else "")
        return check

    def result(self) -> Search:
        prober = self.prober
        triggers = [trigger for trigger, _ in self._triggers]
        confidences = ", ".join(f"{100 * (1 - level):g}%" for level in self._study.chosen_levels or ())
        return Search(
            method=prober.method.entry.name,
            claims=self._claims,
            fits=prober.fits,
            scenarios=self._ledger.scenarios,
            confirmations=self._confirmations,
            set_aside=self._set_aside,
            worst_case=worst_case(self.found, self._matters, triggers, self._file) if self.found else None,
            stopped=self._stopped,
            refusals=self._ledger.refusals,
            never_tried=[f"any confidence but {confidences}"] * bool(confidences) + [*self._ledger.never_tried()],
            lines_never_run=lines_never_run(prober.files, self._ledger.branches),
        )

    def _search(self) -> None:
        prober = self.prober
        if not self._room():
            return
        [prober.files] = prober.session.map(source_files, [prober.method.plugin])
        # The plainest scenarios go first. They show which outputs there are, and a fault that is everywhere.
        plainest = [probe for assumed in self._assumptions() for probe in self._plainest(assumed)]
        self._run_wave(plainest)
        checks = [check for probe in plainest for check in probe.checks]
        absent = {check.check.claim.name for check in checks if check.lacks_output}
        self._claims = [name for name in self._claims if name not in absent]
        if not self._claims:
            return
        # A search with few fits keeps half of them for random scenarios.
        planned = self._fits // (2 * _FITS_PER_SCENARIO)
        for points in self._tour(plainest):
            probes = self._on_top_of(plainest, points)
            while not self.found and (wave := list(islice(probes, min(planned, self._room())))):
                planned -= len(wave)
                self._run_wave(wave)
            if self.found or not planned:
                break
        self._random_waves(lambda: True)

    def _random_waves(self, go_on: Callable[[], bool]) -> None:
        while go_on() and not self.found and self._room() >= _KEPT and (wave := self._draw(self._point, self._room())):
            self._run_wave(wave)

    def _starts_slowly(self) -> bool:
        return bool(self._study.slow) and self.prober.fits < _SLOW_FITS

    def _room(self) -> int:
        """For the next wave, in scenarios. With chosen levels it is calls that a user is saving."""
        left = self._fits - self.prober.fits
        if self._study.chosen_levels:
            left = int(_FEW_LEVELS_SHARE * self._fits) - self.prober.calls
        return max(0, min(_SLOW_WAVE if self._starts_slowly() else _WAVE, left // _FITS_PER_SCENARIO))

    def _tour(self, plainest: list[Probe]) -> Iterator[list[Point]]:
        """Each part is chosen once those before it have run."""
        yield tour.ODD
        yield tour.FORMS
        self._random_waves(self._starts_slowly)
        if self.found or not self._room():
            return
        hints = list(tour.hinted(numbers_in(self.prober.files, self._ledger.branches)))
        chosen = self._rng.permutation(len(hints))[:_MOST_HINTS]
        most = max(tour.GAUGED_ROWS, self._safe_rows(plainest))
        for points in (tour.LARGE, [hints[at] for at in chosen]):
            yield [point for point in points if all(point.get(name, 0) <= most for name in SIZES)]

    def _safe_rows(self, plainest: list[Probe]) -> float:
        prober = self.prober
        sizes = [dict.fromkeys(SIZES, rows) for rows in (tour.GAUGED_ROWS // 2, tour.GAUGED_ROWS)]
        probes = list(self._on_top_of(plainest, sizes))
        if len(probes) < len(sizes):
            return 0
        handles = [probe.run.plan.handles[probe.run.name] for probe in probes]
        rates = [name for name in self._claims if isinstance(CLAIMS[name], RateClaim)]
        gauge = partial(tour.safe_rows, name=prober.method.entry.name, plugin=prober.method.plugin, claims=rates)
        [rows] = prober.session.map(gauge, [handles])
        prober.fits += len(handles)
        return rows

    def _on_top_of(self, plainest: list[Probe], points: Iterable[Point]) -> Iterator[Probe]:
        """Each point with the first of the plainest scenarios under which some claim is still made."""
        for point in points:
            made = (self._make(tidy(plain.point | point)) for plain in plainest)
            yield from islice(filter(None, made), 1)

    def _make(self, point: Point) -> Probe | None:
        levels = draw_levels(self._rng)
        if self._study.slow:  # each level costs a call
            levels = self._study.usual_level, float(self._rng.choice(levels))
        return self.prober.make("search", point, self._claims, self._study.chosen_levels or levels)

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
        rng = self._rng
        space = self.prober.space
        leads = [lead[1:] for lead in self._leads] + [(probe.point, claim) for probe, claim in self._rare]
        lead = leads[rng.integers(len(leads))] if leads and rng.random() < _NEIGHBOURS else None
        weights = self._assumptions([lead[1]] if lead else ())
        shares = np.array(list(weights.values()))
        assumed = list(weights)[rng.choice(len(shares), p=shares / shares.sum())]
        point = space.neighbour(lead[0], assumed, rng) if lead else space.draw(assumed, rng.choice(_BOLDNESS), rng)
        most = _SLOW_ROWS if self._starts_slowly() and "large_calibration" not in assumed else tour.GAUGED_ROWS
        return point | {name: min(point[name], most) for name in SIZES if name in point}

    def _draw(self, point: Callable[[], Point], size: int) -> list[Probe]:
        return list(islice(filter(None, (self._make(point()) for _ in range(_ATTEMPTS * size))), size))

    def _run_wave(self, probes: list[Probe]) -> None:
        """Successive halving, over the first three rounds of each probe."""
        for stage in range(3):
            self._advance(probes)
            ranked = [(*probe.suspicion(_WIDEST), probe) for probe in probes if not (probe.refuted or probe.refusal)]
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
            kept = -(-len(probes) // _KEPT)
            cheap = [probe for probe in probes if not (probe.is_large or self._starts_slowly())]
            probes = [probe for score, _, probe in ranked[:kept] if score > _LARGE_SUSPECT or probe in cheap]
            if not stage:  # code that seldom runs has seldom been tested
                self._rare += [(probe, claim) for _, claim, probe in ranked]
                self._rare = [entry for entry in self._rare if self._ledger.is_rare(entry[0])][-2 * _KEPT :]
                probes += [probe for *_, probe in ranked[kept:] if any(probe is rare for rare, _ in self._rare)]
        self._leads += [(score, probe.point, claim) for score, claim, probe in ranked if score > 1]
        self._leads = sorted(self._leads, key=lambda lead: -lead[0])[:_KEPT]

    def _advance(self, probes: list[Probe]) -> None:
        """One round, and what needs no statistics: errors, counterexamples and refusals."""
        new = [probe for probe in probes if not probe.run.done]
        try:
            self.prober.advance(probes)
        finally:
            for probe in new:
                if probe.run.done or probe.refuted:
                    self._ledger.note(probe)
        self.found = next((probe for probe in probes if probe.refuted and not self._is_set_aside(probe)), None)
        for probe in probes:
            forms = forms_of(probe.point)
            if not self.found and self._ledger.note_refusal(probe) and probe.refusal:
                # The form excuses an error only if the same scenario runs without it.
                clean = self._make(tidy({name: value for name, value in probe.point.items() if name not in forms}))
                if (
                    clean
                    and self.prober.pursue(clean, lambda _: False, probe.run.done)
                    and not self._is_set_aside(clean)
                ):
                    self._ledger.forget_refusal(probe)
                    self.found = clean
            if probe.refusal and len(forms) == 1:
                self._avoid(*forms.popitem())

    def _avoid(self, name: str, refused: Any) -> None:
        """A form that is refused would waste every scenario that has it. Of a share, all amounts are."""
        self.prober.space.avoid(name, bool if name in ("missing", "codes") else lambda value: value == refused)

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
            self.found = final
            self._matters = matters
