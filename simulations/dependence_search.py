"""The search, confined to a hazard jump on leaving and to inspections: Mondrian CPS, and the controls."""

from pathlib import Path

import click

from cpsval.core.assumptions import CAUTIOUS, CAUTIOUS_CLAIMS
from cpsval.methods.calibrator_plugin import method_class
from cpsval.study import Results, load_study, run_study
from simulations.reporting import out_option, table, write
from simulations.worst_cases import HEADER, row

JUMP, INSPECTIONS = CAUTIOUS
CASES = {
    "A hazard jump on leaving": (JUMP, ["dependence_ignored", "mondrian_cps"]),
    "Inspections": (INSPECTIONS, ["found_as_event_time", "last_ok_usual_ties", "mondrian_cps"]),
}


def search(name: str, assumed: tuple[str, ...], fits: int, seed: int = 0) -> Results:
    """Of a built-in method that makes the cautious claims, or those that it breaks, under `assumed` alone."""
    claims = getattr(method_class(name), "breaks", CAUTIOUS_CLAIMS)
    stated = {"claims": {claim: [assumed] for claim in claims}, "breaks": property()}  # unreadable, so absent
    study = load_study("plugin", methods=[name], baseline=None, search={"fits": fits, "certify": False}, seed=seed)
    return run_study(study, objects={name: type(name, (method_class(name),), stated)})


@click.command()
@out_option("worst_cases")
@click.option("--fits", type=click.IntRange(50), default=20_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(out: Path, fits: int, seed: int) -> None:
    """Search Mondrian CPS and the negative controls under each mechanism."""
    sections = [
        f"## {title}\n\n{table(HEADER, [row(search(name, assumed, fits, seed)) for name in names])}"
        for title, (assumed, names) in CASES.items()
    ]
    opening = f"""# The search under dependent censoring and inspections

Made by `python -m simulations.dependence_search`, with seed {seed}. Each method is searched under one mechanism alone,
for about {fits:,} fits or until a first finding. `mondrian_cps` claims valid bounds, intervals and p-values there. The
others are wrong on purpose, and claim the bounds that they are known to break."""
    write(out / "dependence.md", "\n\n".join([opening, *sections]) + "\n")


if __name__ == "__main__":
    main()
