"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import errno
from typing import Any

import click

from cpsval import __version__
from cpsval.cli.audit import audit
from cpsval.cli.console import spell_out_what_the_console_lacks
from cpsval.cli.running import search, validate
from cpsval.cli.starting import init, listing
from cpsval.cli.stored import compare, replay, report
from cpsval.core.errors import InputError, ResourceError
from cpsval.core.garbage import collect_garbage_rarely

BAD_INPUT, INCOMPLETE = 2, 3
_BAD_PATH = {errno.EACCES, errno.EINVAL, errno.EISDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.ENOENT, errno.ENOTDIR}


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        spell_out_what_the_console_lacks()
        collect_garbage_rarely()
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            status, message = BAD_INPUT, f"Error: {error}"
        except (ResourceError, OSError) as error:
            status, message = INCOMPLETE, f"Stopped: {str(error).rstrip('.')}."
            if isinstance(error, OSError) and error.filename and error.errno in _BAD_PATH:
                status, message = BAD_INPUT, f"Error: {error.filename} cannot be used: {error.strerror}."
        except KeyboardInterrupt as interruption:
            status, message = INCOMPLETE, " ".join(["Interrupted.", *getattr(interruption, "__notes__", [])])
        resumable = status == INCOMPLETE and ctx.invoked_subcommand in ("validate", "search")
        click.echo(f"{message} Run the same command to go on." if resumable else message, err=True)
        raise SystemExit(status)


@click.group(
    cls=_Commands,
    commands=[validate, search, compare, audit, report, replay, listing, init],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__)
def main() -> None:
    """Check which promises of conformal survival methods hold, under which censoring, with error bars.

    Exit status: 0 all as expected, 1 an expectation failed, 2 bad input, 3 inconclusive or incomplete.
    """
