"""`cpsval init`."""

from importlib.resources import files
from pathlib import Path

import click

from cpsval.core.errors import InputError

_STARTER_FILES = ("my_method.py", "study.toml", "test_my_method.py")


@click.command()
@click.argument("folder", type=Path, default=".", metavar="[DIR]")
def init(folder: Path) -> None:
    """Write a working plug-in, study and test to start from."""
    if present := [name for name in _STARTER_FILES if (folder / name).exists()]:
        raise InputError(f"{folder.resolve()} already holds {', '.join(present)}. Give another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in _STARTER_FILES:
            (folder / name).write_bytes((files("cpsval.cli") / "starter" / f"{name}.txt").read_bytes())
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be written to: {error.strerror}.") from None
    click.echo(f"Wrote {', '.join(_STARTER_FILES)}. Next:")
    click.echo(f"  cpsval validate {folder / 'study.toml'}\n  pytest {folder / 'test_my_method.py'}")
