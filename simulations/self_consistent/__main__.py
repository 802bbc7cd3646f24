"""python -m simulations.self_consistent --out reports/self_consistent"""

from pathlib import Path

import click
import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import track

from simulations.self_consistent import report
from simulations.self_consistent.grids import GRIDS
from simulations.self_consistent.measure import replicate


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="reports/self_consistent")
@click.option("--replicates", type=click.IntRange(4), default=12, show_default=True, help="Half also fit models.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, replicates: int, seed: int) -> None:
    """Measure self-consistent iPOT on both grids. The forests need the `papers` extra."""
    results = pd.DataFrame(
        row | {"replicate": number}
        for number in track(range(replicates), "Replicates", console=Console(stderr=True))
        for place, grid in enumerate(GRIDS)
        for row in replicate(grid, np.random.default_rng([seed, place, number]), fit_models=number % 2 == 0)
    )
    out.mkdir(parents=True, exist_ok=True)
    report.cells(results).to_csv(out / "cells.csv")
    (out / "summary.md").write_text(report.markdown(results, seed), encoding="utf-8")
    click.echo(f"Wrote {out / 'summary.md'}")


if __name__ == "__main__":
    main()
