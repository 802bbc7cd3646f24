"""A check's worst rate as a sentence that needs no definitions."""

from cpsval.core.defaults import CONFIDENCE
from cpsval.study.numbers import brief, fixed
from cpsval.study.records import Band, Check


def percent(share: float, promise: float = CONFIDENCE) -> str:
    """With the fewest decimals that keep it apart from the `promise`, and that show a small one."""
    share, gap = min(max(share, 0.0), 1.0), abs(share - promise)
    close = gap < 0.0005 or min(promise, 1 - promise) < 0.01
    return f"{fixed(100 * share, 2 if close and gap else 1 if gap < 0.03 else 0)}%"


def worst_rate(check: Check) -> str:
    """Such as "It covers 78% (76% to 80%) where it promises 90%." Empty for a check without rates."""
    if not (check.band and check.interval):
        return ""
    band, at = check.band, _telling_level(check.band, check.claim)
    level = band.levels[at]
    rate, low, high = (level + errors[at] for errors in (band.estimate, band.low, band.high))
    group, due = f", in {band.group}" if band.group else "", f"{brief(round(100 * level, 8))}%"
    if _is_coverage(check.claim):
        covered = _with_range(1 - rate, 1 - high, 1 - low, 1 - level)
        return f"It covers {covered} where it promises {brief(round(100 - 100 * level, 8))}%{group}."
    seen = _with_range(rate, low, high, level)
    if check.claim == "pac_coverage":
        return f"The bound falls short for {seen} of calibration sets, where {due} are allowed."
    if check.claim.endswith("calibration"):
        return f"Where the curves say that {due} survive, {seen} do{group}."
    verb = "should be" if check.claim.endswith("uniformity") else "may be"
    return f"{seen} of p-values are at most {brief(level)}, where {due} {verb}{group}."


def _is_coverage(claim: str) -> bool:
    return claim.endswith("coverage") and claim != "pac_coverage"


def _telling_level(band: Band, claim: str) -> int:
    """The usual bound, if it surely fails too. Nobody acts on the 50% bound, where the excess tends to be largest."""
    usual = [at for at, level in enumerate(band.levels) if abs(level + CONFIDENCE - 1) < 1e-9 and band.low[at] > 0]
    if not _is_coverage(claim):
        return band.worst
    # The largest excess may be within noise while a smaller one is proven. The sentence must then show the proof.
    unproven = band.low[band.worst] <= 0 < max(band.low)
    return usual[0] if usual else band.low.index(max(band.low)) if unproven else band.worst


def _with_range(rate: float, low: float, high: float, promise: float) -> str:
    return f"{percent(rate, promise)} ({percent(low, promise)} to {percent(high, promise)})"
