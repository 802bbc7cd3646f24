"""Numbers as reports and messages print them."""

from math import floor, log10

from cpsval.study.records import Measured

_MOST_DECIMALS = 4


def fixed(value: float, decimals: int = _MOST_DECIMALS, *, signed: bool = False) -> str:
    """With a real minus sign, and none on a value that rounds to zero."""
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "−")


def brief(value: float | str) -> str:
    """A parameter's value, or an axis label."""
    return value if isinstance(value, str) else f"{value:z,.10g}".replace("-", "−")


def measured(value: Measured, *, signed: bool = False) -> str:
    """A mean ± its standard error, to the error's first digit. The error is never shown as 0 unless it is."""
    if not value.error:
        return fixed(value.mean, 3, signed=signed and value.mean != 0).rstrip("0").rstrip(".")
    decimals = min(max(-floor(log10(value.error)), 0), _MOST_DECIMALS)
    return f"{fixed(value.mean, decimals, signed=signed)} ± {fixed(max(value.error, 10**-decimals), decimals)}"


def rough(value: float) -> str:
    """To two significant digits."""
    return brief(float(f"{value:.2g}"))


def interval(ends: tuple[float, float]) -> str:
    """A lower end just above 0 decides a verdict, so it gets the digits that show it."""
    low, high = ends
    decimals = max(_MOST_DECIMALS, -floor(log10(low))) if low > 0 else _MOST_DECIMALS
    return f"({fixed(low, decimals)} to {fixed(high)})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
