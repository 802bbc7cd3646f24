"""A finding and its sentences, in a form that HTML and Markdown can both show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from cpsval.report.escaping import printable
from cpsval.report.numbers import brief, fixed
from cpsval.study.results import Check

# Sets names apart inside a sentence. No name can hold it, as `printable` spells it out.
_AROUND_NAME = "\x1f"


@dataclass(frozen=True)
class Statement:
    text: str
    anchor: str | None = None  # of its evidence
    label: str = ""  # a few words that lead it
    commands: Sequence[str] = ()

    @property
    def parts(self) -> list[str]:
        """Prose and names in turn."""
        return self.text.split(_AROUND_NAME)


@dataclass(frozen=True)
class Finding:
    heading: Statement
    statements: Sequence[Statement]
    tone: Literal["bad", "warn", ""] = ""


def name(text: str) -> str:
    return f"{_AROUND_NAME}{printable(text)}{_AROUND_NAME}"


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def names(texts: Iterable[str], noun: str, most: int) -> str:
    """The distinct names, or only their number if there are more than `most`."""
    distinct = list(dict.fromkeys(texts))
    return f"{len(distinct):,} {noun}s" if len(distinct) > most else listed([name(text) for text in distinct])


def capped(statements: Sequence[Statement], most: int, anchor: str) -> list[Statement]:
    """The first few. One sentence more would be no longer than saying that it is left out."""
    if len(statements) <= most + 1:
        return list(statements)
    return [*statements[:most], Statement(f"There are {len(statements) - most:,} more of these.", anchor)]


def how_badly(check: Check) -> str:
    """The size of a violation, or its counterexample."""
    if not (check.band and check.interval) or check.estimate is None:
        return printable(check.counterexample.message) if check.counterexample else ""
    band, (low, high) = check.band, check.interval
    level, where = band.levels[band.worst], f" ({printable(band.group)})" if band.group else ""
    return (
        f"The rate is {fixed(level + band.estimate[band.worst], 3)} where {brief(level)} is nominal{where}: an excess "
        f"of {fixed(check.estimate)} [{fixed(low)}, {fixed(high)}]."
    )
