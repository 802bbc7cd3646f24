"""What a method says of itself, and the expectations that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from cpsval.checks import CLAIMS
from cpsval.checks.claims.base import RateClaim
from cpsval.core.assumptions import CAUTIOUS_CLAIMS, FACTS, with_complications
from cpsval.core.errors import InputError, check_choice
from cpsval.core.protocols import NEEDS, TAKES, Claims
from cpsval.study.records import Expectation

_DEFAULTS = [name for name, claim in CLAIMS.items() if claim.default_assumptions]
# These change what the rows mean, so a claim reaches such a scenario only by naming one of the facts beside it.
_COMPLICATIONS = {
    "late_entry": {"late_entry", "independent_entry"},
    "competing_events": {"competing_events"},
    "inspections": {"inspections", "shared_inspections"},
}


@dataclass(frozen=True)
class Declarations:
    description: str
    claims: Claims  # for a control, the claims that it breaks
    declared: bool  # False if `claims` are the defaults, which apply only to the outputs on offer
    control: bool
    asymptotic: bool
    needs: tuple[str, ...]
    prepares: bool  # whether it is handed the scenario's models

    @classmethod
    def of(cls, method: Any) -> Self:
        control = hasattr(method, "breaks")
        stated = getattr(method, "breaks" if control else "claims", None)
        needs = _as_tuple(getattr(method, "needs", ()))
        for need in needs:
            check_choice("need", need, (*NEEDS, *TAKES))
        asymptotic = bool(getattr(method, "asymptotic", False))
        return cls(
            description=(type(method).__doc__ or "").strip().partition("\n")[0],
            claims=_normalised(stated or _defaults(needs), asymptotic, needs),
            declared=bool(stated),
            control=control,
            asymptotic=asymptotic,
            needs=needs,
            prepares=hasattr(method, "prepare"),
        )

    @property
    def usual_claims(self) -> list[str]:
        """What is checked when the study does not say."""
        return [name for name in CLAIMS if name in self.claims or (name in _defaults(self.needs) and not self.control)]

    def expectation(self, claim: str, facts: frozenset[str]) -> tuple[Expectation | None, str]:
        """The verdict that the method's own statement implies in a scenario with these facts, and why."""
        alternatives = self.claims.get(claim, ())
        for complication in filter(facts.__contains__, _COMPLICATIONS):
            reaching = [assumed for assumed in alternatives if _COMPLICATIONS[complication].intersection(assumed)]
            if alternatives and not reaching:
                return None, f"The claim is not made where {FACTS[complication]}."
            alternatives = reaching
        met = next((assumed for assumed in alternatives if facts.issuperset(assumed)), None)
        if met is None and alternatives and not self.control:
            lacking = min(([fact for fact in assumed if fact not in facts] for assumed in alternatives), key=len)
            return None, f"The claim assumes that {_in_words(lacking)}, which this scenario does not meet."
        if met is None:
            return None, "The method does not make this claim."
        if self.control:
            return "violated", "A negative control, wrong on purpose" + (f": here {_in_words(met)}." if met else ".")
        return "holds", f"Its assumptions are met: {_in_words(met)}." if met else "It is claimed without assumptions."


def _defaults(needs: tuple[str, ...]) -> list[str]:
    return [name for name in _DEFAULTS if CLAIMS[name].need in (None, *needs)]


def _in_words(facts: Any) -> str:
    return "; ".join(FACTS[fact] for fact in facts)


def _as_tuple(names: Any) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _usual_assumptions(name: str, asymptotic: bool, needs: tuple[str, ...]) -> list[tuple[str, ...]]:
    """A method that asks for entry, competing events, last_ok or dependence is taken to make its claims with them."""
    usual = CLAIMS[name].default_assumptions or ("independent_censoring",)
    in_the_limit = asymptotic and isinstance(CLAIMS[name], RateClaim)
    plain = tuple(dict.fromkeys((*usual, "large_calibration", "full_follow_up"))) if in_the_limit else usual
    uniform = name.endswith("uniformity")  # no p-value can be, when another cause comes first at an unknown time
    assumed = with_complications(plain, entry="entry" in needs, competing="competing" in needs and not uniform)
    if name in CAUTIOUS_CLAIMS and "last_ok" in needs:
        assumed.append((*plain, "inspections"))
    if name in CAUTIOUS_CLAIMS and "dependence" in needs:
        others = (fact for fact in plain if fact not in ("independent_censoring", "full_follow_up"))
        assumed.append((*others, "bounded_dependence"))
    return assumed


def _normalised(stated: Any, asymptotic: bool, needs: tuple[str, ...]) -> Claims:
    """Claims come as names, or as a mapping to one fact, to facts that must all hold, or to alternatives."""
    claims: dict[str, list[tuple[str, ...]]] = {}
    try:
        for name in _as_tuple(stated):
            check_choice("claim", name, CLAIMS)
            assumed = _as_tuple(
                stated[name] if isinstance(stated, Mapping) else _usual_assumptions(name, asymptotic, needs)
            )
            is_flat = assumed and all(isinstance(fact, str) for fact in assumed)
            claims[name] = [assumed] if is_flat else [_as_tuple(alternative) for alternative in assumed]
            for fact in (fact for alternative in claims[name] for fact in alternative):
                check_choice("assumption", fact, FACTS)
    except TypeError:
        raise InputError(
            f"claims is {stated!r}. Give a list of claims, or a dict from claims to assumptions."
        ) from None
    return claims
