"""A scenario ready to draw from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Sample, SurvivalModel
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.scenarios.entry import Entry
from cpsval.scenarios.facts import declared_facts, find_facts
from cpsval.scenarios.follow_up import FollowUp
from cpsval.scenarios.forms import Presentation
from cpsval.scenarios.laws.base import KnownLaw, Law
from cpsval.scenarios.laws.varied import vary
from cpsval.scenarios.mechanisms.leaving import JumpCurves, after_leaving
from cpsval.scenarios.pilot import Pilot, Subgroups
from cpsval.scenarios.spec import ScenarioSpec
from cpsval.scenarios.user_parts.vetting import fingerprint, vet_law
from cpsval.scenarios.variations import Variations


@dataclass(frozen=True)
class Draw:
    """Replicates of a sample, with the times that censoring hides. X is (B, rows, d); the others are (B, rows).

    `true_time` and `event` are those of the event of interest, whose time is ∞ where another cause comes first.
    `entry`, `competing` and `last_ok` are None in a scenario without them.
    """

    X: Floats
    true_time: Floats
    censoring_time: Floats
    time: Floats
    event: Bools
    entry: Floats | None = None
    competing: Bools | None = None
    last_ok: Floats | None = None

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes(self.time, self.event, self.entry, self.competing, self.last_ok)


class Scenario:
    """An event law, a censoring mechanism at its rate, and the models fitted on one training sample.

    Make one with `build_scenario`.

    Attributes
    ----------
    spec : ScenarioSpec
        What was asked for.
    law : Law
        The law of the covariates and of the time of the event of interest, with the spec's variations applied.
    facts : frozenset of str
        The assumptions that it meets.
    declared_facts : frozenset of str
        Those of them that your own parts declare, and that nothing has checked.
    fingerprint : str
        Changes when one of your own parts does. It is empty if there are none.
    censored : (share, standard_error)
        The share of rows that are censored.
    dependence : float
        The factor, up or down, by which leaving changes the hazard. It is 1 but for the censoring "jump".
    """

    def __init__(self, spec: ScenarioSpec, seed: int) -> None:
        self.spec, self._seed = spec, seed
        vet_law(spec.law)
        self._any_cause = vary(spec.law, spec.variations)
        # To the event of interest, a competing event is a cure.
        self.law = vary(self._any_cause, Variations(cured=spec.competing))
        any_cause = Pilot.of(self._any_cause)
        pilot = replace(any_cause, law=self.law)
        self._follow_up = follow_up = FollowUp.of(spec, any_cause)
        self._censoring, self.censored = follow_up.censoring, follow_up.censored
        self.dependence = max(self._censoring.jump, 1 / self._censoring.jump)
        self.facts = find_facts(spec, any_cause, pilot, follow_up)
        self.declared_facts = self.facts & declared_facts(spec, pilot, follow_up)
        self.fingerprint = fingerprint(self)

    @property
    def _pilot(self) -> Pilot:
        """Not kept: a study may have thousands of scenarios."""
        return replace(Pilot.of(self._any_cause), law=self.law)

    def __repr__(self) -> str:
        parts = self.law.name, self._follow_up.mechanism.name, self.censored.share, self.spec.model.name
        return "<Scenario: law {!r}, censoring {!r} at {:.0%}, model {!r}>".format(*parts)

    @property
    def description(self) -> str:
        spec, follow_up = self.spec, self._follow_up
        sentences = [self._any_cause.describe()]
        if spec.competing:
            sentences.append(f"{spec.competing:.0%} of events are of a competing cause.")
        if follow_up.entry:
            how = f"tied to the event time (entry_tau = {spec.entry_tau:g})" if spec.entry_tau else "independent"
            sentences.append(f"Entry is late and {how}: {1 - follow_up.entry.seen:.0%} of subjects leave before it.")
        sentences.append(follow_up.mechanism.describe())
        if spec.round_censoring and self._any_cause.time_step:
            sentences.append("Censoring times are rounded down to the same steps.")
        if forms := ", ".join(f"{key} = {value}" for key, value in spec.changed_forms.items()):
            sentences.append(f"Methods get the rows with {forms}.")
        return (
            f"{' '.join(sentences)} {self.censored.share:.0%} of rows are censored. "
            f"Base model: {spec.model.describe()} Censoring model: {spec.censoring_model.describe()} "
            f"There are {spec.n_train:,} training, {spec.n_calibration:,} calibration and {spec.n_test:,} test rows."
        )

    def draw_subjects(self, replicates: int, rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Covariates and true event times, which may be ∞, from the whole population."""
        X, time = self.law.draw((replicates, rows), rng)
        return X, self._after_leaving(X, time, None, rng)

    def _after_leaving(self, X: Floats, time: Floats, left: Floats | None, rng: np.random.Generator) -> Floats:
        """`time` itself, unless leaving changes the hazard. `left` is drawn if it is not given."""
        if self.dependence == 1:
            return time
        assert isinstance(self.law, KnownLaw)
        left = self.censor(X, time, rng) if left is None else left
        return after_leaving(self.law.truth(X), time, left, self._censoring.jump, rng)

    def draw_survivors(self, replicates: int, rows: int, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """Covariates, ages and true event times of subjects who have had no event of any cause by their age.

        Before that selection, ages are independent of the covariates and of the event time.
        """

        def population(count: int) -> tuple[Floats, ...]:
            X, time = self._any_cause.draw((count,), rng)
            time = self._after_leaving(X, time, None, rng)
            return X, time, time

        age, X, time, _ = self._ages.admit(population, (replicates, rows), rng)
        return X, age, np.where(rng.random(time.shape) < self.spec.competing, np.inf, time)

    @cached_property
    def _ages(self) -> Entry:
        pilot = Pilot.of(self._any_cause)
        leaving = np.minimum(pilot.time, pilot.censor(self.censor))  # so that the data can speak of most ages
        return Entry.losing(0.5, pilot, np.where(leaving > 0, leaving, pilot.time), pilot.law.time_step)

    def censor(self, X: Floats, time: Floats, rng: np.random.Generator) -> Floats:
        """Censoring times for subjects with these covariates and times of their first event."""
        return self._censoring.draw(X, time, rng)

    def draw(self, replicates: int, rows: int, rng: np.random.Generator) -> Draw:
        """Samples as they are observed, beside the truth."""

        def population(*shape: int) -> tuple[Floats, ...]:
            X, first = self._any_cause.draw(shape, rng)
            censoring_time = self.censor(X, first, rng)
            return X, first, np.minimum(first, censoring_time), censoring_time

        if self._follow_up.entry is None:
            entry, (X, first, time, censoring_time) = None, population(replicates, rows)
        else:
            entry, X, first, time, censoring_time = self._follow_up.entry.admit(population, (replicates, rows), rng)
        ended = first <= censoring_time
        if self._censoring.inspect:
            last_ok, found = self._censoring.inspect(time, rng)
            time = np.where(ended, np.minimum(found, censoring_time), time)
            return Draw(X, first, censoring_time, time, ended, last_ok=np.where(ended, last_ok, time))
        if not self.spec.competing:
            return Draw(X, self._after_leaving(X, first, censoring_time, rng), censoring_time, time, ended, entry)
        other = rng.random(time.shape) < self.spec.competing
        return Draw(X, np.where(other, np.inf, first), censoring_time, time, ended & ~other, entry, ended & other)

    def truth(self, X: Floats) -> Curves | None:
        """The true S(t | x), flattened over the leading axes of X. A real cohort has none.

        With competing events it is 1 minus the cumulative incidence of the event of interest.
        """
        return self._truth(self.law, X)

    def any_cause_truth(self, X: Floats) -> Curves | None:
        """The true chance of no event of any cause by t."""
        return self._truth(self._any_cause, X)

    def _truth(self, law: Law, X: Floats) -> Curves | None:
        if not isinstance(law, KnownLaw):
            return None
        return law.truth(X) if self.dependence == 1 else JumpCurves.of(law.truth(X), self._censoring, X)

    @cached_property
    def presentation(self) -> Presentation:
        """How its rows are shown to a method."""
        return Presentation(self.spec, self.law)

    @cached_property
    def _subgroups(self) -> Subgroups:
        return Subgroups(self._pilot)

    @property
    def subgroup_names(self) -> list[str]:
        return self._subgroups.names

    def subgroups(self, X: Floats) -> Ints:
        """Each subject's index into `subgroup_names`, in each partition: `(partitions, *X.shape[:-1])`."""
        return self._subgroups.assign(X)

    @cached_property
    def train(self) -> Sample:
        """The rows that the models are fitted on, with everyone's censoring time."""
        draw = self.draw(1, self.spec.n_train, np.random.default_rng([self._seed, 0]))
        seen = draw.outcomes[0]
        return Sample(
            draw.X[0], seen.time, seen.event, draw.censoring_time[0], seen.entry, seen.competing, seen.last_ok
        )

    @cached_property
    def model(self) -> SurvivalModel:
        return self.spec.model.fit(self._pilot, self.train, np.random.default_rng([self._seed, 1]))

    @cached_property
    def censoring_model(self) -> Callable[[Floats], Curves]:
        return self.spec.censoring_model.fit(self._censoring, self.train, np.random.default_rng([self._seed, 2]))

    @property
    def true_censoring(self) -> Callable[[Floats], Curves] | None:
        """P(C > t | x). Type II censoring has none: it depends on the other rows."""
        known = self._censoring.separate and self._follow_up.mechanism.has_truth
        return self._censoring.curves if known else None


def build_scenario(spec: ScenarioSpec, rng: np.random.Generator) -> Scenario:
    """Solve a spec's rates and find its facts.

    Parameters
    ----------
    spec : ScenarioSpec
        The law, the censoring, the models and the sizes. Parts that cannot go together raise `InputError`.
    rng : numpy.random.Generator
        Decides only the training rows and the models fitted on them.

    Returns
    -------
    Scenario

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> scenario = build_scenario(ScenarioSpec(censoring="covariate", rate=0.3, model="omits"), rng)
    >>> scenario
    <Scenario: law 'weibull', censoring 'covariate' at 30%, model 'omits'>
    >>> "ignorable_censoring" in scenario.facts, "independent_censoring" in scenario.facts
    (True, False)
    >>> scenario.draw(replicates=10, rows=100, rng=rng).X.shape
    (10, 100, 2)
    """
    return Scenario(spec, int(rng.integers(2**63)))
