"""A study: which methods meet which scenarios, and how strictly they are judged."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from cpsval.checks import CLAIMS
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.errors import InputError, check_choice, unknown_name
from cpsval.scenarios import ScenarioSpec
from cpsval.study.records import Expectation

MAX_REPLICATES = 10**10
MAX_ENTRIES = 2_000
FEWEST_FITS = 50
TOLERANCE = 0.005
DEFAULT_LEVELS = (0.01, *(step / 20 for step in range(1, 20)))


def _known_claim(name: str) -> str:
    check_choice("claim", name, CLAIMS)
    return name


def _rising(levels: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(sorted(set(levels)))


def _switch(given: Any) -> Any:
    """`search = true` takes the defaults, and `false` turns it off."""
    return ({} if given else None) if isinstance(given, bool) else given


ClaimName = Annotated[str, AfterValidator(_known_claim)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Share = Annotated[float, Field(gt=0, lt=1, strict=True)]
Replicates = Annotated[int, Field(ge=2, le=MAX_REPLICATES, strict=True)]
Patterns = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class SweepMember(StrictModel):
    sweep: str
    parameter: str
    value: int | float | str


class Entry(StrictModel):
    name: Name
    claims: tuple[ClaimName, ...] | None = None
    member_of: SweepMember | None = None  # filled in when a `sweep` is expanded

    def matches(self, patterns: Iterable[str]) -> bool:
        """By its own name or its sweep's. A pattern may hold * and ?."""
        names = (self.name, self.member_of.sweep) if self.member_of else (self.name,)
        return any(name == pattern or fnmatchcase(name, pattern) for name in names for pattern in patterns)


class ScenarioEntry(Entry, ScenarioSpec):
    """`claims` limits what is checked in this scenario."""

    only_if_asked: bool = False  # run only the methods whose `needs` name its late entry and competing events


class MethodEntry(Entry):
    """`claims` replaces the study's list for this method."""

    use: str
    title: str = Field("", max_length=200)  # its name in prose
    options: dict[str, JsonValue] = {}
    scenarios: Patterns = ("*",)

    @model_validator(mode="before")
    @classmethod
    def _name_and_use_default_to_each_other(cls, given: Any) -> Any:
        given = {"use": given} if isinstance(given, str) else given
        if isinstance(given, Mapping) and (use := given.get("use", given.get("name"))):
            return {"name": default_name(str(use)), "use": use, **given}
        return given


class Expect(StrictModel):
    """An expectation that no method's own claims imply, such as a known failure."""

    method: Patterns
    scenario: Patterns
    claims: tuple[ClaimName, ...] = Field(min_length=1)
    verdict: Expectation
    why: str

    def covers(self, method: MethodEntry, scenario: ScenarioEntry) -> bool:
        return method.matches(self.method) and scenario.matches(self.scenario)


class SearchSpec(StrictModel):
    """The hunt for each method's worst case, which runs before the study's own scenarios."""

    fits: Replicates = 2_500  # to spend on a method in which it finds nothing
    limits: dict[str, tuple[JsonValue, ...]] = {}  # by scenario key: a range [least, most], or the names to draw from
    certify: bool = True  # False leaves out the study's own scenarios


class Study(StrictModel):
    format: Literal[1] = 1
    name: Name = "study"
    description: str = ""
    seed: int = Field(0, ge=0, strict=True)
    tolerance: Share = TOLERANCE
    asymptotic_tolerance: Share = 0.02
    false_alarm_budget: Share = 0.001
    levels: Annotated[tuple[Share, ...], Field(min_length=1, max_length=200), AfterValidator(_rising)] = DEFAULT_LEVELS
    min_replicates: Replicates = 256
    max_replicates: Replicates = 1_000_000
    max_described_replicates: Replicates = 2_000  # for a check with no expectation
    fits: Annotated[int, Field(ge=FEWEST_FITS, le=MAX_REPLICATES, strict=True)] | None = None  # for each method
    slow: bool | None = None  # one replicate a block, and one level first; by default a call's cost decides
    keep_going: bool = True  # False stops a method at its first failure
    search: Annotated[SearchSpec | None, BeforeValidator(_switch)] = None
    claims: tuple[ClaimName, ...] | None = None
    only_in: dict[ClaimName, Patterns] = {}  # the scenarios to which a costly claim is confined
    baseline: str | None = None
    methods: tuple[MethodEntry, ...] = Field((), max_length=MAX_ENTRIES)
    scenarios: tuple[ScenarioEntry, ...] = Field(min_length=1, max_length=MAX_ENTRIES)
    expect: tuple[Expect, ...] = ()

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for kind, entries in (("method", self.methods), ("scenario", self.scenarios)):
            for name, count in Counter(entry.name for entry in entries).items():
                if count > 1:
                    raise InputError(f"{count} {kind}s are named {name!r}. Give each a `name` of its own.")
        if self.baseline is not None:
            check_choice("baseline", self.baseline, [method.name for method in self.methods])
        for patterns in (*(method.scenarios for method in self.methods), *self.only_in.values()):
            _check_patterns("scenario", patterns, self.scenarios)
        for expect in self.expect:
            _check_patterns("method", expect.method, self.methods)
            _check_patterns("scenario", expect.scenario, self.scenarios)
        return self

    @property
    def chosen_levels(self) -> tuple[float, ...] | None:
        """The levels, unless they are the defaults."""
        return None if self.levels == DEFAULT_LEVELS else self.levels

    @property
    def usual_level(self) -> float:
        """That of a 90% bound, or the nearest one at which bounds are checked."""
        return min(self.levels, key=lambda level: abs(level + CONFIDENCE - 1))

    @property
    def first_look(self) -> int:
        """The replicates that every check gets before it may stop. Under a cap on fits, few enough to share evenly."""
        affordable = MAX_REPLICATES if self.fits is None else max(2, self.fits // (8 * len(self.scenarios)))
        return min(self.min_replicates, self.max_replicates, affordable)

    @property
    def search_budget(self) -> float:
        """The part of the false-alarm budget that the search may spend."""
        return 0.0 if self.search is None else self.false_alarm_budget / (2 if self.search.certify else 1)


def _check_patterns(kind: str, patterns: Iterable[str], entries: tuple[Entry, ...]) -> None:
    for pattern in patterns:
        if not any(entry.matches([pattern]) for entry in entries):
            raise unknown_name(kind, pattern, (entry.name for entry in entries))


def default_name(use: str) -> str:
    """One that a study accepts even for a malformed `use`, so that the error is about that."""
    return (Path(use).stem if is_r_script(use) else use.rpartition(":")[2])[:200] or "method"


def is_r_script(use: str) -> bool:
    return use.endswith((".R", ".r"))
