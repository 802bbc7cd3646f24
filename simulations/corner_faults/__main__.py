"""Run the default search on two sets of methods, and count the wrong verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from cpsval.study import Results, load_study, run_study
from simulations.corner_faults import wrong_designs, wrong_outcomes
from simulations.corner_faults.realistic_bugs import BUGS
from simulations.corner_faults.realistic_right import RIGHTS
from simulations.corner_faults.right import RIGHT
from simulations.reporting import out_option, progress, share, table, write


@dataclass(frozen=True)
class Collection:
    title: str
    wrong: Sequence[type]
    right: Sequence[type]
    origin: str


COLLECTIONS = {
    "realistic-bugs": Collection(
        "Realistic bugs",
        BUGS,
        RIGHTS,
        "A model wrote these methods with no knowledge of the search. The search was changed after they had been seen, "
        "so this result is not blind. The first, blind run caught 29 of the 30 bugs, through `cpsval validate` with "
        "seed 0. It missed `IntegerCovariates`, and columns that are mostly 0 were then added to the search. Only the "
        "first two right methods were searched in that run, and neither failed.",
    ),
    "corner-faults": Collection(
        "Corner faults",
        [*wrong_outcomes.WRONG, *wrong_designs.WRONG],
        [*RIGHT],
        "A model wrote these methods with knowledge of what the search draws. So this measures the search's power "
        "inside its space.",
    ),
}


def judge(method: type, seed: int) -> Results:
    """As `cpsval search --method` does, but in this process."""
    study = load_study("plugin", methods=[method.__name__], baseline=None, seed=seed, search={"certify": False})
    return run_study(study, objects={method.__name__: method})


def row(results: Results) -> list[str]:
    method = results.methods[0]
    worst = next((search.worst_case for search in results.searches), None)
    finding = worst.sentence if worst else " ".join(method.contract) or "Nothing."
    triggers = ", ".join(worst.triggers) if worst else ""
    return [f"`{method.name}`", method.description, str(results.exit_status), f"{method.fits:,}", finding, triggers]


def report(collection: Collection, wrong: list[Results], right: list[Results]) -> str:
    def median_fits(runs: list[Results]) -> str:
        return f"{np.median([run.methods[0].fits or 0 for run in runs]):,.0f}"

    rates = [
        ["Wrong methods that fail", share([run.exit_status == 1 for run in wrong]), median_fits(wrong)],
        ["Right methods that do not pass", share([run.exit_status != 0 for run in right]), median_fits(right)],
    ]
    header = ["Method", "What it does", "Exit status", "Fits", "What was found", "Trigger"]
    return f"""# {collection.title} caught, and false alarms

Made by `python -m simulations.corner_faults`. Each method goes once through `cpsval search`, which is the first part
of `cpsval validate`, on a seed of its own, from {wrong[0].seed} up. Brackets hold exact 95% binomial intervals.

{table(["", "Methods", "Median fits"], rates)}

{collection.origin}

## Wrong methods

{table(header, map(row, wrong))}

## Right methods

{table(header, map(row, right))}
"""


@click.command()
@out_option("error_rates")
@click.option("--seed", default=0, show_default=True, help="The first method's seed.")
@click.argument("names", nargs=-1, type=click.Choice(COLLECTIONS))
def main(out: Path, seed: int, names: tuple[str, ...]) -> None:
    """Measure how many wrong methods of each collection are caught, and the false alarms."""
    for name in names or COLLECTIONS:
        collection = COLLECTIONS[name]
        methods = progress([*collection.wrong, *collection.right], collection.title)
        runs = [judge(method, seed + number) for number, method in enumerate(methods)]
        wrong = len(collection.wrong)
        write(out / f"{name}.md", report(collection, runs[:wrong], runs[wrong:]))


if __name__ == "__main__":
    main()
