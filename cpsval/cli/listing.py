"""`cpsval list`."""

import click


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
