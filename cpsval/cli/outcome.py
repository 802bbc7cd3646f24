"""What `validate` and `search` print when they end."""

from collections import Counter
from pathlib import Path

import click

from cpsval.study import Results
from cpsval.study.explain import certificate_lines, problems, search_lines, sharpness_lines, unpromised_lines

_PROBLEMS_SHOWN = 8
_CONCLUSIONS = {0: "All as expected.", 1: "An expectation failed.", 3: "Inconclusive or incomplete."}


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
    for line in [*unpromised_lines(results), *sharpness_lines(results)] if own_methods else ():
        click.echo(line)
    for line in certificate_lines(results) if own_methods or results.study.get("fits") else ():
        click.echo(line)
    outcomes = Counter(check.outcome for check in results.checks)
    click.echo(
        f"{_CONCLUSIONS[results.exit_status]} Expectations: {outcomes['met']} met, {outcomes['failed']} failed, "
        f"{outcomes['undecided']} undecided. {outcomes[None]} more checks only describe.\nReport: {out / 'report.html'}"
    )
