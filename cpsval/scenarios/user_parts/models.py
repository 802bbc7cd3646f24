"""A user's model of the event time or of the censoring time: `curves(X)`, and optionally `fit` and `score`."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios.mechanisms.base import Censoring
from cpsval.scenarios.models.base import Fitted, Model
from cpsval.scenarios.models.censoring import CensoringModel, swapped
from cpsval.scenarios.pilot import Pilot
from cpsval.scenarios.source import Source
from cpsval.scenarios.user_parts.adapter import Adapter, as_numbers, curves_of


class UserModel(Adapter, Model):
    @property
    def learns(self) -> bool:  # type: ignore[override]
        return hasattr(self._made, "fit")

    def facts(self, pilot: Pilot) -> frozenset[str]:
        facts = self.declared(["true_model", "shared_model_error", "smooth_model", "overfitted_model"])
        return facts | {"shared_model_error"} if "true_model" in facts else facts

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        source = self.origin
        fitted, quartiles = _fitted(source, train, rng), np.quantile(train.time, [[0.25, 0.5, 0.75]])

        def score(X: Floats) -> Floats:
            if not hasattr(fitted, "score"):
                return curves_of(source, fitted, X).evaluate(quartiles).mean(axis=1).reshape(X.shape[:-1])
            rows = X.reshape(-1, X.shape[-1]).copy()
            with source.blamed("failed in score(X)"):
                scores = fitted.score(rows)
            return as_numbers(source, "scores", scores, (len(rows),)).reshape(X.shape[:-1])

        return Fitted(score, partial(curves_of, source, fitted))


class UserCensoringModel(Adapter, CensoringModel):
    def is_true(self) -> bool:
        return bool(self.declared(["true_censoring_model"]))

    def fit(self, censoring: Censoring, train: Sample, rng: np.random.Generator) -> Callable[[Floats], Curves]:
        return partial(curves_of, self.origin, _fitted(self.origin, swapped(train), rng))


def _fitted(source: Source, train: Sample, rng: np.random.Generator) -> Any:
    """A fresh instance, which is given `rng`, `entry` and `competing` if its `fit` names them."""
    made = source.create()
    if hasattr(made, "fit"):
        with source.blamed("failed in fit(X, time, event)"):
            offered = {"rng": rng, "entry": train.entry, "competing": train.competing}
            asked = {key: offered[key] for key in inspect.signature(made.fit).parameters if key in offered}
            made.fit(train.X.copy(), train.time.copy(), train.event.copy(), **asked)
    return made
