"""Trying a user's parts before any method meets them, so that a fault in one is never blamed on a method."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import KnownLaw, Law, randomised_rank
from cpsval.scenarios.source import Source
from cpsval.scenarios.user_parts.adapter import as_numbers, as_times

if TYPE_CHECKING:
    from cpsval.scenarios.scenario import Scenario

_TESTED_ROWS = 1 << 15
_PROBED_ROWS = 1 << 10
_FALSE_REFUSALS = 1e-9  # for each comparison of curves with draws


def vet_law(law: Law) -> None:
    """A subclass inherits curves and facts that its own draws may no longer follow."""
    if (source := law.source) is None:
        return
    with source.blamed("failed to draw"):
        X, time = law.draw((_TESTED_ROWS,), np.random.default_rng(7))
        again = law.draw((_TESTED_ROWS,), np.random.default_rng(7))
    as_numbers(source, "covariates", X, (_TESTED_ROWS, len(law.covariates)))
    as_times(source, "times", time, (_TESTED_ROWS,))
    _check_repeats(source, np.append(X, time), np.append(*again))
    if "continuous_times" in law.facts and law.time_facts() is law.facts and not _are_continuous(time):
        raise source.error("inherits the fact continuous_times, but its times tie. Set facts = frozenset().")
    if isinstance(law, KnownLaw):
        _check_follow(source, law.truth(X), time, law.location(X))


def fingerprint(scenario: "Scenario") -> str:
    """A digest of the user's files and of all that their parts give, so that it shows an edit to what they import."""
    if not (sources := scenario.spec.sources):
        return ""
    digest = sha256("".join(source.text or "" for source in sources).encode())
    for array in _vetted_outputs(scenario):
        digest.update(array.tobytes())
    return digest.hexdigest()[:12]


def _vetted_outputs(scenario: "Scenario") -> Iterator[Floats]:
    spec, draw = scenario.spec, scenario.draw(1, _PROBED_ROWS, np.random.default_rng(8))
    yield from (draw.X, draw.true_time, draw.censoring_time)
    times = draw.time.reshape(-1, 1)
    if (truth := scenario.truth(draw.X)) is not None:
        yield truth.evaluate(times)
    if source := spec.censoring.source:
        as_times(source, "censoring times", draw.censoring_time, draw.time.shape)
        _check_repeats(source, draw.time, scenario.draw(1, _PROBED_ROWS, np.random.default_rng(8)).time)
        if scenario.true_censoring:
            X, time = scenario.draw_subjects(1, _TESTED_ROWS, rng := np.random.default_rng(9))
            curves = scenario.true_censoring(X)
            _check_follow(source, curves, scenario.censor(X, time, rng)[0], scenario.law.location(X)[0])
            yield curves.evaluate(times[:1])
    if source := spec.model.source:
        yield as_numbers(source, "scores", scenario.model.score(draw.X), draw.time.shape)
        yield _probabilities(source, scenario.model.curves, draw.X, times)
    if source := spec.censoring_model.source:
        yield _probabilities(source, scenario.censoring_model, draw.X, times)


def _probabilities(source: Source, model: Callable[[Floats], Curves], X: Floats, times: Floats) -> Floats:
    values = as_numbers(source, "curves' values", model(X).evaluate(times), times.shape)
    if values.min() < 0 or values.max() > 1:
        raise source.error("has curves that leave the range from 0 to 1.")
    return values


def _are_continuous(time: Floats) -> bool:
    return bool(len(np.unique(time)) == len(time) and np.isfinite(time).all())


def _check_repeats(source: Source, first: Floats, second: Floats) -> None:
    if not np.array_equal(first, second):
        raise source.error("drew other values from the same seed. Draw all randomness from the rng that it receives.")


def _check_follow(source: Source, curves: Curves, time: Floats, location: Floats) -> None:
    """Ranks are uniform if the times follow the curves: overall, and in each third of the risk. The bound is DKW's."""
    rank = randomised_rank(curves, time, np.random.default_rng(10))
    for ranks in map(np.sort, (rank, *np.array_split(rank[np.argsort(location, kind="stable")], 3))):
        gap = np.abs(ranks - (np.arange(len(ranks)) + 0.5) / len(ranks)).max()
        if not gap <= np.sqrt(np.log(2 / _FALSE_REFUSALS) / (2 * len(ranks))):
            raise source.error(
                f"draws times that do not follow its curves: their probabilities differ by {gap:.2f}. "
                "Make the two agree, or give a class with only sample."
            )
