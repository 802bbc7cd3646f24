"""A round's tasks differ only in their replicates, so the rest is pickled once."""

import pickle
from dataclasses import replace
from functools import lru_cache

import cloudpickle

from cpsval.study.run.task import Task, run_task

_KEPT = 32


class Packer:
    """For the tasks of one round."""

    def __init__(self) -> None:
        self._packed: dict[tuple[int, ...], tuple[Task, bytes]] = {}

    def pack(self, task: Task) -> tuple[bytes, int, int]:
        """The arguments of `run_packed`."""
        shared = tuple(id(value) for name, value in vars(task).items() if name not in ("start", "size"))
        if shared not in self._packed:
            self._packed[shared] = task, cloudpickle.dumps(task)  # holding the task keeps its parts' ids unique
        return self._packed[shared][1], task.start, task.size


def run_packed(packed: bytes, start: int, size: int) -> str | None:
    return run_task(replace(_unpacked(packed), start=start, size=size))


@lru_cache(maxsize=_KEPT)
def _unpacked(packed: bytes) -> Task:
    return pickle.loads(packed)
