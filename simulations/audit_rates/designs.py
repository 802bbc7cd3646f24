"""The audit on cohort designs drawn at random, and its pooling over simulated sites."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from cpsval import InputError, audit_cohort
from cpsval.audit.at_horizon import breakdown
from cpsval.audit.examination import Examination
from cpsval.audit.reading import read_inputs
from cpsval.audit.results import AS_GIVEN
from simulations.audit_rates.cohorts import found_in
from simulations.cohort_designs.designs import HORIZON, CohortDesign
from simulations.reporting import plus_minus, progress

MOST_ROWS = 10_000
FEATURES = {
    "dropout_by_age": "Dropout that follows age",
    "recruiting_years": "Recruitment over years",
    "closes_early": "Sites that close early",
    "site_variance": "Sites that differ, given as groups",
    "latest_entry": "Late entry",
    "competing": "Competing events",
    "periods": "Whole periods",
    "decimals": "Rounded risks",
    "sampled": "Sampling weights",
}
SPREADS = (0.05, 0.15, 0.4)
_SITE_ROWS = np.geomspace(100, 1000, 10).astype(int)


def percent(values: Any) -> str:
    """A mean and its Monte Carlo error."""
    return plus_minus(100 * np.mean(values), 100 * np.std(values) / len(values) ** 0.5, 1)


def design_rows(count: int) -> Iterator[list[Any]]:
    """One cohort of each design. The few that the audit refuses are counted."""
    defaults = {one.name: one.default for one in fields(CohortDesign)}
    tallies = defaultdict(list)
    for number in progress(range(count), "Random designs"):
        rng = np.random.default_rng([1, number])
        design = CohortDesign.draw(rng, MOST_ROWS)
        frame = design.cohort(rng)
        try:
            results = audit_cohort(frame, **design.options).results
        except InputError:
            found = None
        else:
            wrong = found_in(frame.assign(risk=1 - (1 - frame["risk"]) ** 1.4), design.options | {"keep": "risk"})
            found = results.audited.finding == "miscalibrated", results.written != AS_GIVEN, bool(wrong.faults)
        for title in ["All designs", *(FEATURES[name] for name in FEATURES if getattr(design, name) != defaults[name])]:
            tallies[title].append(found)
    for title in ["All designs", *FEATURES.values()]:
        if audited := [found for found in tallies[title] if found]:
            yield [title, len(audited), len(tallies[title]) - len(audited), *map(percent, np.transpose(audited))]


def pooling_rows(replicates: int) -> Iterator[list[str]]:
    """Each site's true risks are the predicted ones times its own log-normal factor, which is its true O/E."""
    site = np.repeat(np.arange(len(_SITE_ROWS)), _SITE_ROWS)
    for spread in SPREADS:
        new_site, mean = [], []
        for number in progress(range(replicates), f"Sites that spread by {spread}"):
            rng = np.random.default_rng([2, number])
            risk = rng.uniform(0.05, 0.35, len(site))
            true = np.minimum(risk * rng.lognormal(0, spread, len(_SITE_ROWS))[site], 0.999)
            time = rng.exponential(HORIZON / -np.log1p(-true))
            end = rng.uniform(0, 4 * HORIZON, len(site))
            frame = pd.DataFrame({"time": np.minimum(time, end), "event": time <= end, "risk": risk, "site": site})
            cohort = read_inputs(frame, risk="risk", horizon=HORIZON, by="site", keep="risk")
            pooled = breakdown(Examination(cohort), "site").pooled[0]["observed_expected"]
            new_site.append(np.diff(ndtr(np.log([pooled.new_group.low, pooled.new_group.high]) / spread))[0])
            mean.append(pooled.mean.low < 1 < pooled.mean.high)
        yield [f"τ = {spread}", percent(new_site), percent(mean)]
