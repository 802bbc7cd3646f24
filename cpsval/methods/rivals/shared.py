"""What the rivals have in common. Arrays are (replicates, rows), and X has the covariates as one more axis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import TruncatedCurves
from cpsval.core.errors import InputError
from cpsval.core.protocols import Claims, Setting
from cpsval.kernels.types import ROUNDING, Floats

Bound = Callable[[Floats, float], Floats]  # from X and one confidence

RIGHT_WEIGHTS = ("ignorable_censoring", "true_censoring_model")


@dataclass(frozen=True)
class LowerBounds:
    """A predictor that offers lower bounds alone."""

    bound: Bound
    effective_sample_size: Floats | None = None

    def lower_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        bounds = [self.bound(X, level) for level in np.ravel(confidence).tolist()]
        return np.stack(bounds, axis=-1).reshape(X.shape[:-1] + np.shape(confidence))


class Rival:
    batched = True
    needs: tuple[str, ...] = ()

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def curves(self, X: Floats) -> Curves:
        """The base model's curves, dropped to 0 where they end, so that a plateau gives no infinite bound."""
        curves = self.model.curves(X)
        return curves if np.isinf(curves.follow_up) else TruncatedCurves(curves, curves.follow_up)

    def quantile(self, X: Floats, survival: float | Floats) -> Floats:
        return first_time(self.curves(X), survival, len(X))


class WeightedRival(Rival):
    """It weighs by the scenario's censoring model or, with `true_censoring`, by the true law, which it then needs."""

    covers_given: ClassVar[tuple[tuple[str, ...], ...]]

    def __init__(self, true_censoring: bool = False) -> None:
        if not isinstance(true_censoring, bool):
            raise InputError(f"true_censoring is {true_censoring!r}. Give true or false.")
        granted = ("true_censoring_model",) if true_censoring else ()
        self.needs += ("true_censoring",) if true_censoring else ()
        self.claims: Claims = {
            "lower_bound_coverage": [
                tuple(fact for fact in facts if fact not in granted) for facts in self.covers_given
            ]
        }

    def prepare(self, setting: Setting) -> None:
        super().prepare(setting)
        use_truth = "true_censoring" in self.needs and setting.true_censoring
        self.censoring = use_truth or setting.censoring_model


def first_time(curves: Curves, survival: float | Floats, replicates: int) -> Floats:
    """When each curve falls to `survival`, which is one level for all or one for each replicate."""
    targets = np.repeat(survival, len(curves) // replicates) if np.ndim(survival) else np.array([survival])
    return curves.invert(targets[:, None]).reshape(replicates, -1)


def reaches(curves: Curves, time: Floats) -> Floats:
    """The chance of lasting at least until `time`, which is each subject's own or one for all."""
    return curves.evaluate(np.nextafter(time, -1.0).reshape(-1, 1)).reshape(*time.shape[:-1], -1)


def censoring_weights(censoring: Curves, time: Floats, least_chance: float | None = None) -> Floats:
    """1 / P(C ≥ time). A fitted curve can reach 0, so by default no row counts for more than its whole sample."""
    return 1.0 / np.maximum(reaches(censoring, time), least_chance or 1.0 / time.shape[-1])


def lowered(quantile: Floats, shift: Floats) -> Floats:
    """max(0, quantile − shift), a few ulps lower still, so that rounding cannot lift it past a tied time."""
    with np.errstate(invalid="ignore"):
        return np.fmax((quantile * (1 - ROUNDING) - shift) * (1 - ROUNDING), 0.0)
