"""A law with a scenario's `Variations` applied. Its truth stays exact."""

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import CureCurves, RescaledCurves, RoundedCurves, round_up
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats
from cpsval.scenarios.curves import PowerCurves, RescaledSteps, ZeroInflatedCurves, raised
from cpsval.scenarios.laws.base import KnownLaw, Law, LogTimeLaw, Shape, numbered
from cpsval.scenarios.laws.regression import LogNormal
from cpsval.scenarios.variations import Variations

_SAMPLE_ROWS = 2048


class Varied(Law):
    """Times are raised to `tail`, put in the unit, rounded, and then set to 0 or ∞ for some. Added columns go last."""

    base: Law
    keys: Variations
    median: float  # of the base law's finite, positive times
    levels: tuple[tuple[float, ...], ...] | None  # the values that each of its covariates may take

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.base.name

    def describe(self) -> str:
        changed = ", ".join(f"{key} = {value:g}" for key, value in self.keys.model_dump(exclude_defaults=True).items())
        return f"{self.base.describe()} It is varied by {changed}."

    @property
    def covariates(self) -> list[str]:
        keys = self.keys
        added = {"noise": keys.noise_covariates, "constant": keys.constant_covariates, "sum": keys.collinear_covariates}
        return self.base.covariates + [name for kind, count in added.items() for name in numbered(count, kind)]

    @property
    def original(self) -> Law:
        return self.base

    @property
    def time_unit(self) -> float:
        return self.keys.time_unit

    @property
    def time_step(self) -> float:
        step = self.keys.ties * self.median * self.keys.time_unit
        return float(max(1, round(step))) if self.keys.whole_times else step

    def own_columns(self, X: Floats) -> Floats:
        return np.ascontiguousarray(X[..., : X.shape[-1] - self.keys.added_columns])

    def column(self, choice: int | str | None) -> int:
        return self.base.column(None) if choice is None else super().column(choice)

    def location(self, X: Floats) -> Floats:
        return self.base.location(self.own_columns(X))

    def time_facts(self) -> frozenset[str]:
        keys, facts = self.keys, self.base.time_facts()
        if self.time_step or keys.zeros or keys.cured:
            facts -= {"continuous_times"}
        return facts | {"tied_times"} if keys.ties else facts

    def share_without_event(self, X: Floats) -> float:
        keys = self.keys
        return keys.cured + (1 - keys.cured - keys.zeros) * self.base.share_without_event(self.own_columns(X))

    def draw(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        keys = self.keys
        X, time = self._draw_base(shape, rng)
        if keys.tail != 1:
            time = raised(time, self.median, keys.tail)
        time = time * keys.time_unit
        if self.time_step:
            time = round_up(time, self.time_step)
        if keys.zeros or keys.cured:
            chance = rng.random(shape)
            time[chance < keys.zeros] = 0.0
            time[chance >= 1 - keys.cured] = np.inf
        return self._widen(X, rng) if keys.added_columns else X, time

    def _draw_base(self, shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
        if self.levels is None:
            return self.base.draw(shape, rng)
        assert isinstance(self.base, LogTimeLaw)
        levels = np.array(self.levels)
        X = levels[np.arange(len(levels)), rng.integers(levels.shape[1], size=(*shape, len(levels)))]
        return X, self.base.draw_times(X, rng)

    def _widen(self, X: Floats, rng: np.random.Generator) -> Floats:
        keys, shape, own = self.keys, X.shape[:-1], X.shape[-1]
        summed = np.arange(keys.collinear_covariates)
        added = [
            rng.standard_normal((*shape, keys.noise_covariates)),
            np.ones((*shape, keys.constant_covariates)),
            X.take(summed % own, axis=-1) + X.take((summed + 1) % own, axis=-1),
        ]
        return np.concatenate([X, *added], axis=-1)


class KnownVaried(Varied, KnownLaw):
    base: KnownLaw

    @property
    def same_spread(self) -> bool:  # type: ignore[override]
        return self.base.same_spread

    def curves(self, X: Floats, location: Floats, spread: float) -> Curves:
        keys, curves = self.keys, self.base.curves(self.own_columns(X), location, spread)
        if keys.tail != 1:
            curves = PowerCurves(curves, self.median, keys.tail)
        if keys.time_unit != 1:
            smooth = "continuous_times" in self.base.time_facts()
            curves = (RescaledCurves if smooth else RescaledSteps)(curves, keys.time_unit)
        if self.time_step:
            curves = RoundedCurves(curves, self.time_step)
        if keys.zeros:
            curves = ZeroInflatedCurves(curves, keys.zeros / (1 - keys.cured))
        return CureCurves(curves, keys.cured) if keys.cured else curves


def vary(law: Law, keys: Variations) -> Law:
    """The law with these keys applied, or the law itself if all are at their defaults."""
    if keys == Variations():
        return law
    known = isinstance(law, KnownLaw)
    if known and "tied_times" in law.time_facts() and (keys.ties or keys.whole_times or keys.tail != 1):
        raise InputError(f"The law {law.name!r} has ties already, so it takes neither ties nor tail. Vary another.")
    if keys.n_covariates is not None:
        if not isinstance(law, LogNormal):
            raise InputError(f"The law {law.name!r} has covariates of its own. Use noise_covariates, not n_covariates.")
        law = law.with_covariates(keys.n_covariates)
    with np.errstate(over="ignore"):
        X, time = law.draw((_SAMPLE_ROWS,), np.random.default_rng(3))
    levels = None
    if keys.covariate_levels is not None:
        if not isinstance(law, LogTimeLaw):
            raise InputError(f"The covariates of the law {law.name!r} cannot be replaced. Remove covariate_levels.")
        shares = (np.arange(keys.covariate_levels) + 0.5) / keys.covariate_levels
        levels = tuple(map(tuple, np.quantile(X, shares, axis=0, method="inverted_cdf").T.tolist()))
    ordinary = time[(time > 0) & np.isfinite(time)]
    median = float(np.median(ordinary)) if len(ordinary) else 1.0
    kind: type[Varied] = KnownVaried if known else Varied
    return kind(base=law, keys=keys, median=median, levels=levels)
