"""Random streams from names, so that no draw depends on the order in which work is done."""

from hashlib import sha256

import numpy as np


def generator(seed: int, *names: str | int) -> np.random.Generator:
    digest = sha256(repr((seed, *names)).encode()).digest()
    return np.random.default_rng(np.frombuffer(digest, "<u4"))
