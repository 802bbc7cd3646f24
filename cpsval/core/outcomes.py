"""The one validator of right-censored outcomes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_times, as_vector, check_aligned, one_dimensional, refuse_rows
from cpsval.core.errors import InputError
from cpsval.kernels.compile import Bools, Floats

Train = tuple[ArrayLike, ArrayLike] | None

_CODING = "Code events as 1 or True and censored rows as 0 or False; for another coding pass `event == event_value`."


def check_outcomes(time: ArrayLike, event: ArrayLike, **aligned: Any) -> tuple[Floats, Bools]:
    """Finite times of at least 0 and boolean events, for at least one row.

    `aligned` names further arguments that must describe the same subjects.
    """
    times, events = as_times("time", time, finite=True), _as_events(event)
    check_aligned(time=time, event=event, **aligned)
    if not len(times):
        raise InputError("time and event are empty. Give at least one row.")
    return times, events


def check_train(train: Any) -> tuple[Floats, Bools]:
    if not isinstance(train, tuple | list) or len(train) != 2:
        raise InputError("train is not a pair. Give train=(time, event), the outcomes of the training rows.")
    try:
        return check_outcomes(*train)
    except InputError as error:
        raise InputError(f"In train: {error}") from None


def _as_events(event: ArrayLike) -> Bools:
    if getattr(event, "dtype", None) == np.bool_ and not np.ma.is_masked(event):
        return np.ascontiguousarray(one_dimensional("event", np.asarray(event)))
    try:
        codes = as_vector("event", event)
    except InputError as error:
        raise InputError(f"{error} {_CODING}") from None
    events = codes == 1
    refuse_rows("event", codes, ~events & (codes != 0), _CODING)
    return events
