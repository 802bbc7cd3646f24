"""The poster's five neural networks, on CPU PyTorch. Four are pycox's own."""

import warnings
from copy import deepcopy
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import torch
import torchtuples as tt
from pycox import models
from pycox.models.cox_time import MLPVanillaCoxTime

from simulations.papers.base_models import GRID_POINTS, Table, quantile_grid
from simulations.papers.datasets import Cohort

LAYERS = {"num_nodes": [64, 64], "batch_norm": True, "dropout": 0.4}
BATCH, MOST_EPOCHS, PATIENCE = 256, 200, 10
QUANTILES = np.arange(1, 10) / 10


class _EarlyStopping(tt.callbacks.Callback):
    """torchtuples' own writes a file at every improvement."""

    def on_fit_start(self) -> None:
        self.least, self.waited = np.inf, 0

    def on_epoch_end(self) -> bool:
        loss = self.model.val_metrics.scores["loss"]["score"][-1]
        self.waited += 1
        if loss < self.least:
            self.least, self.waited, self.best = loss, 0, deepcopy(self.model.net.state_dict())
        return self.waited >= PATIENCE

    def on_fit_end(self) -> None:
        self.model.net.load_state_dict(self.best)


def _floats(values: Any) -> Any:
    return np.array(values, np.float32, order="C")


def _outcomes(rows: Cohort) -> Any:
    return _floats(rows.time), _floats(rows.event)


def _layers(train: Cohort, outputs: int, **options: Any) -> Any:
    return tt.practical.MLPVanilla(train.X.shape[1], out_features=outputs, **LAYERS, **options)


def _fit(model: Any, train: Cohort, valid: Cohort, target: Any) -> Any:
    model.optimizer = torch.optim.Adam(model.net.parameters(), lr=0.001, weight_decay=0.1, fused=True)
    held_out = tt.tuplefy(_floats(valid.X), target(valid))
    if isinstance(model, models.CoxTime):  # its loss draws controls at random
        held_out = held_out.repeat(ceil(1000 / valid.event.sum())).cat()
    # Equal batches, since a small last one may have no event.
    batch = ceil(len(train) / ceil(len(train) / BATCH))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Using a non-tuple sequence", module="torchtuples")
        model.fit(_floats(train.X), target(train), batch, MOST_EPOCHS, [_EarlyStopping()], False, val_data=held_out)
    return model


def _table(model: Any, X: Any) -> Table:
    frame = model.predict_surv_df(_floats(X))
    return frame.index.to_numpy(np.float64), frame.to_numpy().T


def _deep_surv(train: Cohort, valid: Cohort, X: Any) -> Table:
    model = _fit(models.CoxPH(_layers(train, 1, output_bias=False)), train, valid, _outcomes)
    hazard = model.compute_baseline_cumulative_hazards()
    grid = quantile_grid(train)
    return grid, np.exp(-np.exp(model.predict(_floats(X))) * hazard.asof(_floats(grid)).to_numpy())


def _cox_time(train: Cohort, valid: Cohort, X: Any) -> Table:
    scale = models.CoxTime.label_transform().fit(*_outcomes(train))
    model = models.CoxTime(MLPVanillaCoxTime(train.X.shape[1], **LAYERS))
    _fit(model, train, valid, lambda rows: scale.transform(*_outcomes(rows)))
    # Each distinct time costs a pass of the network over all rows, so times are rounded up to the grid.
    grid, ordered = quantile_grid(train), train[np.argsort(train.time)]
    rounded = grid[np.searchsorted(grid, ordered.time)]
    model.compute_baseline_hazards(_floats(ordered.X), scale.transform(_floats(rounded), _floats(ordered.event)))
    return grid, _table(model, X)[1]


def _discrete(kind: Any, train: Cohort, valid: Cohort, X: Any) -> Table:
    cuts = np.union1d(0.0, quantile_grid(train, ceil(np.sqrt(train.event.sum()))))
    labels = kind.label_transform(cuts)
    model = kind(_layers(train, len(cuts)), duration_index=cuts)
    return _table(_fit(model, train, valid, lambda rows: labels.transform(rows.time, rows.event.astype(int))), X)


def portnoy_loss(predicted: Any, time: Any, event: Any, far: float) -> Any:
    """The pinball loss, with part of each censored row moved to the time `far`, as in Pearce and others' CQRNN."""
    levels, time = torch.tensor(QUANTILES, dtype=predicted.dtype), time[:, None]
    reached = levels[(predicted.detach() - time).abs().argmin(dim=1)][:, None]
    stays = torch.where((event[:, None] > 0) | (levels < reached), 1.0, (levels - reached) / (1 - reached))

    def pinball(target: Any) -> Any:
        return (target - predicted) * (levels - (target < predicted).to(levels.dtype))

    return (stays * pinball(time) + (1 - stays) * pinball(far)).sum(dim=1).mean()


def _quantile_network(train: Cohort, valid: Cohort, X: Any) -> Table:
    unit = train.time.mean()
    far = float(1.2 * train.time.max() / unit)
    model = tt.Model(_layers(train, len(QUANTILES)), partial(portnoy_loss, far=far))
    _fit(model, train, valid, lambda rows: (_floats(rows.time / unit), _floats(rows.event)))
    quantiles = unit * np.sort(model.predict(_floats(X)).astype(np.float64).clip(1e-6), axis=1)
    # Lines from (0, 1) through the quantiles, and then along the tail line to 0.
    knots = np.column_stack([np.zeros(len(X)), quantiles, quantiles[:, -1] / QUANTILES[-1]])
    grid = np.unique(np.quantile(knots[: len(train), 1:], np.linspace(0, 1, GRID_POINTS)))
    return grid, np.array([np.interp(grid, own, np.linspace(1, 0, len(own))) for own in knots])


def network(name: str, train: Cohort, valid: Cohort, X: Any, seed: int) -> Table:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (CoxTime draws its controls from the global state)
    if name in ("MTLR", "DeepHit"):
        return _discrete(models.MTLR if name == "MTLR" else models.DeepHitSingle, train, valid, X)
    return {"DeepSurv": _deep_surv, "CoxTime": _cox_time, "CQRNN": _quantile_network}[name](train, valid, X)
