"""The report's pictures: what stands behind each verdict, and the few that open the page with a sentence each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cpsval.report.formats.escaping import printable
from cpsval.report.plots.plot import MOST_SERIES, Axis, Plot, Series
from cpsval.report.study.index import Index, grouped, notability
from cpsval.study.numbers import counted
from cpsval.study.rates import worst_rate
from cpsval.study.records import Check

# About 1 kB each. Beyond this, the checks that say least keep their numbers but lose their picture.
MOST_PLOTS = 500
_UNIT_TICKS = [(tick / 4, f"{tick / 4:g}") for tick in range(5)]


@dataclass(frozen=True)
class Picture:
    plot: Plot
    sentence: str
    anchor: str  # of its evidence


def band_plots(index: Index) -> dict[str, Plot]:
    """The ECDF-difference plots, by their checks' anchors. A method's errors leave no band worth showing."""
    checks = sorted(_banded(index.results.checks), key=notability, reverse=True)
    return {index.anchor(check): _band_plot(check, index) for check in checks[:MOST_PLOTS]}


def opening_pictures(index: Index) -> list[Picture]:
    """Where one method is judged, they are about it alone, and its coverage and worst case come first."""
    alone = len(index.judged) == 1
    checks = [
        check for method in (index.judged if alone else index.candidates) for check in index.by_method[method.name]
    ]
    makers = [_product_bound, _monotonicity, _subgroups, _lifelines]
    return [picture for make in [_coverage, _worst_case] * alone + makers for picture in make(checks, index)]


def _banded(checks: Sequence[Check]) -> list[Check]:
    return [check for check in checks if check.band and not check.failures]


def _band_plot(check: Check, index: Index) -> Plot:
    band = check.band
    tolerance = check.tolerance or 0.0
    assert band is not None
    return Plot(
        title="Rate minus level, with its band",
        x=Axis("level"),
        y=Axis("rate − level"),
        series=[Series(band.levels, band.estimate, band.low, band.high, style="line" if band.levels[1:] else "points")],
        reference=0.0,
        limits=[tolerance, -tolerance] if index.claims[check.claim].two_sided else [tolerance],
        marks=[(band.levels[band.worst], band.estimate[band.worst])],
    )


def _coverage(checks: Sequence[Check], index: Index) -> Iterator[Picture]:
    for bound in ("lower", "upper"):
        own = [check for check in _banded(checks) if check.claim == f"{bound}_bound_coverage"]
        if not own:
            continue
        check = max([check for check in own if check.expected == "holds"] or own, key=notability)
        band = check.band
        assert band is not None
        promised = [100 * (1 - level) for level in band.levels]
        covered, high, low = (
            [min(max(due - 100 * error, 0.0), 100.0) for due, error in zip(promised, errors, strict=True)]
            for errors in (band.estimate, band.low, band.high)
        )
        ticks = [(tick, str(tick)) for tick in range(10 * int(min(*low, *promised) // 10), 101, 10)]
        series = Series(promised, covered, low, high, style="points")
        title = f"Coverage of the {bound} bound against its level"
        plot = Plot(title, Axis("promised, %", ticks), Axis("covered, %", ticks), [series], diagonal=True)
        where = "Shown: the scenario in which it does worst."
        sentence = f"A point below the dashed line covers less than it promises. {where} {worst_rate(check)}"
        yield Picture(plot, printable(sentence), index.anchor(check))


def _worst_case(checks: Sequence[Check], index: Index) -> Iterator[Picture]:
    """The check that came closest to breaking a promise, or broke it worst."""
    if promised := [check for check in _banded(checks) if check.expected == "holds"]:
        check = max(promised, key=notability)
        plot = replace(_band_plot(check, index), title=f"Its worst case: {index.claims[check.claim].title}")
        where = f"The line is the error rate less what is allowed, in {index.scenario_label(check.scenario)}."
        yield Picture(plot, printable(f"{where} {worst_rate(check)}"), index.anchor(check))


def _example(checks: Sequence[Check], index: Index, *claims: str) -> tuple[Check | None, list[Check]]:
    """The check to draw, and all the decided checks of these claims. Censoring near a half shows most."""
    decided = [check for check in checks if check.claim in claims and check.verdict in ("holds", "violated")]

    def rank(check: Check) -> tuple[int, float]:
        return claims.index(check.claim), abs(index.scenarios[check.scenario].censored.mean - 0.5)

    return min((check for check in decided if check.example), key=rank, default=None), decided


def _tally(checks: Sequence[Check], statement: str) -> str:
    held = sum(check.verdict == "holds" for check in checks)
    if held == len(checks):
        return f"{statement} in {'all ' * (held > 1)}{counted(held, 'check')}."
    return f"{statement} in only {held:,} of {counted(len(checks), 'check')}."


def _shown(check: Check, index: Index) -> str:
    return printable(f"Shown: one sample of {index.method_label(check.method)}.")


def _product_bound(checks: Sequence[Check], index: Index) -> Iterator[Picture]:
    check, decided = _example(checks, index, "product_dominance")
    if check:
        points = Series(check.example["ordinary"], check.example["censored"], style="scatter")
        axes = Axis("the uniform-product bound", _UNIT_TICKS), Axis("p-value under censoring", _UNIT_TICKS)
        plot = Plot("P-values against the uniform-product bound", *axes, [points], diagonal=True)
        sentence = _tally(decided, "Censoring only raises a p-value, so no point lies below the dashed line,")
        yield Picture(plot, f"{sentence} {_shown(check, index)}", index.anchor(check))


def _monotonicity(checks: Sequence[Check], index: Index) -> Iterator[Picture]:
    check, decided = _example(checks, index, "monotone_curves")
    if check:
        lines = [Series(check.example["time"], values) for name, values in check.example.items() if name != "time"]
        plot = Plot("Monotonicity", Axis("time"), Axis("survival of three subjects", _UNIT_TICKS), lines)
        sentence = _tally(decided, "No subject's survival curve ever rises with time,")
        yield Picture(plot, f"{sentence} {_shown(check, index)}", index.anchor(check))


def _subgroups(checks: Sequence[Check], index: Index) -> Iterator[Picture]:
    own = [check for check in _banded(checks) if check.claim == "subgroup_calibration"]
    if not own:
        return
    shown = max(grouped(own, lambda check: check.scenario).values(), key=len)[:MOST_SERIES]
    series = [replace(_band_plot(c, index).series[0], label=index.method_label(c.method)) for c in shown]
    plot = Plot("Calibration by subgroup", Axis("predicted survival"), Axis("error in the worst subgroup"), series, 0.0)
    ranked = sorted(shown, key=lambda check: check.estimate or 0.0)
    ends = (f"{c.estimate:.3f} for {index.method_label(c.method)}" for c in (ranked[0], ranked[-1]))
    sizes = " and ".join(dict.fromkeys(ends))
    sentence = f"A method that is right for every subgroup stays at 0; the largest error is {sizes}."
    where = f"Shown: {index.scenario_label(shown[0].scenario)}, with bands for the Monte Carlo error."
    yield Picture(plot, printable(f"{sentence} {where}"), index.anchor(ranked[-1]))


def _lifelines(checks: Sequence[Check], index: Index) -> Iterator[Picture]:
    check, decided = _example(checks, index, "km_agreement", "km_plus_one_agreement")
    if check:
        time = check.example["time"]
        steps = np.repeat(time, 2)[1:].tolist(), np.repeat(check.example["lifelines"], 2)[:-1].tolist()
        series = [Series(*steps, label="lifelines"), Series(time, check.example["ours"], label="ours", style="scatter")]
        plot = Plot("Kaplan–Meier against lifelines", Axis("time"), Axis("survival", _UNIT_TICKS), series)
        sentence = _tally(decided, "The two curves agree to twelve decimals")
        yield Picture(plot, f"{sentence} {_shown(check, index)}", index.anchor(check))
