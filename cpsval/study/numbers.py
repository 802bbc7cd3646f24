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


def decimals_for(error: float) -> int:
    return min(max(-floor(log10(error)), 0), _MOST_DECIMALS)


def measured(value: Measured, *, signed: bool = False, decimals: int | None = None) -> str:
    """A mean ± its standard error, to the error's first digit. The error is never shown as 0 unless it is."""
    if not value.error and decimals is None:
        return fixed(value.mean, 3, signed=signed and value.mean != 0).rstrip("0").rstrip(".")
    decimals = decimals_for(value.error) if decimals is None else decimals
    error = value.error and max(value.error, 10**-decimals)
    return f"{fixed(value.mean, decimals, signed=signed)} ± {fixed(error, decimals)}"


def share(value: Measured) -> str:
    """A mean ± its standard error, in per cent."""
    if value.mean > 1 or value.error >= 0.005:
        return f"{fixed(100 * value.mean, 0)}% ± {fixed(max(100 * value.error, 1), 0)}"
    return f"{fixed(100 * value.mean, 1)}% ± {fixed(max(100 * value.error, 0.1), 1)}"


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
