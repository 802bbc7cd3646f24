"""What stands behind one verdict."""

from cpsval.report.plots.plot import Axis, Plot, Series
from cpsval.report.study.index import Index, notability
from cpsval.study.records import Check

# About 1 kB each. Beyond this, the checks that say least keep their numbers but lose their picture.
MOST_PLOTS = 500


def band_plots(index: Index) -> dict[str, Plot]:
    """The ECDF-difference plots, by their checks' anchors. A method's errors leave no band worth showing."""
    checks = sorted(
        (check for check in index.results.checks if check.band and not check.failures), key=notability, reverse=True
    )
    return {
        index.anchor(check): _band_plot(check, index.claims[check.claim].two_sided) for check in checks[:MOST_PLOTS]
    }


def _band_plot(check: Check, two_sided: bool) -> Plot:
    band, tolerance = check.band, check.tolerance or 0.0
    assert band is not None
    return Plot(
        title="Rate minus level, with its band",
        x=Axis("level"),
        y=Axis("rate − level"),
        series=[Series(band.levels, band.estimate, band.low, band.high)],
        reference=0.0,
        limits=[tolerance, -tolerance] if two_sided else [tolerance],
        marks=[(band.levels[band.worst], band.estimate[band.worst])],
    )
