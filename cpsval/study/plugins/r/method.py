"""An R script as a plug-in: `fit(train, calibration)`, and outputs such as `lower_bound(fitted, X, confidence)`."""

import json
import threading
from dataclasses import fields
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from cpsval.checks.harness.queries import ContractBreach
from cpsval.core.errors import InputError
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.study.plugins.r.process import Call, RError, RProcess

_FIELDS = [field.name for field in fields(Sample)]
_SEEDS = 2**31 - 1  # as many as R's set.seed takes


class _Session(threading.local):
    """The one R process of this worker. A crash costs one replicate: the next fit starts R again."""

    def __init__(self) -> None:
        self.process: RProcess | None = None
        self.stated: dict[str, dict[str, Any]] = {}  # by script

    def load(self, key: str, path: Path, text: str) -> tuple[RProcess, dict[str, Any]]:
        if self.process is None or self.process.ended:
            self.process, self.stated = RProcess(path.parent), {}
        if key not in self.stated:
            call = Call()
            arguments = map(call.code, (key, str(path), np.frombuffer(text.encode(), np.uint8)))
            self.stated[key] = json.loads(self.process.ask(call.message(f"load_script({', '.join(arguments)})")))
        return self.process, self.stated[key]


_session = _Session()


def r_method(path: Path, text: str) -> type:
    """A plug-in class for the script. Its options go to `fit` as named arguments."""
    load = partial(_session.load, key := sha256(f"{path}{text}".encode()).hexdigest()[:12], path, text)
    try:
        stated = load()[1]
    except RError as error:
        raise InputError("\n".join([f"R says: {error}", *getattr(error, "__notes__", [])])) from None
    if "fit" not in stated["functions"]:
        raise InputError("It defines no function fit(train, calibration).")
    declared = {name: stated[name] for name in ("claims", "breaks", "needs") if stated[name] is not None}
    comment = text.partition("\n")[0] if text.startswith("#") and not text.startswith("#!") else ""
    attributes = {"_key": key, "_load": staticmethod(load), "asymptotic": stated["asymptotic"] == [True]}
    outputs = {
        name: _forwarded(name) for name in stated["functions"] if name != "fit" and name not in vars(_RPredictor)
    }
    attributes["_predictor"] = type("Predictor", (_RPredictor,), outputs)
    return type(path.stem, (_RMethod,), {"__doc__": comment.lstrip("#' "), **declared, **attributes})


def _forwarded(name: str) -> Any:
    if name == "effective_sample_size":
        return property(lambda predictor: predictor._run("run_output", name).squeeze())
    return lambda predictor, *arguments, **options: predictor._output(name, *arguments, **options)


class _RMethod:
    _key: str
    _load: Any
    _predictor: type["_RPredictor"]

    def __init__(self, **options: Any) -> None:
        self._options, self._uses_train = options, False

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> "_RPredictor":
        predictor = self._predictor(self._load()[0], train, rng)
        # Once a script has asked for the training rows, sending them unasked saves an exchange.
        sent = _as_list(train) if self._uses_train else None
        predictor._run("run_fit", self._key, sent, _as_list(calibration), **self._options)
        self._uses_train |= predictor._sent_train
        return predictor


class _RPredictor:
    """A subclass has the script's functions. R holds the latest fit only, which is all that checks ask about."""

    def __init__(self, process: RProcess, train: Sample, rng: np.random.Generator) -> None:
        self._process, self._train, self._rng = process, train, rng
        self._sent_train = False

    def at_confidences(self, name: str, X: Floats, confidences: Floats) -> Floats:
        """A bound at every confidence, in one exchange."""
        bounds = self._run("run_bounds", name, X, confidences)
        if bounds.ndim == 1:
            raise ContractBreach(f"{name} returned {len(bounds)} values, where {len(X)} are needed: one a row of X")
        return bounds

    def _output(self, name: str, *arguments: Any, **options: Any) -> Floats:
        values = self._run("run_output", name, *arguments, **options)
        if name == "groups" and np.array_equal(values, values.round()):
            values = values.astype(int)
        if name == "interval":  # list(lower, upper) and cbind(lower, upper) both arrive as two columns
            return values.T
        # R freely turns a matrix with one row or column into a vector, and `X %*% b` is a matrix with one column.
        if name != "survival":
            return values[:, 0] if values.shape[1:] == (1,) else values
        shape = len(arguments[0]), len(arguments[1])
        return values.reshape(shape) if 1 in shape and values.size == max(shape) else values

    def _run(self, runner: str, name: str, /, *arguments: Any, **options: Any) -> Floats:
        call = Call()
        parts = [call.code(name), f"{self._rng.integers(_SEEDS)}L", *map(call.code, arguments), *call.named(options)]
        return self._process.ask(call.message(f"{runner}({', '.join(parts)})"), self._train_message)

    def _train_message(self) -> bytes:
        call, self._sent_train = Call(), True
        return call.message(call.code(_as_list(self._train)))


def _as_list(sample: Sample) -> dict[str, Any]:
    return {name: value for name in _FIELDS if (value := getattr(sample, name)) is not None}
