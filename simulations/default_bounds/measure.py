"""Coverage and length of the default 90% bounds, a row for each replicate."""

from typing import Any

import numpy as np
from SurvSet.data import SurvLoader

from cpsval import ConformalSurvival
from simulations.default_bounds.composed import COMPOSED
from simulations.default_bounds.models import MODELS
from simulations.default_bounds.populations import COLUMNS, WRITTEN, Floats
from simulations.papers.datasets import load

POPULATIONS = WRITTEN | COMPOSED
ROWS, NEW_ROWS = 1000, 2000


def coverage(population: str, model: str, replicate: int) -> list[float]:
    """Of the lower and the upper bound, then of the curves' own quantiles, and the share of finite upper bounds."""
    rng = np.random.default_rng([list(POPULATIONS).index(population), replicate])
    X, new = rng.random((ROWS, COLUMNS)), rng.random((NEW_ROWS, COLUMNS))
    (time, end), truth = POPULATIONS[population](X, rng), POPULATIONS[population](new, rng)[0]
    curves = ConformalSurvival(MODELS[model]).fit(X, np.minimum(time, end), time <= end).predict_curves(new)
    (low, high), upper = curves.quantile([0.1, 0.9]).T, curves.upper_bound()
    low = np.minimum(low, curves.follow_up)
    covered = truth >= curves.lower_bound(), truth <= upper, truth >= low, truth <= high, np.isfinite(upper)
    return [float(np.mean(each)) for each in covered]


def length(model: str, mean_follow_up: float, replicate: int) -> list[float]:
    """For a right model: the share censored, the coverage, the mean lower bound, and that of an unguarded split."""
    rng = np.random.default_rng(replicate)
    X, new = rng.standard_normal((2 * ROWS, 3)), rng.standard_normal((NEW_ROWS, 3))
    time, truth = (np.exp(rows @ [0.5, -0.3, 0.0]) * rng.weibull(1.5, len(rows)) for rows in (X, new))
    end = rng.exponential(mean_follow_up, len(X))
    default, split = (
        ConformalSurvival(MODELS[model], calibration_size=share).fit(X, np.minimum(time, end), time <= end)
        for share in (None, 0.3)
    )
    bound, curves = default.lower_bound(new), split.predict_curves(new)
    unguarded = np.minimum(curves.quantile(0.1), curves.follow_up)
    return [float(np.mean(each)) for each in (time > end, truth >= bound, bound, unguarded)]


def drives() -> tuple[Floats, Floats, Any]:
    """Backblaze's drives of the model ST3000DM001, with their temperature."""
    frame = SurvLoader().load_dataset("hdfail")["df"].query("fac_type == 'ST3000DM001'")
    return frame[["num_temp"]].to_numpy(float) / 10, frame["time"].to_numpy(float), frame["event"].to_numpy() == 1


def patients() -> tuple[Floats, Floats, Any]:
    """The seriously ill patients of SUPPORT."""
    cohort = load("support2")
    return cohort.standardised(np.arange(len(cohort))).X.to_numpy().clip(-5, 5), cohort.time, cohort.event


def cut_cohort(cohort: tuple[Floats, Floats, Any], cut: float, replicate: int) -> list[float]:
    """The least and the most that each bound can cover, when half the rows, cut short, fit a Weibull model.

    The other half keep their whole follow-up. Their censored rows count against a bound, and then for it.
    """
    X, time, event = cohort
    train = np.random.default_rng(replicate).random(len(X)) < 0.5
    model = ConformalSurvival(MODELS["Weibull"])
    curves = model.fit(X[train], np.minimum(time, cut)[train], (event & (time <= cut))[train]).predict_curves(X[~train])
    time, event, found = time[~train], event[~train], []
    for low, high in [(curves.lower_bound(), curves.upper_bound()), tuple(curves.quantile([0.1, 0.9]).T)]:
        found += [time >= low, ~event | (time >= low), np.isinf(high) | (event & (time <= high)), time <= high]
    return [float(np.mean(each)) for each in found]
