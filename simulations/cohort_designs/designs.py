"""Cohort designs drawn at random, their cohorts, and the values that an audit of their true risks should find."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from cpsval.kernels.types import Floats
from cpsval.metrics.common.ranks import mass_below, rank

HORIZON = 5.0
_LEAST_EVENTS = 25  # expected by the horizon, before censoring


@dataclass(frozen=True)
class CohortDesign:
    """Hazards are Weibull. A field's default switches its feature off."""

    rows: int  # about how many are in the file
    risk: float  # by the horizon, of a typical subject with no competing event
    effect: float = 0.7  # the standard deviation of the log hazard
    shape: float = 1.0
    interaction: float = 0.0  # of age and the marker, so that a model that is linear in them is wrong
    noise_columns: int = 0
    dropout: float = 0.0  # its cumulative hazard by the horizon
    dropout_by_age: float = 0.0
    recruiting_years: float = 0.0  # the study ends two years after the last recruit
    trend: float = 0.0  # in the log hazard, from the first year to the last
    sites: int = 0  # their sizes differ twentyfold
    closes_early: bool = False  # every third site, at half of the horizon
    site_variance: float = 0.0  # of a frailty that the risks do not know. The audit is then told the groups
    latest_entry: float = 0.0  # a third are seen from time 0
    entry_by_age: float = 0.0
    competing: float = 0.0  # its typical cumulative hazard by the horizon
    competing_by_age: float = 0.0
    periods: int = 0  # up to the horizon, if times are whole periods
    decimals: int = 0  # of the risks
    sampled: float = 1.0  # the share of those without the event
    sampled_by_age: bool = False  # that share is instead of the younger half

    @classmethod
    def draw(cls, rng: np.random.Generator, most_rows: int = 50_000) -> Self:
        def between(low: float, high: float) -> float:
            return float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.2g}")

        def signed(most: float) -> float:
            return round(rng.uniform(-most, most), 1) * (rng.random() < 0.6)

        rows = int(between(100, most_rows))
        own: dict[str, Any] = {"effect": between(0.4, 1.2), "shape": between(0.6, 1.8), "interaction": signed(0.3)}
        own["noise_columns"] = int(rng.choice([0, 2, 8]))
        features: list[tuple[float, dict[str, Any]]] = [
            (0.7, {"dropout": between(0.1, 1.2), "dropout_by_age": signed(1.0)}),
            (0.35, {"recruiting_years": between(6, 15), "trend": signed(0.8)}),
            (0.35, {"sites": int(between(5, 30)), "closes_early": bool(rng.random() < 0.5)}),
            (0.25, {"latest_entry": between(1.5, 6), "entry_by_age": signed(0.8)}),
            (0.3, {"competing": between(0.05, 0.8), "competing_by_age": signed(0.8)}),
            (0.25, {"periods": int(rng.choice([1, 2, 5, 20]))}),
            (0.25, {"decimals": int(rng.choice([2, 3]))}),
            (0.2, {"sampled": between(0.1, 0.5), "sampled_by_age": bool(rng.random() < 0.3)}),
        ]
        for chance, feature in features:
            own |= feature if rng.random() < chance else {}
        if "sites" in own and rng.random() < 0.5:
            own["site_variance"] = between(0.02, 0.15)
        return cls(rows, between(max(0.01, _LEAST_EVENTS / rows), 0.6), **own)

    def __str__(self) -> str:
        changed = [one.name for one in fields(self) if getattr(self, one.name) != one.default]
        return ", ".join(f"{name}={getattr(self, name)}" for name in changed)

    @property
    def options(self) -> dict[str, Any]:
        """What `audit_cohort` must be told of a cohort."""
        options: dict[str, Any] = {"risk": "risk", "horizon": HORIZON}
        options |= {"event_value": 1, "competing_value": 2} if self.competing else {}
        used = {"entry": self.latest_entry, "group": self.site_variance, "weight": self.sampled < 1}
        return options | {role: "site" if role == "group" else role for role, on in used.items() if on}

    def cohort(self, rng: np.random.Generator) -> Any:
        """A frame whose column `risk` is the true one, up to rounding."""
        return self._file(round(self.rows / self._share_in_file), rng)

    @cached_property
    def truth(self) -> dict[str, float]:
        """Of the population that would enter before the horizon, from its true risks and no drawn outcome."""
        count = int(np.clip(100 * self.rows / self._share_in_file, 50_000, 1_000_000))
        columns, own, other = self._subjects(count, np.random.default_rng(0))
        inside = columns.get("entry", np.zeros(count)) < HORIZON
        true, given = self._risk(own, other)[inside], columns["risk"][inside]
        ranks = rank(given)[0]
        # Rounding moves the slope a little: each rounded risk stands for the mean true risk behind it.
        behind = (np.bincount(ranks, true) / np.bincount(ranks))[ranks]
        known = (given > 0) & (given < 1) & (behind < 1)
        given_z, true_z = (np.log(-np.log1p(-risk[known])) for risk in (given, behind))
        return {
            "observed_expected": float(true.mean() / given.mean()),
            "slope": float(np.polyfit(given_z, true_z, 1, w=np.sqrt(true[known]))[0]),
            "auc": float(true @ mass_below(ranks, 1 - true) / (true.sum() * (1 - true).sum())),
            "brier": float(np.mean(true * (1 - 2 * given) + given**2)),
        }

    @cached_property
    def _share_in_file(self) -> float:
        return len(self._file(10_000, np.random.default_rng(0))) / 10_000

    def _subjects(self, count: int, rng: np.random.Generator) -> tuple[dict[str, Any], Floats, Floats]:
        """What is known at the start, and the cumulative hazards by the horizon of the event and the other cause."""
        age, marker = rng.standard_normal((2, count))
        columns: dict[str, Any] = {"age": 60 + 10 * age, "marker": marker}
        log_hazard = self.effect * (0.8 * age + 0.6 * marker) + self.interaction * age * marker
        if self.recruiting_years:
            columns["year"] = 2000 + np.floor(rng.uniform(0, self.recruiting_years, count))
            log_hazard += self.trend * ((columns["year"] - 2000) / self.recruiting_years - 0.5)
        if self.sites:
            sizes = np.geomspace(1, 20, self.sites)
            columns["site"] = rng.choice(self.sites, count, p=sizes / sizes.sum())
        if self.latest_entry:
            # One sign gives proportional hazards in reversed time, as the audit assumes, and the other does not.
            lateness = rng.random(count) ** np.exp(-abs(self.entry_by_age) * age)
            lateness = lateness if self.entry_by_age >= 0 else 1 - lateness
            columns["entry"] = self._in_periods(self.latest_entry * (1.5 * lateness - 0.5).clip(0), np.floor)
        own = -np.log1p(-self.risk) * np.exp(log_hazard)
        other = self.competing * np.exp(self.competing_by_age * age)
        risk = self._risk(own, other)
        columns["risk"] = risk.round(self.decimals) if self.decimals else risk
        return columns, own, other

    def _risk(self, own: Floats, other: Floats) -> Floats:
        both = own + other
        mixed = np.log1p(self.site_variance * both) / self.site_variance if self.site_variance else both
        return own / both * -np.expm1(-mixed)

    def _file(self, count: int, rng: np.random.Generator) -> Any:
        columns, own, other = self._subjects(count, rng)
        age = (columns["age"] - 60) / 10
        entry = columns.get("entry", np.zeros(count))
        hazard = own + other
        if self.site_variance:
            hazard = hazard * rng.gamma(1 / self.site_variance, self.site_variance, self.sites)[columns["site"]]
        time = self._in_periods(HORIZON * (rng.exponential(size=count) / hazard) ** (1 / self.shape), np.ceil)
        cause = np.where(rng.random(count) < own / (own + other), 1, 2)
        end = np.full(count, 2 * HORIZON)
        if self.recruiting_years:
            left = 2000 + self.recruiting_years - columns["year"]
            end = entry + 2 + left - rng.random(count) * np.minimum(left, 1)
        if self.closes_early:
            end = np.where(columns["site"] % 3 == 0, np.minimum(end, entry + HORIZON / 2), end)
        if self.dropout:
            end = np.minimum(end, entry + rng.exponential(HORIZON / self.dropout / np.exp(self.dropout_by_age * age)))
        end = self._in_periods(end, np.ceil)
        columns |= {"time": np.minimum(time, end), "event": cause * (time <= end)}
        columns |= {f"noise_{number}": rng.standard_normal(count) for number in range(self.noise_columns)}
        chance = np.where(age > 0 if self.sampled_by_age else columns["event"] == 1, 1.0, self.sampled)
        columns |= {"weight": 1 / chance} if self.sampled < 1 else {}
        columns |= {"site": np.char.add("site ", columns["site"].astype(str))} if self.sites else {}
        kept = (time > entry) & (rng.random(count) < chance)
        return pd.DataFrame({name: values[kept] for name, values in columns.items()})

    def _in_periods(self, times: Floats, whole: Any) -> Floats:
        return whole(times * self.periods / HORIZON) * (HORIZON / self.periods) if self.periods else times
