"""The subgroup, in the user's own column names, whose events the predictions miss most clearly."""

from collections.abc import Iterator

import numpy as np

from cpsval.audit.diagnostics.scores import Scores, deviance
from cpsval.audit.reading.covariates import Covariate
from cpsval.audit.results import Subgroup
from cpsval.kernels.types import Bools, Floats, Ints

_MOST_SEARCHED = 50_000
_LEAST_ROWS, _LEAST_SHARE, _MOST_SHARE = 10, 0.05, 0.6
# A second condition must add this much deviance, which is more than noise tends to.
_WORTH_A_CONDITION = 6.0

Condition = tuple[Covariate, str, float]  # a relation to a value


def worst_subgroup(covariates: list[Covariate], scores: Scores, rng: np.random.Generator) -> Subgroup | None:
    """One or two conditions, found on half of the rows and judged on the rest, so that the search flatters nothing."""
    rows = len(scores.event)
    searched, judged = np.split(rng.permutation(rows), [min(rows // 2, _MOST_SEARCHED)])
    least = max(_LEAST_ROWS, _LEAST_SHARE * len(searched))
    chosen: list[Condition] = []
    needed = 0.0
    while len(chosen) < 2:
        best, condition = max(_candidates(covariates, searched, scores, least), key=lambda c: c[0], default=(0, None))
        if condition is None or best <= needed:
            break
        chosen.append(condition)
        searched, judged = (part[_meets(condition[0].values[part], *condition[1:])] for part in (searched, judged))
        needed = best + _WORTH_A_CONDITION
    if not chosen or not len(judged):
        return None
    inside = scores.take(judged)
    description = " and ".join(_describe(*condition) for condition in chosen)
    return Subgroup(**dict(inside.counts()), description=description, gap=inside.curve().gap)


def _candidates(
    covariates: list[Covariate], rows: Ints, scores: Scores, least: float
) -> Iterator[tuple[float, Condition]]:
    totals = np.stack([np.ones(len(rows)), scores.event[rows], scores.hazard[rows]])
    overall = deviance(*totals[1:].sum(axis=1))
    for covariate in covariates:
        values = covariate.values[rows]
        relations = [("missing", np.nan), *_relations(covariate, values[~np.isnan(values)])]
        size, observed, expected = totals @ np.array([_meets(values, *relation) for relation in relations]).T
        statistic = deviance(observed, expected)
        # Most of the rows are no subgroup, unless they are clearly worse than all of them.
        distinct = (size <= _MOST_SHARE * len(rows)) | (statistic > overall + _WORTH_A_CONDITION)
        for at in np.flatnonzero((size >= least) & distinct):
            yield float(statistic[at]), (covariate, *relations[at])


def _relations(covariate: Covariate, present: Floats) -> list[tuple[str, float]]:
    if covariate.levels is not None:
        return [("=", level) for level in range(len(covariate.levels))]
    distinct = np.unique(present)
    if len(distinct) <= 2:
        return [("=", value) for value in distinct]
    # Rounded to a hundredth of their range or finer, so that the description is both short and exact.
    cuts = np.quantile(present, [0.1, 0.25, 0.5, 0.75, 0.9], method="nearest")
    cuts = np.unique(cuts.round(2 - int(np.floor(np.log10(np.ptp(cuts) or np.ptp(distinct))))))
    return [(relation, cut) for cut in cuts for relation in "≤>"]


def _meets(values: Floats, relation: str, value: float) -> Bools:
    if relation == "missing":
        return np.isnan(values)
    return values == value if relation == "=" else values <= value if relation == "≤" else values > value


def _describe(covariate: Covariate, relation: str, value: float) -> str:
    if relation == "missing":
        return f"{covariate.name} is missing"
    return f"{covariate.name} {relation} {covariate.levels[int(value)] if covariate.levels else format(value, '.12g')}"
