"""Coverage and sharpness side by side, one dot for each scenario."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from cpsval.study.results import BROKEN_COVERAGE
from simulations.leaderboard.standings import Standings

_COVERS = {"marker": "o", "color": "#1f5fa8", "alpha": 0.45, "markeredgewidth": 0}
_SHORT = {"marker": "x", "color": "#c0392b"}


def draw_figure(standings: Standings, path: Path) -> None:
    figure = Figure((10, 5), layout="constrained")
    validity, sharpness = figure.subplots(1, 2, sharey=True)
    methods, scenarios = standings.ranked(), standings.ignorable
    for row, method in enumerate(methods):
        height = row + np.linspace(-0.3, 0.3, len(scenarios))
        coverage = np.array([standings.coverage(method, name).mean for name in scenarios])
        losses = [standings.paired(method, name, "pinball_loss") for name in scenarios]
        loss = np.array([one.mean if one else np.nan for one in losses])
        for axes, values in ((validity, coverage), (sharpness, loss)):
            for style, chosen in ((_COVERS, coverage >= BROKEN_COVERAGE), (_SHORT, coverage < BROKEN_COVERAGE)):
                axes.plot(values[chosen], height[chosen], linestyle="", markersize=4, **style)
    validity.axvline(0.9, color="black", linewidth=0.8)
    validity.set_yticks(range(len(methods)), methods, parse_math=False)
    validity.invert_yaxis()
    validity.set(xlabel=f"Coverage of the 90% lower bound (×: below {BROKEN_COVERAGE:.0%})", title="Validity")
    sharpness.axvline(0, color="black", linewidth=0.8)
    sharpness.set_xscale("symlog", linthresh=1)
    sharpness.xaxis.set_major_formatter("{x:g}")
    sharpness.set(xlabel=f"Pinball loss, % above {standings.baseline} (lower is better)", title="Sharpness")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "leaderboard", "path.simplify": True}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
