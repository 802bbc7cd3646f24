"""What `validate` and `search` print when they end."""

from pathlib import Path

import click

from cpsval.study import Results
from cpsval.study.explain import (
    certificate_lines,
    conclusion,
    pace_lines,
    problems,
    search_lines,
    sharpness_lines,
    unpromised_lines,
)
from cpsval.study.rates import coverage_lines

_PROBLEMS_SHOWN = 8


def print_problems(results: Results, out: Path) -> None:
    found = problems(results, str(out))
    for line in found[:_PROBLEMS_SHOWN]:
        click.echo(f"- {line}")
    if len(found) > _PROBLEMS_SHOWN:
        click.echo(f"- and {len(found) - _PROBLEMS_SHOWN} more in the report.")
    for line in search_lines(results):
        click.echo(line)


def print_outcome(results: Results, out: Path, own_methods: bool) -> None:
    print_problems(results, out)
    own_methods = own_methods or bool(results.study.get("slow"))
    for line in (
        [*unpromised_lines(results), *coverage_lines(results), *sharpness_lines(results)] if own_methods else ()
    ):
        click.echo(line)
    for line in certificate_lines(results) if own_methods or results.study.get("fits") else ():
        click.echo(line)
    for line in pace_lines(results):
        click.echo(line)
    click.echo(f"{conclusion(results)}\nReport: {out / 'report.html'}")
