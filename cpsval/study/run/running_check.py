"""The running state of a check: whether it needs more replicates, and its result so far."""

from functools import cached_property
from math import inf, isfinite

from cpsval.checks.claims.base import RateClaim, SampleClaim
from cpsval.evidence.verdict import Judgement
from cpsval.study.causes import likely_cause
from cpsval.study.plan import Plan, PlannedCheck
from cpsval.study.records import Band, Check, Verdict
from cpsval.study.run.observation import Tally

_BAND_DIGITS = 5
_HOPELESS = 10**9


class RunningCheck:
    def __init__(self, plan: Plan, check: PlannedCheck) -> None:
        self.plan, self.check, self.tally = plan, check, Tally()

    def add(self, tally: Tally) -> None:
        self.tally.add(tally)
        vars(self).pop("judgement", None)

    @cached_property
    def judgement(self) -> Judgement | None:
        """None for an every-sample claim, and until some replicate has given a rate."""
        tally = self.tally
        if tally.sums is None or tally.missing:
            return None
        judgement = Judgement(tally.sums, tally.replicates, tally.failures, self.plan.standard(self.check))
        return judgement if len(judgement.groups) else None

    @property
    def verdict(self) -> Verdict:
        tally = self.tally
        if tally.missing:
            return "not_applicable"
        if isinstance(self.check.claim, RateClaim):
            return self.judgement.verdict if self.judgement else "inconclusive"
        if tally.counterexamples:
            return "violated"
        return "holds" if tally.replicates >= self.check.limit and not tally.failures else "inconclusive"

    @property
    def lacks_output(self) -> bool:
        """Otherwise what is missing, if anything, is a phrase."""
        return bool(self.tally.missing and self.tally.missing.isidentifier())

    @property
    def refused(self) -> bool:
        """Whether the method raised in a scenario that allows it to. A crash or a wrong shape is no refusal."""
        failure = self.tally.failure
        allowed = self.plan.scenarios[self.check.scenario].spec.may_refuse
        return bool(allowed and failure and not failure.fatal and not failure.message.startswith("ContractBreach"))

    @property
    def is_open(self) -> bool:
        tally = self.tally
        if tally.missing or tally.failures or tally.counterexamples or tally.replicates >= self.check.limit:
            return False
        if tally.replicates < self.plan.study.first_look:
            return True
        return self.judgement is not None and self.verdict == "inconclusive"

    @property
    def is_open_at_one_level(self) -> bool:
        """Whether it is a promised rate, and undecided at the levels that it has been asked at so far."""
        if not (self.is_open and self.check.expected and isinstance(self.check.claim, RateClaim)):
            return False
        if self.judgement is None:
            return True
        return self.verdict == "inconclusive" and self.judgement.interval_so_far[1] > self.judgement.standard.tolerance

    def suspicion(self, widest: float = inf) -> float:
        """Its excess in standard errors. See `Judgement.suspicion`."""
        if not self.judgement:
            return 0.0
        spec = self.plan.scenarios[self.check.scenario].spec
        levels = self.judgement.standard.levels
        return self.judgement.suspicion(levels * (1 - levels) * (1 / spec.n_calibration + 1 / spec.n_test), 2.0, widest)

    @property
    def likely_replicates(self) -> float:
        """A guess at the total that this open check will use."""
        guess = float(self.plan.study.first_look)
        if self.judgement:
            guess = max(guess, self.judgement.replicates_to_decide(shrink=3.0))  # early estimates are mostly noise
        return min(self.check.limit, max(guess, 1.1 * self.tally.replicates))

    def result(self) -> Check:
        check, tally, judgement = self.check, self.tally, self.judgement
        lifted = (tally.missing and not check.required) or self.refused
        every_sample = isinstance(check.claim, SampleClaim)
        share = tally.counterexamples / tally.replicates if every_sample and tally.replicates else None
        band = self._band(judgement) if judgement else None
        rows = self.plan.scenarios[check.scenario].spec.n_calibration
        is_violated = self.verdict == "violated" and check.expected == "holds"
        return Check(
            method=check.method,
            scenario=check.scenario,
            claim=check.claim.name,
            expected=None if lifted else check.expected,
            verdict=self.verdict,
            estimate=judgement.estimate if judgement else share,
            interval=judgement.interval if judgement else None,
            replicates=tally.replicates,
            failures=tally.failures,
            kind=check.kind,
            tolerance=None if every_sample else self.plan.standard(check).tolerance,
            why="" if lifted else check.why,
            note=self._note(),
            band=band,
            counterexample=tally.counterexample,
            failure=tally.failure,
            example=tally.example,
            cause=likely_cause(band, rows) if band and is_violated else "",
            excused=self.refused or (bool(tally.failure and not tally.failure.fatal) and self.plan.excuses(check)),
        )

    def _note(self) -> str:
        tally, claim = self.tally, self.check.claim
        if tally.missing:
            return f"The method has no {tally.missing}." if self.lacks_output else f"It needs {tally.missing}."
        if tally.failures:
            return f"The method failed in {tally.failures:,} of {tally.replicates:,} replicates."
        if self.verdict != "inconclusive":
            return claim.note if isinstance(claim, SampleClaim) else ""
        if isinstance(claim, SampleClaim) or not tally.replicates:
            return "The run stopped before this check had its replicates."
        if not self.judgement:
            return "No group has enough test rows. Raise n_test."
        if self.judgement.interval != self.judgement.interval_so_far:
            return "The run stopped before this check had all of its levels."
        more = max(self.judgement.replicates_to_decide() - tally.replicates, tally.replicates / 10, 1)
        if not isfinite(more) or more > _HOPELESS:
            return "The estimate lies on the tolerance, so no practical number of replicates would decide."
        return f"About {float(f'{more:.2g}'):,.0f} more replicates would decide."

    def _band(self, judgement: Judgement) -> Band:
        claim, (row, column) = self.check.claim, judgement.worst
        assert isinstance(claim, RateClaim)
        names = claim.group_names(self.plan.scenarios[self.check.scenario]) if claim.group_names else None
        error = judgement.standard_error[row]
        return Band(
            group=names[judgement.groups[row]] if names else None,
            worst=column,
            levels=judgement.standard.levels.tolist(),
            estimate=judgement.error[row].round(_BAND_DIGITS).tolist(),
            low=judgement.low[row].round(_BAND_DIGITS).tolist(),
            high=judgement.high[row].round(_BAND_DIGITS).tolist(),
            error=error.round(_BAND_DIGITS).tolist() if isfinite(error.sum()) else [],
        )
