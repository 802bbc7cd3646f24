"""What a search has tried: the forms that a method refused, the branches of its code that ran, and what is left."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cpsval.study.plugins.source_code import Branch
from cpsval.study.records import Refusal
from cpsval.study.search.dimensions import (
    DEPENDENT,
    DIMENSIONS,
    IGNORABLE,
    INSPECTIONS,
    JUMPS,
    SIZES,
    forms_of,
    listed,
    phrases,
)
from cpsval.study.search.probe import Probe

_RARE = 3  # scenarios that reach a branch
_BY_NAN = "It gives NaN for some rows, which count as covered."
_MOST_REFUSALS = 12
_MECHANISMS = {
    "censoring that depends on a covariate": IGNORABLE,
    "censoring that depends on the event time": DEPENDENT | JUMPS,
    "inspections": INSPECTIONS,
}
_OUTSIDE = "data frames, text, and test rows from another population"


class Ledger:
    def __init__(self) -> None:
        self.branches: Counter[Branch] = Counter()  # by the number of scenarios that reached each
        self._refusals: dict[str, Refusal] = {}
        self._tried: dict[str, set[Any]] = {name: set() for name in DIMENSIONS}
        self._most = dict.fromkeys((*SIZES, "columns"), 0)
        self.scenarios = 0

    def note(self, probe: Probe) -> None:
        """Once, after its first round."""
        self.scenarios += 1
        self.branches.update(probe.branches)
        for name, value in probe.point.items():
            self._tried[name].add(value)
        [spec] = probe.study.scenarios
        self._most = {name: max(most, getattr(spec, name)) for name, most in self._most.items()}

    def is_rare(self, probe: Probe) -> bool:
        """Whether it ran a branch that few scenarios reach."""
        return self.scenarios > 4 * _RARE and any(self.branches[branch] <= _RARE for branch in probe.branches)

    def note_refusal(self, probe: Probe) -> bool:
        """False if it refused nothing, or in a way that is known."""
        how = probe.refusal or (_BY_NAN if any(check.tally.refused_rows for check in probe.checks) else "")
        key = re.sub(r"[\d.]+", "", how)  # a message may hold a size or a value
        if not how or key in self._refusals:
            return False
        self._refusals[key] = Refusal(form=listed(phrases(forms_of(probe.point))), how=how)
        return True

    def forget_refusal(self, probe: Probe) -> None:
        """Its error came without its forms too."""
        self._refusals = {key: one for key, one in self._refusals.items() if one.how != probe.refusal}

    @property
    def refusals(self) -> list[Refusal]:
        return list(self._refusals.values())[:_MOST_REFUSALS]

    def never_tried(self) -> Iterator[str]:
        yield from (topic for topic, labels in _MECHANISMS.items() if self._tried["censoring"].isdisjoint(labels))
        yield from (one.topic for name, one in DIMENSIONS.items() if one.topic and not self._tried[name])
        yield "more than {n_calibration:,} calibration rows, {n_test:,} test rows or {columns:,} covariates".format_map(
            self._most
        )
        yield _OUTSIDE
