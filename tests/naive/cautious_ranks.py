"""P-values under bounded dependence and inspections, straight from their definitions."""

from itertools import product


def curve(time, event, t, power, test_row_fails):
    """The +1 curve just before t, or just after t if the test row fails there. Censored rows go on as leavers."""
    leavers = 0.0
    for u in sorted({y for y in time if y < t}):
        at_risk = sum(y >= u for y in time)
        deaths = sum(y == u and e for y, e in zip(time, event, strict=True))
        leavers = leavers * (1 - deaths / (at_risk + 1)) ** power + time.count(u) - deaths
    at_risk = sum(y >= t for y in time)
    if not test_row_fails:
        return (at_risk + 1 + leavers) / (len(time) + 1)
    clear = at_risk - sum(y == t and e for y, e in zip(time, event, strict=True))
    return (clear + leavers * (clear / (at_risk + 1)) ** power) / (len(time) + 1)


def p_value(time, event, t, tail, dependence):
    if tail == "lower":
        return 1 - curve(time, event, t, dependence, True)
    return curve(time, event, t, 1 / dependence, False)


def inspected_p_value(time, event, last_ok, t, tail, dependence, grid):
    """The largest p-value over every way to put each event at a point of `grid` in its gap."""
    places = [
        [u for u in grid if low < u <= y] if e and low < y else [y]
        for y, e, low in zip(time, event, last_ok, strict=True)
    ]
    return max(p_value(list(placed), event, t, tail, dependence) for placed in product(*places))
