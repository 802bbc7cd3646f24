"""What the adapters of a user's parts share."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import PrivateAttr

from cpsval.core.curves.base import Curves
from cpsval.core.errors import unknown_name
from cpsval.kernels.types import Floats, Ints
from cpsval.scenarios.component import Component
from cpsval.scenarios.source import Source


class Adapter(Component):
    """Stands in for a user's object, and names it in every error."""

    _made: Any = PrivateAttr(None)

    @classmethod
    def around(cls, source: Source, made: Any, **fields: Any) -> Self:
        part = cls(**fields).coming_from(source)
        part._made = made
        return part

    @property
    def origin(self) -> Source:
        assert self.source
        return self.source

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.origin.name

    def _docstring(self) -> str | None:
        return type(self._made).__doc__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Adapter) and self.source == other.source

    def __hash__(self) -> int:
        return hash(self.origin.use)

    def __repr__(self) -> str:
        return f"<{self.origin.kind} {self.name}>"

    def declared(self, allowed: Collection[str]) -> frozenset[str]:
        """The facts that the object promises."""
        facts = getattr(self._made, "facts", ())
        if not isinstance(facts, list | tuple | set | frozenset):
            raise self.origin.error(f"has facts = {facts!r:.60}. Give a list of names.")
        for fact in facts:
            if fact not in allowed:
                raise self.origin.error(f"declares what it cannot. {unknown_name('fact', fact, allowed)}")
        return frozenset(facts)


def has_curves(made: Any) -> bool:
    """The `curves` that a built-in law hands down are not those of a subclass's `sample`."""
    return hasattr(made, "curves") and not isinstance(made, Component)


def as_numbers(source: Source, what: str, values: Any, shape: tuple[int, ...] | None = None) -> Floats:
    """A copy, without NaN."""
    with source.blamed(f"returned {what} that are not numbers"):
        array = np.array(values, dtype=np.float64, order="C")
    if shape is not None and array.shape != shape:
        raise source.error(f"returned {what} of shape {array.shape}. Return shape {shape}.")
    if np.isnan(array).any():
        raise source.error(f"returned NaN among its {what}.")
    return array


def as_times(source: Source, what: str, values: Any, shape: tuple[int, ...]) -> Floats:
    times = as_numbers(source, what, values, shape)
    if (times < 0).any():
        raise source.error(f"returned {times.min():g} among its {what}. Times are at least 0, and not logarithms.")
    return times


def curves_of(source: Source, made: Any, X: Floats) -> Curves:
    """`made.curves(X)`, which gives cpsval's curves or a SciPy distribution."""
    rows = X.reshape(-1, X.shape[-1]).copy()
    with source.blamed("failed in curves"):
        curves = made.curves(rows)
    if hasattr(curves, "sf") and hasattr(curves, "isf"):
        return DistributionCurves(source, made, rows, curves)
    if not isinstance(curves, Curves):
        raise source.error(
            f"returned a {type(curves).__name__} from curves. Return a frozen SciPy distribution with one set of "
            "parameters for each row, or cpsval.SurvivalCurves(grid, survival)."
        )
    if len(curves) != len(rows):
        raise source.error(f"returned {len(curves)} curves for {len(rows)} rows. Return one for each.")
    return curves


@dataclass(repr=False, eq=False)
class DistributionCurves(Curves):
    """A frozen distribution whose parameters have an entry for each row of X, or one for all."""

    source: Source
    made: Any
    X: Floats
    distribution: Any

    def __len__(self) -> int:
        return len(self.X)

    def evaluate(self, times: Floats) -> Floats:
        return np.where(times < 0, 1.0, self._read("sf", times))

    def invert(self, targets: Floats) -> Floats:
        return np.where(targets >= 1, 0.0, np.maximum(self._read("isf", targets.clip(0, 1)), 0.0))

    def take(self, rows: Ints | slice) -> Curves:
        return curves_of(self.source, self.made, self.X[rows])

    def _read(self, method: str, queries: Floats) -> Floats:
        with self.source.blamed(f"has curves whose {method} fails"), np.errstate(all="ignore"):
            values = np.broadcast_to(getattr(self.distribution, method)(queries.T).T, (len(self), queries.shape[1]))
        return as_numbers(self.source, "curves' values", values)
