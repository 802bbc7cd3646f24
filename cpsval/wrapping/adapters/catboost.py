"""CatBoost's regressor, with the losses `Cox` and `SurvivalAft` too."""

from typing import Any

import numpy as np

from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.base import Reader, intervals_of
from cpsval.wrapping.adapters.boosting import BoostedCox, Boosting, Rows, accelerated, signed_ranks, typical_time

_COX = "Cox"
_AFT = "SurvivalAft"
_ROUNDS = ("iterations", "n_estimators", "num_boost_round", "num_trees")
_LOGGING = ("verbose", "silent", "logging_level")


class CatBoost(Boosting):
    def __init__(self, model: Any) -> None:
        self.model = model
        self._settings = model.get_params()
        loss = self._settings.get("objective") or self._settings.get("loss_function", "")
        self._loss, _, self._options = str(loss).partition(":")
        self.takes_intervals = self._loss == _AFT

    def why_no_curves(self) -> str | None:
        return None if self._loss in (_COX, _AFT) else f"that needs the loss {_COX!r} or {_AFT!r}"

    def settings_of_fit(self) -> dict[str, Any]:
        # Each fold would print a line for each round, and write a folder of logs.
        settings: dict[str, Any] = {} if "train_dir" in self._settings else {"allow_writing_files": False}
        if self._settings.keys().isdisjoint(_LOGGING):
            settings["verbose"] = False
        if not self.model.is_fitted():
            return settings
        given = {
            "cat_features": self.model.get_cat_feature_indices(),
            "text_features": self.model.get_text_feature_indices(),
        }
        rounds = next((name for name in _ROUNDS if name in self._settings), _ROUNDS[0])
        stopped = (
            {}
            if self._stops_early() or self.model.get_best_iteration() is None
            else {
                rounds: self.model.tree_count_,
                "learning_rate": self.model.learning_rate_,  # by default it follows the number of rounds
            }
        )
        return (
            settings | stopped | {name: found for name, found in given.items() if found and name not in self._settings}
        )

    def _stops_early(self) -> bool:
        return any(
            map(self._settings.get, ("early_stopping_rounds", "od_wait", "od_type", "od_pval", "use_best_model"))
        )

    def _boost(self, train: Rows, held_out: Rows | None) -> None:
        unit = typical_time(train.outcomes)  # CatBoost starts from a time of 1
        watched = None if held_out is None else (held_out.X, self._labels(held_out.outcomes, unit))
        self.model.fit(train.X, self._labels(train.outcomes, unit), eval_set=watched)
        if self._loss == _AFT:
            self.model.set_scale_and_bias(1.0, float(np.log(unit)))

    def _labels(self, outcomes: Outcomes, unit: float) -> Floats:
        if self._loss == _AFT:
            intervals = np.column_stack(intervals_of(outcomes)) / unit
            return np.where(np.isinf(intervals), -1.0, intervals)
        return signed_ranks(outcomes) if self._loss == _COX else outcomes.time

    def adopt(self, X: Any, outcomes: Outcomes) -> Any:
        return BoostedCox(self.model, _raw, X, outcomes) if self._loss == _COX else self.model

    def reader(self, first_row: Any, max_times: int) -> Reader:
        if not self.model.is_fitted():
            raise self.not_fitted()
        if self._loss == _COX:
            raise self.no_baseline()
        options = dict(option.split("=") for option in self._options.split(";") if option)
        law = options.get("dist", "Normal").lower()
        return accelerated(
            self.score, law, float(options.get("scale", 1)), self.model.get_scale_and_bias()[1], max_times
        )

    def score(self, X: Any) -> Any:
        return _raw(self.model, X) * (-1.0 if self._loss == _COX else 1.0)


def _raw(model: Any, X: Any) -> Floats:
    return model.predict(X, prediction_type="RawFormulaVal")
