"""python -m simulations.self_consistent --out reports/self_consistent"""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from simulations.reporting import out_option, progress, write
from simulations.self_consistent import report
from simulations.self_consistent.grids import GRIDS
from simulations.self_consistent.measure import replicate


@click.command()
@out_option("self_consistent")
@click.option("--replicates", type=click.IntRange(4), default=12, show_default=True, help="Half also fit models.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, replicates: int, seed: int) -> None:
    """Measure self-consistent iPOT on both grids. The forests need the `papers` extra."""
    results = pd.DataFrame(
        row | {"replicate": number}
        for number in progress(range(replicates), "Replicates")
        for place, grid in enumerate(GRIDS)
        for row in replicate(grid, np.random.default_rng([seed, place, number]), fit_models=number % 2 == 0)
    )
    write(out / "cells.csv", report.cells(results).to_csv(lineterminator="\n"))
    write(out / "summary.md", report.markdown(results, seed))


if __name__ == "__main__":
    main()
