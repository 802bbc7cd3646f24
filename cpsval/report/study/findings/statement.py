"""A finding and its sentences, in a form that HTML and Markdown can both show."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cpsval.report.formats.escaping import printable
from cpsval.report.study.index import Index
from cpsval.study.rates import worst_rate
from cpsval.study.records import Check

# Sets names apart inside a sentence. No user's text can hold it, as `printable` spells it out.
_AROUND_NAME = "\0"
_MOST_TITLES = 3


@dataclass(frozen=True)
class Statement:
    text: str
    anchor: str | None = None  # of its evidence
    label: str = ""  # a few words that lead it
    why: str = ""
    commands: Sequence[str] = ()
    minor: bool = False  # folded away in HTML, and only counted in Markdown

    @property
    def parts(self) -> list[str]:
        """Prose and names in turn."""
        return self.text.split(_AROUND_NAME)


@dataclass(frozen=True)
class Finding:
    heading: Statement
    statements: Sequence[Statement]
    tone: Literal["bad", "warn", ""] = ""
    methods: Sequence[str] = ()  # those that it is about, for the filter; none if it is about the whole study
    fine: bool = False  # it tells of no failure


def name(text: str) -> str:
    return f"{_AROUND_NAME}{printable(text)}{_AROUND_NAME}"


def method_name(method: str, index: Index) -> str:
    """A proper name is prose. Any other is set apart, since it may be any text."""
    label = index.method_label(method)
    return name(label) if label == method or not re.fullmatch(r"[^\W_]+(?:[ –-][^\W_]+)*", label) else label


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def names(texts: Iterable[str]) -> str:
    return listed([name(text) for text in dict.fromkeys(texts)])


def claim_title(check: Check, index: Index) -> str:
    return f"“{printable(index.claims[check.claim].title)}”"


def claim_titles(checks: Iterable[Check], index: Index) -> str:
    """A long list gives way to a count."""
    titles = list(dict.fromkeys(claim_title(check, index) for check in checks))
    return listed(titles if len(titles) <= _MOST_TITLES else [*titles[:2], f"{len(titles) - 2} more claims"])


def leading(statements: Iterable[Statement], count: int) -> list[Statement]:
    """The statements, of which all but the first `count` are minor."""
    return [replace(statement, minor=place >= count) for place, statement in enumerate(statements)]


def how_badly(check: Check) -> str:
    """The size of a violation, or its counterexample."""
    return printable(check.counterexample.message if check.counterexample else worst_rate(check))
