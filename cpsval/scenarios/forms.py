"""The forms that users' data have. Only what a method sees changes, so a scenario's truth stays exact."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from cpsval.core.curves.base import Curves
from cpsval.core.protocols import Sample, Setting, SurvivalModel
from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import Law

NumberType = Literal["float64", "float32", "int64", "int32"]

_PILOT_ROWS = 2048
_COLUMNS = {"all": slice(None), "first": slice(1), "last": slice(-1, None)}
_COVARIATE_KEYS = ("covariate_type", "covariate_unit", "covariate_offset", "missing", "codes", "covariate_zeros")


class Forms(BaseModel):
    """The scenario keys that say how rows are handed to a method. Each is off at its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    time_type: NumberType = "float64"
    covariate_type: NumberType | Literal["whole"] = "float64"
    covariate_unit: float = Field(default=1.0, ge=1e-12, le=1e12, strict=True)
    covariate_offset: float = Field(default=0.0, ge=-1e12, le=1e12, strict=True)
    missing: float = Field(default=0.0, ge=0, le=0.9, strict=True)
    codes: int = Field(default=0, ge=0, le=100_000, strict=True)
    covariate_zeros: float = Field(default=0.0, ge=0, le=0.99, strict=True)
    untidy_columns: Literal["all", "first", "last"] = "all"
    untidy_rows: Literal["high_risk", "low_risk"] = "high_risk"
    batches: int = Field(default=1, ge=1, le=1000, strict=True)
    sorted_rows: bool = Field(default=False, strict=True)
    history: Literal["none", "earlier_call", "earlier_fit", "other_instance"] = "none"
    may_refuse: bool = Field(default=False, strict=True)

    @property
    def changed_forms(self) -> dict[str, Any]:
        fields = Forms.model_fields
        return {key: getattr(self, key) for key in fields if getattr(self, key) != fields[key].default}

    @property
    def alters_covariates(self) -> bool:
        """If so, a method may know less than the true law does."""
        return not self.changed_forms.keys().isdisjoint(_COVARIATE_KEYS)


class Presentation:
    """From a scenario's clean arrays to those that a method sees, and back as far as that is possible."""

    def __init__(self, forms: Forms, law: Law) -> None:
        self.forms = forms
        self._law = law
        X = law.draw((_PILOT_ROWS if forms.alters_covariates else 1,), np.random.default_rng(0))[0]
        self._columns = np.arange(X.shape[1])[_COLUMNS[forms.untidy_columns]]
        self._least, self._usual, self._most = np.quantile(X, [0, 0.5, 1], axis=0)
        oddness = self.oddness(X)
        self._missing_from = np.quantile(oddness, 1 - forms.missing) if forms.missing else np.inf
        own = X[:, self._columns]
        self._signs = np.where((oddness - oddness.mean()) @ own < 0, -1, 1)  # each column then rises with oddness
        self._floor = np.quantile(own * self._signs, forms.covariate_zeros, axis=0)
        if forms.codes:
            # By Zipf's law, with the rare codes among the untidy rows, and labels in no order.
            chances = 1 / np.arange(1, forms.codes + 1)
            chances /= chances.sum()
            self._cuts = np.quantile(own * self._signs, chances.cumsum()[:-1], axis=0).T
            self._middles = np.quantile(own * self._signs, chances.cumsum() - chances / 2, axis=0).T
            self._labels = np.random.default_rng(0).permutation(forms.codes)

    def oddness(self, X: Floats) -> Floats:
        """Highest for the `untidy_rows`."""
        return self._law.location(X) * (-1 if self.forms.untidy_rows == "high_risk" else 1)

    def covariates(self, X: Floats) -> Any:
        forms = self.forms
        if not forms.alters_covariates:
            return X
        own = X[..., self._columns]
        if forms.codes:
            for at, cuts in enumerate(self._cuts):
                own[..., at] = self._labels[np.searchsorted(cuts, own[..., at] * self._signs[at])]
        elif forms.covariate_zeros:
            own = np.maximum(own * self._signs - self._floor, 0.0)
        own = own * forms.covariate_unit + forms.covariate_offset
        own[self.oddness(X) > self._missing_from] = np.nan
        shown = X.copy()
        shown[..., self._columns] = own
        if forms.covariate_type.startswith("float"):
            return shown.astype(forms.covariate_type)
        if forms.missing or forms.covariate_type == "whole":  # as pandas reads whole numbers with gaps
            return shown.round()
        largest = np.iinfo(forms.covariate_type).max
        return shown.round().clip(-largest, largest).astype(forms.covariate_type)

    def restored(self, shown: Any) -> Floats:
        """What the scenario's models get. A missing value becomes its column's median."""
        forms = self.forms
        X = np.array(shown, float)
        own = (X[..., self._columns] - forms.covariate_offset) / forms.covariate_unit
        if forms.codes:
            ranks = self._labels.argsort()[np.nan_to_num(own).round().clip(0, forms.codes - 1).astype(int)]
            own = np.where(np.isnan(own), own, self._middles[np.arange(len(self._columns)), ranks] * self._signs)
        elif forms.covariate_zeros:
            own = (own + self._floor) * self._signs
        X[..., self._columns] = own
        return np.where(np.isnan(X), self._usual, X).clip(self._least, self._most)

    def times(self, time: Floats) -> Any:
        """Times that no integer can hold, such as ∞, stay as they are."""
        with np.errstate(invalid="ignore", over="ignore"):
            shown = time.astype(self.forms.time_type)
        return shown if shown.dtype.kind == "f" or np.array_equal(shown, time) else time

    def sample(self, sample: Sample, factor: float = 1.0) -> Sample:
        """`factor` scales its times."""
        fields = {key: getattr(sample, key) for key in Sample.__dataclass_fields__.keys() - {"X"}}
        times = {key: array for key, array in fields.items() if array is not None and array.dtype != bool}
        whole = np.floor if self.forms.time_type.startswith("int") else np.asarray
        shown = {key: self.times(whole(array * factor)) for key, array in times.items()}
        return replace(Sample(X=self.covariates(sample.X), **fields), **shown)

    def setting(self, setting: Setting) -> Setting:
        """With models that take the rows as they are shown."""
        parts = vars(setting)  # past any watch on which parts a method reads
        changes: dict[str, Any] = {"train": self.sample(parts["train"])}
        if self.forms.alters_covariates:
            changes["model"] = _OnShownRows(parts["model"], self.restored)
            for key in filter(parts.get, ("censoring_model", "true_censoring")):
                changes[key] = partial(lambda curves, X: curves(self.restored(X)), parts[key])
        return type(setting)(**parts | changes)


@dataclass(frozen=True)
class _OnShownRows:
    model: SurvivalModel
    restored: Callable[[Any], Floats]

    def score(self, X: Floats) -> Floats:
        return self.model.score(self.restored(X))

    def curves(self, X: Floats) -> Curves:
        return self.model.curves(self.restored(X))
