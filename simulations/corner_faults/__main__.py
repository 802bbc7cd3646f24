"""Run the default study on every method, and count the wrong verdicts."""

from pathlib import Path

import click
import numpy as np

from cpsval.study import Results, load_study, run_study
from simulations.corner_faults import wrong_designs, wrong_outcomes
from simulations.corner_faults.right import RIGHT
from simulations.reporting import out_option, progress, share, table, write

WRONG = (*wrong_outcomes.WRONG, *wrong_designs.WRONG)


def judge(method: type, seed: int) -> Results:
    """As `cpsval validate --method` does, but in this process."""
    name, default = method.__name__, load_study("plugin")
    study = load_study("plugin", methods=[name, *(entry.model_dump() for entry in default.methods)], seed=seed)
    return run_study(study, objects={name: method})


def row(results: Results) -> list[str]:
    method, worst = results.methods[0], results.searches[0].worst_case
    failed = next((check for check in results.checks if check.outcome == "failed"), None)
    finding = worst.sentence if worst else f"In the fixed scenario `{failed.scenario}`." if failed else "Nothing."
    return [f"`{method.name}`", method.description, str(results.exit_status), f"{method.fits:,}", finding]


def report(wrong: list[Results], right: list[Results]) -> str:
    def median_fits(runs: list[Results]) -> str:
        return f"{np.median([run.methods[0].fits or 0 for run in runs]):,.0f}"

    rates = [
        ["Wrong methods that fail", share([run.exit_status == 1 for run in wrong]), median_fits(wrong)],
        ["Right methods that do not pass", share([run.exit_status != 0 for run in right]), median_fits(right)],
    ]
    header = ["Method", "What it does", "Exit status", "Fits", "What was found"]
    return f"""# Corner faults caught, and false alarms

Made by `python -m simulations.corner_faults`. Each method goes once through the default run of `cpsval validate
--method`, on a seed of its own, from {wrong[0].seed} up. Brackets hold exact 95% binomial intervals.

{table(["", "Methods", "Median fits"], rates)}

The methods were written by a model, after the search was fixed but with knowledge of what it draws. So this measures
the search's power inside its space. A fault outside that space is never found.

## Wrong methods

{table(header, map(row, wrong))}

## Right methods

{table(header, map(row, right))}
"""


@click.command()
@out_option("error_rates")
@click.option("--seed", default=0, show_default=True, help="The first method's seed.")
def main(out: Path, seed: int) -> None:
    """Measure how many corner faults the default run catches, and its false alarms."""
    methods = [*WRONG, *RIGHT]
    runs = [judge(method, seed + number) for number, method in enumerate(progress(methods, "Methods"))]
    write(out / "corner-faults.md", report(runs[: len(WRONG)], runs[len(WRONG) :]))


if __name__ == "__main__":
    main()
