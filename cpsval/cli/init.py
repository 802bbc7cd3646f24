"""`cpsval init`."""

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
