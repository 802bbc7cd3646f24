"""`cpsval init` and `list`: the commands that help to write a first study."""

import os
from importlib.resources import files
from pathlib import Path

import click

from cpsval.core.errors import InputError

# For each language, the files to write and the starter that holds each.
_STARTERS = {
    "python": {name: f"{name}.txt" for name in ("my_method.py", "study.toml", "test_my_method.py")},
    "r": {
        "my_method.R": "my_method.R.txt",
        "study.toml": "study.toml.txt",
        "test_my_method.py": "test_r_method.py.txt",
    },
}


@click.command()
@click.argument("folder", type=Path, default=".", metavar="[DIR]")
@click.option(
    "--language",
    type=click.Choice(list(_STARTERS), case_sensitive=False),
    default="python",
    show_default=True,
    help="Of the method.",
)
def init(folder: Path, language: str) -> None:
    """Write a working plug-in, study and test to start from."""
    starters = _STARTERS[language]
    if present := [name for name in starters if os.path.lexists(folder / name)]:
        raise InputError(f"{folder.resolve()} already holds {', '.join(present)}. Give another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, starter in starters.items():
            text = (files("cpsval.cli") / "starter" / starter).read_text(encoding="utf-8")
            use = "my_method.R" if language == "r" else "my_method.py:MyMethod"
            (folder / name).write_text(text.replace("{use}", use), encoding="utf-8")
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be written to: {error.strerror}.") from None
    click.echo(f"Wrote {', '.join(starters)}. Next:")
    click.echo(f"  cpsval validate {folder / 'study.toml'}\n  pytest {folder / 'test_my_method.py'}")


@click.command("list")
def listing() -> None:
    """List the names that a study can use."""
    from importlib.metadata import entry_points
    from inspect import getdoc

    from cpsval.checks import CLAIMS
    from cpsval.core.assumptions import FACTS
    from cpsval.methods.calibrator_plugin import method_class
    from cpsval.methods.registry import method_names
    from cpsval.scenarios import CENSORING_MODELS, LAWS, MECHANISMS, MODELS
    from cpsval.study.loading import BUILT_IN, load_study
    from cpsval.study.plugins.finding import ENTRY_POINT_GROUP

    classes = {name: method_class(name) for name in method_names()}
    sections: dict[str, dict[str, object]] = {
        "Studies": {name: load_study(name).description for name in BUILT_IN},
        "Methods": {name: cls for name, cls in classes.items() if not hasattr(cls, "breaks")},
        "Installed methods": {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)},
        "Negative controls": {name: cls for name, cls in classes.items() if hasattr(cls, "breaks")},
        "Claims": {name: claim.statement for name, claim in CLAIMS.items()},
        "Assumptions": dict(FACTS),
        "Event laws": dict(LAWS),
        "Censoring mechanisms": dict(MECHANISMS),
        "Base models": dict(MODELS),
        "Censoring models": dict(CENSORING_MODELS),
    }
    page = click.HelpFormatter(max_width=120)
    for title, entries in sections.items():
        rows = [
            (name, what if isinstance(what, str) else str(getdoc(what)).partition("\n")[0])
            for name, what in entries.items()
        ]
        if rows:
            with page.section(title):
                page.write_dl(rows)
    click.echo(page.getvalue(), nl=False)
