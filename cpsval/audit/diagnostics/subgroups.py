"""The subgroup, in the user's own column names, where the predictions err most differently from elsewhere."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import chdtrc

from cpsval.audit.diagnostics.residuals import Residuals
from cpsval.audit.fitting import thin
from cpsval.audit.reading.covariates import Covariate
from cpsval.audit.results import Subgroup
from cpsval.kernels.types import Bools, Floats, Ints

_LEAST_ROWS, _LEAST_SHARE = 10, 0.05
_MOST_CELLS, _CELLS_AT_ONCE = 1 << 24, 1 << 18  # of searched rows × covariates, and of rows × conditions
_PAIRS_SHARE = 0.1  # of the false alarms, for subgroups with two conditions
_CUTS = np.array([0.1, 0.25, 0.5, 0.75, 0.9])

Condition = tuple[Covariate, str, float]  # a relation to a value


@dataclass(frozen=True)
class Subgroups:
    """Every subgroup of one condition is tried, and the worst is narrowed by a second. No row is set aside."""

    conditions: list[Condition]
    rows: Ints  # that are searched
    members: Bools  # (conditions, rows)

    @classmethod
    def of(cls, covariates: list[Covariate]) -> Self:
        rows = thin(np.arange(len(covariates[0].values)), _MOST_CELLS // (2 * len(covariates)))
        conditions, members = [], []
        for covariate in covariates:
            values = covariate.values[rows]
            for relation in [("missing", np.nan), *_relations(covariate, values[~np.isnan(values)])]:
                inside = _meets(values, *relation)
                if _least(len(rows)) <= np.count_nonzero(inside) <= len(rows) - _least(len(rows)):
                    conditions.append((covariate, *relation))
                    members.append(inside)
        return cls(conditions, rows, np.array(members, bool).reshape(len(conditions), len(rows)))

    def worst(self, residuals: Residuals, sensitivity: float) -> Subgroup | None:
        """Its p-value is Bonferroni's over all that could have been chosen. `sensitivity` turns rates into risks."""
        if not self.conditions or residuals.expected.sum() < 1e-9:
            return None
        noise = (residuals.variance + residuals.total**2) / 2
        terms = np.stack([np.ones(len(noise)), residuals.total, residuals.expected, noise])[:, self.rows]
        whole = terms.sum(axis=1)
        sums = self._sums(terms)
        first = int(self._contrasts(sums, whole).argmax())
        # Either side may be the odd one out: it is the one whose rate is further from the predicted one.
        sides = np.stack([sums[first], whole - sums[first]])
        outside = bool(np.argmax(np.abs(sides[:, 1]) / (sides[:, 2] + sides[:, 1] / 2 + 1e-9)))
        within = self._sums(terms * (self.members[first] != outside))
        second = int(self._contrasts(np.vstack([within, sides[int(outside)] - within]), whole).argmax())
        count, single = len(self.conditions), [(first, outside)]
        pair = [*single, (second % count, second >= count)]
        found = [
            self._judge(chosen, searched, residuals, sensitivity)
            for chosen, searched in ((single, count / (1 - _PAIRS_SHARE)), (pair, 2 * count**2 / _PAIRS_SHARE))
        ]
        return max(found, key=lambda judged: judged[0])[1]

    def _sums(self, terms: Floats) -> Floats:
        step = max(1, _CELLS_AT_ONCE // len(self.conditions))
        pieces = (slice(first, first + step) for first in range(0, len(self.rows), step))
        return np.sum([self.members[:, piece].astype(float) @ terms[:, piece].T for piece in pieces], axis=0)

    def _contrasts(self, sums: Floats, whole: Floats) -> Floats:
        """χ² of each subgroup against the other rows."""
        size, residual, expected, noise = sums.T
        share = expected / max(whole[2], 1e-300)
        variance = noise * (1 - share) ** 2 + (whole[3] - noise) * share**2
        return (residual - share * whole[1]) ** 2 / np.maximum(variance, 1e-9) * (size >= _least(len(self.rows)))

    def _judge(
        self, chosen: list[tuple[int, bool]], searched: float, residuals: Residuals, sensitivity: float
    ) -> tuple[float, Subgroup]:
        """The strength of the evidence, which goes on where p-values reach 0, and the subgroup."""
        conditions = [(*self.conditions[at], outside) for at, outside in chosen]
        inside = np.all([_meets(one.values, how, value) != out for one, how, value, out in conditions], axis=0)
        statistic, counts = residuals.along(inside[:, None] + 0.0)[0], residuals.counts(inside, searched)
        elsewhere = residuals.expected[~inside].sum()
        return statistic - 2 * np.log(searched), Subgroup(
            **counts.model_dump(exclude={"p_value"}),
            p_value=min(1.0, searched * chdtrc(1, statistic)),
            description=" and ".join(_describe(*condition) for condition in conditions),
            elsewhere=residuals.observed[~inside].sum() / elsewhere if elsewhere > 1e-9 else None,
            gap=min(1.0, sensitivity * abs(counts.ratio.estimate - 1)) if counts.ratio else 1.0,
        )


def _least(rows: int) -> float:
    return max(_LEAST_ROWS, _LEAST_SHARE * rows)


def _relations(covariate: Covariate, present: Floats) -> list[tuple[str, float]]:
    if covariate.levels is not None:
        return [("=", level) for level in range(1 if _is_binary(covariate) else len(covariate.levels))]
    if not len(present):
        return []
    # The same rows are cut off, whatever the column's unit and sign.
    ordered = np.sort(covariate.sign * present)
    cuts = ordered[(_CUTS * len(ordered)).astype(int)]
    cuts = np.unique(np.append(cuts, ordered[0]) if cuts[0] == ordered[-1] else cuts)
    cuts = cuts[cuts < ordered[-1]]
    gaps = np.sort(covariate.sign * np.column_stack([cuts, ordered[np.searchsorted(ordered, cuts, "right")]]))
    return [("≤" if covariate.sign > 0 else ">", _roundest(low, high)) for low, high in gaps.tolist()]


def _roundest(low: float, high: float) -> float:
    """`low` itself if it is short, and otherwise the shortest number between the two."""
    shortened = (float(f"{value:.{digits}g}") for digits in range(1, 13) for value in (low, low / 2 + high / 2))
    return low if low == float(f"{low:.4g}") else next((value for value in shortened if low <= value < high), low)


def _is_binary(covariate: Covariate) -> bool:
    return len(covariate.levels or ()) == 2 and bool((covariate.values < 2).all())


def _meets(values: Floats, relation: str, value: float) -> Bools:
    if relation == "missing":
        return np.isnan(values)
    return {"=": np.equal, "≤": np.less_equal, ">": np.greater}[relation](values, value)


def _describe(covariate: Covariate, relation: str, value: float, outside: bool) -> str:
    if relation == "missing":
        return f"{covariate.name} is {'not ' * outside}missing"
    if covariate.levels is None:
        also = " or missing" * bool(outside and np.isnan(covariate.values).any())
        return f"{covariate.name} {'>' if outside == (relation == '≤') else '≤'} {value:.12g}{also}"
    if _is_binary(covariate):
        return f"{covariate.name} = {covariate.levels[outside]}"
    return f"{covariate.name} {'≠' if outside else '='} {covariate.levels[int(value)]}"
