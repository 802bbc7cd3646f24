"""A check's rates in words that need no definitions."""

from collections import defaultdict

from cpsval.core.defaults import CONFIDENCE
from cpsval.study.numbers import brief, fixed
from cpsval.study.records import Band, Check, StudyRecord

_BOUNDS = {
    "lower_bound_coverage": "lower bound",
    "upper_bound_coverage": "upper bound",
    "interval_coverage": "interval",
}


def percent(share: float, promise: float = CONFIDENCE) -> str:
    """With the fewest decimals that keep it apart from the `promise`, and that show a small one."""
    share, gap = min(max(share, 0.0), 1.0), abs(share - promise)
    close = gap < 0.0005 or min(promise, 1 - promise) < 0.01
    return f"{fixed(100 * share, 2 if close and gap else 1 if gap < 0.03 else 0)}%"


def worst_rate(check: Check) -> str:
    """Such as "It covers 78.1% ± 0.4 (approximate; exact interval 76% to 80%) where it promises 90%."

    Empty for a check without rates.
    """
    if not (check.band and check.interval):
        return ""
    band, at = check.band, _telling_level(check.band, check.claim)
    level = band.levels[at]
    rate, low, high = (level + errors[at] for errors in (band.estimate, band.low, band.high))
    group, due = f", in {band.group}" if band.group else "", f"{brief(round(100 * level, 8))}%"
    error = band.error[at] if band.error else None
    if _is_coverage(check.claim):
        covered = _with_range(1 - rate, error, 1 - high, 1 - low, 1 - level)
        return f"It covers {covered} where it promises {brief(round(100 - 100 * level, 8))}%{group}."
    seen = _with_range(rate, error, low, high, level)
    if check.claim == "pac_coverage":
        return f"The bound falls short for {seen} of calibration sets, where {due} are allowed."
    if check.claim.endswith("calibration"):
        return f"Where the curves say that {due} survive, {seen} do{group}."
    verb = "should be" if check.claim.endswith("uniformity") else "may be"
    return f"{seen} of p-values are at most {brief(level)}, where {due} {verb}{group}."


def _is_coverage(claim: str) -> bool:
    return claim.endswith("coverage") and claim != "pac_coverage"


def _telling_level(band: Band, claim: str) -> int:
    """The usual bound, unless only another surely fails. Nobody acts on the 50% bound, which tends to err most."""
    usual = [at for at, level in enumerate(band.levels) if abs(level + CONFIDENCE - 1) < 1e-9]
    usual = [at for at in usual if band.low[at] > 0 or max(band.low) <= 0]
    if not _is_coverage(claim):
        return band.worst
    # The largest excess may be within noise while a smaller one is proven. The sentence must then show the proof.
    unproven = band.low[band.worst] <= 0 < max(band.low)
    return usual[0] if usual else band.low.index(max(band.low)) if unproven else band.worst


def _with_range(rate: float, error: float | None, low: float, high: float, promise: float) -> str:
    exact = f"{percent(low, promise)} to {percent(high, promise)}"
    if not error:
        return f"{percent(rate, promise)} ({exact})"
    return f"{_estimate(rate, error)} (approximate; exact interval {exact})"


def _estimate(rate: float, error: float) -> str:
    decimals = 1 if error >= 0.001 else 2
    return f"{fixed(100 * rate, decimals)}% ± {fixed(max(100 * error, 0.01), decimals)}"


def coverage_lines(results: StudyRecord) -> list[str]:
    """For each method, a table of its usual bound's coverage in each scenario where it promises some."""
    tables = defaultdict(list)
    for check in results.checks:
        if check.expected == "holds" and check.claim in _BOUNDS and (band := check.band) and not check.failures:
            at = min(range(len(band.levels)), key=lambda at: abs(band.levels[at] + CONFIDENCE - 1))
            promise = 1 - band.levels[at]
            covered = promise - band.estimate[at]
            estimate = _estimate(covered, band.error[at]) if band.error else percent(covered, promise)
            exact = " to ".join(percent(promise - ends[at], promise) for ends in (band.high, band.low))
            row = check.scenario, estimate, exact, f"{check.replicates:,}"
            tables[f"{brief(round(100 * promise, 8))}% {_BOUNDS[check.claim]} of {check.method}"].append(row)
    lines = []
    for title, rows in tables.items():
        rows.insert(0, ("scenario", "approximate", "exact interval", "fits"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines.append(f"Coverage of the {title}. Only the exact interval decides; ± is one standard error.")
        lines += ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return lines
