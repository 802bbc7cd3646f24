"""python -m simulations.self_consistent --out reports/self_consistent"""

from pathlib import Path

import click
import numpy as np
import pandas as pd

from simulations.reporting import out_option, progress, write
from simulations.self_consistent import report
from simulations.self_consistent.grids import cells
from simulations.self_consistent.measure import measure


@click.command()
@out_option("self_consistent")
@click.option("--replicates", type=click.IntRange(2), default=3, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, replicates: int, seed: int) -> None:
    """Measure self-consistent iPOT beside KSP and CSD-iPOT, on scenarios whose truth is known."""
    results = pd.DataFrame(
        row
        for place, cell in enumerate(progress(list(cells()), "Scenarios"))
        for row in measure(cell, replicates, np.random.default_rng([seed, place]))
    )
    write(out / "summary.md", report.markdown(results, seed))


if __name__ == "__main__":
    main()
