"""An R script as a plug-in: `fit(train, calibration)`, and outputs such as `lower_bound(fitted, X, confidence)`."""

import json
import threading
import weakref
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from cpsval.checks.harness.queries import ContractBreach
from cpsval.core.errors import InputError
from cpsval.core.protocols import Sample, Setting
from cpsval.kernels.types import Floats
from cpsval.study.plugins.r.process import Call, RError, RProcess

_FIELDS = [field.name for field in fields(Sample)]
_SEEDS = 2**31 - 1  # as many as R's set.seed takes
# What R may ask for. bridge.R knows each by its position.
_REQUESTS = [
    ("fit", "train"),
    ("setting", "train"),
    ("model", "score"),
    *(
        (model, output)
        for model in ("model", "censoring_model", "true_censoring")
        for output in ("survival_at", "survival_at_each", "quantile")
    ),
]


class _Script:
    """A script in an R process of its own. A crash costs one replicate: the next fit starts R again."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self.unused: list[str] = []  # keys of prepared values that R may forget
        self._start()

    def _start(self) -> None:
        process = RProcess(self._path.parent)
        call = Call()
        arguments = map(call.code, (str(self._path), np.frombuffer(self._text.encode(), np.uint8)))
        self.stated = json.loads(process.ask(call.message(f"load_script({', '.join(arguments)})")))
        self._process = process
        self.prepared: set[str] = set()

    def process(self) -> RProcess:
        if self._process.ended:
            self._start()
        return self._process


@lru_cache(maxsize=8)
def _script(path: Path, text: str, thread: int) -> _Script:
    return _Script(path, text)


def r_method(path: Path, text: str) -> type:
    """A plug-in class for the script. Its options go to `fit` as named arguments."""
    try:
        script = _script(path, text, threading.get_ident())
    except RError as error:
        raise InputError("\n".join([f"R says: {error}", *getattr(error, "__notes__", [])])) from None
    stated = script.stated
    if "fit" not in stated["functions"]:
        raise InputError("It defines no function fit(train, calibration).")
    declared = {name: stated[name] for name in ("claims", "breaks", "needs") if stated[name] is not None}
    comment = text.partition("\n")[0] if text.startswith("#") and not text.startswith("#!") else ""
    outputs = {name: _forwarded(name) for name in {*stated["functions"]} - {"fit", "prepare", *vars(_RPredictor)}}
    attributes = {
        "__doc__": comment.lstrip("#' "),
        "asymptotic": stated["asymptotic"] == [True],
        "_script": script,
        "_predictor": type("Predictor", (_RPredictor,), outputs),
    }
    return type(path.stem, (_PreparedRMethod if "prepare" in stated["functions"] else _RMethod,), declared | attributes)


def _forwarded(name: str) -> Any:
    if name == "effective_sample_size":
        return property(lambda predictor: predictor._run("run_output", name).squeeze())
    return lambda predictor, *arguments, **options: predictor._output(name, *arguments, **options)


class _RMethod:
    _script: _Script
    _predictor: type["_RPredictor"]
    _setting: Setting | None = None

    def __init__(self, /, **options: Any) -> None:
        self._options = options
        self._uses_train = False
        self._key = uuid4().hex

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> "_RPredictor":
        predictor = self._predictor(self._script.process(), train, self._setting, rng)
        # Once a script has asked for the training rows, sending them unasked saves an exchange.
        sent = _as_list(train) if self._uses_train else None
        predictor._run("run_fit", self._key, sent, _as_list(calibration), self._options)
        self._uses_train |= predictor._sent_train
        return predictor


class _PreparedRMethod(_RMethod):
    _setting: Setting

    def prepare(self, setting: Setting) -> None:
        self._setting = setting
        self._seed = setting.rng.integers(_SEEDS)
        weakref.finalize(self, self._script.unused.append, self._key)
        self._prepare_r()

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> "_RPredictor":
        self._prepare_r()
        return super().fit(train, calibration, rng=rng)

    def _prepare_r(self) -> None:
        """Again, and to the same value, if R has been restarted."""
        script, process = self._script, self._script.process()
        if self._key not in script.prepared:
            unused = ["", *(script.unused.pop() for _ in range(len(script.unused)))]
            caller = _RPredictor(process, None, self._setting, np.random.default_rng(self._seed))
            caller._run("run_prepare", self._key, self._options, unused, self._setting.true_censoring is not None)
            script.prepared.add(self._key)


class _RPredictor:
    """A subclass has the script's functions. R holds the latest fit only, which is all that checks ask about."""

    def __init__(
        self, process: RProcess, train: Sample | None, setting: Setting | None, rng: np.random.Generator
    ) -> None:
        self._process = process
        self._train = train
        self._setting = setting
        self._rng = rng
        self._sent_train = False

    def at_confidences(self, name: str, X: Floats, confidences: Floats, **options: Any) -> Floats:
        """A bound at every confidence, in one exchange."""
        bounds = self._run("run_bounds", name, X, confidences, **options)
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

    def _run(self, runner: str, /, *arguments: Any, **options: Any) -> Floats:
        call = Call()
        parts = [f"{self._rng.integers(_SEEDS)}L", *map(call.code, arguments), *call.named(options)]
        return self._process.ask(call.message(f"{runner}({', '.join(parts)})"), self._serve)

    def _serve(self, request: Floats) -> bytes:
        """`request` holds its number, the shape of X, X by columns, and then times or levels."""
        number, rows, columns = map(int, request[:3])
        X, at = np.split(request[3:], [rows * columns])
        call = Call()
        try:
            code = call.code(self._requested(*_REQUESTS[number], X.reshape(columns, rows).T.copy(), at))
        except Exception as error:
            code = f"stop({call.code(str(error))}, call. = FALSE)"
        return call.message(code)

    def _requested(self, owner: str, output: str, X: Floats, at: Floats) -> Any:
        if owner == "fit":
            self._sent_train = True
            return _as_list(self._train)
        assert self._setting
        if output == "train":
            return _as_list(self._setting.train)
        if output == "score":
            return self._setting.model.score(X)
        curves = self._setting.model.curves if owner == "model" else getattr(self._setting, owner)
        return getattr(curves(X), output)(at)


def _as_list(sample: Sample | None) -> dict[str, Any]:
    return {name: value for name in _FIELDS if (value := getattr(sample, name)) is not None}
