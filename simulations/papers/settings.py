"""How much of each reproduction to run."""

from dataclasses import dataclass

from simulations.papers.datasets import LEAKS


@dataclass(frozen=True)
class Settings:
    flc_splits: int = 20
    survival_forest_splits: int = 3
    flc_trees: int = 100
    datasets: tuple[str, ...] = tuple(LEAKS)
    splits: int = 3
    cost_rows: tuple[int, ...] = (2_000, 20_000)


SLICE = Settings(flc_splits=1, survival_forest_splits=1, flc_trees=2, datasets=("TRACE",), splits=2, cost_rows=(200,))
